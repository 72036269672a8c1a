package release

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// CheckTitlePattern returns a pattern if [Choice] can use it.
func CheckTitlePattern(pattern string) (string, error) {
	if _, err := titlePattern(pattern); err != nil {
		return "", fault.Misused.Errorf("%q is no title pattern (%w); "+
			"write a part of the title, a glob such as v2.*, or a /regular expression/", pattern, err)
	}
	return pattern, nil
}

// titlePattern compiles /a regular expression/, a glob, or a part of a title.
func titlePattern(pattern string) (*regexp.Regexp, error) {
	switch {
	case len(pattern) > 2 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/"):
		return regexp.Compile("(?i)" + pattern[1:len(pattern)-1])
	case strings.HasPrefix(pattern, "^") || strings.HasSuffix(pattern, "$") || strings.Contains(pattern, `\`):
		return regexp.Compile("(?i)" + pattern)
	case strings.ContainsAny(pattern, "*?"):
		return regexp.Compile("(?i)^" + strings.NewReplacer(`\*`, ".*", `\?`,
			".").Replace(regexp.QuoteMeta(pattern)) + "$")
	}
	return regexp.Compile("(?i)" + regexp.QuoteMeta(pattern))
}

// Choice is the question of which of some Projects, milestones or
// field options is the current release.
type Choice struct {
	Titles    []string
	Due       []time.Time // by index, where titles have due dates; the earliest decides where versions do not
	Pattern   string      // narrows the titles; an exact title wins
	Published []string    // the tags of published releases
	// HasOpenItems is asked about as few titles as possible, by index.
	HasOpenItems func(index int) (bool, error)
}

// Undecided lists the titles between which a [Choice] cannot decide. It
// is empty if there was nothing to choose from.
type Undecided []string

func (u Undecided) Error() string {
	return strings.Join(list.Map(u, strconv.Quote), ", ")
}

// Current returns the index of the title with the lowest version that is not
// published and has open items, or else of the only title.
func (c Choice) Current() (int, error) {
	matching, err := c.matching()
	if err != nil {
		return 0, err
	}
	if len(matching) == 1 {
		return matching[0], nil
	}
	unreleased, allVersioned := c.unreleased(matching)
	var found []int
	for _, index := range unreleased {
		if len(found) > 0 && !slices.Equal(versionIn(c.Titles[index]), versionIn(c.Titles[found[0]])) {
			break
		}
		open, err := c.HasOpenItems(index)
		if err != nil {
			return 0, err
		}
		if open {
			found = append(found, index)
		}
	}
	if len(found) == 0 && c.Due != nil {
		if found, err = c.dueFirst(matching); err != nil {
			return 0, err
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		matching = found
	case allVersioned && len(unreleased) > 0:
		return unreleased[0], nil // all work is done, which is no error
	}
	return 0, Undecided(list.Map(matching, func(index int) string { return c.Titles[index] }))
}

// dueFirst returns the titles without a version that have open items and are due first.
func (c Choice) dueFirst(among []int) (first []int, err error) {
	for _, index := range among {
		open, err := c.HasOpenItems(index)
		if err != nil {
			return nil, err
		}
		switch due := c.Due[index]; {
		case !open || due.IsZero() || versionIn(c.Titles[index]) != nil:
		case len(first) == 0 || due.Before(c.Due[first[0]]):
			first = []int{index}
		case due.Equal(c.Due[first[0]]):
			first = append(first, index)
		}
	}
	return first, nil
}

func (c Choice) matching() ([]int, error) {
	pattern, err := titlePattern(c.Pattern)
	if err != nil {
		return nil, err
	}
	var exact, partial []int
	for i, title := range c.Titles {
		if strings.EqualFold(strings.TrimSpace(title), c.Pattern) {
			exact = append(exact, i)
		} else if pattern.MatchString(title) {
			partial = append(partial, i)
		}
	}
	if len(exact) > 0 {
		return exact, nil
	}
	return partial, nil
}

// unreleased returns the titles with an unpublished version, lowest first.
func (c Choice) unreleased(among []int) (indexes []int, allVersioned bool) {
	allVersioned = true
	for _, index := range among {
		version := versionIn(c.Titles[index])
		if version == nil {
			allVersioned = false
		} else if !slices.ContainsFunc(c.Published, func(tag string) bool {
			return isFinal(tag) && slices.Equal(versionIn(tag), version)
		}) {
			indexes = append(indexes, index)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int {
		return slices.Compare(versionIn(c.Titles[a]), versionIn(c.Titles[b]))
	})
	return indexes, allVersioned
}

var (
	// A bare number, as in "Sprint 4" or "2026 roadmap", is no version.
	versionPattern   = regexp.MustCompile(`(?i)(?:^|[^a-z0-9.])(?:v(\d{1,9}(?:\.\d{1,9})*)|(\d{1,9}(?:\.\d{1,9})+))`)
	candidatePattern = regexp.MustCompile(`(?i)\d[-.]?(?:rc|alpha|beta|pre|dev|next|canary|nightly)`)
)

func isFinal(tag string) bool { return !candidatePattern.MatchString(tag) }

// versionIn returns the first version in a title, without trailing zeros so
// that 1.9 equals 1.9.0.
func versionIn(title string) []int {
	match := versionPattern.FindStringSubmatch(title)
	if match == nil {
		return nil
	}
	var version []int
	for part := range strings.SplitSeq(match[1]+match[2], ".") {
		number, _ := strconv.Atoi(part) // the pattern allows nine digits at most
		version = append(version, number)
	}
	for len(version) > 1 && version[len(version)-1] == 0 {
		version = version[:len(version)-1]
	}
	return version
}

// Iteration is a span of days of an iteration field.
type Iteration struct {
	Title string
	Start time.Time
	Days  int
}

// CurrentIteration returns the title of the iteration that covers today. In a
// break there is none.
func CurrentIteration(iterations []Iteration, now time.Time) (string, bool) {
	for _, iteration := range iterations {
		if !now.Before(iteration.Start) && now.Before(iteration.Start.AddDate(0, 0, iteration.Days)) {
			return iteration.Title, true
		}
	}
	return "", false
}

// Among chooses the current release of one long-lived board from the values of
// its pending cards, and the one after it. With none, all work is done and the title is empty.
func (c Choice) Among(cards []model.Card) (title, next string, err error) {
	c.Titles, c.HasOpenItems = nil, func(int) (bool, error) { return true, nil }
	for _, card := range cards {
		if card.Pending() && card.Release != "" && !slices.Contains(c.Titles, card.Release) {
			c.Titles = append(c.Titles, card.Release)
		}
	}
	index, err := c.Current()
	if undecided, is := errors.AsType[Undecided](err); is && len(undecided) == 0 {
		return "", "", nil
	} else if err != nil {
		return "", "", err
	}
	after, found, err := c.After(index)
	if found {
		next = c.Titles[after]
	}
	return c.Titles[index], next, err
}
