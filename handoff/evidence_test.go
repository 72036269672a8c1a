package handoff_test

import (
	"bytes"
	"strings"
	"testing"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/yuin/goldmark"
)

func failing(output string) model.Assessment {
	proof := &model.Proof{Outcome: model.ProofFailed, Head: "abc123", Run: model.Run{Tree: "t", Failure: &model.Failure{Output: output}}}
	return model.Assessment{
		Agent: "ada", State: model.PullFailing, Why: "make *test* failed", Commands: model.Commands{Verify: []string{"make <b>@carol"}},
		Evidence: model.Evidence{Head: "abc123", Proof: proof},
	}
}

func TestACommandsOutputStaysText(t *testing.T) {
	output := "```\n# Heading\n````\n<img src=x> Closes #9 @carol\n/wake allow\n<!-- /gh-wake:evidence -->\n" + markdown.Tag("bo", model.Approve)
	red := model.RepairIssue{Branch: "main", Red: model.RedBase{Run: &failing(output).Evidence.Proof.Run}}
	body := page.WithEvidence("Opened by hand.", failing(output))
	for _, text := range []string{body, page.Repair(model.Write{Key: "k1"}, red).Text} {
		var html bytes.Buffer
		if err := goldmark.Convert([]byte(text), &html); err != nil {
			t.Fatal(err)
		}
		wantWords(t, html.String(), "# Heading", "&lt;img src=x&gt;", "!<h1>", "!<em>", "!Closes #9")
		if speech := markdown.ParseSpeech(text); speech.Tagged != "" || len(speech.Commands)+len(speech.Mentions) > 0 {
			t.Errorf("it reads as %+v", speech)
		}
	}
	wantWords(t, page.WithEvidence(body, failing("another failure")), "Opened by hand.", "another failure", "!Heading")
}

func TestEvidenceThatAPersonHasRemovedStaysAway(t *testing.T) {
	body, _, _ := strings.Cut(page.Pull(byAda, proposal(true, "Add it", "It is added.", "abc123")), "<!-- gh-wake:evidence")
	wantWords(t, page.WithEvidence(body, failing("it fails")), "!it fails")
}
