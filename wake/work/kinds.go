package work

import (
	"cmp"
	"fmt"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// kinds has the kinds of work in pickup order. The backlog comes after them all.
var kinds = []kind{repairKind, fixKind, reviewKind, replyKind, planKind, continueKind, taskKind, routineKind}

// kind is what sets one kind of work apart. Each is declared in a file of its own.
type kind struct {
	name model.Kind
	// find lists an agent's entries of this kind.
	find func(*world.World, model.Member) []model.Entry
	// action is what a turn is asked to do, with a place for the item.
	action string
	// pulse is the type of a pulse whose queue starts with it, if that is not idle-out.
	pulse model.PulseType
	// gone says why an entry that find no longer lists needs no turn. The kinds that open a pull request leave it out.
	gone string
}

var backlogKind = kind{name: model.KindBacklog, action: "implement %s and open a pull request"}

func kindOf(entry model.Entry) kind {
	if found, ok := list.Find(kinds, func(k kind) bool { return k.name == entry.Kind }); ok {
		return found
	}
	return backlogKind
}

// Action says in a line what a turn on an entry is to do.
func Action(entry model.Entry) string { return fmt.Sprintf(kindOf(entry).action, entry.Item) }

// PulseType returns the type of a pulse whose queue starts with an entry.
func PulseType(entry model.Entry) model.PulseType {
	return cmp.Or(kindOf(entry).pulse, model.PulseIdleOut)
}

// FindAgain looks for a duty among an agent's work as it is now. If it is not there, gone says why.
func FindAgain(w *world.World, agent model.Member, entry model.Entry) (found model.Entry, gone string) {
	for _, found := range kindOf(entry).find(w, agent) {
		if found.Item == entry.Item {
			return found, ""
		}
	}
	return model.Entry{}, kindOf(entry).gone
}

// entryFor returns the entry for some work on an item.
func entryFor(item model.Item, kind model.Kind, why string, since time.Time) model.Entry {
	return model.Entry{Item: item.Ref, Kind: kind, Title: item.Title, Why: why, Since: since}
}

// passing reads an item, and reports whether it is known and none of some checks objects to it.
func passing(w *world.World, ref model.Ref, checks ...backlog.Check) (model.Item, bool) {
	item, known := w.Item(ref)
	return item, known && backlog.FirstObstacle(w, item, checks...).Kind == ""
}
