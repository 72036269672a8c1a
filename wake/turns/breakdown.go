package turns

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// A turn breaks down when its harness cannot start, stalls, floods or loses its vendor. That looks like the agent's
// fault, but one item can cause it each time. So the agent is given another item next. If that goes well, the
// breakdown counts against the first item.

// An agent remembers so many items on which it broke down.
const keptBreakdowns = 10

func brokeDown(receipt model.Receipt, made progress) bool {
	return (receipt.Setup || receipt.Outage) && !receipt.LoggedOut && made != progressMade
}

// noteBreakdown reports whether the item is to blame, and then escalates or parks it.
func noteBreakdown(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) (parked bool) {
	work, tracked := l.State.Work[pulse.Claimed.Lock()]
	if tracked && work.Parked == nil && work.Counts.Breakdowns > 0 &&
		work.Counts.Breakdowns+1 >= l.Config.Limits.FruitlessTurns {
		ledger.GiveUp(l, work.Lock(), prose.Plural(work.Counts.Breakdowns+1, "turn")+
			" broke down on it, and none on other items; the last: "+receipt.Detail)
		return true
	}
	state := l.State.Agents[pulse.Agent]
	others := list.Without(state.FailedOn, func(ref model.Ref) bool { return ref == pulse.Claimed.Item })
	state.FailedOn = list.Tail(list.With(others, pulse.Claimed.Item), keptBreakdowns)
	l.PutAgent(pulse.Agent, state)
	return false
}

// triesAnother reports whether an agent goes on to another item before its set-up is blamed. It does so once, and
// only if its harness did start. Where GitHub refused its work, another turn would be paid for in vain.
func triesAnother(w *world.World, agent model.Member, pulse model.Pulse, receipt model.Receipt) bool {
	if !receipt.Ran || receipt.LoggedOut || receipt.Leftovers.WasRefused() || pulse.WithCopilot() ||
		len(w.State.Agents[agent.Name].FailedOn) != 1 || w.State.Agents[agent.Leader].SetupStrikes > 0 {
		return false
	}
	next := work.Queue(w, agent, work.FirstPart(w, 1))
	return len(next) > 0 && next[0].Item != pulse.Claimed.Item
}

// blameItems follows a turn that ran properly, which shows that its agent was not at fault before.
func blameItems(l *ledger.Ledger, pulse model.Pulse) {
	state := l.State.Agents[pulse.Agent]
	ran := func(r model.Work) bool { return r.Lock() == pulse.Claimed.Lock() }
	failed := func(r model.Work) bool { return slices.Contains(state.FailedOn, r.Item) && len(r.Spans) > 0 }
	for _, work := range l.WorkWhere(func(r model.Work) bool { return ran(r) || failed(r) }) {
		if work.Counts.Breakdowns++; ran(work) {
			work.Counts.Breakdowns = 0
		}
		l.PutWork(work)
	}
	state.FailedOn = nil
	l.PutAgent(pulse.Agent, state)
}
