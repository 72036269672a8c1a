package morning

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const outputLines = 8

// pane returns the evidence and the diff of the pull request under the cursor, and where each file begins.
func (m *screen) pane() (lines []string, files []int) {
	a, has := m.selected()
	if !has {
		return m.wrap("No agent has an open pull request. Press q to quit.", quiet, m.paneWidth()), nil
	}
	lines = m.evidence(a, m.paneWidth())
	diff, starts := m.diffLines(m.diffs[m.keyOf(a)], m.paneWidth())
	return append(lines, diff...), list.Map(starts, func(at int) int { return at + len(lines) })
}

func (m *screen) evidence(a model.Assessment, width int) (lines []string) {
	say := func(t tone, text string) { lines = append(lines, m.wrap(text, t, width)...) }
	about := "by " + string(a.Agent)
	if !a.Issue.IsZero() {
		about += " for " + m.name(a.Issue)
	}
	if a.Cost > 0 {
		about += ", for " + a.Cost.String()
	}
	if len(a.StandsOn) > 0 {
		about += "; it stands on " + m.names(a.StandsOn)
	}
	if above := m.above(a.Pull); len(above) > 0 {
		about += "; it lies under " + m.names(above)
	}
	say(strong, m.name(a.Pull)+" "+a.Title)
	say(quiet, about)
	say(riskTone(a), "It is "+a.Headline())
	if a.Landing != "" {
		say(active, "It is to land, and "+m.Clock.Reword(a.Landing))
	} else if a.Caveat() != "" {
		say(attention, "No merge is advised: "+a.Caveat())
	}
	for _, finding := range a.Findings() {
		say(normal, "· "+finding)
	}
	if proof := a.Evidence.Proof; proof != nil {
		if failure := cmp.Or(proof.Run.Failure, proof.Tests.BreaksOld); failure != nil && failure.Output != "" {
			for _, line := range list.Tail(strings.Split(strings.TrimSpace(failure.Output), "\n"), outputLines) {
				lines = append(lines, m.verbatim("  │ "+line, quiet, width)...)
			}
		}
	}
	if a.Evidence.Unsubmitted && a.Evidence.Report != "" {
		say(normal, "· Its agent's last report: "+a.Evidence.Report)
	}
	if a.SentBack != nil {
		say(attention, fmt.Sprintf("%s sent it back: %s", a.SentBack.By, a.SentBack.Note))
		switch {
		case !changedSinceSentBack(a):
			say(strong, "Nothing has changed since.")
		case m.whole:
			say(strong, "This is all of it. Press c for what has changed since.")
		default:
			say(strong, "This has changed since. Press c for all of it.")
		}
	}
	return append(lines, "")
}

// summary is the last look before a landing. It has the risky ones, and what was only marked for another's sake.
func (m *screen) summary() (lines []string) {
	landing := m.landing()
	say := func(t tone, text string) { lines = append(lines, m.wrap(text, t, m.paneWidth())...) }
	marked := list.Only(m.pulls, func(a model.Assessment) bool { return landing[a.Pull] })
	if len(marked) == 0 {
		return nil
	}
	say(strong, "To land: "+m.names(list.Map(marked, refOf)))
	if left := list.Without(list.Map(m.pulls, refOf), func(r model.Ref) bool { return landing[r] }); len(left) > 0 {
		say(quiet, "To stay open: "+m.names(left))
	}
	lines = append(lines, "")
	for _, a := range marked {
		var remarks []string
		if !m.chosen[a.Pull] {
			remarks = append(remarks, "it is marked because another stands on it")
		}
		if a.State != model.PullProven {
			remarks = append(remarks, "it is "+a.Headline())
		}
		if remarks = append(remarks, a.Risks...); a.Caveat() != "" {
			remarks = append(remarks, a.Caveat())
		}
		if len(remarks) > 0 {
			say(attention, m.name(a.Pull)+": "+prose.Cut(strings.Join(remarks, "; "), 400))
		}
	}
	return lines
}

func (m *screen) scrollBy(step int) {
	lines, _ := m.pane()
	if last := len(lines) - m.paneHeight(); step < 0 || m.scroll < last {
		m.scroll = max(0, min(m.scroll+step, last))
	}
}

func (m *screen) toFile(step int) {
	_, files := m.pane()
	at, exact := slices.BinarySearch(files, m.scroll)
	if step < 0 || exact {
		at += step
	}
	if at < 0 {
		m.scroll = 0
	} else if at < len(files) {
		m.scroll = files[at]
	}
}
