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
	const (
		onGitHub = "for all of it, use gh wake read"
		onItems  = "for the rest, use gh wake read on the items named"
	)
	kind := s.Turn.Entry.Kind
	builds := kind == model.KindFix || kind.OpensPull()
	var all []section
	add := func(name, heading, body string, rank rank, rest string) {
		all = append(all, section{name: name, heading: heading, body: body, rank: rank, rest: rest})
	}
	add("pulse", "", fixed["pulse"], neverCut, "")
	add("message", "Message", quoted(s.Message), rankMessage, "it was too long")
	add("cause", "What woke you", remarks(s.Cause), rankCause, onGitHub)
	add("findings", "Findings to weigh", findings(s.Findings), rankCause, onGitHub)
	add("tried", "What was tried", tried(s.Tried), rankCause, "see gh wake why")
	add("answers", "What was asked", questions(s.Questions), rankCause, onGitHub)
	add("notes", "Notes on the plan", planNotes(s.Material), rankCause, onGitHub)
	add("state", "Where it stands", standing(s.Standing), rankCause, onGitHub)
	add("evidence", "What its proof has shown", evidenceOf(s.Material), rankCause, "for all of it, use gh wake why")
	add("checks", "Its failed checks", failedChecks(s.Failing), rankCause, onGitHub)
	add("workspace", "Your workspace", workspaceNotes(s), rankCause, "see git status and git branch")
	add("steps", "Steps", fixed["steps"], neverCut, "")
	add("proof", "How your work is proven", howProven(s.Material), rankCause, "the commands are in .github/wake.yml")
	for _, h := range slices.Backward(s.Handoffs) {
		add("handoff "+string(h.Agent), "", inert(handoff.Render(h)), rankHandoff,
			fmt.Sprint("for all of it, run: gh wake handoff show --id ", h.ID))
	}
	add("item", "The text of "+s.Turn.Entry.Item.String(), itemText(s.Material), rankItem, onGitHub)
	add("issue", "The issue that it is for", related(s.Issue), rankItem, onGitHub+" on that issue")
	add("plan", "Earlier planning", earlierPlanning(s.Planning), rankItem, onItems)
	add("parent", "Its parent", related(s.Parent), neverCut, "")
	add("chain", "Its chain", lineage(s.Lineage), rankThread, onItems)
	add("thread", "Its other comments, newest first", remarks(reversed(s.Thread)), rankThread, onGitHub)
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
	if kind != model.KindPlan { // it is about a change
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
	add("rules", "Rules", fixed["rules"], neverCut, "")
	if s.Place != Remote { // the bridge never sees its output
		protocol(reportProtocol, "Your report", rankReport)
	}
	add("counts", "", fixed["counts"], neverCut, "")
	return nonEmpty(all), nil
}

// nonEmpty leaves out the sections that have nothing to say.
func nonEmpty(all []section) []section {
	return slices.DeleteFunc(all, func(s section) bool { return strings.TrimSpace(s.body) == "" })
}

func fromFile(heading string, file File, rank rank) section {
	path := inline(file.Path)
	return section{
		name: file.Path, heading: inline(heading), body: inert(file.Text), rank: rank,
		rest: "the rest is in " + path, standing: true,
	}
}

func itemText(m material.Material) string {
	switch {
	case m.Withheld:
		return "It is by somebody without write access, and is left out."
	case m.Partial:
		return "It could not be read just now. Read it, and its comments, with gh wake read."
	case m.Hidden > 0:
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

func workspaceNotes(s Sources) string {
	notes := append(footingNotes(s.Turn), s.Notes...)
	if left := s.Standing.Leftovers; left != nil {
		for _, why := range left.Refused {
			notes = append(notes, "The last turn's work was not published: "+why)
		}
	}
	return bullets(notes)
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
