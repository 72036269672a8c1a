package backlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Nobody's queue looks deeper than this, unless all of it is asked for.
const MaxExamined = 2000

// Census counts a backlog's items: those that can be picked up, and the rest
// by what keeps them out.
type Census struct {
	Free       int
	Ahead      int // free in the next release
	Unexamined int // may be free too; their details were not worth the cost
	LeftOut    map[world.Exclusion]int
}

// Count counts the backlog's items by what keeps them out. It returns nil if the backlog is unreadable.
func Count(w *world.World) *Census {
	b := w.LoadBoard()
	if b == nil {
		return nil
	}
	if b.Examined == 0 {
		examineMore(w, b, MaxExamined)
	}
	kept := world.MemoOf[*Census](w)
	if known := *kept; known != nil && known.Unexamined == len(b.Ranked)-b.Examined {
		return known
	}
	census := &Census{Unexamined: len(b.Ranked) - b.Examined, LeftOut: list.CloneMap(b.LeftOut)}
	for _, card := range b.Ranked[:b.Examined] {
		kind := world.ExcludedUnreadable
		if item, ok := world.RankedItem(w, *card); ok {
			kind = Obstacle(w, item).Kind
		}
		switch {
		case card.Ahead && kind == "":
			census.Ahead++
		case kind == "":
			census.Free++
		case !card.Ahead || kind == world.ExcludedUnreadable:
			census.LeftOut[kind]++
		}
	}
	if census.LeftOut[world.ExcludedUnreadable] == 0 { // a failed read is reported to whoever asks
		*kept = census
	}
	return census
}

// Describe sums a backlog up in a line: what is free, and what is left out and why.
func (c *Census) Describe(release *model.Release) string {
	if release == nil || c == nil {
		return "The backlog could not be read"
	}
	line := fmt.Sprintf("%s (%s): %d free", release.Title, release.Source, c.Free)
	if c.Ahead > 0 {
		line += fmt.Sprintf(", and %d in the next release", c.Ahead)
	}
	if c.Unexamined > 0 {
		line += fmt.Sprintf(", and %d more not examined", c.Unexamined)
	}
	kinds := slices.SortedFunc(maps.Keys(c.LeftOut), func(a, b world.Exclusion) int {
		return cmp.Or(c.LeftOut[b]-c.LeftOut[a], cmp.Compare(a, b))
	})
	separator := "; left out: "
	for _, kind := range kinds {
		line += fmt.Sprintf("%s%d %s", separator, c.LeftOut[kind], kind.AfterCount())
		separator = ", "
	}
	return line
}
