package release

import (
	"slices"
	"strings"
	"time"
)

// After returns the index of the title that follows the current one and has open items: by version, or
// else by due date.
func (c Choice) After(current int) (next int, found bool, err error) {
	matching, err := c.matching()
	if err != nil {
		return 0, false, err
	}
	later, _ := c.unreleased(matching)
	version := versionIn(c.Titles[current])
	later = slices.DeleteFunc(later, func(i int) bool { return slices.Compare(versionIn(c.Titles[i]), version) <= 0 })
	if version == nil {
		later = slices.DeleteFunc(matching, func(i int) bool {
			return c.Due == nil || c.Due[current].IsZero() || !c.Due[i].After(c.Due[current])
		})
		slices.SortStableFunc(later, func(a, b int) int { return c.Due[a].Compare(c.Due[b]) })
	}
	for _, index := range later {
		if open, err := c.HasOpenItems(index); err != nil || open {
			return index, open, err
		}
	}
	return 0, false, nil
}

// NextIteration returns the title of the first iteration that has yet to start.
func NextIteration(iterations []Iteration, now time.Time) string {
	var next Iteration
	for _, iteration := range iterations {
		if iteration.Start.After(now) && (next.Start.IsZero() || iteration.Start.Before(next.Start)) {
			next = iteration
		}
	}
	return next.Title
}

// IsTagOf reports whether a published tag is the release that somebody has named: v2.0.0 is v2.0.
// What the name has beside its version, as in api-v2.0 or v2.0-rc1, the tag must have too.
func IsTagOf(tag, name string) bool {
	version := versionIn(name)
	if version == nil || !slices.Equal(versionIn(tag), version) {
		return strings.EqualFold(tag, name)
	}
	rest := func(text string) string { return versionPattern.ReplaceAllString(text, "") }
	return strings.EqualFold(rest(tag), rest(name)) || rest(name) == "" && isFinal(tag)
}
