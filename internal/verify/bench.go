package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

// A free place for a run is looked for this often.
const placeRetry = 100 * time.Millisecond

// Checkouts makes the clean checkouts. See [workspace.Workspace].
type Checkouts interface {
	CheckOutClean(context.Context, workspace.Launcher, workspace.Clean) error
	Grants() (read, write []string)
}

// Bench runs the commands on this machine. Each run has a place, which is a folder with:
//
//	run/home   HOME: a copy of warm, which is thrown away
//	run/NAME   the clean checkout
//	old        what a run has left, while it is being deleted
//	warm       the home that the base's own commands have left, with their caches
//
// Every run has the same paths in its place, since many caches depend on them.
type Bench struct {
	Checkouts Checkouts
	Dir       string // has the places for one repository
	Name      string // of the checkout's folder
	// Locks is the folder in which the machine's repositories share their places, of which there are so many.
	Locks  string
	Places int
	Copy   []string
	// Policy returns what the commands may reach, with a home below a folder.
	Policy func(folder string) (confine.Policy, error)
	// Unconfined is the environment of a run where the machine cannot confine. If it is nil, nothing runs there.
	Unconfined []string
	Redact     func(string) string
	// Cure words what the confinement has refused.
	Cure func(*confine.Box, []byte) string

	deleting sync.WaitGroup
}

// Run implements [Runner].
func (b *Bench) Run(ctx context.Context, order model.ProofOrder, commit, base string) (model.Run, error) {
	dir, lock, err := b.takePlace(ctx)
	if err != nil {
		return model.Run{}, err
	}
	defer func() { _ = lock.Unlock() }() // the process's end frees it too
	p := place{b, dir, order.Limit}
	warmed := fmt.Sprintln(base, order.Sum())
	if last, _ := os.ReadFile(p.path("warmed")); string(last) != warmed && len(order.Setup) > 0 && commit != base {
		// If this fails, the run below has to fetch all that it needs.
		_, _ = p.run(ctx, base, model.Commands{Setup: order.Setup}, true)
		_ = os.WriteFile(p.path("warmed"), []byte(warmed), 0o600)
	}
	return p.run(ctx, commit, order.Commands, commit == base)
}

// Wait implements [Runner].
func (b *Bench) Wait() { b.deleting.Wait() }

// takePlace waits until fewer runs are under way on this machine than it allows.
func (b *Bench) takePlace(ctx context.Context) (dir string, held *flock.Flock, err error) {
	if err := os.MkdirAll(b.Locks, 0o700); err != nil {
		return "", nil, err
	}
	for {
		for i := range b.Places {
			lock := flock.New(filepath.Join(b.Locks, strconv.Itoa(i)))
			if locked, err := lock.TryLock(); locked || err != nil {
				return filepath.Join(b.Dir, strconv.Itoa(i)), lock, err
			}
		}
		if err := pause.For(ctx, placeRetry); err != nil {
			return "", nil, err
		}
	}
}

type place struct {
	*Bench
	dir   string
	limit time.Duration
}

func (p place) path(names ...string) string { return filepath.Join(p.dir, filepath.Join(names...)) }

// run makes a checkout and runs commands in it. Only the base's run may leave its caches to later ones.
func (p place) run(ctx context.Context, commit string, commands model.Commands, isBase bool) (model.Run, error) {
	checkout := p.path("run", "files", p.Name)
	if err := errors.Join(hostile.RemoveAll(p.path("run")), os.MkdirAll(checkout, 0o700)); err != nil {
		return model.Run{}, err
	}
	defer p.discard()
	box, err := p.confine(ctx, checkout)
	if _, cannot := errors.AsType[confine.Unavailable](err); err != nil && (!cannot || p.Unconfined == nil) {
		return model.Run{}, err
	}
	shell := shell{place: p, box: box, dir: checkout}
	defer shell.close()
	clean := workspace.Clean{Dir: checkout, Commit: commit, Copy: p.Copy}
	if err := p.Checkouts.CheckOutClean(ctx, shell.launcher(), clean); err != nil {
		return model.Run{}, err
	}
	run, err := shell.runAll(ctx, commands)
	if shell.close(); isBase && err == nil && !shell.cutShort && hostile.RemoveAll(p.path("warm")) == nil {
		_ = os.Rename(p.path("run", "home"), p.path("warm")) // without it, the next run is only slower
	}
	return run, err
}

// discard deletes a run's files beside the next run, as that takes half as long as checking them out.
func (p place) discard() {
	p.Wait()
	if hostile.RemoveAll(p.path("old")) != nil || os.Rename(p.path("run"), p.path("old")) != nil {
		_ = hostile.RemoveAll(p.path("run")) // the next run does it again
		return
	}
	p.deleting.Go(func() {
		emptyOnAllCores(p.path("old"), path.Join("files", p.Name))
		_ = hostile.RemoveAll(p.path("old")) // or else the next run does, at its end
	})
}

// emptyOnAllCores deletes what it can in a checkout below a folder. It stays within that folder, since a
// command may have put a link in the checkout's place.
func emptyOnAllCores(dir, checkout string) {
	folder, err := hostile.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, name := range folder.Names(checkout, 0) {
		group.Go(func() error { return folder.RemoveAll(path.Join(checkout, name)) })
	}
	_ = group.Wait()
}

// confine gives the run its copy of the caches, and lets it write to nothing else but its checkout.
func (p place) confine(ctx context.Context, checkout string) (*confine.Box, error) {
	if home := p.path("run", "home"); os.CopyFS(home, os.DirFS(p.path("warm"))) != nil {
		_ = hostile.RemoveAll(home) // half a cache is worse than none
	}
	policy, err := p.Policy(p.path("run"))
	if err != nil {
		return nil, err
	}
	lent, _ := p.Checkouts.Grants()
	policy.Read, policy.Write = append(lent, policy.Read...), append(policy.Write, checkout)
	return confine.Open(ctx, policy)
}
