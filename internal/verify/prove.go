package verify

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/wake/model"
)

// earlierCommits are those of the base that are tried before a machine is blamed, counted from its newest.
var earlierCommits = []int{1, 2, 4, 8, 16}

// A pass shows for this long that a machine can run the commands.
const machineWorksFor = time.Hour

// Source has the commits. See [workspace.Workspace].
type Source interface {
	Objects(context.Context) git.Script
	NewestBase(context.Context) (string, error)
}

// Runner runs the commands on a commit. Base is the commit whose caches it may use. An error means that
// nothing was learned.
type Runner interface {
	Run(ctx context.Context, order model.ProofOrder, commit, base string) (model.Run, error)
	// Wait returns once the files of all runs are deleted.
	Wait()
}

// Prover proves the commits of one workspace. It remembers its failures, so that asking twice runs nothing twice.
type Prover struct {
	Source Source
	Runner Runner
	Passes Passes

	mu     sync.Mutex
	failed map[runKey]model.Run
}

type runKey struct{ tree, commands string }

// attempt is one call of [Prover.Prove]. After the first error of git or the runner, it runs nothing more.
type attempt struct {
	*Prover
	history.Merger
	order  model.ProofOrder
	result model.ProofResult
	trees  map[string]string // by commit
}

// Prove proves a commit, merged with the newest base. What keeps the machine from running the commands is an
// outcome. An error means that the context has ended, or that GitHub could not be reached.
func (p *Prover) Prove(ctx context.Context, order model.ProofOrder, head string) (model.ProofResult, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.Runner.Wait()
	base, err := p.Source.NewestBase(ctx)
	if err != nil {
		return model.ProofResult{}, err
	}
	a := p.begin(ctx, order, base)
	a.result.Head = head
	a.result.Size = workspace.SizeOf(a.Merger, a.own())
	if a.result.Outcome = a.prove(); a.Err() != nil {
		a.result.Outcome, a.result.BaseRun, a.result.Tests = model.ProofSetup, nil, model.TestsOfPull{}
		a.result.Run = model.Run{Failure: &model.Failure{How: a.Err().Error()}}
	}
	if a.result.Outcome == model.ProofSetup {
		clear(p.failed) // those were the machine's, and it may be mended by the next call
	}
	a.result.Run.Commands = order.Sum()
	return a.result, ctx.Err()
}

// TryBase runs the commands once on the newest base.
func (p *Prover) TryBase(ctx context.Context, order model.ProofOrder) (model.Run, error) {
	defer p.Runner.Wait()
	base, err := p.Source.NewestBase(ctx)
	if err != nil {
		return model.Run{}, err
	}
	a := p.begin(ctx, order, base)
	return a.tried(base, 1), a.Err()
}

// nobody makes the commits that are only run, so that they are the same on every machine.
var nobody = git.Person{Name: "gh-wake", Email: "gh-wake@example.invalid"}

func (p *Prover) begin(ctx context.Context, order model.ProofOrder, base string) *attempt {
	a := &attempt{Prover: p, Merger: history.Merger{Script: p.Source.Objects(ctx), By: nobody}, order: order}
	a.result.Base = base
	return a
}

func (a *attempt) own() history.Own {
	return history.Own{Head: a.result.Head, Base: a.result.Base, Foreign: a.order.Footing.Foreign()}
}

func (a *attempt) prove() model.ProofOutcome {
	onto, conflicts := a.Footing(a.mendedBase(), a.order.Footing.Heads())
	if len(conflicts) > 0 {
		a.result.Run.Failure = &model.Failure{How: "that conflicts in " + model.DescribePaths(conflicts)}
		return model.ProofBlocked
	}
	merged, conflicts := a.Put(onto, a.own(), "Prove")
	if len(conflicts) > 0 && !a.result.Repair.Pull.IsZero() {
		// It is not its agent's fault that the repair has not been merged yet.
		onto, _ = a.Footing(a.result.Base, a.order.Footing.Heads())
		a.result.Repair = model.Repair{}
		merged, conflicts = a.Put(onto, a.own(), "Prove")
	}
	if len(conflicts) > 0 {
		a.result.Run.Failure = a.order.Footing.Conflict(conflicts)
		return model.ProofConflict
	}
	if a.result.Run = a.settled(merged); a.result.Run.Failure != nil {
		return a.blame(onto)
	}
	if a.result.Tests = a.testTheTests(onto, merged); a.result.Run.NoTests {
		return model.ProofNoTests
	}
	return model.ProofPassed
}

// mendedBase returns the base or, while that is red, the base with its repair.
func (a *attempt) mendedBase() string {
	base, repair := a.result.Base, a.order.Repair
	if a.order.Red == nil || a.order.IsRepair {
		return base
	}
	run := *a.order.Red
	if !run.Same(a.blank(base)) {
		run = a.settled(base)
	}
	if a.result.BaseRun = &run; run.Failure == nil || a.Resolve(repair.Head) == "" {
		return base
	}
	mended, conflicts := a.Merge(base, repair.Head, "Prove")
	if len(conflicts) > 0 {
		return base
	}
	a.result.Repair = repair
	return mended
}

// blame finds out whose fault it is that the work fails.
func (a *attempt) blame(onto string) model.ProofOutcome {
	failure, key := a.result.Run.Failure, a.blank(onto)
	var below model.Run
	switch {
	case a.order.Red != nil && a.order.Red.Same(key):
		below = *a.order.Red
	case !failure.NotStarted && a.Passes.Age(key) < machineWorksFor:
		return model.ProofFailed
	default:
		// A pass from another machine, or an old one, says nothing of this machine now.
		below = a.tried(onto, 2)
	}
	knownRed := a.order.Red != nil && a.order.Red.Same(key) && !failure.NotStarted
	switch {
	case below.Failure == nil:
		return model.ProofFailed
	case len(a.order.Footing.On) > 0 && !below.Failure.NotStarted:
		a.result.Run = below
		return model.ProofBlocked
	case !knownRed && !a.passesEarlier():
		a.result.Run, a.result.BaseRun = below, nil
		return model.ProofSetup
	case onto == a.result.Base:
		a.result.BaseRun = &below
	}
	if a.order.IsRepair {
		return model.ProofFailed
	}
	return model.ProofRedBase
}

// passesEarlier reports whether the commands pass here and now on one of the base's recent commits.
func (a *attempt) passesEarlier() bool {
	line := a.List(git.Since(a.result.Base), "--first-parent", fmt.Sprint("-", slices.Max(earlierCommits)+1))
	return slices.ContainsFunc(earlierCommits, func(back int) bool {
		return len(line) > 1 && a.tried(line[min(back, len(line)-1)], 1).Failure == nil && a.Err() == nil
	})
}
