package workspace

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
)

// modules returns the submodules that may be fetched with the token: those of the
// default branch that are on the same server. Any other branch's list may be an agent's.
func (op *operation) modules() (modules []inside.Module) {
	listing := op.inMirror().Try().Records("config", "--blob", "HEAD:.gitmodules", "--no-includes", "-z", "--list")
	settings := map[string]string{}
	var names []string
	for _, record := range listing {
		key, value, _ := strings.Cut(strings.TrimPrefix(record, "submodule."), "\n")
		if name, ok := strings.CutSuffix(key, ".url"); ok && filepath.IsLocal(name) {
			names = append(names, name)
		}
		settings[key] = value
	}
	for _, name := range names {
		if repo, ok := op.store.onServer(settings[name+".url"]); ok {
			modules = append(modules, inside.Module{
				Name: name, Path: settings[name+".path"], URL: op.store.server() + "/" + repo + ".git",
				Mirror: filepath.Join(op.store.Folder, modulesName, filename.Escape(strings.ToLower(repo))+".git"),
			})
		}
	}
	return modules
}

// server is the remote without its owner and name.
func (st Store) server() string {
	parts := strings.Split(filepath.ToSlash(st.Remote), "/")
	return strings.Join(parts[:max(len(parts)-2, 0)], "/")
}

// onServer returns OWNER/NAME for the address of a repository on the store's server.
func (st Store) onServer(address string) (repo string, ok bool) {
	prefixes := []string{st.server() + "/"}
	if server, err := url.Parse(st.server()); err == nil && server.Host != "" {
		prefixes = append(prefixes, "git@"+server.Hostname()+":", "ssh://git@"+server.Hostname()+"/")
	}
	if strings.HasPrefix(address, "../") {
		repo = path.Join(strings.TrimPrefix(filepath.ToSlash(st.Remote), prefixes[0]), address)
	}
	for _, prefix := range prefixes {
		if len(address) > len(prefix) && strings.EqualFold(address[:len(prefix)], prefix) {
			repo = address[len(prefix):]
		}
	}
	repo = strings.TrimSuffix(strings.TrimSuffix(repo, "/"), ".git")
	return repo, ownerAndName.MatchString(repo) && !strings.HasSuffix(repo, "/..")
}

var ownerAndName = regexp.MustCompile(`^\w[\w.-]*/[\w.-]+$`)

func (w *Workspace) moduleMirror(module inside.Module) mirror.Mirror {
	return mirror.Mirror{Git: w.store.Git.In(module.Mirror), Remote: module.URL}
}

func (op *operation) fetchModules() (fetched []inside.Module) {
	for _, module := range op.modules() {
		if err := op.moduleMirror(module).Fetch(op.Context()); err != nil {
			op.warn("The submodule %q could not be fetched (%.300s); let the bridge's login read %s.",
				module.Path, err, module.URL)
		}
		if ondisk.Exists(module.Mirror) {
			fetched = append(fetched, module)
		}
	}
	return fetched
}

// hasCommit asks a submodule's mirror. For one on another server, whose address an agent may
// have chosen, nothing is asked from outside, and the workspace's own word counts.
func (op *operation) hasCommit(path, commit string) bool {
	for _, module := range op.modules() {
		if module.Path != path {
			continue
		}
		mirror := op.moduleMirror(module)
		s := op.On(mirror.Git)
		return s.AnyRefContains(commit) || mirror.Fetch(op.Context()) == nil && s.AnyRefContains(commit)
	}
	return slices.Contains(op.tree().Published, commit) || slices.Contains(op.peeked, commit)
}
