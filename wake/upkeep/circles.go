package upkeep

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// ParkCircle asks a person about issues that block each other, on the first of them. It looks at no issue that the tick
// has not read, and at one circle in a tick.
func ParkCircle(l *ledger.Ledger) {
	if l.Board == nil {
		return
	}
	alreadyRead := func(ref model.Ref) (model.Item, bool) { return l.Snapshot.Items[ref].Get() }
	for _, card := range l.Board.Ranked[:l.Board.Examined] {
		item, _ := world.RankedItem(l.World, *card)
		if len(item.Blockers) == 0 || backlog.Obstacle(l.World, item).Kind != world.ExcludedBlocked {
			continue
		} else if other, _ := backlog.Circle(l.World, item, alreadyRead); other.IsZero() {
			continue
		}
		// What was read earlier may be out of date.
		if other, _ := backlog.Circle(l.World, item, l.RecentItem); !other.IsZero() {
			parkForBlocker(l, l.Record(item.Ref), model.WaitCircle,
				"it waits for "+world.NameKin(l.World, item, other)+", which in turn waits for it")
			return
		}
	}
}

// FreeCircles ends that wait where a person has opened the circle.
func FreeCircles(l *ledger.Ledger) {
	for _, record := range parkedFor(l, model.WaitCircle) {
		item, known := l.Item(record.Item)
		// Another machine's newer read may have parked it.
		if other, complete := backlog.Circle(l.World, item, l.Item); known && complete && other.IsZero() &&
			l.Snapshot.Items[record.Item].ReadAt().After(record.Parked.Since.At) {
			ledger.Unpark(l, record.Lock(), "it no longer waits for itself")
		}
	}
}
