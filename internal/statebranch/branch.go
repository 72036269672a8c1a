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
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Refs begins the names of the refs that belong to the state, beside its branch.
const Refs = "refs/wake/state/"

const (
	fetchAttempts = 4
	fetchedRef    = "refs/wake/fetched"
	backupRefs    = Refs + "backup/"
	besideRefspec = "+" + Refs + "*:" + Refs + "*"
	noSuchRef     = "couldn't find remote ref"
	// Every shallow fetch leaves a line behind. Past this size the cache is made anew.
	maxShallowBytes = 20 << 10
	// Other teams change the shared claims without moving the branch. A push that goes by old ones fails.
	sharedMaxAge = time.Minute
)

// Branch is a state branch.
type Branch struct {
	Name   string
	Remote string
	Git    git.Repo // its Dir is the cache

	mu    sync.Mutex        // guards the rest, as a file lock does not order the memory of goroutines
	blobs map[string][]byte // those of the last version, by object id
	seen  Memory            // by this process
	tip   soundTip
}

// soundTip is the last commit that was fetched or pushed, if nothing had to be restored for it.
type soundTip struct {
	commit    string
	shared    model.SharedClaims
	fetchedAt time.Time
}

// Version is the branch as of one commit.
type Version struct {
	Commit string // empty if there is no branch
	State  model.State
	Digest string // the branch's README
	// Shared is what every team claims of this repository's items.
	Shared model.SharedClaims
	// Restored says what the branch had lost, and State has again. The next commit stores that.
	Restored string
	// Lacks is what this machine remembers of the branch, if that has lost commits of which GitHub has no backup.
	Lacks *Memory
	// StoppedOn names another state branch, on which a person's stop stands, while this one does not exist yet.
	StoppedOn string

	format            int
	meta              meta
	files             map[string]treeEntry
	contents          map[string][]byte // of the state's files
	olderLog, lastLog []byte            // the two newest segments
	lastLogPath       string
	backup            string            // the commit of the backup ref
	unfetched         bool              // so the backup is only assumed
	whole             bool              // files are the backup's, and not those of Commit
	putBack           map[string][]byte // single files that differ from those of Commit
}

// At returns when the commit was made, by its writer's copy of GitHub's clock.
func (v *Version) At() time.Time { return v.meta.At }

// HasOp reports whether the change with this operation id is committed.
func (v *Version) HasOp(op string) bool { return slices.Contains(v.meta.Ops, op) }

// Read fetches the branch.
func (b *Branch) Read(ctx context.Context) (*Version, error) { return b.ReadAt(ctx, "") }

// ReadAt is Read for a caller that has just seen the branch's commit. If the cache has that, nothing is fetched.
func (b *Branch) ReadAt(ctx context.Context, head string) (version *Version, err error) {
	err = b.reading(ctx, func() (err error) {
		tip := b.tip
		if b.tip = (soundTip{}); head != "" && head == tip.commit && time.Since(tip.fetchedAt).Abs() < sharedMaxAge {
			if version, err = b.restored(ctx, head, head); err == nil {
				version.Shared, version.unfetched, b.tip = tip.shared, true, tip
				return nil
			}
		}
		version, err = b.fetch(ctx)
		return err
	})
	return version, err
}

// reading runs a fetch in the cache, and again after a fault that may pass.
func (b *Branch) reading(ctx context.Context, fetch func() error) error {
	return b.locked(ctx, func() error {
		for attempt := 1; ; attempt++ {
			err := b.trimCache()
			if err == nil {
				err = fetch()
			}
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
	return filelock.With(ctx, b.Git.Dir, func() error {
		b.mu.Lock()
		defer b.mu.Unlock()
		return step()
	})
}

// git names the cache outright, so that git never finds a repository above it.
func (b *Branch) git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	cache := b.Git.WithEnv("GIT_DIR=.")
	switch args[0] {
	case "fetch":
		cache.MaxObject = maxObjectBytes
	case "ls-tree", "for-each-ref":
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

func (b *Branch) trimCache() error {
	if info, err := os.Stat(filepath.Join(b.Git.Dir, "shallow")); err == nil && info.Size() > maxShallowBytes {
		if err := b.dropCache(); err != nil {
			return err
		}
	}
	return b.prepareCache()
}

func (b *Branch) fetch(ctx context.Context) (*Version, error) {
	refs, deleted, err := b.fetchAll(ctx)
	if err != nil {
		return nil, err
	}
	tip := refs[fetchedRef].commit
	if deleted {
		tip = ""
	} else if tip == "" {
		return nil, &git.Error{Verb: "for-each-ref", Output: "the fetched branch is missing"}
	}
	version, err := b.restored(ctx, tip, refs[backupRefs+b.Name].commit)
	if err != nil {
		return nil, err
	}
	if tip == "" && version.backup == "" {
		if version.StoppedOn, err = b.stoppedBranch(ctx, refs); err != nil {
			return nil, err
		}
	}
	version.Shared = parseShared(refs[claimsRef])
	if b.compareWithMemory(version); version.backup == tip && version.Lacks == nil {
		b.tip = soundTip{tip, version.Shared, time.Now().Round(0)}
	}
	return version, nil
}

// fetchAll gets the branch and the refs beside it at once.
func (b *Branch) fetchAll(ctx context.Context) (refs map[string]fetchedCommit, deleted bool, err error) {
	err = b.fetchRefs(ctx, 1, b.refspec(), besideRefspec)
	if deleted = gitSays(err, noSuchRef); deleted {
		// A shallow fetch of nothing fails without a word.
		var listing []byte
		if listing, err = b.git(ctx, nil, "ls-remote", "--", b.Remote, Refs+"*"); len(listing) == 0 {
			return nil, true, err
		}
		err = b.fetchRefs(ctx, 1, besideRefspec)
	}
	if err == nil {
		refs, err = b.fetched(ctx)
	}
	return refs, deleted, err
}

func (b *Branch) refspec() string { return "+refs/heads/" + b.Name + ":" + fetchedRef }

func (b *Branch) fetchRefs(ctx context.Context, depth int, refspecs ...string) error {
	_, err := b.git(ctx, nil, append([]string{
		"fetch", "--quiet", fmt.Sprint("--depth=", depth), "--prune", "--no-tags", "--no-write-fetch-head", "--",
		b.Remote,
	}, refspecs...)...)
	return err
}

type fetchedCommit struct{ commit, body string }

// fetched returns the cache's refs by name.
func (b *Branch) fetched(ctx context.Context) (map[string]fetchedCommit, error) {
	listing, err := b.git(ctx, nil, "for-each-ref", "--format=%(refname) %(objectname) %(contents:body)%00",
		fetchedRef, Refs)
	refs := map[string]fetchedCommit{}
	for line := range strings.SplitSeq(string(listing), "\x00\n") {
		if words := strings.SplitN(line, " ", 3); len(words) == 3 {
			refs[words[0]] = fetchedCommit{words[1], words[2]}
		}
	}
	return refs, err
}
