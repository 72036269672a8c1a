package dispatch

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
)

const (
	// After the deadline the pulse counts as lost, and another machine may have the item.
	startWithin = wake.StartDeadline - inspectTimeout
	// Of that time, a harness gets at least this much.
	harnessStart = 30 * time.Second
	outputLimit  = 512 << 20
)

// delivery takes one turn to its harness.
type delivery struct {
	*Dispatcher
	turn wake.Turn
	sub  config.Subscription
	link Link

	mu     sync.Mutex // an adapter may call back from several goroutines
	record *Record
}

func (d *delivery) run(ctx context.Context) (harness.Report, error) {
	began := time.Now()
	adapter, err := AdapterOf(d.engine.Dirs, d.sub)
	if err == nil {
		err = d.Journal.Save(*d.record)
	}
	if err != nil {
		return harness.Report{}, err
	}
	job := d.job()
	setup, cancel := context.WithTimeout(ctx, startWithin-harnessStart)
	defer cancel()
	if d.sub.HasWorktrees() {
		leave, err := d.enter(setup, d.turn)
		if err == nil {
			defer leave()
			err = d.moveIn(setup, &job)
		}
		if err != nil {
			return harness.Report{}, fmt.Errorf("its worktree could not be prepared: %w", err)
		}
	}
	// This comes last, as the work may go while a worktree is being set up.
	composed, err := d.compose(setup)
	switch d.record.Author, d.record.declined, d.record.mute = composed.Author, composed.Declined, composed.mute; {
	case err != nil:
		return harness.Report{}, err
	case composed.Declined:
		return harness.Report{Outcome: wake.NoSend, Detail: composed.NoSend}, nil
	case composed.NoSend != "":
		return harness.Report{Outcome: wake.NoSend, Detail: composed.NoSend, Stopped: true}, nil
	// By GitHub's clock, as a timer stands still while the machine sleeps.
	case d.engine.Now().Sub(d.record.TakenAt) > startWithin:
		return harness.Report{Outcome: wake.Lost, Detail: "its machine stood still until it was too late to start", Stopped: true}, nil
	}
	job.Brief, job.Limits = composed.Brief, harness.Limits{Start: (startWithin - time.Since(began)).Round(time.Second), Stall: d.turn.Stall, Output: outputLimit}
	if d.turn.Stall > 0 {
		job.Limits.Start = min(job.Limits.Start, d.turn.Stall)
	}
	report := harness.Run(ctx, adapter, job)
	// A person's own session is theirs to end.
	if d.sub.HasWorktrees() && ctx.Err() == nil && (report.Full || d.link.Aside.Config.Limits.Context.Passed(report.Spend)) {
		d.askForHandoff(ctx, adapter, job, composed.library, &report)
	}
	return report, nil
}

func (d *delivery) compose(ctx context.Context) (Composed, error) {
	aside := d.link.Aside
	// The bridge may have learned of a sunset only in the commit that took this pulse.
	if d.sub.Session && d.HasEnded(d.sub, d.turn.SunsetAt) {
		return Composed{Author: ByWake, NoSend: "its open session has had its sunset"}, nil
	}
	plan, err := aside.Decide(ctx, wake.Compose{Turn: d.turn})
	if err != nil {
		return Composed{Author: ByWake}, fmt.Errorf("its work could not be looked at again: %w", err)
	}
	composed, err := d.Compose(ctx, Order{d.sub, *plan.Material, aside.Home, aside.Config.Brief, d.sub.HasWorktrees()})
	if err == nil && composed.Author == ByComposer && composed.NoSend == "" {
		// A composer takes its time. If the work cannot be read now, it stands as it did before.
		if plan, err := aside.Decide(ctx, wake.Compose{Turn: d.turn}); err == nil {
			composed.NoSend = plan.Material.NoSend
		}
	}
	return composed, err
}

func (d *delivery) job() harness.Job {
	return harness.Job{
		Pulse: d.record.Pulse, Agent: d.record.Agent, Entry: d.turn.Entry, Budget: d.turn.Budget,
		Env: d.environment(d.turn, d.sub), Files: d.Journal.Files(d.record.Pulse), Edges: d.link.Edges,
		Spawned: func(process proc.Group) { d.note(func(r *Record) { r.Process = process }) },
		Started: func(harness.SessionID) {
			d.note(func(r *Record) { r.Started = true })
			d.link.Started()
		},
	}
}

func (d *delivery) note(change func(*Record)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(d.record)
	_ = d.Journal.Save(*d.record) // the lock alone still shows a survivor
}

// moveIn gives the job its worktree, and the session that last worked on the item.
func (d *delivery) moveIn(ctx context.Context, job *harness.Job) error {
	clone := d.clone(d.turn.Entry.Item.Repo)
	if clone.repo.Is(d.turn.Home) {
		clone.unwanted = d.link.Aside.StateBranch
	}
	tree, err := clone.prepare(ctx, d.turn)
	if err != nil {
		return err
	}
	d.record.Worktree, d.turn.Base = &tree, tree.baseBranch()
	own, err := clone.in(ctx, tree.Dir, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	job.Dir, job.Env = tree.Dir, append(d.environment(d.turn, d.sub), "PWD="+tree.Dir)
	job.Resume = d.Journal.sessionFor(d.turn, d.sub.Adapter)
	d.record.Session = job.Resume
	if d.turn.Entry.Kind == wake.KindReply || !tree.Repo.Is(d.turn.Home) {
		return nil // it builds nothing, or copy and setup are meant for another repository
	}
	return clone.furnish(ctx, d.sub, own, *job)
}

func (d *Dispatcher) environment(turn wake.Turn, sub config.Subscription) []string {
	host := d.engine.Site.Host
	env := append(catalog.Environment(sub, git.Environ()),
		"WAKE_AGENT="+string(turn.Pulse.Agent), "WAKE_ITEM="+turn.Entry.Item.String(),
		"WAKE_KIND="+string(turn.Entry.Kind), "WAKE_PULSE_ID="+string(turn.Pulse.ID),
		"WAKE_BRANCH="+turn.Branch, "WAKE_BASE="+turn.Base, fmt.Sprintf("WAKE_REPO=%s/%s", host, turn.Home),
	)
	// gh in the worktree must mean the item's repository.
	if named, repo := os.Getenv("GH_REPO"), turn.Entry.Item.Repo; named != "" && !repo.Is(wake.Repo(named)) {
		env = append(env, fmt.Sprintf("GH_REPO=%s/%s", host, repo))
	}
	return env
}

// watchBranch returns a function that reports whether an open session has
// committed on the turn's branch since. It only reads the user's checkout.
func watchBranch(ctx context.Context, sub config.Subscription, turn wake.Turn) (committed func() bool) {
	if !sub.Session || turn.Branch == "" {
		return func() bool { return false }
	}
	// Catching up with the base is no commit of the agent's.
	newest := func() string {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inspectTimeout)
		defer cancel()
		commit, _ := git.Repo{Dir: sub.Checkout}.Run(ctx, nil, "rev-list", "-1", "--ignore-missing", "refs/heads/"+turn.Branch, "--not", remoteRefs+turn.Base, remoteRefs+"HEAD", "--")
		return string(commit)
	}
	before := newest()
	return func() bool { after := newest(); return after != "" && after != before }
}
