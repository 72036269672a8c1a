package turns

import (
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// progress is what a turn achieved.
type progress int

const (
	progressUnknown progress = iota
	progressNone
	progressMade
)

// progressed looks on GitHub for what the turn was asked to do.
func progressed(w *world.World, kind model.Kind, record model.Work, item model.Item, span model.Span) bool {
	spoke := func(counts func(model.Remark) bool) bool {
		return slices.ContainsFunc(w.Thread(record.Item), func(remark model.Remark) bool {
			return remark.Envelope == nil && counts(remark) && span.Start.Precedes(remark.ID, remark.At) &&
				world.Voice(w, remark) == span.Agent
		})
	}
	anything := func(remark model.Remark) bool { return remark.Kind != model.Opening }
	switch {
	case item.State == model.Closed || item.State == model.Merged:
		return true
	case record.Duty == model.DutyReview:
		return spoke(work.IsReview)
	case record.Duty == model.DutyReply || kind.EndsInComment():
		return spoke(anything)
	case item.IsPull:
		pull, open := w.OpenPull(record.Item)
		return open && (!work.NeedsFix(w, pull) || pull.Commit != span.Head)
	}
	pull, opened := world.PullOf(w, record)
	since := span.Start.At.Add(-model.ClockSlack)
	return opened && (!pull.Draft || pull.Commit != span.Head) ||
		slices.ContainsFunc(item.Closers, func(c model.Closer) bool {
			return c.State == model.Merged && c.ClosedAt.After(since)
		})
}
