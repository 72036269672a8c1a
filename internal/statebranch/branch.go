// Package statebranch keeps a [model.State] on an orphan branch, with the real
// git and a private cache. Begin with [Branch.Read], and pass what it returns
// to [Branch.Commit], which succeeds only if the branch has not moved since.
package statebranch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const (
	fetchAttempts = 4
	fetchedRef    = "refs/wake/fetched"
	// Every shallow fetch leaves a line behind. Past this size the cache is made anew.
	maxShallowBytes = 20 << 10
)

// Branch is a state branch.
type Branch struct {
	Name   string
	Remote string
	Git    git.Repo // its Dir is the cache

	blobs map[string][]byte // those of the last version, by object id
}

// Version is the branch as of one commit.
type Version struct {
	Commit string // empty if there is no branch yet
	State  model.State
	Digest string // the branch's README

	format            int
	meta              meta
	files             map[string]treeEntry
	olderLog, lastLog []byte // the two newest segments
}

// At returns when the commit was made, by its writer's copy of GitHub's clock.
func (v *Version) At() time.Time { return v.meta.At }

// Holds reports whether the change with this operation id has landed.
func (v *Version) Holds(op string) bool { return slices.Contains(v.meta.Ops, op) }

// Read fetches the branch.
func (b *Branch) Read(ctx context.Context) (version *Version, err error) {
	err = b.locked(ctx, func() error {
		for attempt := 1; ; attempt++ {
			version, err = b.fetch(ctx)
			failure, isGit := errors.AsType[*git.Error](err)
			switch {
			case !isGit:
				return err
			case failure.Denied():
				return fault.Denied.Errorf("this token cannot read %s; it needs the permission contents: read (%w)",
					b.Remote, err)
			case attempt == fetchAttempts:
				return fmt.Errorf("reading the branch %s: %w", b.Name, err)
			case failure.Unreachable():
				err = Pause(ctx, attempt+2)
			default:
				err = b.dropCache()
			}
			if err != nil {
				return err
			}
		}
	})
	return version, err
}

// Pause waits before another attempt: longer each time, and for a random part,
// so that racing writers spread out.
func Pause(ctx context.Context, attempt int) error {
	return pause.For(ctx, rand.N(40*time.Millisecond<<min(attempt, 6)))
}

// locked runs step while no other process uses the cache.
func (b *Branch) locked(ctx context.Context, step func() error) error {
	if err := os.MkdirAll(filepath.Dir(b.Git.Dir), 0o700); err != nil {
		return fmt.Errorf("cannot make the cache; check XDG_CACHE_HOME: %w", err)
	}
	return filelock.With(ctx, b.Git.Dir, step)
}

// git names the cache outright, so that git never finds a repository above it.
func (b *Branch) git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	cache := b.Git.WithEnv("GIT_DIR=.")
	switch args[0] {
	case "fetch":
		cache.MaxObject = maxObjectBytes
	case "ls-tree":
		cache.MaxOutput = maxListingBytes
	}
	out, err := cache.Run(ctx, stdin, args...)
	if errors.Is(err, git.ErrOutputCut) {
		return nil, b.overgrown(errTooManyPaths)
	} else if gitSays(err, "attempting to allocate") {
		return nil, b.overgrown(errObjectTooLarge)
	}
	return out, err
}

func gitSays(err error, phrase string) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return ok && failure.Says(phrase)
}

func (b *Branch) prepareCache() error {
	if err := git.InitBare(b.Git.Dir); err != nil {
		return fmt.Errorf("cannot make the cache; check XDG_CACHE_HOME: %w", err)
	}
	return nil
}

func (b *Branch) dropCache() error {
	if err := os.RemoveAll(b.Git.Dir); err != nil {
		return fmt.Errorf("rebuilding the cache: %w", err)
	}
	return nil
}

func (b *Branch) fetch(ctx context.Context) (*Version, error) {
	if info, err := os.Stat(filepath.Join(b.Git.Dir, "shallow")); err == nil && info.Size() > maxShallowBytes {
		if err := b.dropCache(); err != nil {
			return nil, err
		}
	}
	if err := b.prepareCache(); err != nil {
		return nil, err
	}
	_, err := b.git(ctx, nil, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--", b.Remote,
		"+refs/heads/"+b.Name+":"+fetchedRef)
	if gitSays(err, "couldn't find remote ref") {
		return &Version{}, nil
	} else if err != nil {
		return nil, err
	}
	return b.load(ctx)
}
