package ledger

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Claim gives an agent the lock of an entry that was found free.
func Claim(l *Ledger, agent model.Member, entry model.Entry) model.Work {
	return claimUnder(l, l.Actor(), agent, entry)
}

func claimUnder(l *Ledger, login model.Login, agent model.Member, entry model.Entry) model.Work {
	work := l.Work(entry.Lock())
	if work.Claim != nil {
		return work
	}
	if work.Owner != agent.Name && entry.Kind == model.KindFix {
		if pull, ok := l.OpenPull(entry.Item); ok {
			issue, _ := world.IssueWork(l.World, pull)
			work.Issue = issue.Item
		}
	}
	if work.Owner != agent.Name && !work.Leftovers.IsSaved() {
		work.Leftovers = nil // they are on another's machine, and its handoff names them
	}
	work.Declines = list.Without(work.Declines, func(v model.Decline) bool { return v.Agent == agent.Name })
	work.Owner, work.Login = agent.Name, login
	if work.Escalation.Waits() {
		work.Escalation = new(*work.Escalation)
		work.Escalation.Waiting = false
	}
	work.Title = storedTitle(l, entry.Item)
	ForgetUnpublished(l, entry.Item)
	generation := l.Log(model.Event{
		Type: model.EventClaimTaken, Agent: agent.Name, Item: entry.Item, Detail: string(entry.Kind),
	})
	work.Claim = &model.Claim{Agent: agent.Name, Generation: generation, Kind: entry.Kind, TakenAt: l.Now}
	if entry.Kind.OpensPull() {
		work.Branch = model.BranchOf(entry.Item)
		work.Mirror = wantedMirror(l, agent, work)
	} else if pull, ok := l.OpenPull(entry.Item); ok && entry.Kind == model.KindFix && !pull.FromFork {
		work.Branch = pull.Head
	} else if entry.Kind == model.KindPlan {
		work.Branch = "" // it commits nothing
	} else if entry.Kind == model.KindReview {
		work.Claim.Head = pull.Commit
	}
	l.PutWork(work)
	PushMirror(l, work.Lock())
	if entry.Kind.OpensPull() {
		BeginTask(l, entry.Item, agent.Name)
		standOnBlockers(l, entry.Item)
	}
	return l.Work(work.Lock())
}

// EndClaim ends a claim and decides what becomes of its mirror.
func EndClaim(l *Ledger, lock model.Lock, how model.Ending, detail string) {
	work := l.Work(lock)
	if work.Claim == nil {
		return
	}
	l.Log(model.Event{
		Type: model.EventClaimEnded, Agent: work.Claim.Agent, Item: work.Item, Outcome: string(how), Detail: detail,
	})
	work.Claim, work.EndedAt = nil, l.Now
	switch how {
	case model.EndUnclaimed, model.EndStale, model.EndParked, model.EndAnswered:
		work.Mirror = work.Mirror.Undone()
	case model.EndClosed:
		work.Mirror = nil // what is not written by now must not be
	}
	l.PutWork(work)
	PushMirror(l, lock)
}
