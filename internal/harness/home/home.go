// Package home keeps what a confined agent has from one turn to the next, and says what it may reach.
// Begin with [Of]. Each agent has two folders for each repository: HOME, with its build caches, and
// its harness's own, with the login and the sessions. A turn can write both, so both are hostile.
package home

import (
	"net/url"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/hostile"
)

// Home is the private home of one agent in one repository.
type Home struct {
	dirs    config.Dirs
	sub     config.Subscription
	harness harness.Descriptor
	scratch string // in place of the agent's own folders
}

// Of returns an agent's home, which need not exist yet.
func Of(dirs config.Dirs, sub config.Subscription) Home {
	return Home{dirs: dirs, sub: sub, harness: catalog.Of(sub)}
}

// In returns a home below a folder that no agent can write, with the same grants and none of the agent's files.
func (h Home) In(folder string) Home {
	h.scratch = folder
	return h
}

// Root returns the folder that holds every agent's home.
func Root(dirs config.Dirs) string { return filepath.Join(dirs.State, "homes") }

// base is never granted, so no turn can put a link in the place of either folder.
func (h Home) base() string {
	if h.scratch != "" {
		return h.scratch
	}
	owner, name, _ := strings.Cut(string(h.sub.Repo), "/")
	path := Root(h.dirs)
	for _, part := range []string{h.sub.Host, owner, name, string(h.sub.Agent)} {
		// A colon would split a list of paths, and a percent sign is read as part of an address.
		path = filepath.Join(path, strings.ReplaceAll(url.QueryEscape(strings.ToLower(part)), "%", "+"))
	}
	return path
}

// Dir returns the folder that is HOME inside.
func (h Home) Dir() string { return filepath.Join(h.base(), "home") }

// Folder returns the harness's own folder. It is empty for a program that gh-wake does not know.
func (h Home) Folder() string {
	if h.harness.Name == "" {
		return ""
	}
	return filepath.Join(h.base(), h.harness.Name)
}

// Env returns the variables that lead to the harness's folder. A job needs them, so that its report finds the files
// there.
func (h Home) Env() []string {
	if h.Folder() == "" {
		return nil
	}
	env := []string{harness.FolderVariable + "=" + h.Folder()}
	if name := h.harness.Folder.Variable; name != "" {
		env = append(env, name+"="+h.Folder())
	}
	return env
}

// Remove deletes both folders, and with them the login.
func (h Home) Remove() error { return hostile.RemoveAll(h.base()) }

// stored reads a file of the harness's folder.
func (h Home) stored(name string) []byte {
	folder, err := hostile.Open(h.Folder())
	if err != nil {
		return nil
	}
	defer folder.Close()
	return folder.Tail(name, harness.KeptBytes)
}
