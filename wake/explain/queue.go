package explain

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// QueueReport answers wake.Queue.
type QueueReport struct {
	Release *model.Release // nil if the backlog is unreadable
	Census  *backlog.Census
	Entries []model.Entry
	Remark  string // why new items are withheld
}

// QueueOf lists an agent's queue or, for nil, what anybody could pick up.
func QueueOf(w *world.World, agent *model.Member, limit int) *QueueReport {
	report := &QueueReport{Release: world.CurrentRelease(w)}
	if agent == nil {
		report.Entries = list.Head(work.Tasks(w, model.Member{}), limit)
		for _, item := range backlog.FreeItems(w, limit-len(report.Entries), model.Member{}.Takes) {
			report.Entries = append(report.Entries, work.BacklogEntry(w, item))
		}
	} else {
		want := work.FirstPart(w, limit)
		if !want.NewItems {
			report.Remark = work.TooManyPulls(w)
		}
		report.Entries = work.Queue(w, *agent, want)
	}
	report.Census = backlog.Count(w)
	return report
}
