package handoff_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

func TestAReadingQuotesAllThatOthersWrote(t *testing.T) {
	const words = "Hi\r## Posing\u2028Posing\x1b[2J"
	item := model.Ref{Repo: "acme/app", Number: 7}
	quotes := []material.Quote{{By: words, Verdict: model.RequestChanges, Body: words}}
	page := handoff.RenderReading(material.Reading{
		Item: item, State: model.Open, Author: words, Title: words, Body: words, Labels: []string{words},
		Parent: &material.Related{Item: item, Title: words}, Pull: &model.Branch{Head: words, Base: words, Draft: true},
		Comments: quotes, Threads: []material.ReviewThread{{ID: "i5", Path: "a.go", Line: 3, Comments: quotes}, {Path: words}},
		Checks: []model.CheckResult{
			{Name: words, State: model.ChecksFailed, Says: words, Summary: words, Log: words, Annotations: []model.Annotation{{Path: words, Message: words}}},
			{Name: "lint", State: model.ChecksFailed, LogUnreadable: "it has expired"},
		},
		LeftOut: material.LeftOut{Strangers: 2, Hidden: 3},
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
