package bridge

import (
	"context"
	"slices"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

// step makes one commit of all that is due: receipts, a tick, and the takes
// that follow from it. Then it starts the new turns.
func (b *bridge) step(ctx context.Context, tick bool) error {
	b.drain()
	tick = b.lookAtSessions() && !b.Once || tick
	hadReceipts := len(b.receipts) > 0
	commands := b.waiting(ctx)
	var self []model.Name
	for _, sub := range b.agents {
		self = append(self, sub.Agent)
		if !b.isWorker() {
			commands = append(commands, wake.Join{Agent: sub.Agent, Route: b.route(sub), Serving: true})
		}
	}
	// Any commit may take in another machine's, which may have freed work.
	if tick = tick || !b.Once && (hadReceipts || len(b.free()) > 0); tick {
		commands = append(commands, wake.Tick{Targets: b.Targets, Self: self})
	}
	slots := b.seats.reserve(b.machine.Turns, len(b.turns)+len(b.free()))
	defer func() { b.seats.keep(len(b.turns)) }()
	for _, sub := range b.free() {
		commands = append(commands, wake.Take{
			Agent: sub.Agent, Machine: b.machineID, Slots: slots, Pulse: b.worker.Pulse, Confined: sub.Confined(),
		})
	}
	result, err := b.Engine.Commit(ctx, commands...)
	if err != nil {
		b.watch.failed(b.Engine.Now())
		if result.Head != "" { // a refusal has read the state, which may say stop
			b.last.State = result.State
			b.stopLostTurns()
		}
		return err
	}
	b.landed(result)
	b.watch.stepped(b.Engine.Now(), result, tick)
	if ticked := wake.ReportOf[*deal.TickReport](result.Plan); ticked != nil {
		// An agent that takes an earlier pulse now is not asleep.
		report := *ticked
		report.Agents = slices.DeleteFunc(slices.Clone(report.Agents), func(v signals.AgentVerdict) bool {
			return !v.Wake && slices.ContainsFunc(result.Turns, func(t model.Turn) bool { return t.Pulse.Agent == v.Name })
		})
		b.Observer.Ticked(&report)
	}
	for _, taken := range result.Turns {
		b.start(ctx, taken)
	}
	b.seats.keep(len(b.turns)) // before the effects, which may be slow
	b.stopLostTurns()
	b.relayCheckins()
	b.disown()

	// Mirrors come after the starts, which they must never delay.
	mirrored, warnings := b.Engine.Apply(ctx, result.Effects)
	b.pending = append(b.pending, mirrored...)
	for _, warning := range warnings {
		b.Observer.Warn(warning)
	}
	if hadReceipts && len(result.Turns) == 0 {
		b.watch.probeSoon() // the turn may have unblocked something
	}
	if tick && b.allStarted() && !b.Engine.Now().Before(b.watch.tidyAt) {
		b.watch.tidyAt = b.Engine.Now().Add(tidyEvery)
		b.tidy(ctx)
	}
	return nil
}

func (b *bridge) waiting(ctx context.Context) []wake.Command {
	commands := slices.Clone(b.pending)
	if len(b.receipts) > 0 {
		_, _ = b.Engine.Head(ctx) // this sets the clock; a failure shows in the commit
	}
	for _, record := range b.receipts {
		// By a clock that was behind, the turn's last deeds would seem to follow its end.
		if !record.Ended.IsZero() {
			record.Receipt.EndedAt = b.Engine.Now().Add(-time.Since(record.Ended))
		}
		commands = append(commands, *record.Receipt)
	}
	return commands
}

// landed forgets what a commit has stored.
func (b *bridge) landed(result engine.Result) {
	for _, record := range b.receipts {
		record.Landed = true
		if err := b.runner.Journal.Save(record); err != nil {
			b.Observer.Warn(err.Error())
		}
	}
	b.journalUnsent(result.Events)
	b.last, b.pending, b.receipts = result, nil, nil
	b.Observer.Recorded(result.Events)
	b.notifier.tell(b.machine.Notify, result)
	for _, warning := range result.Warnings {
		b.Observer.Warn(warning)
	}
	for _, problem := range result.Problems {
		if !b.Once {
			b.Observer.Warn(problem.Error())
		} else if !slices.ContainsFunc(b.problems, func(known error) bool { return known.Error() == problem.Error() }) {
			b.problems = append(b.problems, problem)
		}
	}
}

// free lists the agents that may take a pulse, the longest waiting first, so
// that none starves where there are more agents than slots.
func (b *bridge) free() []config.Subscription {
	free := slices.DeleteFunc(slices.Clone(b.agents), func(sub config.Subscription) bool {
		return b.turns[sub.Agent] != nil || b.Once && b.ran[sub.Agent] || sub.Session && b.sessions[sub.Agent] != session.Idle
	})
	seenAt := func(sub config.Subscription) time.Time { return b.last.State.Agents[sub.Agent].SeenAt }
	slices.SortStableFunc(free, func(x, y config.Subscription) int { return seenAt(x).Compare(seenAt(y)) })
	return free
}
