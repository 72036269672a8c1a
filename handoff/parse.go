package handoff

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// part is what the lines under a heading are.
type part int

const (
	inSummary part = iota
	inDecisions
	inQuestions
	inAvoid
	inFacts // gh-wake's own, which it finds out anew
)

var (
	parts = map[string]part{
		summaryHeading: inSummary, thoughtsHeading: inDecisions, decisionsHeading: inDecisions,
		questionsHeading: inQuestions, "Questions": inQuestions,
		avoidHeading: inAvoid, "Don't pick up": inAvoid, "What not to pick up": inAvoid, "Avoid": inAvoid,
		workHeading: inFacts, pickupHeading: inFacts,
	}
	headingLine = regexp.MustCompile(`^(?: {0,3}#{1,6}[ \t\x{a0}]+(.+)|\*\*([^*]+)\*\*:?[ \t]*)$`)
	bullet      = regexp.MustCompile(`^ ?(?:[-*+•]|\d+[.)])[ \t\x{a0}]+`)
)

// Parse reads the notes of a handoff, as [Render] or a person has written it. Of
// a file with markers it reads what is between them. Text under no heading that
// it knows is part of the summary.
func Parse(markdown string) model.Notes {
	if start, end, err := handoffMarkers.span(markdown); err == nil && start >= 0 {
		markdown = markdown[start:end]
	}
	lines, current, fence := map[part][]string{}, inSummary, fences{}
	var boldHeadings bool // where headings are marked with #, a bold line is only emphasis
	for line := range strings.SplitSeq(prose.Printable(markdown), "\n") {
		heading, bold := !fence.inside(line) && headingLine.MatchString(line), strings.HasPrefix(line, "**")
		if next, known := partOf(line); heading && known {
			current, boldHeadings = next, bold
			continue
		}
		if heading && (!bold || boldHeadings) {
			current = inSummary
		}
		if line != none && line != factsOnly && line != handoffMarkers.begin && line != handoffMarkers.end {
			lines[current] = append(lines[current], line)
		}
	}
	return model.Notes{
		Summary: summary(lines[inSummary]), Decisions: entries(lines[inDecisions]),
		Questions: entries(lines[inQuestions]), Avoid: entries(lines[inAvoid]),
	}
}

func partOf(line string) (part, bool) {
	match := headingLine.FindStringSubmatch(line)
	if match == nil {
		return 0, false
	}
	title := match[1] + match[2]
	for heading, found := range parts {
		if prose.SameName(title, heading) {
			return found, true
		}
	}
	return inFacts, strings.HasPrefix(line, "## "+titleStart) &&
		!strings.Contains(strings.TrimPrefix(title, titleStart), " ")
}

func summary(lines []string) string {
	lines = strings.Split(strings.TrimSpace(strings.Join(lines, "\n")), "\n")
	if slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, ">") }) {
		return strings.Join(lines, "\n")
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line[1:], " ")
	}
	return rearm(strings.Join(lines, "\n"))
}

// entries takes each bullet or paragraph as one.
func entries(lines []string) (found []string) {
	var open []string
	for _, line := range slices.Concat(lines, []string{""}) {
		text := prose.OneLine(rearm(bullet.ReplaceAllString(line, "")))
		if len(open) > 0 && (text == "" || bullet.MatchString(line)) {
			found, open = append(found, strings.Join(open, " ")), nil
		}
		if text != "" {
			open = append(open, text)
		}
	}
	return found
}
