package verify

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace"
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
	git.Script
	order  model.ProofOrder
	result model.ProofResult
}

// Prove proves a commit, merged with the newest base. What keeps the machine from running the commands is an
// outcome. An error means that the context has ended, or that GitHub could not be reached.
func (p *Prover) Prove(ctx context.Context, order model.ProofOrder, head string) (model.ProofResult, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	base, err := p.Source.NewestBase(ctx)
	if err != nil {
		return model.ProofResult{}, err
	}
	a := &attempt{Prover: p, Script: p.Source.Objects(ctx), order: order}
	a.result.Proof = model.Proof{Head: head, Base: base, Size: workspace.SizeOf(a.Script, base, head)}
	if a.result.Outcome = a.prove(); a.Err() != nil {
		a.result.Outcome, a.result.BaseRun, a.result.Tests = model.ProofSetup, nil, model.TestsOfPull{}
		a.result.Run = model.Run{Failure: &model.Failure{How: a.Err().Error()}}
	}
	a.result.Run.Commands = order.Sum()
	return a.result, ctx.Err()
}

// TryBase runs the commands once on the newest base.
func (p *Prover) TryBase(ctx context.Context, order model.ProofOrder) (model.Run, error) {
	base, err := p.Source.NewestBase(ctx)
	if err != nil {
		return model.Run{}, err
	}
	a := &attempt{Prover: p, Script: p.Source.Objects(ctx), order: order}
	a.result.Base = base
	return a.tried(base, 1), a.Err()
}

func (a *attempt) prove() model.ProofOutcome {
	onto := a.footing()
	merged, conflicts := a.merge(onto, a.result.Head)
	if len(conflicts) > 0 && onto != a.result.Base {
		// It is not its agent's fault that the repair has not been merged yet.
		onto, a.result.Repair = a.result.Base, model.Repair{}
		merged, conflicts = a.merge(onto, a.result.Head)
	}
	if len(conflicts) > 0 {
		a.result.Run.Failure = &model.Failure{How: "it conflicts with the base in " + model.DescribePaths(conflicts)}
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

// footing returns what the work is merged with: the base or, while that is red, the base with its repair.
func (a *attempt) footing() string {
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
	mended, conflicts := a.merge(base, repair.Head)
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

// merge returns a commit that has both, or the paths in which they conflict.
func (a *attempt) merge(base, head string) (commit string, conflicts []string) {
	if a.Contains(head, base) {
		return head, nil
	}
	// A change's own .gitattributes must not choose one of the user's merge programs.
	plain := a.Repo.WithEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	var out strings.Builder
	err := plain.Stream(a.Context(), nil, &out, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z",
		base, head)
	records := git.Split(out.String(), "\x00")
	switch {
	case len(records) == 0:
		a.Fail(fmt.Errorf("the work could not be merged with the base (%w); proof needs git 2.38 or later", err))
		return "", nil
	case err != nil && len(records) == 1:
		return "", []string{"its folders"}
	case err != nil:
		return "", slices.Compact(records[1:])
	}
	return a.commit(records[0], base, head), nil
}

// commit is the same on every machine, as its time is fixed.
func (a *attempt) commit(tree string, parents ...string) string {
	date := a.Run("log", "-1", "--format=@%ct +0000", parents[0])
	by := git.Person{Name: "gh-wake", Email: "gh-wake@example.invalid", Date: date}
	return a.WriteCommit(git.Commit{Tree: tree, Parents: parents, Author: by, Committer: by, Message: "Prove\n"})
}
