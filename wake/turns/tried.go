package turns

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
)

const (
	keptTries   = 6
	maxTryBytes = 600
)

// noteTry keeps how a turn ended, for the agent to which its item may be escalated.
func noteTry(l *ledger.Ledger, pulse model.Pulse, item model.Item, receipt model.Receipt) {
	record, tracked := l.State.Work[pulse.Claimed.Lock()]
	failsProof, pushed := publish.FailsItsProof(receipt), receipt.Submission != nil && receipt.Submission.Head != ""
	if !tracked || record.Duty != model.DutyWork || !l.Config.Escalate || len(l.Roster().Members) < 2 ||
		!receipt.Ran || receipt.Outcome == model.Limited ||
		pushed && !failsProof && pulse.Claimed.Kind.OpensPull() {
		return
	}
	parts := []string{fmt.Sprintf("%s (%s): %s", pulse.Agent, pulse.Claimed.Kind, receipt.Outcome), receipt.Detail}
	if pushed {
		parts = append(parts, fmt.Sprintf("it pushed %.12s", receipt.Submission.Head))
	}
	parts = list.Map(list.Without(parts, func(part string) bool { return part == "" }), prose.Scrub)
	// Where a report may not be posted, the state branch may not have it either.
	if receipt.Report != "" && item.State != "" && l.Config.PostsReports(item.Private) {
		parts = append(parts, "it reported: "+prose.Cut(prose.OneLine(prose.Mask(receipt.Report)), maxTryBytes))
	}
	record.Tried = list.Tail(list.With(record.Tried, strings.Join(parts, "; ")), keptTries)
	l.PutWork(record)
}

// logSendingBack counts a person's request for changes against a pull request's owner, once it has cost a turn.
func logSendingBack(l *ledger.Ledger, pulse model.Pulse) {
	request, ref := pulse.Request, pulse.Claimed.Item
	if request.By == "" || request.By.IsBot() || pulse.StartedAt.IsZero() {
		return
	}
	if slices.ContainsFunc(l.Thread(ref), func(r model.Remark) bool {
		return r.Verdict == model.RequestChanges && r.URL == request.URL
	}) {
		l.Log(model.Event{
			Type: model.EventSentBack, Agent: pulse.Agent, Item: ref,
			Detail: string(model.Person(request.By)) + " asked for changes",
		})
	}
}
