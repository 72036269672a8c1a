package turns

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// handToCopilot takes a pulse on Copilot's behalf. The assignment is the claim's
// mirror, so it is repeated, undone and withdrawn like any other.
func handToCopilot(l *ledger.Ledger, agent model.Member) {
	turn, taken := TakeWaiting(l, agent, model.CopilotMachine)
	if !taken {
		return
	}
	work := l.Work(turn.Entry.Lock())
	mirror := *cmp.Or(work.Mirror, &model.Mirror{})
	mirror.Assign = &model.Assignment{Login: model.Copilot}
	work.Mirror, work.Login, work.Spans = &mirror, model.Copilot, slices.Clone(work.Spans)
	work.Spans[len(work.Spans)-1].Login = model.Copilot
	l.PutWork(work)
	ledger.PushMirror(l, work.Lock())
}

// followCopilot writes the receipts that Copilot does not send, from what GitHub shows.
func followCopilot(l *ledger.Ledger, pulse model.Pulse) {
	lock := pulse.Claimed.Lock()
	item, sawItem := l.ItemSince(lock.Item, l.Began)
	if _, sawPulls := l.PullsSince(lock.Item.Repo, l.Began); !sawItem || !sawPulls {
		return
	}
	pull, open := copilotPull(l, pulse)
	byCopilot := func(c model.Closer) bool {
		return c.Author == model.Copilot && c.ClosedAt.After(pulse.TakenAt.Add(-model.ClockSlack))
	}
	if open || slices.ContainsFunc(item.Closers, byCopilot) {
		Start(l, pulse.Agent, pulse.ID)
		pulse = *l.PulseOf(pulse.Agent)
	}
	started, overdue := !pulse.StartedAt.IsZero(), l.Now.After(pulse.OverdueAt(l.Config.Limits))
	switch {
	case pulse.Stop != "":
		TakeFromCopilot(l, pulse, model.Receipt{Outcome: model.TurnFailed, Detail: pulse.Stop, Stopped: true})
	case open && !pull.Draft || started && item.State != model.Open:
		closeTurn(l, pulse, model.Receipt{Outcome: model.Finished})
	case item.State != model.Open:
		TakeFromCopilot(l, pulse, model.Receipt{Outcome: model.NoSend, Detail: "its item was closed", Stopped: true})
	case !open && slices.ContainsFunc(item.Closers, func(c model.Closer) bool {
		return byCopilot(c) && c.State == model.Merged && l.Age(c.ClosedAt) < ledger.CloseLag
	}): // its issue is about to close
	case started && !open:
		parkAfterCopilot(l, pulse, "the pull request of Copilot was closed or merged, and the issue stayed open")
	case started && overdue:
		parkAfterCopilot(l, pulse, fmt.Sprintf("Copilot did not finish %s within %s (limits.turn)", pull.Ref,
			times.Short(l.Config.Limits.Turn)))
	case overdue:
		TakeFromCopilot(l, pulse, model.Receipt{
			Outcome: model.TurnFailed, Detail: whyCopilotIsSilent(item), Setup: true,
		})
	}
}

// copilotPull finds the pull request of a turn. Only one into the default branch
// names its issue; into another, the first new one that no item has is taken for it.
func copilotPull(l *ledger.Ledger, pulse model.Pulse) (model.Pull, bool) {
	work, base := l.Work(pulse.Claimed.Lock()), l.Config.Base
	if pull, ok := world.PullOf(l.World, work); ok || !pulse.StartedAt.IsZero() || work.Item.Repo != l.Home ||
		base == l.Snapshot.Home.DefaultBranch {
		return pull, ok
	}
	pulls, _ := l.Pulls(l.Home)
	unowned := list.Only(pulls, func(pull model.Pull) bool {
		return pull.Author == model.Copilot && pull.Base == base && len(pull.Closes) == 0 &&
			!model.ClearlyBefore(pull.CreatedAt, pulse.TakenAt) &&
			len(l.WorkWhere(func(r model.Work) bool { return world.Linked(l.World, pull, r) })) == 0
	})
	if len(unowned) == 0 {
		return model.Pull{}, false
	}
	first := slices.MinFunc(unowned, func(a, b model.Pull) int { return model.CompareRefs(a.Ref, b.Ref) })
	work.Branch = first.Head
	l.PutWork(work)
	return first, true
}

func whyCopilotIsSilent(item model.Item) string {
	deadline := times.Short(model.CopilotStartDeadline)
	if !slices.Contains(item.Assignees, model.Copilot) {
		return fmt.Sprintf("Copilot could not be assigned %s within %s; read the warnings of gh wake tick", item.Ref,
			deadline)
	}
	return fmt.Sprintf("Copilot was assigned %s, but opened no pull request within %s; "+
		"check its premium requests, and that no ruleset keeps it from pushing", item.Ref, deadline)
}

// TakeFromCopilot ends a turn that delivered nothing, and undoes its assignment.
func TakeFromCopilot(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) {
	closeTurn(l, pulse, receipt)
	if lock := pulse.Claimed.Lock(); world.HoldsClaim(l.World, pulse.Agent, lock) {
		ledger.EndClaim(l, lock, model.EndUnclaimed, "")
	}
}

// parkAfterCopilot leaves an item to another agent or a person, as a second assignment would start from nothing.
func parkAfterCopilot(l *ledger.Ledger, pulse model.Pulse, why string) {
	closeTurn(l, pulse, model.Receipt{Outcome: model.TurnFailed, Detail: why})
	if lock := pulse.Claimed.Lock(); l.Work(lock).Parked == nil {
		ledger.GiveUp(l, lock, why)
	}
}
