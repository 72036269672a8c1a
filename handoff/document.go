package handoff

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// The headings of a handoff.
const (
	summaryHeading   = "Summary"
	workHeading      = "State of the work"
	thoughtsHeading  = "Decisions and open questions"
	decisionsHeading = "Decisions"
	questionsHeading = "Open questions"
	pickupHeading    = "Next-Session Pickup Queue"
	avoidHeading     = "Do not pick up"

	titleStart = "Handoff from "
	none       = "_None._"
	factsOnly  = "_Built from facts alone: the agent left no notes._"
)

// An open HTML comment would hide the rest of the page, and could pass for a marker.
var (
	commentStart = regexp.MustCompile(`<(\\*)!--`)
	commentStop  = regexp.MustCompile(`<\\(\\*)!--`)
)

func disarm(text string) string { return commentStart.ReplaceAllString(text, `<\${1}!--`) }

func rearm(text string) string { return commentStop.ReplaceAllString(text, `<${1}!--`) }

// Render writes a handoff as Markdown, from which [Parse] gives its notes back.
func Render(h model.Handoff) string { return RenderFor(h, clock) }

// RenderFor is [Render] for a reader with a clock of their own.
func RenderFor(h model.Handoff, clock times.Clock) string {
	summary := factsOnly
	if h.Summary != "" {
		summary = Quote(disarm(h.Summary))
	} else if !h.Empty() {
		summary = none
	}
	return document(
		"## "+titleStart+string(h.Agent), ending(h, clock),
		"### "+summaryHeading, summary,
		"### "+workHeading, cmp.Or(bullets(list.Map(h.Work, standing)), "_It has no claim and no open pull request._"),
		"### "+thoughtsHeading,
		cmp.Or(blocks(headed("#### "+decisionsHeading, noteList(h.Decisions)),
			headed("#### "+questionsHeading, noteList(h.Questions))), none),
		"### "+pickupHeading, cmp.Or(pickups(h.Pickup), "_Nothing can be picked up._"),
		headed("#### "+avoidHeading, noteList(h.Avoid)),
	)
}

func noteList(entries []string) string {
	return disarm(bullets(list.Map(entries, prose.OneLine)))
}

func ending(h model.Handoff, clock times.Clock) string {
	how := "Its session ended: " + inline(clock.Reword(h.Why))
	if h.Cause == model.SunsetDeclared {
		how = "Sunset declared by " + inline(strings.TrimPrefix(string(h.By), "@"))
	}
	if h.Partial {
		how += ". Some of GitHub could not be read, so the lists may lack entries"
	}
	return fmt.Sprintf("_%s. %s._", clock.Show(h.At), how)
}

func standing(s model.Standing) string {
	head := strings.TrimSpace(s.Item.String() + " " + inline(s.Title))
	if s.Claimed {
		head += " (claimed)"
	}
	return head + "\n  - " + strings.Join(append(Facts(s), leftovers(s.Leftovers)...), "\n  - ")
}

// Facts says how some work stands on GitHub, a line for each fact.
func Facts(s model.Standing) (lines []string) {
	if s.Branch != "" {
		lines = append(lines, "Branch: "+code(s.Branch))
	}
	if s.Pull.IsZero() {
		return append(lines, "Pull request: none")
	}
	pull := "Pull request: " + s.Pull.String()
	if s.Draft {
		pull += ", a draft"
	}
	if s.Conflicting {
		pull += ", in conflict with its base"
	}
	lines = append(lines, pull, "Checks: "+cmp.Or(string(s.Checks), "none"))
	for _, check := range s.Failing {
		lines = append(lines, strings.TrimSuffix("Failing check: "+code(check.Name)+": "+inline(check.Says), ": "))
	}
	return lines
}

func leftovers(l *model.Leftovers) (lines []string) {
	switch {
	case l == nil:
		return []string{"Unpushed work: unknown, as its machine has not told"}
	case len(l.Commits)+len(l.Edits)+len(l.Refused) == 0 && l.Saved == "":
		return []string{"Unpushed work: none on its machine"}
	}
	commitIs, editIs := "Unpushed commit, on its machine only: ", "Uncommitted edit, on its machine only: "
	if l.Saved != "" {
		commitIs, editIs = "Saved commit: ", "Saved edit: "
		lines = append(lines, "Unfinished work: saved on GitHub at "+code(l.Saved)+", from where any machine can go on")
	}
	for _, why := range l.Refused {
		lines = append(lines, "Refused: "+inline(why))
	}
	for _, commit := range l.Commits {
		lines = append(lines, commitIs+inline(commit))
	}
	for _, path := range l.Edits {
		lines = append(lines, editIs+code(path))
	}
	if l.More > 0 {
		lines = append(lines, fmt.Sprintf("%d more commits and edits are not listed", l.More))
	}
	return lines
}

func pickups(entries []model.Pickup) string {
	return table("Item | Kind | Scope | Effort", entries, func(p model.Pickup) []string {
		kind := "unassigned"
		if p.Assigned {
			kind = "assigned: " + string(p.Kind)
		}
		return []string{p.Item.String(), kind, inline(p.Scope), inline(p.Effort)}
	})
}
