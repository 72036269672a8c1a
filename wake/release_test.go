package wake_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
)

func TestReleaseChoice(t *testing.T) {
	for _, row := range []struct{ name, titles, published, pattern, want string }{
		{name: "the lowest version", titles: "v1.10|Release 1.9|v2", want: "Release 1.9"},
		{name: "not a published one", titles: "v1.9|v1.10", published: "v1.9.0", want: "v1.10"},
		{name: "a candidate publishes nothing", titles: "v1.9|v1.10", published: "v1.9.0-rc1", want: "v1.9"},
		{name: "not one without open items", titles: "v1 done|v2", want: "v2"},
		{name: "all work is done", titles: "v2 done|v1 done", want: "v1 done"},
		{name: "a version beats none", titles: "2030 roadmap|v3", want: "v3"},
		{name: "the only one", titles: "Roadmap", want: "Roadmap"},
		{name: "no versions", titles: "Sprint 4|Bugs", want: `undecided: "Sprint 4", "Bugs"`},
		{name: "one version twice", titles: "App v1|Docs v1.0|v2", want: `undecided: "App v1", "Docs v1.0"`},
		{name: "nothing matches", titles: "v1", pattern: "web", want: "undecided: "},
		{name: "an exact title", titles: "Web v1|web", pattern: "Web", want: "web"},
		{name: "a glob", titles: "v1.0|v2.1|v2.2", pattern: "v2.*", want: "v2.1"},
		{name: "a regular expression", titles: "App v1|Web v2", pattern: "/^web/", want: "Web v2"},
		{name: "an unreadable candidate", titles: "v1 hidden|v2", want: "unreadable"},
	} {
		t.Run(row.name, func(t *testing.T) {
			titles := strings.Split(row.titles, "|")
			index, err := release.Choice{
				Titles: titles, Pattern: row.pattern, Published: strings.Fields(row.published),
				HasOpenItems: func(i int) (bool, error) {
					if strings.HasSuffix(titles[i], "hidden") {
						return false, errors.New("unreadable")
					}
					return !strings.HasSuffix(titles[i], "done"), nil
				},
			}.Current()
			got := titles[index]
			if undecided, ok := errors.AsType[release.Undecided](err); ok {
				got = "undecided: " + undecided.Error()
			} else if err != nil {
				got = err.Error()
			}
			equal(t, "choice", got, row.want)
		})
	}
}

func TestDatesDecideWhereVersionsDoNot(t *testing.T) {
	monday := time.Date(2030, 1, 7, 0, 0, 0, 0, time.UTC)
	index, err := release.Choice{
		Titles: []string{"Someday", "Summer", "Spring"}, Due: []time.Time{{}, monday.Add(day), monday},
		HasOpenItems: func(int) (bool, error) { return true, nil },
	}.Current()
	equal(t, "error", err, nil)
	equal(t, "milestone", index, 2)

	iterations := []release.Iteration{{Title: "one", Start: monday, Days: 7}, {Title: "two", Start: monday.Add(7 * day), Days: 7}}
	for days, want := range map[time.Duration]string{-1: "", 0: "one", 7: "two", 14: ""} {
		got, _ := release.CurrentIteration(iterations, monday.Add(days*day))
		equal(t, "iteration", got, want)
	}
}

func TestParseProjectSelector(t *testing.T) {
	parses(t, release.ParseProjectSelector, map[string]model.ProjectSelector{
		"Auto": {}, "#7": {Number: 7}, "v2.*": {Pattern: "v2.*"},
		"https://github.com/orgs/acme/projects/7/views/1": {Owner: "acme", Number: 7},
	}, "0", "/(/", "https://github.com/acme/app")
}
