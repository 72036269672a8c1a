package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// sections lists what a brief could say, in the order in which it says it.
func sections(s Sources) ([]section, error) {
	fixed, err := fixedTexts(s)
	if err != nil {
		return nil, err
	}
	item, builds := s.Turn.Entry.Item, s.Turn.Entry.Kind == model.KindFix || s.Turn.Entry.Kind.OpensPull()
	onGitHub := "for all of it, use gh wake read"
	all := []section{
		{name: "pulse", body: fixed["pulse"]},
		{name: "message", heading: "Message", body: quoted(s.Message), rank: rankMessage, rest: "it was too long"},
		{name: "cause", heading: "What woke you", body: remarks(s.Cause), rank: rankCause, rest: onGitHub},
		{
			name: "findings", heading: "Findings to weigh", body: findings(s.Findings), rank: rankCause, rest: onGitHub,
		},
		{name: "tried", heading: "What was tried", body: tried(s.Tried), rank: rankCause, rest: "see gh wake why"},
		{name: "answers", heading: "What was asked", body: questions(s.Questions), rank: rankCause, rest: onGitHub},
		{name: "notes", heading: "Notes on the plan", body: planNotes(s.Material), rank: rankCause, rest: onGitHub},
		{name: "state", heading: "Where it stands", body: standing(s.Standing), rank: rankCause, rest: onGitHub},
		{
			name: "evidence", heading: "What its proof has shown", body: evidenceOf(s.Material), rank: rankCause,
			rest: "for all of it, use gh wake why",
		},
		{name: "checks", heading: "Its failed checks", body: failedChecks(s.Failing), rank: rankCause, rest: onGitHub},
		{
			name: "workspace", heading: "Your workspace",
			body: bullets(append(footingNotes(s.Turn), workspaceNotes(s)...)),
			rank: rankCause,
			rest: "see git status and git branch",
		},
		{name: "steps", heading: "Steps", body: fixed["steps"]},
		{
			name: "proof", heading: "How your work is proven", body: howProven(s.Material), rank: rankCause,
			rest: "the commands are in .github/wake.yml",
		},
	}
	for _, h := range slices.Backward(s.Handoffs) {
		all = append(all, section{
			name: "handoff " + string(h.Agent), body: inert(handoff.Render(h)), rank: rankHandoff,
			rest: fmt.Sprintf("for all of it, run: gh wake handoff show --id %d", h.ID),
		})
	}
	all = append(all,
		section{
			name: "item", heading: "The text of " + item.String(), body: itemText(s.Material), rank: rankItem,
			rest: onGitHub,
		},
		section{
			name: "issue", heading: "The issue that it is for", body: related(s.Issue), rank: rankItem,
			rest: "for all of it, use gh wake read on that issue",
		},
		section{
			name: "plan", heading: "Earlier planning", body: earlierPlanning(s.Planning), rank: rankItem,
			rest: "for the rest, use gh wake read on the items named",
		},
		section{name: "parent", heading: "Its parent", body: related(s.Parent)},
		section{
			name: "chain", heading: "Its chain", body: lineage(s.Lineage), rank: rankThread,
			rest: "for the rest, use gh wake read on the items named",
		},
		section{
			name: "thread", heading: "Its other comments, newest first", body: remarks(reversed(s.Thread)),
			rank: rankThread, rest: onGitHub,
		},
	)
	for _, file := range s.Files {
		all = append(all, fromFile("The repository's "+file.Path, file, rankFile))
	}
	protocol := func(name Protocol, heading string, rank rank) {
		all = append(all, section{
			name: string(name), heading: heading, body: s.protocol(name), rank: rank, rest: "it is too long",
			standing: name != reportProtocol,
		})
	}
	if builds { // it asks for commits
		protocol(deepenProtocol, "Deepen", rankProtocol)
	}
	if s.Turn.Entry.Kind != model.KindPlan { // it is about a change
		protocol(verifyProtocol, "Verify", rankProtocol)
	}
	for _, skill := range match(s.Skills, s.Material) {
		all = append(all, fromFile("Skill: "+skill.name, skill.File, rankSkill))
	}
	if builds && hasSteps(s.Body) {
		protocol(chunkingProtocol, "Work in chunks", rankChunking)
	}
	if builds {
		protocol(gatesProtocol, "Quality gates", rankProtocol)
	}
	all = append(all, section{name: "rules", heading: "Rules", body: fixed["rules"]})
	if s.Place != Remote { // the bridge never sees its output
		protocol(reportProtocol, "Your report", rankReport)
	}
	all = append(all, section{name: "counts", body: fixed["counts"]})
	return nonEmpty(all), nil
}

