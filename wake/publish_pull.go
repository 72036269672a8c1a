package wake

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
	// A tick may have seen it first. An open session submits during its turn, whose end then delivers it.
	if work.Pull != receipt.Made && work.Rejected != receipt.Made && !d.inLiveTurn(work) {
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
