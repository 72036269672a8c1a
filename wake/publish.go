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

// PullRequest is the [Message] that opens the pull request of a branch, or brings the open one up to date.
type PullRequest struct {
	Submission
	// Issue is what it closes. Pull is set instead for a fix, which opens none.
	Issue Ref `json:"issue,omitzero"`
	Pull  Ref `json:"pull,omitzero"`
	// Readies lists the logins whose draft it marks as ready for review.
	Readies []Login `json:"readies,omitempty"`
	Cost    Dollars `json:"costUsd,omitempty"` // of the last turn
	Report  string  `json:"report,omitempty"`  // the agent's last, if it did not submit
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
		message.Readies = slices.Compact(without([]Login{work.Login, agent.Login}, func(login Login) bool { return login == "" }))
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

// publishing reports whether the pull request of an issue is still in the outbox.
func (d *decision) publishing(issue Ref) bool {
	return waitsInOutbox(d, func(_ Write, pull PullRequest) bool { return pull.Issue == issue })
}

// unseenPulls counts the pull requests in the outbox that are not among the open ones yet.
func (d *decision) unseenPulls() (count int) {
	for _, w := range d.state.Outbox {
		if message, is := w.Message.(PullRequest); is && !message.Issue.IsZero() {
			if pull, opened := d.pullOf(d.work(Lock{Item: w.Item})); !opened || pull.Draft {
				count++
			}
		}
	}
	return count
}

// stopPublishing takes back a pull request that has not been opened yet.
func (d *decision) stopPublishing(issue Ref) {
	for _, w := range d.state.Outbox {
		if message, is := w.Message.(PullRequest); is && message.Issue == issue && !d.onItsWay(w) {
			d.removeWrite(w.Key)
		}
	}
}

func (PullRequest) kind() messageKind       { return "pull-request" }
func (PullRequest) describe(w Write) string { return "the pull request of " + string(w.Agent) }

func (PullRequest) wanted(d *decision, w Write) (still, known bool) { return d.whileOpen(w) }

func (m PullRequest) replace(earlier Message) (Message, bool) {
	if old, _ := earlier.(PullRequest); old.Declared && !m.Declared {
		m.Declared, m.Title, m.Body, m.Readies, m.Report = true, old.Title, old.Body, old.Readies, ""
	}
	return m, true
}

func (m PullRequest) arrived(d *decision, w Write, receipt Sent) {
	if m.Issue.IsZero() {
		return
	}
	d.pullsSince(w.Item.Repo, d.Began)
	work, tracked := d.state.Work[Lock{Item: m.Issue}]
	if !tracked {
		return
	}
	d.adoptPull(work, receipt.Made)
	record := d.work(Lock{Item: receipt.Made})
	record.Opened = record.Opened || receipt.Opened
	d.putWork(record)
	if work.Pull != receipt.Made && work.Rejected != receipt.Made { // or a tick has seen it first
		d.deliverPull(work, receipt.Made)
	}
	if p, isTask := d.taskOf(m.Issue); isTask {
		p.task.Pull = receipt.Made
	}
	d.amendHandoffs(w, receipt.Made)
	d.announcePulls()
}

func (m PullRequest) givenUp(d *decision, w Write, why string) {
	if lock := (Lock{Item: m.Issue}); d.holdsClaim(w.Agent, lock) {
		d.park(lock, "no pull request could be opened for "+m.Branch+": "+why)
	}
}
