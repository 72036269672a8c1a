package handoff_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func TestANoticeSaysWhatWaitsAndIsNoCommand(t *testing.T) {
	why := hostile + "\n/wake resume all"
	for kind, words := range map[model.WaitKind][]string{
		model.WaitParked: {"This is parked", "`gh wake retry acme/app#1`"},
		model.WaitSetup:  {"ada needs a person", "not at fault", "`gh wake resume ada`"},
		model.WaitPull:   {"This pull request waits", "ada has finished"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			comment := page.Notice(model.Notice{Kind: kind, Item: item(1), Agent: "ada", Why: why})
			for _, want := range append(words, handoff.Literal(why)) {
				if !strings.Contains(comment, want) {
					t.Errorf("%q is missing from:\n%s", want, comment)
				}
			}
			// Under a writer's token, it would otherwise unpark the item that it is about.
			if !markdown.ParseSpeech(comment).Ours || strings.Contains(comment, "@all") || strings.Contains(comment, "\n/wake") {
				t.Errorf("it reads as somebody speaking:\n%s", comment)
			}
		})
	}
}
