package wake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Census counts a backlog's items: those that can be picked up, and the rest
// by what keeps them out.
type Census struct {
	Free       int
	Unexamined int // may be free too; their details were not worth the cost
	LeftOut    map[Exclusion]int
}

func (d *decision) census() *Census {
	b := d.loadBoard()
	if b == nil {
		return nil
	}
	if b.examined == 0 {
		d.examineMore(b, maxExamined)
	}
	if known := d.memo.census; known != nil && known.Unexamined == len(b.ranked)-b.examined {
		return known
	}
	census := &Census{Unexamined: len(b.ranked) - b.examined, LeftOut: cloneMap(b.leftOut)}
	for _, card := range b.ranked[:b.examined] {
		kind := ExcludedUnreadable
		if item, ok := d.rankedItem(card); ok {
			kind = d.backlogObstacle(item).Kind
		}
		if kind == "" {
			census.Free++
		} else {
			census.LeftOut[kind]++
		}
	}
	if census.LeftOut[ExcludedUnreadable] == 0 { // a failed read is reported to whoever asks
		d.memo.census = census
	}
	return census
}

// Describe sums a backlog up in a line: what is free, and what is left out and why.
func (c *Census) Describe(release *Release) string {
	if release == nil || c == nil {
		return "The backlog could not be read"
	}
	line := fmt.Sprintf("%s (%s): %d free", release.Title, release.Source, c.Free)
	if c.Unexamined > 0 {
		line += fmt.Sprintf(", and %d more not examined", c.Unexamined)
	}
	kinds := slices.SortedFunc(maps.Keys(c.LeftOut), func(a, b Exclusion) int {
		return cmp.Or(c.LeftOut[b]-c.LeftOut[a], cmp.Compare(a, b))
	})
	var parts []string
	for _, kind := range kinds {
		parts = append(parts, fmt.Sprintf("%d %s", c.LeftOut[kind], kind.afterCount()))
	}
	if len(parts) > 0 {
		line += "; left out: " + strings.Join(parts, ", ")
	}
	return line
}

// afterCount words an exclusion so that it can follow any number.
func (e Exclusion) afterCount() string {
	switch e {
	case ExcludedDelivered:
		return "with a pull request"
	case ExcludedWaiting:
		return "waiting for a person"
	}
	return string(e)
}
