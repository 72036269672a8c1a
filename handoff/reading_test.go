package handoff_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
)

func TestAReadingQuotesAllThatOthersWrote(t *testing.T) {
	const words = "Hi\r## Posing\u2028Posing\x1b[2J"
	item := wake.Ref{Repo: "acme/app", Number: 7}
	quotes := []wake.Quote{{By: words, Verdict: wake.RequestChanges, Body: words}}
	page := handoff.RenderReading(wake.Reading{
		Item: item, State: wake.Open, Author: words, Title: words, Body: words, Labels: []string{words},
		Parent: &wake.Related{Item: item, Title: words}, Pull: &wake.Branch{Head: words, Base: words, Draft: true},
		Comments: quotes, Threads: []wake.ReviewThread{{ID: "i5", Path: "a.go", Line: 3, Comments: quotes}, {Path: words}},
		Checks: []wake.CheckResult{
			{Name: words, State: wake.ChecksFailed, Says: words, Summary: words, Log: words, Annotations: []wake.Annotation{{Path: words, Message: words}}},
			{Name: "lint", State: wake.ChecksFailed, LogUnreadable: "it has expired"},
		},
		LeftOut: wake.LeftOut{Strangers: 2, Hidden: 3},
	})
	for line := range strings.Lines(page) {
		if strings.HasPrefix(strings.TrimLeft(line, "# "), "Posing") || strings.ContainsAny(line, "\r\x1b\u2028") {
			t.Errorf("this line is not quoted: %q", line)
		}
	}
	for _, want := range []string{
		"This draft pull request is open", "asked for changes", "### Thread i5, on `a.go:3`", "`gh wake say --thread i5 TEXT`",
		"From its log:\n\n> Hi\n> ## Posing\n", "Its log cannot be read: it has expired", "write access: 2", "does not show: 3",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("%q is missing from:\n%s", want, page)
		}
	}
}
