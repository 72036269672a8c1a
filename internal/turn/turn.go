// Package turn runs one turn on this machine: it prepares a workspace, prompts an
// agent's harness, guards and proves the commits, publishes or saves them, and
// returns a receipt that says how it went. Begin with [New] and [Runner.Run]; the
// order is in turn.stages.
package turn

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	// A turn must start in this time. Soon after, its pulse counts as lost, and another machine may take the item.
	startWithin = model.StartDeadline - 30*time.Second
	// Of that time, a harness gets at least this much.
	harnessStart = 30 * time.Second
	// Work that the guard refuses goes back to the agent at most this many times.
	mendRounds = 2
)

// Runner runs the turns of one repository, several at once.
type Runner struct {
	Journal  journal.Journal
	engine   *engine.Engine
	machine  machine
	expected sync.Map // by agent
}

// New returns a runner. It uses only those methods of the engine that any goroutine may call.
func New(e *engine.Engine) *Runner {
	r := &Runner{Journal: journal.Of(e), engine: e}
	r.machine = thisMachine{r}
	return r
}

// Link joins a running turn to its bridge.
type Link struct {
	Reader *engine.Reader
	// Engine is the turn's own, for its agent's verbs.
	Engine  *engine.Engine
	Verbs   Verbs
	Started func()
	Warn    func(message string)
	Edges   <-chan model.TurnEdge // the start and the end of the turn, as the agent has checked them in
	// MoreTurns means that others may follow on this machine.
	MoreTurns bool
}

// Stopped is the cause with which a bridge ends a turn through no fault of the agent.
type Stopped string

func (s Stopped) Error() string { return string(s) }

// Overdue is the cause with which a turn ends at its time limit.
type Overdue time.Duration

func (o Overdue) Error() string {
	return "it ran past its limit of " + times.Short(time.Duration(o)) + " (limits.turn)"
}

// turn is one that is running.
type turn struct {
	*Runner
	taken  model.Turn
	sub    config.Subscription
	link   Link
	reader reader
	config model.Config
	began  time.Time

	space    space
	changes  *changes // nil if the turn has no workspace, or nothing there to publish or save
	prepared workspace.Prepared
	prover   func() prover // it is made when it is first needed
	closers  []func()

	mu     sync.Mutex // an adapter and the channel call back from several goroutines
	record journal.Record
}

// Run runs a turn to its end, or until the context ends with a [Stopped] or
// [Overdue] cause. The record that it returns has a receipt. An error means
// that the journal may not have it.
func (r *Runner) Run(
	ctx context.Context, taken model.Turn, sub config.Subscription, link Link,
) (journal.Record, error) {
	defer r.Journal.Attend(taken.Pulse.ID)()
	return r.newTurn(taken, sub, link).run(ctx)
}

func (r *Runner) newTurn(taken model.Turn, sub config.Subscription, link Link) *turn {
	record := journal.Record{
		Pulse: taken.Pulse.ID, Agent: taken.Pulse.Agent, Entry: taken.Entry, TakenAt: taken.Pulse.TakenAt,
		TimeLimit: taken.TimeLimit, Adapter: sub.Adapter, Branch: taken.Branch,
	}
	t := &turn{
		Runner: r, taken: taken, sub: sub, link: link, reader: link.Reader, config: link.Reader.Config,
		began: time.Now(), record: record,
	}
	t.prover = sync.OnceValue(func() prover { return r.machine.prover(t) })
	return t
}

func (t *turn) run(ctx context.Context) (journal.Record, error) {
	defer t.close()
	ctx, cancel := context.WithTimeoutCause(ctx, t.taken.TimeLimit, Overdue(t.taken.TimeLimit))
	defer cancel()
	addSessionsWork := t.watchSession(ctx)
	receipt, err := t.stages(ctx)
	receipt = t.withCause(ctx, receipt, err)
	if t.record.Started {
		addSessionsWork(&receipt)
	}
	return t.finish(ctx, receipt)
}

