package handoff_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/model"
)

func FuzzNotesSpliceOnce(f *testing.F) {
	f.Add("# Notes\r\n\r\n```\r\n<!-- gh-wake:handoff:begin -->\r\n```\r\n", "Done.\n\n## Decisions\n- Keep <!-- gh-wake:handoff:end -->\n## Open questions\n1. Why?")
	f.Fuzz(func(t *testing.T, file, notes string) {
		section := handoff.Render(model.Handoff{Agent: "ada", Notes: handoff.Parse(notes)})
		once, err := handoff.Splice(file, section)
		if err != nil {
			return
		}
		if twice, err := handoff.Splice(once, section); err != nil || twice != once {
			t.Fatalf("a second splice made %q of %q (%v)", twice, once, err)
		}
		if !strings.Contains(file, "gh-wake:handoff") && !strings.HasPrefix(once, file) {
			t.Fatalf("%q has lost some of %q", once, file)
		}
	})
}

// FuzzNotesSurviveAHandoff makes sure that a successor reads the entries that were written, and no more.
func FuzzNotesSurviveAHandoff(f *testing.F) {
	f.Add("Done.\n```\n## Decisions\n```\n**Decisions**\n- Keep *it*\n  as it is\n## Open questions\n1. Why?\n## Avoid\n#12 <b>")
	f.Fuzz(func(t *testing.T, text string) {
		notes := handoff.Parse(text)
		page := handoff.Render(model.Handoff{Agent: "ada", Notes: notes})
		read := handoff.Parse(page)
		if len(read.Decisions) != len(notes.Decisions) || len(read.Questions) != len(notes.Questions) || len(read.Avoid) != len(notes.Avoid) {
			t.Fatalf("%#v came back as %#v from %q", notes, read, page)
		}
	})
}
