// Package mirror keeps a bare copy of what GitHub has, from which other repositories borrow.
// It is never pruned, since a borrower may need any object that it ever had.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake/list"
	"golang.org/x/sync/errgroup"
)

const (
	// Heads is where the branches are.
	Heads = "refs/heads/"

	fetchAttempts = 3
	maxFormerTips = 100
)

// Mirror is the copy of one repository.
type Mirror struct {
	Git    git.Repo
	Remote string
	// Skip is a branch not to fetch. That of the state moves with every turn, and has a long history.
	Skip string
}

// Objects is the folder to borrow from.
func (m Mirror) Objects() string { return filepath.Join(m.Git.Dir, "objects") }

// Fetch makes, mends and updates the mirror. It gets the branches, the saved work, and any further refspecs.
func (m Mirror) Fetch(ctx context.Context, further ...string) error {
	return filelock.With(ctx, m.Git.Dir, func() error {
		mend(m.Git.Dir)
		if err := git.InitBare(m.Git.Dir); err != nil {
			return err
		}
		for attempt := 1; ; attempt++ {
			err := m.fetchOnce(ctx, further)
			if failure, ok := errors.AsType[*git.Error](err); !ok || failure.Denied() || attempt == fetchAttempts {
				return err
			}
			if err := statebranch.Pause(ctx, attempt+3); err != nil {
				return err
			}
		}
	})
}

func (m Mirror) fetchOnce(ctx context.Context, further []string) error {
	var both errgroup.Group
	both.Go(func() error {
		args := []string{"fetch", "--quiet", "--prune", "--no-write-fetch-head", "--no-recurse-submodules", m.Remote,
			"+refs/heads/*:refs/heads/*", "+refs/wake/*:refs/wake/*", "^" + statebranch.Refs + "*",
			"^" + statebranch.VolumeRefs + "*"}
		if m.Skip != "" {
			args = append(args, "^"+Heads+m.Skip)
		}
		_, err := m.Git.With("core.logAllRefUpdates", "true").Run(ctx, nil, append(args, further...)...)
		return err
	})
	listing, err := m.Git.Run(ctx, nil, "ls-remote", "--symref", m.Remote, "HEAD")
	if err = cmp.Or(both.Wait(), err); err != nil {
		return err
	}
	if words := strings.Fields(string(listing)); len(words) > 1 && words[0] == "ref:" && words[1] != Heads+m.Default() {
		_, err = m.Git.Run(ctx, nil, "symbolic-ref", "HEAD", words[1])
	}
	return err
}

// Default returns the name of the default branch.
func (m Mirror) Default() string {
	head, _ := os.ReadFile(filepath.Join(m.Git.Dir, "HEAD")) // there is none before the first fetch
	return strings.TrimPrefix(strings.TrimSpace(string(head)), "ref: "+Heads)
}

// FormerTips returns the newest commits at which a branch was seen.
func (m Mirror) FormerTips(branch string) []string {
	log, _ := os.ReadFile(filepath.Join(m.Git.Dir, "logs", Heads, branch)) // a new branch has none
	return list.Tail(git.ReflogTips(string(log), ""), maxFormerTips)
}
