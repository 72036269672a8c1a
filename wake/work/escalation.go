package work

import (
	"cmp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// EscalationOf returns the escalation of an item, or of its issue or pull request. The two share one.
func EscalationOf(w *world.World, ref model.Ref) *model.Escalation {
	for _, lock := range world.RelatedLocks(w, ref) {
		if found := w.State.Work[lock].Escalation; found != nil {
			return found
		}
	}
	return nil
}

// EscalationTarget chooses who gets an item on which its owner has failed: of the stronger agents and those of
// another family that have not tried it, one that is ready, and then the strongest.
func EscalationTarget(w *world.World, record model.Work) (model.Member, bool) {
	if !w.Config.Escalate || record.Duty != model.DutyWork {
		return model.Member{}, false
	}
	owner := w.Member(record.Owner)
	rank := func(m model.Member) int {
		strength := 2 * max(1, m.Strength)
		if m.Family != "" && owner.Family != "" && !strings.EqualFold(m.Family, owner.Family) {
			return strength + 1 // another family decides only between equals
		}
		return strength
	}
	able := list.Only(w.Roster().Members, func(m model.Member) bool {
		hasTried := m.Name == owner.Leader ||
			slices.ContainsFunc(record.Spans, func(s model.Span) bool { return w.Member(s.Agent).Leader == m.Name })
		return rank(m) > rank(owner) && !hasTried && m.Name == m.Leader && CanBeWoken(w, m) && mayHave(w, m, record)
	})
	if ready := list.Only(able, func(m model.Member) bool { return signals.Ready(w, m, false).On }); len(ready) > 0 {
		able = ready
	}
	if len(able) == 0 {
		return model.Member{}, false
	}
	return slices.MaxFunc(able, func(a, b model.Member) int { return cmp.Compare(rank(a), rank(b)) }), true
}

// CanBeWoken reports whether a pulse would reach an agent, and bring it a brief.
func CanBeWoken(w *world.World, agent model.Member) bool {
	return agent.Routed && !agent.HostedBy(model.HostedCopilot) && !w.State.Agents[agent.Name].Unanswered &&
		signals.Participation(w, agent) == model.Active
}

// mayHave reports whether the config, the item's chain and whoever assigned it leave an item to an agent.
func mayHave(w *world.World, agent model.Member, record model.Work) bool {
	if pull, open := w.OpenPull(record.Item); open {
		return !pull.FromFork && suits(w, agent, pull)
	}
	item, known := w.Item(record.Item)
	if !known || item.IsPull || backlog.TakenByPerson(w, item).Kind != "" || !world.StillTrusted(w, agent, item) {
		return false
	}
	if p, isTask := world.TaskOf(w, item.Ref); isTask {
		return MayTake(w, agent, p.Task, item)
	}
	return Unfit(w, agent, item) == ""
}

// escalated lists the issues that are kept for an agent. A pull request comes to it as a fix.
func escalated(w *world.World, agent model.Member) (entries []model.Entry) {
	for _, record := range waitingEscalations(w) {
		escalation := record.Escalation
		if escalation.To != agent.Leader || backlog.LockObstacle(w, record.Lock(), agent.Name).Kind != "" {
			continue
		}
		item, known := w.Item(record.Item)
		checks := []backlog.Check{backlog.NotOpen, backlog.Gated, backlog.Labelled, backlog.Blocked, notDue}
		if pull, opened := world.PullOf(w, record); !opened || !pull.Draft { // it goes on with a draft
			checks = append(checks, backlog.Delivered)
		}
		if known && !item.IsPull && mayHave(w, agent, record) && backlog.FirstObstacle(w, item, checks...).Kind == "" {
			entries = append(entries, entryFor(item, model.KindContinue, escalation.String(), escalation.At))
		}
	}
	return entries
}

func waitingEscalations(w *world.World) []model.Work {
	type waiting []model.Work
	kept := world.MemoOf[*waiting](w)
	if *kept == nil {
		*kept = new(waiting(w.WorkWhere(func(r model.Work) bool { return r.Escalation.Waits() })))
	}
	return **kept
}
