package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// The state remembers so many trees that have passed.
const keptPasses = 300

// LearnFrom keeps what a proof has shown of trees and of the base. Item is the work that it was for.
func LearnFrom(l *Ledger, item model.Ref, baseBranch string, result model.ProofResult) {
	for _, pass := range result.Passes {
		if !slices.ContainsFunc(l.State.Proofs.Passes, pass.Same) {
			l.State.Proofs.Passes, l.Changed = list.Tail(list.With(l.State.Proofs.Passes, pass), keptPasses), true
		}
	}
	switch run, red := result.BaseRun, l.State.Proofs.Red; {
	case run == nil || !item.IsZero() && !item.Repo.Is(l.Home) || baseBranch != evidence.BaseOf(l.World):
	case run.Failure != nil:
		failed := *run
		failed.Failure = run.Failure.Public()
		NoteRedBase(l, item, model.RedBase{Commit: result.Base, Run: &failed})
	case red != nil && red.Run != nil:
		NoteGreenBase(l, result.Base)
	}
}

// PutEvidence stores what is known of an item's newest commit, and logs its proof.
func PutEvidence(l *Ledger, item model.Ref, e model.Evidence) {
	work := l.Record(item)
	e.At = l.Now
	if e.Proof != nil {
		proof := *e.Proof
		proof.Run.Failure, proof.Tests.BreaksOld = proof.Run.Failure.Public(), proof.Tests.BreaksOld.Public()
		e.Proof, e.Size = &proof, cmp.Or(proof.Size, e.Size)
	}
	work.Evidence = &e
	l.PutWork(work)
	if e.Proof == nil {
		return
	}
	event := model.Event{
		Type: model.EventProof, Agent: work.Owner, Item: item, Outcome: string(e.Proof.Outcome),
		Detail: prose.Scrub(evidence.OfWork(l.World, work).Headline()), Rounds: e.Proof.Rounds,
	}
	if rounds := e.Proof.Rounds; rounds > 0 {
		event.Detail += " (after " + prose.Plural(rounds, "round") + " of mending)"
	}
	if e.Proof.Outcome == model.ProofPassed && e.Proof.Run.Flaky {
		event.Outcome = model.FlakyPass
	}
	l.Log(event)
}

// NoteRedBase records that the base fails by itself. The first time, it opens the issue for its repair or the
// culprit's revert, which also tells a person.
func NoteRedBase(l *Ledger, met model.Ref, red model.RedBase) {
	if known := l.State.Proofs.Red; known != nil {
		red.Since, red.Issue, red.Run = known.Since, known.Issue, cmp.Or(red.Run, known.Run)
		red.Culprit, red.AfterLanding = known.Culprit, known.AfterLanding
		l.State.Proofs.Red, l.Changed = &red, l.Changed || red.Commit != known.Commit || known.Run != red.Run
		return
	}
	branch := evidence.BaseOf(l.World)
	red.Since, l.State.Proofs.Red = l.Now, &red
	why := prose.Scrub(fmt.Sprintf("%s is red at %.12s: %s", branch, red.Commit, red.Why()))
	l.Log(model.Event{Type: model.EventBase, Item: met, Outcome: model.BaseRed, Detail: why})
	if red.Culprit != nil {
		l.Enqueue(red.Culprit.Pull, "", model.Revert{Red: red})
	} else {
		l.Enqueue(met, "", model.RepairIssue{Branch: branch, Red: red})
	}
}

// NoteRevert follows the opening of a revert, which its culprit's agent owns.
func NoteRevert(l *Ledger, revert model.Ref, culprit model.Landed) {
	record := l.Record(revert)
	record.Owner, record.Announced = culprit.Agent, true
	l.PutWork(record)
	l.PullsSince(l.Home, l.Began)
	NoteRepairIssue(l, revert)
}

