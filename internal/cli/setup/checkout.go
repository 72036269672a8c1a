package setup

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// checkout is the user's clone of the repository.
type checkout struct {
	top, remote string
	below       bool // the current folder is not the top
}

// findCheckout takes the repository by each name that it has had.
func findCheckout(ctx context.Context, names ...model.Repo) (checkout, error) {
	top, err := runGit(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return checkout{}, fault.Misused.Errorf("this folder is in no checkout (%w); run: gh repo clone %s", err,
			names[0])
	}
	prefix, err := runGit(ctx, "", "rev-parse", "--show-prefix")
	if err != nil {
		return checkout{}, err
	}
	remotes, err := runGit(ctx, top, "remote", "-v")
	if err != nil {
		return checkout{}, err
	}
	for line := range strings.Lines(remotes) {
		if fields := strings.Fields(line); len(fields) > 1 &&
			slices.ContainsFunc(names, func(repo model.Repo) bool { return leadsTo(fields[1], repo) }) {
			return checkout{top, fields[0], prefix != ""}, nil
		}
	}
	return checkout{}, fault.Misused.Errorf(
		"no remote of this checkout is %s; run this in a clone of it, or name this one with -R OWNER/REPO", names[0])
}

func leadsTo(address string, repo model.Repo) bool {
	address = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address), "/"), ".git")
	return strings.HasSuffix(strings.ReplaceAll(address, ":", "/"), "/"+strings.ToLower(string(repo)))
}

// publishLine is for a person to run. Its paths are ours, never a user's text.
func (c checkout) publishLine(paths []string) string {
	list := strings.Join(paths, " ")
	if c.below {
		list = ":/" + strings.Join(paths, " :/")
	}
	return fmt.Sprintf("git add %s && git commit -m %q %s && git push", list, commitMessage, list)
}

// runGit runs the user's git as they would, with their identity, credentials and hooks.
func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, git.Environ(), &stdout, &stderr, time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return strings.TrimSpace(stdout.String()), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case stderr.Len() == 0:
		return "", &git.Error{Verb: args[0], Output: err.Error()}
	}
	return "", &git.Error{Verb: args[0], Output: stderr.String()}
}

// CheckoutOf returns the top of the user's clone of a repository, which the current folder must be in.
func CheckoutOf(ctx context.Context, names ...model.Repo) (string, error) {
	found, err := findCheckout(ctx, names...)
	return filepath.FromSlash(found.top), err
}