// stages takes a turn up to publishing. That is left to [turn.finish], which runs however the stages end.
//
//	prepare ─▶ set up ─▶ compose ─▶ run, confined ─▶ guard ─▶ verify ─▶ publish
//	                                    ▲─────── what failed ───────┘
func (t *turn) stages(ctx context.Context) (wake.Finish, error) {
	starting, cancel := context.WithTimeout(ctx, startWithin-harnessStart)
	defer cancel()
	if err := t.prepare(starting); err != nil {
		return wake.Finish{}, err
	}
	if t.onlyNeedsPushing(starting) {
		return t.receipt(harness.Report{Outcome: model.Finished, Detail: "its finished work needed no model"}), nil
	}
	if err := t.setUp(starting); err != nil {
		return wake.Finish{}, err
	}
	// The brief comes last, since the item may be closed or taken while a workspace is being set up.
	composed, err := t.compose(starting)
	if err != nil || composed.NoSend != "" {
		return t.unsent(composed), err
	}
	agent, err := t.startAgent(ctx, composed)
	if err != nil {
		return wake.Finish{}, err
	}
	t.prepareNext(ctx)
	return agent.work(ctx, composed.Brief), nil
}

// work prompts the harness, and prompts it again with whatever the guard refuses or the proof finds.
func (a *agent) work(ctx context.Context, first brief.Brief) wake.Finish {
	a.prompt(ctx, first)
	var proof *model.ProofResult
	refusals, failures := mendRounds, a.config.Limits.VerifyRounds
	for work, handsIn := a.handedIn(ctx); handsIn; work, handsIn = a.handedIn(ctx) {
		// An agent that has changed nothing is not asked again.
		changed := work.Head != a.sentBack
		// A bridge that comes after a crash during the proof need not ask the agent again.
		a.updateRecord(func(r *journal.Record) { r.Work.Ending = new(a.receipt(a.report)) })
		a.sentBack, proof = work.Head, a.prove(ctx, work)
		a.updateRecord(func(r *journal.Record) { r.Work.Ending = nil })
		if work.refused() && changed && refusals > 0 {
			refusals--
			a.prompt(ctx, first.Refused(work.refusals()))
		} else if proof != nil && proof.Outcome.AgentCanMend() && changed && failures > 0 {
			failures--
			a.prompt(ctx, first.Failed(proof.Proof))
		} else {
			break
		}
	}
	receipt := a.end(ctx)
	receipt.Proof = proof
	if proof != nil {
		proof.Rounds = a.config.Limits.VerifyRounds - failures
	}
	return receipt
}

// updateRecord changes the record, and saves it for a bridge that comes after a crash.
func (t *turn) updateRecord(change func(*journal.Record)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.record)
	_ = t.Journal.Save(t.record) // if this fails, the turn's lock file still shows that it runs
}

// newJob returns what all commands of the turn have in common.
func (t *turn) newJob(limits harness.Limits) harness.Job {
	return harness.Job{
		Subscription: t.sub, Pulse: t.record.Pulse, Entry: t.taken.Entry, Budget: t.taken.Budget, Limits: limits,
		Env: t.environment(), Files: t.Journal.Files(t.record.Pulse), Edges: t.link.Edges,
		Spawned: func(group proc.Group) { t.updateRecord(func(r *journal.Record) { r.Process = group }) },
		Started: func(harness.SessionID) {
			t.updateRecord(func(r *journal.Record) { r.Started = true })
			t.link.Started()
		},
	}
}

// repo returns the repository of the turn's item, which need not be the one that its agent has joined.
func (t *turn) repo() model.Repo { return t.record.Entry.Item.Repo }

func (t *turn) onClose(step func()) { t.closers = append(t.closers, step) }

func (t *turn) close() {
	for _, step := range slices.Backward(t.closers) {
		step()
	}
}
