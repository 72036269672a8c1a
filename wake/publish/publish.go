package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

const (
	maxTemplateBytes     = 8000
	maxQuotedReportBytes = 2000
)

// HandIn acts on the result of a claim, and reports whether that alone is progress.
func HandIn(l *ledger.Ledger, work model.Work, result model.Receipt) bool {
	if held := work.Protected; held != nil && held.Allowed && !result.Ran {
		result.Report = held.Report
	}
	if item, known := l.Item(work.Item); !known || !l.Config.PostsReports(item.Private) {
		result.Report = ""
	}
	result.Report = prose.Cut(masked(prose.Cut(result.Report, maxReportBytes)), maxQuotedReportBytes)
	if result.Protected != nil && work.Duty == model.DutyWork {
		holdProtected(l, work, result)
		return true
	}
	submission := result.Submission
	if submission == nil {
		return false
	}
	KeepResult(l, work.Lock(), submission.Body)
	if work.Protected = nil; submission.Head != "" && work.Claim.Kind.OpensPull() {
		work.Branch = cmp.Or(submission.Branch, work.Branch)
	}
	if l.PutWork(work); submission.Head == "" {
		return submission.Declared && postResult(l, work, *submission)
	}
	return work.Duty == model.DutyWork && propose(l, noteEvidence(l, work, result), result)
}

// propose asks for the pull request of pushed work. An issue's claim ends when that is there.
func propose(l *ledger.Ledger, work model.Work, result model.Receipt) bool {
	agent := l.Member(work.Claim.Agent)
	message := model.PullRequest{
		Submission: *result.Submission, Assessment: evidence.OfWork(l.World, work), Draft: FailsItsProof(result),
	}
	pull, opened := world.PullOf(l.World, work)
	if work.Claim.Kind.OpensPull() {
		message.Issue, message.Branch = work.Item, work.Branch
	} else {
		pull, opened = l.OpenPull(work.Item)
		message.Pull = work.Item
	}
	ours := l.Record(cmp.Or(message.Pull, pull.Ref)).Opened
	issue, _ := world.IssueWork(l.World, pull)
	// A person may have turned a delivered pull request into a draft.
	if !message.Draft && !world.Borrowed(l.World, pull) && (issue.Drafted ||
		message.Declared && (message.Pull.IsZero() || opened && pull.Draft && issue.Pull.IsZero())) {
		logins := []model.Login{work.Login, agent.Login}
		if _, byAgent := l.Roster().ByLogin[pull.Author]; byAgent {
			logins = append(logins, pull.Author) // it was taken over
		}
		message.Readies = slices.Compact(list.Without(logins, func(login model.Login) bool { return login == "" }))
	}
	if stack.Of(l.World, work.Item).Draft {
		message.Readies, message.Stacked = nil, true
	}
	if issue.Drafted && !message.Draft {
		issue = l.Work(issue.Lock())
		issue.Drafted = false
		l.PutWork(issue)
	}
	if !ours && len(message.Readies) == 0 && (opened || !message.Pull.IsZero()) {
		return false // somebody else's pull request has only got new commits
	}
	item, _ := l.Item(work.Item)
	if message.Title = FitTitle(message.Title); message.Title == "" && message.Pull.IsZero() {
		message.Title = cmp.Or(FitTitle(world.TitleOf(l.World, item)), "Work on "+work.Item.String())
	}
	message.Body, message.Template = FitToPost(l.World, message.Body, model.MaxTextBytes),
		prose.Cut(message.Template, maxTemplateBytes)
	l.Enqueue(work.Item, agent.Name, message)
	return message.Pull.IsZero()
}

// AfterPush follows a turn whose commits have reached their branch. Before is the head that it began with.
func AfterPush(l *ledger.Ledger, pulse model.Pulse, item model.Item, pushed model.Submission, before string) {
	work, tracked := l.State.Work[pulse.Claimed.Lock()]
	switch request := pulse.Request; {
	case tracked && item.State == model.Closed:
		work.Leftovers = (&model.Leftovers{Branch: pushed.Branch, Saved: cmp.Or(pushed.Branch, work.Branch)}).Public()
		l.PutWork(work)
	case request.By != "" && !request.By.IsBot() && pulse.Used.Comments == 0 && item.State == model.Open:
		did := fmt.Sprintf("has pushed %.12s", pushed.Head)
		if pushed.Head == before {
			did = "has changed no code"
		}
		// It is gh-wake that says so. The agent's own word would also settle the comments that it has not seen.
		l.Enqueue(item.Ref, "", model.Reply{Text: fmt.Sprintf("%s\n\n%s, %s %s for [your request](%s).\n",
			model.ReplyMark, model.Person(request.By), "`"+pulse.Agent+"`", did, request.URL)})
	}
}

// postResult posts a result that is an answer or a plan. An issue then waits for a person.
func postResult(l *ledger.Ledger, record model.Work, submission model.Submission) bool {
	name, ends := record.Claim.Agent, record.Claim.Kind.OpensPull()
	text := submission.Body
	if title := prose.OneLine(submission.Title); title != "" {
		text = "### " + title + "\n\n" + text
	}
	text = FitToPost(l.World, text, model.MaxTextBytes)
	if ends {
		ledger.ParkForPerson(l, record.Lock(), model.WaitAnswer, string(name)+" has finished without a change: "+
			cmp.Or(submission.Title, submission.Body, "it gave no reason"))
	} else if strings.TrimSpace(text) == "" {
		return false
	}
	pull, _ := l.OpenPull(record.Item)
	answersComment := record.Claim.Kind == model.KindFix && work.TroubleOf(l.World, pull).URL != ""
	closes := ends && completeTask(l, record.Item)
	l.Enqueue(record.Item, name, model.AgentComment{Text: text, Result: ends, Closes: closes})
	return ends || answersComment || record.Duty == model.DutyReply
}

// HandInLate opens the pull request of a turn that was given up as lost, if its agent still has the item.
func HandInLate(l *ledger.Ledger, receipt model.Receipt) {
	died, found := list.Newest(l.State.Handoffs[receipt.Agent], func(h model.Handoff) bool {
		return h.Pulse == receipt.Pulse && h.Cause == model.SunsetDied
	})
	if !found || len(died.Work) == 0 || receipt.Submission == nil || receipt.Submission.Head == "" {
		return
	}
	work := l.Record(died.Work[0].Item)
	last, had := work.LastSpan()
	untouched := had && !last.Start.At.After(died.At) && !world.InLiveTurn(l.World, work)
	if world.HoldsClaim(l.World, receipt.Agent, work.Lock()) && work.Claim.Kind.OpensPull() && untouched &&
		!world.Publishing(l.World, work.Item) {
		l.Leniently(func() { HandIn(l, work, receipt) })
	}
}