// repairInstead follows a revert that could not be opened.
func repairInstead(l *Ledger, met model.Ref) {
	if known := l.State.Proofs.Red; known != nil && known.Issue.IsZero() {
		red := *known
		red.Culprit, l.State.Proofs.Red = nil, &red
		l.Enqueue(met, "", model.RepairIssue{Branch: evidence.BaseOf(l.World), Red: red})
	}
}

// SettleRevert follows a revert that is no longer open. If it was merged, its culprit's issue returns.
func SettleRevert(l *Ledger) {
	known := l.State.Proofs.Red
	if known == nil || known.Culprit == nil || known.Issue.IsZero() {
		return
	} else if _, open := l.OpenPull(known.Issue); open {
		return
	}
	revert, _ := l.ItemSince(known.Issue, l.Began)
	if revert.State != model.Merged && revert.State != model.Closed {
		return
	}
	culprit, red := *known.Culprit, *known
	red.Culprit, red.AfterLanding, l.State.Proofs.Red, l.Changed = nil, false, &red, true
	if revert.State == model.Merged {
		l.Log(model.Event{Type: model.EventReverted, Agent: culprit.Agent, Item: culprit.Pull, Detail: red.Why()})
		if !culprit.Issue.IsZero() {
			l.Enqueue(culprit.Issue, "", model.Return{Red: *known})
		}
	}
}

// NoteReturn gives a reopened issue back to its agent, with the failure.
func NoteReturn(l *Ledger, issue model.Ref, red model.RedBase) {
	l.ItemSince(issue, l.Began)
	l.PutWork(model.Work{Item: issue, Owner: red.Culprit.Agent, Mirror: red.Culprit.Mirror, Reverted: &red})
	if _, isTask := world.TaskOf(l.World, issue); !isTask { // a chain deals a reopened task by itself
		// Its card may be in no ready column any more, so the backlog would not offer it.
		claimUnder(l, l.Actor(), l.Member(red.Culprit.Agent), model.Entry{Item: issue, Kind: model.KindContinue})
	}
}

// NoteRepairIssue follows the opening of that issue.
func NoteRepairIssue(l *Ledger, issue model.Ref) {
	record := l.Record(issue)
	record.Opened = true
	l.PutWork(record)
	if l.State.Proofs.Red == nil {
		l.Enqueue(issue, "", model.RepairDone{})
	} else if red := *l.State.Proofs.Red; red.Issue.IsZero() {
		red.Issue, l.State.Proofs.Red = issue, &red
		l.Log(model.Event{
			Type: model.EventAnnounced, Item: issue, Outcome: string(model.WaitRedBase),
			Detail: prose.Scrub("the base is red: " + red.Why()),
		})
	}
}

// NoteGreenBase ends a red base. An issue on which no agent has begun is closed.
func NoteGreenBase(l *Ledger, commit string) {
	SettleRevert(l)
	issue := l.State.Proofs.Red.Issue
	l.State.Proofs.Red = nil
	l.Log(model.Event{Type: model.EventBase, Item: issue, Outcome: model.BaseMended, Detail: commit})
	record, stored := l.State.Work[model.Lock{Item: issue}]
	if !stored || record.Claim != nil || !record.Pull.IsZero() {
		return
	}
	if item, _ := l.ItemSince(issue, l.Began); item.State == model.Open {
		parkQuietly(l, record.Lock(), "the base passes again") // so that nobody takes it before it is closed
		l.Enqueue(issue, "", model.RepairDone{Commit: commit})
	}
}

// Excuse notes that some failed checks of a pull request's head are not its agent's to mend.
func Excuse(l *Ledger, pull model.Pull, checks []model.Check, onBase bool) {
	record := l.Record(pull.Ref)
	record.Excuses = list.Only(record.Excuses, func(e model.Excuse) bool { return e.Head == pull.Commit })
	for _, check := range checks {
		excuse := model.Excuse{Head: pull.Commit, Check: check, OnBase: onBase}
		if !slices.Contains(record.Excuses, excuse) {
			record.Excuses = list.With(record.Excuses, excuse)
			l.PutWork(record)
		}
	}
}
