package setup

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"github.com/cli/go-gh/v2/pkg/auth"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/goccy/go-yaml"
)

const publicHost = "github.com"

// Action is where a workflow finds gh-wake. The zero Action is unknown.
type Action struct {
	host, repo, ref string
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
	return Action{strings.ToLower(host), match[1], match[2]}, true
}

func (a Action) String() string { return a.repo + "@" + a.ref }

// Pinned reports whether it names a commit, which nobody can move.
func (a Action) Pinned() bool { return commitPattern.MatchString(a.ref) }

// runners returns the labels for a tick, and for an agent's turn. The slim runner
// is cheaper but has no Go, and only github.com is sure to have the release.
func (a Action) runners(host string) (tick, turn string) {
	switch {
	case auth.IsEnterprise(host):
		return "self-hosted", "self-hosted"
	case auth.IsTenancy(host) || !releasePattern.MatchString(a.ref):
		return "ubuntu-latest", "ubuntu-latest"
	}
	return "ubuntu-slim", "ubuntu-latest"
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
