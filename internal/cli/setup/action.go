package setup

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	ghconfig "github.com/cli/go-gh/v2/pkg/config"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/goccy/go-yaml"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const publicHost = "github.com"

// Action is where a workflow finds gh-wake. The zero Action is unknown.
type Action struct {
	host, repo, ref string
	commit          string // that of ref, if it is a release's tag and the commit is known
	private         bool
}

var (
	actionPattern  = regexp.MustCompile(`^([A-Za-z0-9][\w-]*/[\w.-]+)@(\w[\w./+-]*)$`)
	releasePattern = regexp.MustCompile(`^v\d+\.\d+\.\d+`)
	commitPattern  = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

func parseAction(host, text string) (Action, bool) {
	match := actionPattern.FindStringSubmatch(text)
	if match == nil {
		return Action{}, false
	}
	return Action{host: strings.ToLower(host), repo: match[1], ref: match[2]}, true
}

// Uses returns the value of a step's key of that name, with its comment.
func (a Action) Uses() string {
	switch {
	case a.commit != "":
		return a.repo + "@" + a.commit + " # " + a.ref
	case commitPattern.MatchString(a.ref):
		return a.repo + "@" + a.ref
	}
	return a.repo + "@" + a.ref + " # zizmor: ignore[unpinned-uses] a commit's hash is safer"
}

// pinnedAction adds the commit of a release's tag, since a tag can be moved. Any other ref is meant to move.
func (w *Wizard) pinnedAction(ctx context.Context) Action {
	a, site := w.action, w.Engine.Site
	if !releasePattern.MatchString(a.ref) {
		return a
	}
	if tag := "refs/tags/" + a.ref; a.host == site.Host { // no other host gets the token
		a.private = w.Engine.Source().IsPrivate(ctx, model.Repo(a.repo))
		listing, _ := w.Engine.Git("").Run(ctx, nil, "ls-remote", site.Remote(model.Repo(a.repo)), tag, tag+"^{}")
		// An annotated tag's commit comes after the tag itself.
		for line := range strings.Lines(string(listing)) {
			if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); strings.TrimSuffix(name, "^{}") == tag {
				a.commit = id
			}
		}
	}
	if a.commit == "" {
		w.Screen.Remark("The workflow names the tag %s, as its commit could not be read from %s/%s. "+
			"A tag can be moved, so put the commit in its place.", a.ref, a.host, a.repo)
	}
	return a
}

func (a Action) schemaURL() string {
	switch a.host {
	case "":
		return ""
	case publicHost:
		return "https://raw.githubusercontent.com/" + a.repo + "/" + a.ref + "/" + config.SchemaPath
	}
	return "https://" + a.host + "/" + a.repo + "/raw/" + a.ref + "/" + config.SchemaPath
}

// findAction goes by the flag, or else by where gh installed the extension from.
func (w *Wizard) findAction(ctx context.Context) (Action, error) {
	host := w.Engine.Site.Host
	if w.Action != "" {
		action, ok := parseAction(host, w.Action)
		if !ok {
			return action, fault.Misused.Errorf(
				"--action %q names no Action; write it as OWNER/REPO@REF, with a tag, a branch or a commit", w.Action)
		}
		return action, nil
	}
	folder := filepath.Join(ghconfig.DataDir(), "extensions", "gh-wake")
	action, ok := releasedFrom(folder)
	if !ok {
		action, ok = clonedFrom(ctx, folder)
	}
	if !ok || action.host != publicHost && action.host != host {
		return Action{}, nil // a runner could not fetch it
	}
	return action, nil
}

// releasedFrom reads the manifest that gh keeps beside a downloaded binary.
func releasedFrom(folder string) (Action, bool) {
	var manifest struct{ Owner, Name, Host, Tag string }
	data, err := os.ReadFile(filepath.Join(folder, "manifest.yml"))
	if err != nil || yaml.Unmarshal(data, &manifest) != nil {
		return Action{}, false
	}
	return parseAction(manifest.Host, manifest.Owner+"/"+manifest.Name+"@"+manifest.Tag)
}

// clonedFrom names the newest commit of a clone that its origin has too.
func clonedFrom(ctx context.Context, folder string) (Action, bool) {
	if _, err := os.Stat(filepath.Join(folder, ".git")); err != nil {
		return Action{}, false // git would find a repository above it
	}
	address, _ := runGit(ctx, folder, "remote", "get-url", "origin") // a failure fails to parse
	origin, err := repository.Parse(address)
	if err != nil || !strings.Contains(address, ":") {
		return Action{}, false
	}
	commit, err := runGit(ctx, folder, "merge-base", "HEAD", "origin/HEAD")
	if err != nil {
		commit, _ = runGit(ctx, folder, "merge-base", "HEAD", "@{upstream}")
	}
	return parseAction(origin.Host, origin.Owner+"/"+origin.Name+"@"+commit)
}
