package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

func failureText(f *model.Failure) string {
	if f == nil {
		return ""
	}
	return strings.TrimSpace(inert(f.String()) + "\n" + quoted(f.Output))
}

// footingNotes tell a turn what its work stands on.
func footingNotes(turn model.Turn) (notes []string) {
	if on := turn.Footing.On; len(on) > 0 {
		notes = append(notes, "The work stands on "+model.NameAll(model.PullsOf(on))+", not merged yet. "+
			"Build on those commits, and neither rewrite them nor rebase: gh-wake does that.")
	}
	if without := turn.Footing.Without; len(without) > 0 {
		notes = append(notes, "The work stood on "+model.NameAll(without)+", which a person has ruled out. "+
			"Nothing of that change may be left in this one, so take out its lines, "+
			"and whatever was only done to fit it.")
	}
	return notes
}

// howProven names the commands that a turn's commits must pass.
func howProven(m material.Material) string {
	if len(m.Commands.Verify) == 0 || m.Turn.Branch == "" {
		return ""
	}
	lines := slices.Concat(
		[]string{"When your turn ends, these commands run on a clean checkout of your work, merged with the base. " +
			"gh wake verify does the same now.\n"},
		list.Map(slices.Concat(m.Commands.Setup, m.Commands.Verify), quoted),
		[]string{"\nAdd a test that fails without your change. A change to what existing tests expect, " +
			"or to how they are run, is shown to a person, so say why you made it."})
	if m.Red != nil {
		lines = append(lines, "The base fails by itself just now ("+inline(m.Red.Why())+
			"). That is being mended elsewhere, so leave it alone.")
	}
	return strings.Join(lines, "\n")
}

// evidenceOf tells a reviewer what is proven of a pull request, and its author what fails.
func evidenceOf(m material.Material) string {
	a := m.Evidence
	if red := m.Reverted; red != nil {
		text := fmt.Sprintf("Its pull request %s landed, made the base fail, and was reverted: %s. Make the change "+
			"again, without that fault.", red.Culprit.Pull, inline(red.Why()))
		return strings.TrimSpace(text + "\n" + quoted(red.Check.Says) +
			failureText(cmp.Or(red.Run, &model.Run{}).Failure))
	} else if a == nil {
		return ""
	}
	var proof model.Proof
	if a.Evidence.Proof != nil {
		proof = *a.Evidence.Proof
	}
	if m.Turn.Entry.Kind == model.KindFix {
		if back := a.SentBack; back != nil && back.Change == a.Evidence.Change() {
			return string(model.Person(back.By)) + " sent it back, with this note:\n" + quoted(back.Note)
		} else if m.Collision != nil {
			return strings.TrimSpace("It passes alone, but " + inline(m.Collision.String()) +
				". Make it work on top of that, and undo nothing of the other's.\n" + failureText(m.Collision.Failure))
		} else if !proof.Outcome.AgentCanMend() {
			return ""
		}
		return failureText(proof.Run.Failure)
	}
	text := bullets(append([]string{fmt.Sprintf("The commit %.12s is %s", a.Evidence.Head, a.Headline())},
		a.Findings()...))
	if on := a.Evidence.On; len(on) > 0 {
		text += fmt.Sprintf("\nIt stands on %s. Review only its own commits: git diff %s HEAD",
			model.NameAll(a.StandsOn),
			cmp.Or(a.Evidence.From, on[len(on)-1].Head))
	}
	return strings.TrimSpace(text + "\n\n" + failureText(cmp.Or(proof.Run.Failure, proof.Tests.BreaksOld)))
}

// failedChecks gives the part of each check's log that matters.
func failedChecks(checks []model.CheckResult) string {
	return strings.Join(list.Map(checks, func(check model.CheckResult) string {
		lines := []string{check.Says, check.Summary}
		for _, note := range check.Annotations {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", note.Path, note.Line, note.Message))
		}
		lines = list.Without(append(lines, check.Log), func(line string) bool { return line == "" })
		text := "The check " + quote(check.Name) + " failed.\n" + quoted(strings.Join(lines, "\n"))
		if check.LogUnreadable != "" {
			text += "\nIts log is missing: " + inline(check.LogUnreadable)
		}
		return strings.TrimSpace(text)
	}), "\n\n")
}
