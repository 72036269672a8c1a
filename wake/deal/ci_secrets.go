package deal

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// dealable returns the part of a queue that may be dealt, and the first reason why some of it may not.
func dealable(
	l *ledger.Ledger, agent model.Member, want work.QueuePart, queue []model.Entry,
) (_ []model.Entry, first *model.Exposed) {
	want.Skip = list.CloneMap(want.Skip)
	for {
		var found *model.Exposed
		at := slices.IndexFunc(queue, func(entry model.Entry) bool {
			found = work.Exposure(l.World, agent, entry)
			recordExposure(l, entry, found)
			return found != nil
		})
		if at < 0 {
			return queue, first
		}
		first, want.Skip[queue[at].Lock()] = cmp.Or(first, found), true
		if queue[at].Kind == model.KindBacklog && !skipBacklogOf(l.World, found.Item.Repo, want.Skip) {
			// Looking further down would cost points, and find nothing.
			want.Limit = min(want.Limit,
				len(list.Without(work.Duties(l.World, agent), func(e model.Entry) bool { return want.Skip[e.Lock()] })))
		}
		queue = work.Queue(l.World, agent, want)
	}
}

// skipBacklogOf skips a repository's cards, and reports whether any others are left.
func skipBacklogOf(w *world.World, repo model.Repo, skip map[model.Lock]bool) (others bool) {
	for _, card := range w.Board.Ranked {
		if card.Item.Repo == repo {
			skip[model.Lock{Item: card.Item}] = true
		}
		others = others || !skip[model.Lock{Item: card.Item}]
	}
	return others
}

// recordExposure keeps the state in line with workflows that have been read for an entry anyway.
func recordExposure(l *ledger.Ledger, entry model.Entry, found *model.Exposed) {
	_, known := model.FactOf(l.Snapshot, model.WorkflowsOf{Repo: entry.Item.Repo}).Get()
	if !known || l.Config.CISecrets || entry.Lock().Duty != model.DutyWork {
		return
	}
	sameRepo := func(e model.Exposed) bool { return e.Item.Repo == entry.Item.Repo }
	store := func(record model.Exposed) {
		record.ByDefault = false
		l.State.Team.Exposed, l.Changed = list.With(list.Without(l.State.Team.Exposed, sameRepo), record), true
	}
	if record, stored := list.Find(l.State.Team.Exposed, sameRepo); !stored || record.Lifted {
		if found != nil && (!stored || !found.ByDefault) {
			store(*found)
			ledger.Announce(l, model.Notice{Kind: model.WaitCISecrets, Item: found.Item, Why: found.Why})
		}
	} else if now := work.CheckWorkflows(l.World, record); now == nil {
		record.Lifted = true
		store(record)
	} else if !now.ByDefault && now.Why != record.Why {
		store(*now)
	}
}

// WithExposures adds to a status what the next tick will find, by the verdicts that it would give.
func WithExposures(waits []model.Wait, verdicts []signals.AgentVerdict) []model.Wait {
	for _, verdict := range verdicts {
		found := verdict.Exposed
		if found != nil && !found.Unknown && !slices.ContainsFunc(waits, func(w model.Wait) bool {
			return w.Kind == model.WaitCISecrets && w.Item.Repo == found.Item.Repo
		}) {
			waits = append([]model.Wait{found.Wait()}, waits...)
		}
	}
	return waits
}
