package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
)

const commitMessage = "Set up gh-wake"

// publish commits the paths and nothing else, and pushes them to the default branch.
func (w *Wizard) publish(ctx context.Context, paths []string) error {
	c := w.checkout
	branch, _ := runGit(ctx, c.top, "symbolic-ref", "--quiet", "--short", "HEAD") // empty if detached
	if want := w.home.DefaultBranch; branch == "" || want != "" && branch != want {
		return fault.Misused.Errorf("the files are written but not committed, as the checkout is not on %s; "+
			"switch to it and run this again, or open a pull request with them", want)
	}
	tip, err := w.Engine.Source().Head(ctx, branch)
	if err != nil {
		return err
	}
	if err := c.pushesOnly(ctx, paths, branch, tip); err != nil {
		return err
	}
	if err := c.commit(ctx, paths); err != nil {
		return fmt.Errorf("the files are written but not committed: %w", err)
	}
	if _, err := runGit(ctx, c.top, "push", "--quiet", "--no-follow-tags", "--", c.remote,
		"HEAD:refs/heads/"+branch); err != nil {
		return explainPush(err, branch)
	}
	return nil
}

// pushesOnly checks that a push would carry no other work. A commit of ours
// that was refused before may go along.
func (c checkout) pushesOnly(ctx context.Context, paths []string, branch, tip string) error {
	// Before the first commit, HEAD is missing.
	args := []string{"log", "--format=", "--name-only", "--no-renames", "-m", "--ignore-missing", "HEAD"}
	if tip != "" {
		if _, err := runGit(ctx, c.top, "merge-base", "--is-ancestor", tip, "HEAD"); err != nil {
			return fmt.Errorf("the files are written but not committed, as %s has moved on GitHub; "+
				"run git pull, then this again", branch)
		}
		args = append(args, "^"+tip)
	}
	touched, err := runGit(ctx, c.top, append(args, "--")...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(strings.Fields(touched), func(path string) bool { return !slices.Contains(paths, path) }) {
		return fault.Misused.Errorf("the files are written but not committed, "+
			"as other unpushed commits on %s would go with them; push those first, then run this again", branch)
	}
	return nil
}

func (c checkout) commit(ctx context.Context, paths []string) error {
	onPaths := func(args ...string) (string, error) {
		return runGit(ctx, c.top, slices.Concat(args, []string{"--"}, paths)...)
	}
	if _, err := onPaths("add"); err != nil {
		return err
	}
	if changed, err := onPaths("status", "--porcelain"); err != nil || changed == "" {
		return err
	}
	_, err := onPaths("commit", "--quiet", "--only", "--message", commitMessage)
	return err
}

func explainPush(err error, branch string) error {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
	}
	var cure string
	kind := fault.Denied
	switch {
	case says("`workflow` scope", "`workflows` permission"):
		cure = "pushing a workflow takes the workflow scope; run gh auth refresh -s workflow, then git push"
	case says("GH006", "GH013", "protected branch"):
		cure = branch + " is protected; open a pull request: git switch -c set-up-wake && gh pr create --fill"
	case says("error: 403", "Permission to", "Authentication failed", "could not read Username", "Permission denied"):
		cure = "git may not write to the repository; ask for write access or run gh auth setup-git, then git push"
	default:
		kind, cure = fault.Failed, "the push failed; try again with git push"
	}
	return kind.Errorf("the files are committed here but not on GitHub: %s\n%w", cure, err)
}
