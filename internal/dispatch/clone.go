package dispatch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake"
)

const (
	fetchAttempts = 3
	remoteRefs    = "refs/remotes/origin/"
	refspec       = "+refs/heads/*:" + remoteRefs + "*"
)

// clone is the bridge's own copy of a repository. The user's checkout is never touched.
type clone struct {
	repo   wake.Repo
	remote string
	folder string
	git    git.Repo
	// unwanted is a branch not to fetch. That of the state moves with every turn, and has a long history.
	unwanted string
}

func (d *Dispatcher) clone(repo wake.Repo) clone {
	folder := d.engine.Folder(d.engine.Dirs.State, repo)
	return clone{repo: repo, remote: d.engine.Site.Remote(repo), folder: folder, git: d.engine.Git(filepath.Join(folder, "repo.git"))}
}

func (c clone) in(ctx context.Context, dir string, args ...string) (string, error) {
	git := c.git
	git.Dir = dir
	out, err := git.Run(ctx, nil, args...)
	return strings.TrimSpace(string(out)), err
}

func (c clone) run(ctx context.Context, args ...string) (string, error) {
	return c.in(ctx, c.git.Dir, args...)
}

func (c clone) has(ctx context.Context, ref string) bool {
	_, err := c.run(ctx, "show-ref", "--verify", "--quiet", ref)
	return err == nil
}

func (c clone) locked(ctx context.Context, step func() error) error {
	if err := os.MkdirAll(c.git.Dir, 0o700); err != nil {
		return err
	}
	return filelock.With(ctx, c.git.Dir, step)
}

// configure makes the clone, or completes one whose making or config was cut short.
func (c clone) configure(ctx context.Context) error {
	_, noHead := os.Stat(filepath.Join(c.git.Dir, "HEAD"))
	settings, err := c.in(ctx, c.folder, "config", "--file", filepath.Join(c.git.Dir, "config"), "--list")
	lines := strings.Split(settings, "\n")
	if noHead == nil && slices.Contains(lines, "remote.origin.url="+c.remote) && slices.Contains(lines, "remote.origin.fetch="+refspec) {
		return nil
	}
	if err != nil && strings.Contains(err.Error(), "bad config line") {
		if err := os.Rename(filepath.Join(c.git.Dir, "config"), filepath.Join(c.git.Dir, "config.corrupt")); err != nil {
			return err
		}
	}
	steps := [][]string{{"init", "--quiet", "--bare", "--template="}}
	if _, err := exec.LookPath("gh"); err == nil {
		// It comes after the user's own helpers, and lets the agent push where there are none.
		steps = append(steps, []string{"config", "--replace-all", "credential." + c.git.Server + ".helper", "!gh auth git-credential"})
	}
	for _, args := range append(steps, []string{"config", "remote.origin.url", c.remote}, []string{"config", "--replace-all", "remote.origin.fetch", refspec}) {
		if _, err := c.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (c clone) update(ctx context.Context) error {
	c.mend()
	if err := c.configure(ctx); err != nil {
		return err
	}
	fetch := []string{"fetch", "--quiet", "--prune", "origin", refspec}
	if c.unwanted != "" {
		fetch = append(fetch, "^refs/heads/"+c.unwanted)
	}
	for attempt := 1; ; attempt++ {
		_, err := c.run(ctx, fetch...)
		if err == nil || attempt == fetchAttempts {
			return err
		}
		if err := statebranch.Pause(ctx, attempt+3); err != nil {
			return err
		}
	}
}

// remoteRef returns the ref of a branch on GitHub, or of its default branch.
func (c clone) remoteRef(ctx context.Context, branch string) (string, error) {
	if branch == "" {
		if _, err := c.run(ctx, "remote", "set-head", "origin", "--auto"); err != nil {
			return "", err
		}
		return c.run(ctx, "symbolic-ref", remoteRefs+"HEAD")
	}
	if !c.has(ctx, remoteRefs+branch) {
		return "", fmt.Errorf("%s has no branch %q; push it, or change base in .github/wake.yml", c.repo, branch)
	}
	return remoteRefs + branch, nil
}
