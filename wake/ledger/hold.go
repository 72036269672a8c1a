package ledger

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	defaultHold   = 30 * time.Minute // for an envelope that names no usable time
	maxLimitGuess = 8 * time.Hour
	setupHold     = 30 * time.Minute
	// A reset time that passed no longer ago than this is the vendor's clock differing from ours.
	resetSkew = 5 * time.Minute
)

// DropHolds removes the holds that match, on an agent and on its account.
func DropHolds(l *Ledger, agent model.Member, matches func(model.Hold) bool) (dropped int) {
	drop := func(h model.Hold) bool {
		if !signals.Expired(l.World, h) && matches(h) {
			dropped++
			return true
		}
		return signals.Expired(l.World, h)
	}
	state := l.State.Agents[agent.Name]
	state.Holds = list.Without(state.Holds, drop)
	team := list.Without(l.State.Team.Holds, func(h model.Hold) bool { return h.Account == agent.Account && drop(h) })
	if dropped > 0 {
		l.State.Team.Holds = team
		l.PutAgent(agent.Name, state)
	}
	return dropped
}

// SetHold replaces the author's earlier hold on an agent.
func SetHold(l *Ledger, agent model.Member, hold model.Hold) {
	hold.Reason = prose.Scrub(hold.Reason)
	DropHolds(l, agent, hold.Replaces)
	if hold.Cause == model.CauseUsageLimit {
		hold.Account = agent.Account
		l.State.Team.Holds = list.With(signals.Unexpired(l.World, l.State.Team.Holds), hold)
	} else {
		state := l.State.Agents[agent.Name]
		state.Holds = list.With(signals.Unexpired(l.World, state.Holds), hold)
		l.PutAgent(agent.Name, state)
	}
	l.Log(model.Event{
		Type: model.EventHoldSet, Agent: agent.Name, Outcome: string(hold.Cause), Detail: hold.String(),
		Until: hold.ExpiresAt, Account: hold.Account,
	})
}

// HoldTeam holds every agent, in the place of its author's earlier hold on them all.
func HoldTeam(l *Ledger, hold model.Hold) {
	replaced := func(h model.Hold) bool { return h.Account == "" && hold.Replaces(h) }
	l.State.Team.Holds = list.With(list.Without(signals.Unexpired(l.World, l.State.Team.Holds), replaced), hold)
	l.Log(model.Event{
		Type: model.EventHoldSet, Outcome: string(hold.Cause), Detail: "everybody is " + hold.String(),
		Until: hold.ExpiresAt,
	})
}

// ApplyEnvelope acts on what author said about an agent at a given time.
func ApplyEnvelope(l *Ledger, agent model.Member, author model.Author, envelope model.Envelope, at time.Time) {
	if slices.ContainsFunc(signals.Holds(l.World, agent), func(h model.Hold) bool {
		return h.Author == author && model.ClearlyBefore(at, h.SetAt)
	}) {
		return // the author has spoken since
	}
	hold := model.Hold{
		Author: author, Cause: model.CauseOperator, Reason: envelope.Reason, SetAt: at,
		ExpiresAt: envelope.ExpiresAt.UTC(),
	}
	if author == model.Author(agent.Name) {
		hold.Cause = model.CauseSelf
	}
	if envelope.UsageLimit {
		hold.Cause = model.CauseUsageLimit
	}
	if hold.Cause != model.CauseOperator && hold.ExpiresAt.Sub(at) > model.LongestOwnHold {
		hold.Doubted, hold.ExpiresAt = hold.ExpiresAt, time.Time{}
	}
	switch {
	case envelope.Ready:
	case envelope.UsageLimit && !hold.ExpiresAt.After(at):
		state := l.State.Agents[agent.Name]
		state.LimitStrikes++
		l.PutAgent(agent.Name, state)
		guess := defaultHold
		if at.Sub(hold.ExpiresAt) <= resetSkew {
			guess = time.Minute
		}
		hold.ExpiresAt = at.Add(times.Doubled(guess, maxLimitGuess, state.LimitStrikes))
	case hold.ExpiresAt.IsZero():
		hold.ExpiresAt = at.Add(defaultHold)
	}
	if !envelope.Ready && !signals.Expired(l.World, hold) {
		SetHold(l, agent, hold)
	} else if DropHolds(l, agent, func(old model.Hold) bool {
		return hold.Replaces(old) && (!author.IsPerson() || !old.ExpiresAt.IsZero()) // an envelope lifts no stop
	}) > 0 {
		LogCleared(l, agent.Name, author)
	}
}

// AnnounceLongHold tells a person, on the item of a turn, that the turn has left its agent held for over a day.
func AnnounceLongHold(l *Ledger, agent model.Member, item model.Ref) {
	hold, long := list.Find(signals.Holds(l.World, agent), model.Hold.OutlastsANight)
	if long && hold.SetAt.Equal(l.Now) && l.State.Agents[agent.Name].LimitStrikes <= 1 {
		Announce(l, model.Notice{Kind: model.WaitHold, Item: item, Agent: agent.Name, Why: "it is " + hold.String()})
	}
}

// HoldForSetup holds an agent whose machine needs a person's attention, which
// showed on an item. A fault that may pass is tried again, ever more rarely.
func HoldForSetup(l *Ledger, agent model.Member, item model.Ref, reason string, mayPass bool) {
	// Slots share their set-up, and those that fail together are one strike.
	agent = l.Member(agent.Leader)
	if agent.Route != nil && slices.ContainsFunc(signals.Holds(l.World, agent),
		func(h model.Hold) bool { return h.Cause == model.CauseSetup }) {
		return
	}
	state := l.State.Agents[agent.Name]
	state.SetupStrikes++
	l.PutAgent(agent.Name, state)
	hold := model.Hold{Author: model.ByWake, Cause: model.CauseSetup, Reason: reason, SetAt: l.Now}
	if mayPass {
		hold.ExpiresAt = l.Now.Add(times.Doubled(setupHold, maxBackoff, state.SetupStrikes))
	}
	SetHold(l, agent, hold)
	if state.SetupStrikes == 1 {
		Announce(l, model.Notice{Kind: model.WaitSetup, Item: item, Agent: agent.Name, Why: prose.Scrub(reason)})
	}
}

// LogCleared records who lifted an agent's holds. Those of its set-up go when it joins again.
func LogCleared(l *Ledger, name model.Name, by model.Author) {
	detail := model.ClearedByPrefix + string(by)
	if by == model.ByWake && by != model.Author(name) {
		detail = model.ClearedByJoin
	}
	l.Log(model.Event{Type: model.EventHoldCleared, Agent: name, Detail: detail})
}

// SettleRecall forgets a recall that was answered, and gives up on one that
// never was.
func SettleRecall(l *Ledger, name model.Name) {
	state := l.State.Agents[name]
	if state.Recall == nil || !world.Traced(l.World, name) {
		return
	}
	switch recall := signals.UnansweredRecall(l.World, name); {
	case recall == nil:
		state.Recall = nil
		l.PutAgent(name, state)
	case !recall.GaveUp && l.Age(recall.Since) >= signals.RecallGiveUp:
		state.Recall = new(*recall)
		state.Recall.GaveUp = true
		l.PutAgent(name, state)
		l.Log(model.Event{
			Type: model.EventUnreachable, Agent: name, Detail: prose.Plural(recall.Count, "recall") + " unanswered",
		})
	}
}
