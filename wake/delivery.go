package wake

// deliver ends an issue's claim if its pull request is ready for review.
func (d *decision) deliver(work Work, item Item) bool {
	var ref Ref
	if pull, ok := d.pullOf(work); ok && !pull.Draft {
		ref = pull.Ref
		d.adoptPull(work, ref)
	}
	for _, closer := range item.Closers {
		pull, listed := d.openPull(closer.Ref)
		ready := closer.State == Open && listed && !pull.Draft
		merged := closer.State == Merged && !closer.ClosedAt.Before(work.Claim.TakenAt.Add(-clockSlack))
		if ref.IsZero() && (ready || merged) && !d.secretKin(item, closer.Ref) && d.trusted(work.Item.Repo, closer.Author) {
			ref = closer.Ref
		}
	}
	if ref.IsZero() {
		return false
	}
	d.deliverPull(work, ref)
	return true
}

// adoptPull gives a pull request the owner of its issue.
func (d *decision) adoptPull(issue Work, pull Ref) {
	if record := d.work(Lock{Item: pull}); record.Owner == "" {
		record.Owner, record.Login, record.Issue = issue.Owner, issue.Login, issue.Item
		d.putWork(record)
	}
}

func (d *decision) deliverPull(issue Work, pull Ref) {
	issue.Pull, issue.DeliveredAt = pull, d.Now
	d.putWork(issue)
	d.endClaim(issue.Lock(), endDelivered, pull.String())
}

// settleDelivery follows the pull request of an issue that is still open.
func (d *decision) settleDelivery(work Work, item Item) {
	if work.Pull.IsZero() {
		return
	}
	if _, open := d.openPull(work.Pull); open {
		return
	}
	// Both are read afresh, or a merge could be seen before the close that it causes.
	pull, ok := d.itemSince(work.Pull, d.Began)
	item, known := d.itemSince(item.Ref, d.Began)
	if !ok || !known || item.State != Open || pull.State == Open || pull.State == Missing {
		return
	}
	merged, rejectedBefore := work.Pull, work.Rejected
	work.Pull = Ref{}
	_, reopened := reopenedSince(item, pull.ClosedAt)
	if pull.State == Closed || reopened {
		if work.Mirror, work.Rejected = work.Mirror.undone(), (Ref{}); !reopened {
			work.Rejected = merged
		}
		d.putWork(work)
		switch {
		case work.Parked != nil:
		case !reopened && !rejectedBefore.IsZero():
			d.park(work.Lock(), "its pull requests "+rejectedBefore.String()+" and "+merged.String()+" were both closed unmerged")
		case work.Counts.Turns >= d.Config.Limits.ItemTurns && !d.touchedSinceLastTurn(work):
			d.park(work.Lock(), work.Counts.unattended())
		}
		return
	}
	d.putWork(work)
	if p, isTask := d.taskOf(work.Item); isTask {
		d.moveFor(p, StageComplete, pullMerged)
		return
	}
	d.park(work.Lock(), merged.String()+" was merged, but the issue stayed open")
}
