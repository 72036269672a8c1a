package handoff

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const maxQuoteBytes = 4000

// WithEvidence returns a pull request's text with its evidence up to date. One that gh-wake did not open gets it
// at its end.
func (p Page) WithEvidence(body string, a model.Assessment) string {
	updated := evidencePart.replace(body, p.evidence(a))
	if !evidencePart.pattern.MatchString(body) && !markdown.IsRelayed(body) {
		updated = document(strings.TrimSpace(body), evidencePart.holding(p.evidence(a)))
	}
	if utf8.RuneCountInString(updated) > maxBodyLength {
		return body
	}
	return updated
}

func (p Page) evidence(a model.Assessment) string {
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
	commit := "Commit " + Literal(e.Head)
	if !e.Unguarded {
		commit += ", by " + agent
	}
	if e.Size != (model.Size{}) {
		commit += fmt.Sprintf(": %s, %s, +%d −%d lines", prose.Plural(e.Size.Commits, "commit"),
			prose.Plural(e.Size.Files, "file"), e.Size.Added, e.Size.Removed)
	}
	lines = append(lines, commit+".")
	if len(e.Former) > 0 {
		lines = append(lines, "gh-wake has rebased it, without a conflict, from "+Literal(e.Change())+".")
	}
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
	return blocks("### Evidence", verdict, p.footing(a), bullets(lines), failure, report)
}

// footing names what a pull request stands on, and links the view of its own commits.
func (p Page) footing(a model.Assessment) string {
	if len(a.StandsOn) == 0 {
		return ""
	}
	text := "**It stands on " + strings.Join(list.Map(a.StandsOn, p.link), ", ") + ",** which must be merged first."
	if on := a.Evidence.On; len(on) > 0 {
		text += fmt.Sprintf(" Until then it is a draft, and shows their commits too. "+
			"[These are its own](%s/%s/compare/%s...%s).",
			p.Server, on[0].Pull.Repo, cmp.Or(a.Evidence.From, on[len(on)-1].Head), a.Evidence.Head)
	}
	return text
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
	if f == nil {
		return ""
	}
	return markdown.Disarm(fenced("text", f.Output), nil)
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
		Text: document(relayMark(w), text, "Find the cause and mend it, without weakening a test. "+
			"An agent takes this before any other work, and the other pull requests are proven on top of its repair. "+
			"To keep agents from it, assign it to a person or close it as not planned."),
	}
}

// RepairDone returns the comment with which that issue is closed.
func (p Page) RepairDone() string {
	return ownComment("The base passes again, so no repair is needed.")
}
