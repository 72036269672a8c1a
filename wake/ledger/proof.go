package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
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
	case run == nil || baseBranch != evidence.BaseOf(l.World):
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
	if e.At = l.Now; e.Proof != nil {
		proof := *e.Proof
		proof.Run.Failure, proof.Tests.BreaksOld = proof.Run.Failure.Public(), proof.Tests.BreaksOld.Public()
		e.Proof, e.Size = &proof, cmp.Or(proof.Size, e.Size)
	}
	work.Evidence = &e
	if l.PutWork(work); e.Proof == nil {
		return
	}
	event := model.Event{
		Type: model.EventProof, Agent: work.Owner, Item: item, Outcome: string(e.Proof.Outcome),
		Detail: prose.Scrub(evidence.OfWork(l.World, work).Headline()), Rounds: e.Proof.Rounds,
	}
	if e.Proof.Outcome == model.ProofPassed && e.Proof.Run.Flaky {
		event.Outcome = model.FlakyPass
	}
	l.Log(event)
}

// NoteRedBase records that the base fails by itself. The first time, it opens the issue for its repair, which also
// tells a person.
func NoteRedBase(l *Ledger, met model.Ref, red model.RedBase) {
	if known := l.State.Proofs.Red; known != nil {
		red.Since, red.Issue, red.Run = known.Since, known.Issue, cmp.Or(red.Run, known.Run)
		l.State.Proofs.Red, l.Changed = &red, l.Changed || red.Commit != known.Commit || known.Run != red.Run
		return
	}
	branch := evidence.BaseOf(l.World)
	red.Since, l.State.Proofs.Red = l.Now, &red
	why := prose.Scrub(fmt.Sprintf("%s is red at %.12s: %s", branch, red.Commit, red.Why()))
	l.Log(model.Event{Type: model.EventBase, Item: met, Outcome: model.BaseRed, Detail: why})
	l.Enqueue(met, "", model.RepairIssue{Branch: branch, Red: red})
}

// NoteRepairIssue follows the opening of that issue.
func NoteRepairIssue(l *Ledger, issue model.Ref) {
	record := l.Record(issue)
	record.Opened = true
	if l.PutWork(record); l.State.Proofs.Red == nil {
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
	issue := l.State.Proofs.Red.Issue
	l.State.Proofs.Red = nil
	l.Log(model.Event{Type: model.EventBase, Item: issue, Outcome: model.BaseMended, Detail: commit})
	if record, open := l.State.Work[model.Lock{Item: issue}]; open && record.Claim == nil && record.Pull.IsZero() {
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
