package handoff

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const maxQuoteBytes = 4000

// WithEvidence returns a pull request's text with its evidence up to date. One that gh-wake did not open gets it
// at its end.
func (p Page) WithEvidence(body string, a model.Assessment) string {
	updated := evidencePart.replace(body, evidence(a))
	if !evidencePart.pattern.MatchString(body) && !markdown.IsRelayed(body) {
		updated = blocks(strings.TrimSpace(body), evidencePart.holding(evidence(a))) + "\n"
	}
	if utf8.RuneCountInString(updated) > maxBodyLength {
		return body
	}
	return updated
}

func evidence(a model.Assessment) string {
	e, agent := a.Evidence, Literal(a.Agent)
	verdict := "**gh-wake ran no tests on it,** as the repository names no `verify` command. " +
		"It is unproven unless the checks pass on this commit."
	if len(a.Commands.Verify) > 0 {
		verdict = fmt.Sprintf("**It is %s:** %s.", a.State, Literal(a.Why))
	}
	if a.State == model.PullHeld {
		verdict += " To let it go on, comment `/wake allow`."
	}
	var lines []string
	if ran := e.Proof != nil && e.Proof.Run.Failure == nil; ran && len(a.Risks) == 0 {
		lines = append(lines, "The risk is low.")
	} else if ran {
		lines = append(lines, "The risk is high: "+Literal(strings.Join(a.Risks, "; "))+".")
	}
	for _, finding := range a.Findings() {
		lines = append(lines, Literal(finding)+".")
	}
	lines = append(lines, fmt.Sprintf("Commit %s, by %s: %s, %s, +%d −%d lines.", Literal(e.Head), agent,
		prose.Plural(e.Size.Commits, "commit"), prose.Plural(e.Size.Files, "file"), e.Size.Added, e.Size.Removed))
	lines = append(lines, origin(a)...)
	if a.Cost > 0 {
		lines = append(lines, "Its turns have cost "+Literal(a.Cost.String())+" at list price.")
	}
	var report, failure string
	if e.Report != "" {
		report = blocks("Its last report:", markdown.DisarmWithin(Quote(e.Report), nil, maxQuoteBytes))
	}
	if e.Proof != nil {
		failure = blocks(headed("What fails:", output(e.Proof.Run.Failure)),
			headed("How the base's own tests fail on it:", output(e.Proof.Tests.BreaksOld)))
	}
	return blocks("### Evidence", verdict, bullets(lines), failure, report)
}

// origin says how a commit came to be on its branch.
func origin(a model.Assessment) (lines []string) {
	e, agent := a.Evidence, Literal(a.Agent)
	if e.Unguarded {
		return []string{"gh-wake did not push this commit, so its guard has not read it."}
	}
	lines = append(lines, "The guard passed the commits that gh-wake pushed: it found no secret, copied file, "+
		"conflict marker or oversized file, and no protected change that a writer has not allowed.")
	if e.Unconfined {
		lines = append(lines, agent+" was not confined. The guard has not read any commit that it pushed by itself.")
	}
	if e.Unsubmitted {
		lines = append(lines, agent+" ended its turn without `submit`, so the work may be unfinished.")
	}
	return lines
}

// output shows what a command printed as text, in a fence that nothing in it can close.
func output(f *model.Failure) string {
	if f == nil || f.Output == "" {
		return ""
	}
	fence := "```"
	for _, run := range backticks.FindAllString(f.Output, -1) {
		fence = max(fence, run+"`")
	}
	return markdown.Disarm(fence+"text\n"+f.Output+"\n"+fence, nil)
}

// Repair returns the title and text of the issue that asks to mend a red base.
func (p Page) Repair(w model.Write, issue model.RepairIssue) model.NewIssue {
	red := issue.Red
	text := fmt.Sprintf("**%s fails by itself** at %s: %s.", Literal(issue.Branch), Literal(red.Commit),
		Literal(red.Why()))
	if red.Run != nil {
		text = blocks(text, output(red.Run.Failure))
	} else if red.Check.Says != "" {
		text = blocks(text, "The check says: "+Literal(red.Check.Says))
	}
	return model.NewIssue{
		Title: markdown.DisarmTitle("Make " + issue.Branch + " pass again"),
		Text: blocks(markdown.RelayMark(w, "", ""), text, "Find the cause and mend it, without weakening a test. "+
			"An agent takes this before any other work, and the other pull requests are proven on top of its repair. "+
			"To keep agents from it, assign it to a person or close it as not planned.") + "\n",
	}
}

// RepairDone returns the comment with which that issue is closed.
func (p Page) RepairDone() string {
	return blocks(model.ReplyMark, "The base passes again, so no repair is needed.") + "\n"
}
