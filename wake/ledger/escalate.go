package ledger

import (
	"fmt"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/work"
)

// GiveUp follows an agent's failure on an item. The item goes to a stronger agent or another family, if there is one
// and it has not gone to one before. Otherwise it is parked, which GiveUp reports.
func GiveUp(l *Ledger, lock model.Lock, reason string) (parked bool) {
	record, earlier := l.Work(lock), work.EscalationOf(l.World, lock.Item)
	if lock.Duty == model.DutyWork && earlier.Waits() {
		return false // one turn has passed two limits
	} else if lock.Duty == model.DutyWork && earlier != nil {
		Park(l, lock, fmt.Sprintf("%s; %s had failed on it before %s", reason, earlier.From, earlier.To))
		return true
	}
	if !record.Pull.IsZero() {
		l.PullsSince(record.Pull.Repo, l.Began)
		record = l.Record(record.Pull) // what is left to do is a fix
	}
	target, found := work.EscalationTarget(l.World, record)
	if !found {
		Park(l, lock, reason)
		return true
	}
	EndClaim(l, record.Lock(), model.EndUnclaimed, "it is escalated to "+string(target.Name))
	record = l.Work(record.Lock())
	// One more breakdown is enough, and bots have had their say.
	record.Counts = model.Counts{Breakdowns: record.Counts.Breakdowns, BotRounds: record.Counts.BotRounds}
	record.Escalation = &model.Escalation{
		From: record.Owner, To: target.Name, Why: prose.Scrub(reason), At: l.Now, Waiting: true,
	}
	l.PutWork(record)
	l.Log(model.Event{
		Type: model.EventEscalated, Agent: record.Owner, Item: record.Item, Outcome: string(target.Name),
		Detail: record.Escalation.Why,
	})
	return false
}

// SettleEscalation parks an item after all if its new agent does not come for it.
func SettleEscalation(l *Ledger, record model.Work) {
	if !record.Escalation.Waits() || record.Parked != nil {
		return
	}
	escalation := record.Escalation
	target := l.Member(escalation.To)
	_, busy := signals.RunningTurn(l.World, target.Name)
	// One that has just ended a turn is about to be dealt this.
	since := times.Latest(escalation.At, times.Earliest(l.State.Agents[target.Name].LastEndedAt,
		escalation.At.Add(l.Config.Windows.Stale)))
	if work.CanBeWoken(l.World, target) {
		ready := signals.Ready(l.World, target, false)
		if resting := !ready.On && !ready.Change.At.IsZero(); resting != escalation.Resting && !busy {
			changed := *escalation
			changed.Resting, changed.At = resting, l.Now
			record.Escalation = &changed
			l.PutWork(record)
			return
		} else if resting || busy || l.Age(since) <= l.Config.Windows.Stale {
			return
		}
	}
	pull, isPull := l.OpenPull(record.Item)
	needed := !isPull
	if isPull {
		_, needed = work.FixNeeded(l.World, pull)
	}
	if !l.AllRead(record.Item.Repo) {
		return
	}
	record.Escalation = nil
	l.PutWork(record)
	if needed {
		Park(l, record.Lock(), escalation.Why+"; it was escalated to "+string(target.Name)+", which did not take it")
	}
}
