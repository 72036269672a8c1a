package wake

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxTemplateBytes     = 8000
	maxQuotedReportBytes = 2000
)

// Publish hands in the work of a claim outside a bridge's turn. One of Submission and Protected is set.
// It changes none of the item's counts.
type Publish struct {
	Agent      Name
	Item       Ref // zero for its only claim
	Submission *Submission
	Protected  *ProtectedChange
}

func (c Publish) apply(d *decision) error {
	agent, err := d.speaker(c.Agent)
	if err != nil {
		return err
	}
	if (c.Submission == nil) == (c.Protected == nil) {
		return Misused.Errorf("there is nothing to hand in; run: gh wake submit")
	}
	ref := c.Item
	if !ref.IsZero() {
		ref = d.spelled(ref)
	}
	work, err := d.claimToSpeak(agent, ref)
	if err != nil {
		return err
	}
	if work.Duty != DutyWork && (c.Protected != nil || c.Submission.Head != "") {
		return Denied.Errorf("%s was asked for a %s on %s, and not for commits; submit none", agent.Name, work.Duty, work.Item)
	}
	if _, known := d.pullsSince(work.Item.Repo, d.Began); !known {
		return d.unreadable("the open pull requests")
	}
	d.putAgent(agent.Name, d.seen(agent.Name))
	d.leniently(func() { d.handIn(work, Finish{Submission: c.Submission, Protected: c.Protected}) })
	if work = d.work(work.Lock()); work.Claim != nil && !work.Claim.Kind.opensPull() && !d.inLiveTurn(work) {
		d.endClaim(work.Lock(), endDone, "")
	}
	return nil
}

// handIn acts on the result of a claim, and reports whether that alone is progress.
func (d *decision) handIn(work Work, result Finish) bool {
	if held := work.Protected; held != nil && held.Allowed && !result.Ran {
		result.Report, result.Spend.Cost = held.Report, held.Cost
	}
	if item, known := d.item(work.Item); !known || !d.Config.PostsReports(item.Private) {
		result.Report = ""
	}
	result.Report = cut(masked(cut(result.Report, maxReportBytes)), maxQuotedReportBytes)
	if result.Protected != nil && work.Duty == DutyWork {
		d.holdProtected(work, result)
		return true
	}
	submission := result.Submission
	if submission == nil {
		return false
	}
	if work.Protected = nil; submission.Head != "" && work.Claim.Kind.opensPull() {
		work.Branch = cmp.Or(submission.Branch, work.Branch)
	}
	if d.putWork(work); submission.Head == "" {
		return submission.Declared && d.postResult(work, *submission)
	}
	return work.Duty == DutyWork && d.propose(work, result)
}

// propose asks for the pull request of pushed work. An issue's claim ends when that is there.
func (d *decision) propose(work Work, result Finish) bool {
	agent := d.member(work.Claim.Agent)
	message := PullRequest{Submission: *result.Submission, Cost: result.Spend.Cost}
	pull, opened := d.pullOf(work)
	if work.Claim.Kind.opensPull() {
		message.Issue, message.Branch = work.Item, work.Branch
	} else {
		pull, opened = d.openPull(work.Item)
		message.Pull = work.Item
	}
	ours := d.state.Work[Lock{Item: cmp.Or(message.Pull, pull.Ref)}].Opened
	issue, _ := d.issueWork(pull)
	// A person may have turned a delivered pull request into a draft.
	if message.Declared && (message.Pull.IsZero() || opened && pull.Draft && issue.Pull.IsZero()) {
		logins := []Login{work.Login, agent.Login}
		if _, byAgent := d.roster().byLogin[pull.Author]; byAgent {
			logins = append(logins, pull.Author) // it was taken over
		}
		message.Readies = slices.Compact(without(logins, func(login Login) bool { return login == "" }))
	}
	if !ours && len(message.Readies) == 0 && (opened || !message.Pull.IsZero()) {
		return false // somebody else's pull request has only got new commits
	}
	item, _ := d.item(work.Item)
	if message.Title = fitTitle(message.Title); message.Title == "" && message.Pull.IsZero() {
		message.Title = cmp.Or(fitTitle(d.titleOf(item)), "Work on "+work.Item.String())
	}
	message.Body, message.Template = d.fitToPost(message.Body, maxTextBytes), cut(message.Template, maxTemplateBytes)
	if !message.Declared {
		message.Report = result.Report
	}
	d.enqueue(work.Item, agent.Name, message)
	return message.Pull.IsZero()
}

// postResult posts a result that is an answer or a plan. An issue then waits for a person.
func (d *decision) postResult(work Work, submission Submission) bool {
	name, ends := work.Claim.Agent, work.Claim.Kind.opensPull()
	text := submission.Body
	if title := OneLine(submission.Title); title != "" {
		text = "### " + title + "\n\n" + text
	}
	text = d.fitToPost(text, maxTextBytes)
	if ends {
		d.setAside(work.Lock(), WaitAnswer, string(name)+" has finished without a change: "+cmp.Or(submission.Title, submission.Body, "it gave no reason"))
	} else if strings.TrimSpace(text) == "" {
		return false
	}
	pull, _ := d.openPull(work.Item)
	answersComment := work.Claim.Kind == KindFix && d.troubleOf(pull).url != ""
	d.enqueue(work.Item, name, AgentComment{Text: text, Result: ends})
	return ends || answersComment || work.Duty == DutyReply
}

// publishLate opens the pull request of a turn that was given up as lost, if its agent still has the item.
func (d *decision) publishLate(receipt Finish) {
	died, found := newest(d.state.Handoffs[receipt.Agent], func(h Handoff) bool { return h.Pulse == receipt.Pulse && h.Cause == SunsetDied })
	if !found || len(died.Work) == 0 || receipt.Submission == nil || receipt.Submission.Head == "" {
		return
	}
	work := d.work(Lock{Item: died.Work[0].Item})
	untouched := len(work.Spans) > 0 && !work.Spans[len(work.Spans)-1].Start.At.After(died.At) && !d.inLiveTurn(work)
	if d.holdsClaim(receipt.Agent, work.Lock()) && work.Claim.Kind.opensPull() && untouched && !d.publishing(work.Item) {
		d.leniently(func() { d.handIn(work, receipt) })
	}
}
