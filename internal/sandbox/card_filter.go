package sandbox

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	filterTerm  = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)
	filterValue = regexp.MustCompile(`"[^"]*"|[^,"]+`)
)

// parseCardFilter reads a board's filter: spaces mean and, commas or, and a
// leading minus not.
func parseCardFilter(query string, p *project, now time.Time) (func(*card) bool, error) {
	var tests []func(*card) bool
	for _, term := range filterTerm.FindAllString(strings.ToLower(query), -1) {
		positive, negated := strings.CutPrefix(term, "-")
		key, list, _ := strings.Cut(positive, ":")
		wanted := convert(filterValue.FindAllString(list, -1),
			func(value string) string { return strings.Trim(value, `"`) })
		presence := key == "no" || key == "has"
		if presence {
			key, negated = list, negated != (key == "no")
		}
		valuesOf := cardValues(key, p, now)
		if valuesOf == nil || len(wanted) == 0 ||
			strings.ContainsAny(strings.ReplaceAll(list, "@current", ""), "@*<>") {
			return nil, notImplemented("the item filter %q", term)
		}
		tests = append(tests, func(c *card) bool {
			return negated != slices.ContainsFunc(valuesOf(c), func(value string) bool {
				return presence || slices.Contains(wanted, strings.ToLower(value))
			})
		})
	}
	return func(c *card) bool {
		return !slices.ContainsFunc(tests, func(passes func(*card) bool) bool { return !passes(c) })
	}, nil
}

// cardValues gives the words that a card answers to under a filter's key. It
// is nil for an unknown key.
func cardValues(key string, p *project, now time.Time) func(*card) []string {
	field := find(p.fields, func(f *projectField) bool {
		return f.choices != nil && strings.ReplaceAll(strings.ToLower(f.name), " ", "-") == key
	})
	if field != nil {
		return func(c *card) []string {
			picked := c.values[field].choice
			if picked == nil {
				return nil
			}
			if picked.days > 0 && !now.Before(picked.start) && !picked.endedBy(now) {
				return []string{picked.name, "@current"}
			}
			return []string{picked.name}
		}
	}
	of := contentValues[key]
	if of == nil {
		return nil
	}
	return func(c *card) []string {
		if c.content != nil {
			return of(c.content)
		}
		if key == "is" && c.draft != "" {
			return []string{"draft", "issue", "open"}
		}
		return nil
	}
}

var contentValues = map[string]func(*issue) []string{
	"is": func(i *issue) []string {
		words := []string{i.restState(), string(i.state)}
		switch {
		case i.pull == nil:
			return append(words, "issue")
		case i.pull.draft:
			return append(words, "pr", "draft")
		}
		return append(words, "pr")
	},
	"label":    func(i *issue) []string { return convert(i.labels, func(l *label) string { return l.name }) },
	"assignee": func(i *issue) []string { return convert(i.assignees, (*account).restLogin) },
	"repo":     func(i *issue) []string { return []string{i.repo.fullName} },
	"milestone": func(i *issue) []string {
		if i.milestone == nil {
			return nil
		}
		return []string{i.milestone.title}
	},
}
