package graphql

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
)

var (
	filterTerm  = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)
	filterValue = regexp.MustCompile(`"[^"]*"|[^,"]+`)
)

// parseCardFilter reads a board's filter: spaces mean and, commas or, and a
// leading minus not.
func parseCardFilter(query string, p *hub.Project, now time.Time) (func(*hub.Card) bool, error) {
	var tests []func(*hub.Card) bool
	for _, term := range filterTerm.FindAllString(strings.ToLower(query), -1) {
		positive, negated := strings.CutPrefix(term, "-")
		key, list, _ := strings.Cut(positive, ":")
		wanted := lists.Map(filterValue.FindAllString(list, -1),
			func(value string) string { return strings.Trim(value, `"`) })
		presence := key == "no" || key == "has"
		if presence {
			key, negated = list, negated != (key == "no")
		}
		valuesOf := cardValues(key, p, now)
		if valuesOf == nil || len(wanted) == 0 ||
			strings.ContainsAny(strings.ReplaceAll(list, "@current", ""), "@*<>") {
			return nil, hub.NotImplemented("the item filter %q", term)
		}
		tests = append(tests, func(c *hub.Card) bool {
			return negated != slices.ContainsFunc(valuesOf(c), func(value string) bool {
				return presence || slices.Contains(wanted, strings.ToLower(value))
			})
		})
	}
	return func(c *hub.Card) bool {
		return !slices.ContainsFunc(tests, func(passes func(*hub.Card) bool) bool { return !passes(c) })
	}, nil
}

// cardValues gives the words that a card answers to under a filter's key. It
// is nil for an unknown key.
func cardValues(key string, p *hub.Project, now time.Time) func(*hub.Card) []string {
	field := lists.Find(p.Fields, func(f *hub.ProjectField) bool {
		return f.Choices != nil && strings.ReplaceAll(strings.ToLower(f.Name), " ", "-") == key
	})
	if field != nil {
		return func(c *hub.Card) []string {
			picked := c.Values[field].Choice
			if picked == nil {
				return nil
			}
			if picked.Days > 0 && !now.Before(picked.Start) && !picked.EndedBy(now) {
				return []string{picked.Name, "@current"}
			}
			return []string{picked.Name}
		}
	}
	of := contentValues[key]
	if of == nil {
		return nil
	}
	return func(c *hub.Card) []string {
		if c.Content != nil {
			return of(c.Content)
		}
		if key == "is" && c.Draft != "" {
			return []string{"draft", "issue", "open"}
		}
		return nil
	}
}

var contentValues = map[string]func(*hub.Issue) []string{
	"is": func(i *hub.Issue) []string {
		words := []string{i.RESTState(), string(i.State)}
		switch {
		case i.Pull == nil:
			return append(words, "issue")
		case i.Pull.Draft:
			return append(words, "pr", "draft")
		}
		return append(words, "pr")
	},
	"label":    func(i *hub.Issue) []string { return lists.Map(i.Labels, func(l *hub.Label) string { return l.Name }) },
	"assignee": func(i *hub.Issue) []string { return lists.Map(i.Assignees, (*hub.Account).RESTLogin) },
	"repo":     func(i *hub.Issue) []string { return []string{i.Repo.FullName} },
	"milestone": func(i *hub.Issue) []string {
		if i.Milestone == nil {
			return nil
		}
		return []string{i.Milestone.Title}
	},
}
