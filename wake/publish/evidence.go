package publish

import (
	"encoding/json"
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// noteEvidence stores what is known of pushed work.
func noteEvidence(l *ledger.Ledger, work model.Work, result model.Receipt) model.Work {
	pushed := result.Submission
	e := model.Evidence{
		Head: pushed.Head, Size: pushed.Size, Unsubmitted: !pushed.Declared, Unconfined: pushed.Unconfined,
		Into: pushed.Base, Placed: true, On: pushed.On, From: pushed.From,
	}
	if e.Unsubmitted {
		e.Report = result.Report
	}
	if result.Proof != nil && result.Proof.Head == pushed.Head {
		e.Proof = &result.Proof.Proof
	}
	ledger.PutEvidence(l, work.Item, e)
	if next := stack.Of(l.World, work.Item); len(next.On) > 0 {
		if next.Draft = true; e.Proof == nil { // the push has taken in what somebody else had pushed meanwhile
			next = next.WithNoWayBack()
		}
		ledger.PutStack(l, work.Item, next)
	}
	return l.Work(work.Lock())
}

// FailsItsProof reports whether the work that a receipt hands in has failed through its own fault.
func FailsItsProof(result model.Receipt) bool {
	return result.Submission != nil && result.Proof != nil && result.Proof.Head == result.Submission.Head &&
		result.Proof.Outcome.AgentCanMend()
}

// ParkFailing escalates or parks an item whose agent has had its rounds to mend a failed proof.
func ParkFailing(l *ledger.Ledger, lock model.Lock) {
	if work := l.Work(lock); work.Parked == nil && work.Evidence != nil && work.Evidence.Proof != nil {
		ledger.GiveUp(l, lock, "its agent could not make verify pass: "+evidence.OfWork(l.World, work).Why)
	}
}

// ShowEvidence has each pull request, and its head's status, say what the state knows. In a repository without
// verify, only one that stands on others has anything that changes.
func ShowEvidence(l *ledger.Ledger) {
	showForeignEvidence(l)
	if len(l.Config.Verify) == 0 && !stack.Any(l.World) {
		return
	}
	for _, pull := range evidence.Settled(l.World) {
		undraftProven(l, pull)
		ledger.SettleStack(l, pull)
		unchanging := len(l.Config.Verify) == 0 && stack.Of(l.World, pull.Ref).IsZero() &&
			l.Record(pull.Ref).Shown == ""
		if unchanging || l.State.Landing.Plan.Has(pull.Ref) && stack.Moved(l.World, pull) { // it is about to be rebased
			continue
		}
		show(l, pull)
	}
}

// undraftProven follows a pull request that was a draft for its failed proof, and has passed since without a turn.
// It becomes one of the drafts that gh-wake makes ready as soon as they stand on nothing.
func undraftProven(l *ledger.Ledger, pull model.Pull) {
	issue, _ := world.IssueWork(l.World, pull)
	if issue.Drafted && issue.Parked == nil && pull.Draft && evidence.Of(l.World, pull).State == model.PullProven {
		next := stack.Of(l.World, pull.Ref)
		issue.Drafted, next.Draft = false, true
		l.PutWork(issue)
		ledger.PutStack(l, pull.Ref, next)
	}
}

func show(l *ledger.Ledger, pull model.Pull) {
	a, record := evidence.Of(l.World, pull), l.Record(pull.Ref)
	shown, _ := json.Marshal(a) // it holds only texts and numbers
	sum := model.ShortHash(string(shown))
	if sum != record.Shown && l.AllRead(pull.Ref.Repo) && (!pull.Draft || !a.Pending) {
		record.Shown = sum
		l.PutWork(record)
		l.Enqueue(pull.Ref, "", model.EvidenceNote{Assessment: a})
	}
}

// showForeignEvidence does so for the pull requests in other repositories that have had a proof.
func showForeignEvidence(l *ledger.Ledger) {
	proved := func(work model.Work) bool {
		return work.Shown != "" || work.Evidence != nil && work.Evidence.Proof != nil
	}
	foreign := l.WorkWhere(func(r model.Work) bool { return r.Item.Repo != l.Home && proved(r) })
	for _, repo := range slices.Compact(list.Map(foreign, func(r model.Work) model.Repo { return r.Item.Repo })) {
		for _, pull := range evidence.SettledIn(l.World, repo) {
			if proved(l.Record(pull.Ref)) || world.EvidenceOn(l.World, pull).Proof != nil {
				show(l, pull)
			}
		}
	}
}