// nonEmpty leaves out the sections that have nothing to say.
func nonEmpty(all []section) []section {
	return slices.DeleteFunc(all, func(s section) bool { return strings.TrimSpace(s.body) == "" })
}

func fromFile(heading string, file File, rank rank) section {
	path := inert(prose.OneLine(file.Path))
	return section{
		name: file.Path, heading: inert(prose.OneLine(heading)), body: inert(file.Text), rank: rank,
		rest: "the rest is in " + path, standing: true,
	}
}

func itemText(m material.Material) string {
	switch {
	case m.Withheld:
		return "It is by somebody without write access, and is left out."
	case m.Partial:
		return "It could not be read just now. Read it, and its comments, with gh wake read."
	}
	if m.Hidden > 0 {
		return quoted(m.Body) + "\n\nText that GitHub does not show is left out."
	}
	return quoted(m.Body)
}

func related(r *material.Related) string {
	switch {
	case r == nil:
		return ""
	case r.Title == "":
		return r.Item.String()
	}
	return strings.TrimSpace(fmt.Sprintf("%s, %s\n%s", r.Item, quote(r.Title), quoted(r.Body)))
}

func lineage(l *material.Lineage) string {
	if l == nil {
		return ""
	}
	blocks := []string{fmt.Sprintf("This is the task %s of %s, %s. Other tasks of its wave may be running now, "+
		"so keep to this one.", inert(l.Task), l.Chain.Item, quote(l.Chain.Title))}
	if l.Chain.Body != "" {
		blocks = append(blocks, quoted(l.Chain.Body))
	}
	for _, task := range l.Earlier {
		head := fmt.Sprintf("Before it came %s, %s: %s", task.Item, quote(task.Title), task.Stage)
		if !task.Pull.IsZero() {
			head += ", with the pull request " + task.Pull.String()
		}
		if task.Report != "" {
			head += ". Its report:\n" + quoted(task.Report)
		}
		if task.Result != "" {
			head += "\nWhat its agent published, of which gh wake read has all:\n" + quoted(task.Result)
		}
		blocks = append(blocks, head)
	}
	return strings.Join(blocks, "\n\n")
}

func standing(s model.Standing) string {
	if s.Pull.IsZero() {
		return ""
	}
	return bullets(handoff.Facts(s))
}

func workspaceNotes(s Sources) []string {
	notes := slices.Clone(s.Notes)
	if left := s.Standing.Leftovers; left != nil {
		for _, why := range left.Refused {
			notes = append(notes, "The last turn's work was not published: "+why)
		}
	}
	return notes
}

func bullets(lines []string) string {
	return inert(strings.Join(list.Map(lines, func(line string) string { return "- " + prose.OneLine(line) }), "\n"))
}

func reversed(quotes []material.Quote) []material.Quote {
	quotes = slices.Clone(quotes)
	slices.Reverse(quotes)
	return quotes
}

func remarks(quotes []material.Quote) string {
	var blocks []string
	for _, q := range quotes {
		head := fmt.Sprintf("%s, %s", strings.TrimPrefix(q.By, "@"), q.At.UTC().Format(time.RFC3339))
		if q.Path != "" {
			head += ", on " + quote(q.Path)
		}
		if q.Line > 0 {
			head += fmt.Sprint(" at line ", q.Line)
		}
		if q.ID != "" {
			head += ", with the thread ID " + inert(q.ID)
		}
		if q.Verdict != "" {
			head += ", with the verdict " + string(q.Verdict)
		}
		blocks = append(blocks, head+":\n"+cmp.Or(quoted(q.Body), ">"))
	}
	return strings.Join(blocks, "\n\n")
}
