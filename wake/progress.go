package wake

import "slices"

// progress is what a turn achieved.
type progress int

const (
	progressUnknown progress = iota
	progressNone
	progressMade
)

// progressed looks on GitHub for what the turn was asked to do.
func (d *decision) progressed(work Work, item Item, span Span) bool {
	spoke := func(counts func(Remark) bool) bool {
		return slices.ContainsFunc(d.thread(work.Item), func(remark Remark) bool {
			return remark.Envelope == nil && counts(remark) && span.Start.precedes(remark.ID, remark.At) && d.voice(remark) == span.Agent
		})
	}
	anything := func(remark Remark) bool { return remark.Kind != Opening }
	switch {
	case item.State == Closed || item.State == Merged:
		return true
	case work.Duty == DutyReview:
		return spoke(isReview)
	case work.Duty == DutyReply:
		return spoke(anything)
	case item.IsPull:
		pull, open := d.openPull(work.Item)
		_, troubled := d.fixNeeded(pull)
		return open && (pull.Commit != span.Head || !troubled)
	}
	pull, opened := d.pullOf(work)
	since := span.Start.At.Add(-clockSlack)
	return opened && (!pull.Draft || pull.Commit != span.Head) ||
		slices.ContainsFunc(item.Closers, func(c Closer) bool { return c.State == Merged && c.ClosedAt.After(since) })
}

// answered reports whether the turn has posted the review or reply that it was for.
func (p Pulse) answered() bool {
	return p.Claimed.Kind == KindReview && p.Used.Reviews > 0 || p.Claimed.Kind == KindReply && p.Used.Comments > 0
}
