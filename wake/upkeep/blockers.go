package upkeep

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// One tick comments on no more issues than this. The others stay out of the queues until their turn.
const strandedPerTick = 10

// ParkStranded asks a person, once, about each issue that is free only because its blocker was closed undone.
// It looks at no issue that the tick has not read.
func ParkStranded(l *ledger.Ledger, agents []model.Member) {
	if l.Board == nil {
		return
	}
	var items []model.Item
	for _, card := range l.Board.Ranked[:l.Board.Examined] {
		item, _ := world.RankedItem(l.World, *card)
		if found := backlog.Stranded(l.World, item); found.Kind != "" && backlog.Obstacle(l.World, item) == found {
			items = append(items, item)
		}
	}
	var given []model.Ref
	for _, lock := range model.SortedLocks(world.Records(l.World).Errands) {
		given = append(given, lock.Item)
	}
	for _, agent := range agents {
		given = append(given, world.Assigned(l.World, agent)...)
	}
	for _, ref := range given {
		if item, _ := l.Item(ref); backlog.Stranded(l.World, item).Kind != "" && backlog.FirstObstacle(l.World, item,
			backlog.NotOpen, backlog.Locked, backlog.Delivered, backlog.Labelled, backlog.Blocked).Kind == "" {
			items = append(items, item)
		}
	}
	for _, item := range list.Head(items, strandedPerTick) {
		if dropped, why := backlog.DroppedBlockers(l.World, item); len(dropped) > 0 {
			record := l.Record(item.Ref)
			record.Dropped = slices.Concat(record.Dropped, dropped)
			parkForBlocker(l, record, model.WaitDroppedBlocker, why)
		}
	}
}

func parkForBlocker(l *ledger.Ledger, record model.Work, kind model.WaitKind, why string) {
	record.Parked = &model.Parking{Reason: why, Since: world.MomentAt(l.World, l.Now, record.Item), Awaits: kind}
	l.PutWork(record)
	ledger.Announce(l, model.Notice{Kind: kind, Item: record.Item, Why: why})
}

func parkedFor(l *ledger.Ledger, kind model.WaitKind) []model.Work {
	return l.WorkWhere(func(r model.Work) bool { return r.Parked != nil && r.Parked.Awaits == kind })
}

// FreeStranded ends that wait where the blocker has been reopened or removed.
func FreeStranded(l *ledger.Ledger) {
	for _, record := range parkedFor(l, model.WaitDroppedBlocker) {
		item, known := l.Item(record.Item)
		// Another machine's newer read may have parked it.
		if known && !backlog.HasDroppedBlocker(l.World, item) && !item.HiddenBlockers &&
			l.Snapshot.Items[record.Item].ReadAt().After(record.Parked.Since.At) {
			record.Dropped = nil
			l.PutWork(record)
			ledger.Unpark(l, record.Lock(), "its blocker was reopened or removed")
		}
	}
}
