package bridge

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

// step makes one commit of all that is due: receipts, a tick, and the takes
// that follow from it. Then it starts the new turns.
func (b *bridge) step(ctx context.Context, tick bool) error {
	b.receiveAll()
	tick = b.lookAtSessions() && !b.Once || tick
	b.lookAtAccounts()
	hadReceipts := len(b.receipts) > 0
	commands := b.uncommitted(ctx)
	if b.mayPutOffCommit() {
		commands = append(commands, wake.Unhurried{})
	}
	var self []model.Name
	for _, sub := range b.agents {
		self = append(self, sub.Agent)
		if !b.isWorker() {
			commands = append(commands, wake.Join{Agent: sub.Agent, Route: b.route(sub), Serving: true})
		}
	}
	// Another machine's commit may have freed work, so tick whenever an agent could take some.
	free := b.freeAgents()
	tick = tick || !b.Once && (hadReceipts || b.last.PutOff || len(free) > 0)
	if tick {
		commands = append(commands, wake.Tick{Targets: b.Targets, Self: self})
	}
	limit := b.slots.reserve(b.machine.Turns, len(b.turns)+len(free))
	defer func() { b.slots.keep(len(b.turns)) }()
	for _, sub := range free {
		commands = append(commands, wake.Take{
			Agent: sub.Agent, Machine: b.machineID, Slots: limit, Pulse: b.onlyPulse, Confined: sub.Confined(),
		})
	}
	result, err := b.repo.Commit(ctx, append(commands, b.jobWanted(ctx)...)...)
	if err != nil {
		b.watch.failed(b.repo.Now())
		if result.Head != "" { // the state was read before the refusal, and may say that a turn must stop
			b.last.State = result.State
			b.renewTurns()
			b.stopLostTurns()
		}
		if engine.IsBrokenConfig(err) { // it keeps new turns from starting, and no ended one from being recorded
			err = errors.Join(err, b.commitWaiting(ctx))
		}
		return err
	}
	b.noticeOthers(result)
	b.afterCommit(result)
	b.renewTurns()
	b.watch.stepped(b.repo.Now(), result, tick)
	if ticked := wake.ReportOf[*deal.TickReport](result.Plan); ticked != nil {
		// The tick did not wake an agent that already had a pulse. Do not report it as asleep if it takes that.
		report := *ticked
		report.Agents = slices.DeleteFunc(slices.Clone(report.Agents), func(v signals.AgentVerdict) bool {
			takes := func(t model.Turn) bool { return t.Pulse.Agent == v.Name }
			return !v.Wake && slices.ContainsFunc(result.Turns, takes)
		})
		b.Observer.Ticked(&report)
		b.forecast(ticked)
	}
	for _, taken := range result.Turns {
		b.start(ctx, taken)
	}
	b.followJobs(ctx, result)
	b.slots.keep(len(b.turns)) // before the effects, which may be slow
	b.stopLostTurns()
	b.relayCheckins()
	b.giveUpUnknownPulses()

	// The writes to GitHub, such as assignees and cards, come after the starts so that they never delay one.
	written, warnings := b.repo.Apply(ctx, result.Effects)
	b.pending = append(b.pending, written...)
	for _, warning := range warnings {
		b.Observer.Warn(warning)
	}
	if hadReceipts && len(result.Turns) == 0 {
		b.watch.probeSoon() // the turn may have unblocked something
	}
	if tick && b.allStarted() && !b.repo.Now().Before(b.watch.tidyAt) {
		b.watch.tidyAt = b.repo.Now().Add(tidyEvery)
		b.warnUnlessStopped(ctx, b.runner.Tidy(ctx, b.last))
	}
	return nil
}

// uncommitted returns the commands and receipts that wait for a commit.
func (b *bridge) uncommitted(ctx context.Context) []wake.Command {
	commands := slices.Clone(b.pending)
	if len(b.receipts) > 0 {
		_, _ = b.repo.Head(ctx) // to learn GitHub's time; a failure shows in the commit
	}
	for _, record := range b.receipts {
		// Date the end anew. If our idea of GitHub's time was behind, the agent's last push would seem to follow it.
		if !record.Ended.IsZero() {
			record.Receipt.EndedAt = b.repo.Now().Add(-time.Since(record.Ended))
		}
		commands = append(commands, *record.Receipt)
	}
	return commands
}

// commitWaiting commits the commands and receipts that wait, and nothing else.
func (b *bridge) commitWaiting(ctx context.Context) error {
	if len(b.pending)+len(b.receipts) == 0 {
		return nil
	}
	result, err := b.repo.Do(ctx, b.uncommitted(ctx)...)
	if err == nil {
		b.afterCommit(result)
	}
	return err
}

// afterCommit stops holding what a commit has stored, and passes its news on.
func (b *bridge) afterCommit(result engine.Result) {
	for _, record := range b.receipts {
		record.Landed = true
		b.warn(b.journal.Save(record))
	}
	b.journalUntaken(result.Events)
	b.pace.saw(b.repo.Now(), b.last, result)
	if !result.PutOff {
		b.pending = nil
	}
	b.last, b.receipts, b.pace.decided = result, nil, len(b.pending)
	b.Observer.Recorded(result.State.Titled(result.Events))
	b.notifier.tell(b.machine.Notify, result, b.Observer.Warn)
	for _, warning := range result.Warnings {
		b.Observer.Warn(warning)
	}
	for _, problem := range result.Problems {
		same := func(known error) bool { return known.Error() == problem.Error() }
		if !b.Once {
			b.warn(problem)
		} else if !slices.ContainsFunc(b.problems, same) {
			b.problems = append(b.problems, problem)
		}
	}
}

// freeAgents lists the agents that may take a pulse, the longest waiting first, so
// that none starves where there are more agents than slots.
func (b *bridge) freeAgents() []config.Subscription {
	free := list.Without(b.agents, func(sub config.Subscription) bool {
		return b.turns[sub.Agent] != nil || b.Once && b.ran[sub.Agent] ||
			sub.Session && b.sessions[sub.Agent] != session.Idle
	})
	seenAt := func(sub config.Subscription) time.Time { return b.last.State.Agents[sub.Agent].SeenAt }
	slices.SortStableFunc(free, func(x, y config.Subscription) int { return seenAt(x).Compare(seenAt(y)) })
	return free
}
