package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
)

const (
	mirrorName     = "mirror.git"
	modulesName    = "modules"
	workspacesName = "workspaces"
	recordName     = "record.git"

	lockRetry = 20 * time.Millisecond
)

// Store is the workspaces of one repository on this machine.
type Store struct {
	Folder, Remote string
	Repo           model.Repo
	Git            git.Repo // with the token
	StateBranch    string
	// Pushed are commits of an earlier version's worktrees that its journal saw on GitHub.
	Pushed []string
	// Fetched means that [Store.FetchFor] has just run for the workspace that is opened next.
	Fetched bool
}

// Main does a workspace's git work and exits, if a [Launcher] started this process for that.
func Main() { inside.Main() }

func (st Store) mirror() mirror.Mirror {
	return mirror.Mirror{Git: st.Git.In(filepath.Join(st.Folder, mirrorName)), Remote: st.Remote, Skip: st.StateBranch}
}

// Fetch brings the mirror up to date.
func (st Store) Fetch(ctx context.Context) error { return st.mirror().Fetch(ctx) }

// FetchFor is Fetch, with all else that a workspace needs.
func (st Store) FetchFor(ctx context.Context, spec Spec) error {
	return st.mirror().Fetch(ctx, spec.refspecs()...)
}

// Mirror returns the bare repository that has GitHub's branches under refs/heads.
func (st Store) Mirror() git.Repo { return st.mirror().Git }

func (st Store) inMirror(ctx context.Context) git.Script { return st.Mirror().Script(ctx) }

// Ref returns the mirror's ref of a branch. No name means the default branch.
func (st Store) Ref(ctx context.Context, branch string) (string, error) {
	s, ref := st.inMirror(ctx), mirror.Heads+cmp.Or(branch, st.mirror().Default())
	if s.Works("show-ref", "--verify", "--quiet", ref) {
		return ref, nil
	}
	return "", cmp.Or(s.Err(), st.noBranch(branch))
}

func (st Store) noBranch(branch string) error {
	if branch == "" {
		return fmt.Errorf("%s has no default branch; push a first commit", st.Repo)
	}
	return fmt.Errorf("%s has no branch %q; push it, or change base in .github/wake.yml", st.Repo, branch)
}

// tryLock returns the lock of a workspace's folder, or nil if another has it.
func (st Store) tryLock(ctx context.Context, folder string) (held *flock.Flock, err error) {
	// The lock's file goes with its folder, so making and removing that take turns.
	err = filelock.With(ctx, filepath.Join(st.Folder, workspacesName), func() error {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		lock := flock.New(filepath.Join(folder, lockName))
		got, err := lock.TryLock()
		if got {
			held = lock
		}
		return err
	})
	return held, err
}

func (st Store) lock(ctx context.Context, folder string) (*flock.Flock, error) {
	for {
		if lock, err := st.tryLock(ctx, folder); lock != nil || err != nil && ctx.Err() == nil {
			return lock, err
		}
		if pause.For(ctx, lockRetry) != nil {
			return nil, errors.Join(fmt.Errorf("another turn is using %s; wait for it to end", folder), ctx.Err())
		}
	}
}
