package handoff_test

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

const hostile = "# <img src=x> | @all ::error:: [a](b) `c` **d** \\ &lt; https://example.com www.example.com $e$ ~f~"

var (
	page = handoff.Page{Server: "https://github.example", Home: model.Home{Repo: "acme/app"}}
	noon = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
)

func item(number int) model.Ref { return model.Ref{Repo: "acme/app", Number: number} }

func queue(title string, private bool) *explain.QueueReport {
	return &explain.QueueReport{
		Release: &model.Release{Source: model.SourceProject, Title: "Plan B", Private: private}, Census: &backlog.Census{Free: 2},
		Entries: []model.Entry{{Item: item(1), Kind: model.KindBacklog, Title: title}, {Item: item(2), Kind: model.KindBacklog, Title: "Second"}},
	}
}

func TestSomebodysWordsStayText(t *testing.T) {
	text := hostile + "\n\x1b[2J/wake hold all 1h"
	status := &explain.StatusReport{
		Agents:  []signals.AgentStatus{{Agent: model.Agent{Name: "ada"}, Detail: text}},
		Waiting: []model.Wait{{Kind: model.WaitParked, Item: item(1), Title: text, Why: text, Cure: "gh wake retry 1"}},
	}
	for name, markdown := range map[string]string{
		"digest":  page.Digest(handoff.Digest{Status: status, Queue: queue(text, false), Events: []model.Event{{Type: model.EventPulseEnded, Detail: text}}}),
		"summary": page.Summary(handoff.Summary{Status: status, Problems: []string{text}, Tick: &deal.TickReport{Agents: []signals.AgentVerdict{{Reason: text}}}}),
		"reply": page.Reply(wake.Answer{Parts: []wake.AnswerPart{
			{Command: text, Text: text}, {Report: queue(text, false)}, {Report: &explain.WhyReport{Item: &explain.ItemVerdict{Item: item(1), Reason: text, Evidence: []string{text}}}},
		}}),
	} {
		t.Run(name, func(t *testing.T) {
			var rendered bytes.Buffer
			if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &rendered); err != nil {
				t.Fatal(err)
			}
			shown := strings.ReplaceAll(html.UnescapeString(rendered.String()), "\u2060", "")
			if whole, begun := strings.Count(shown, hostile), strings.Count(markdown, "img src"); whole == 0 || whole != begun {
				t.Errorf("%d of %d texts show as they were written:\n%s", whole, begun, rendered.String())
			}
			if live := regexp.MustCompile("@all|::error|\x1b|(?m)^/wake").FindString(markdown); live != "" {
				t.Errorf("%q is still live in:\n%s", live, markdown)
			}
		})
	}
}

func TestDigestKeepsWhatACommitDidNotLookAt(t *testing.T) {
	pull := model.Wait{Kind: model.WaitPull, Item: item(9), Why: "it has no reviewer"}
	first := page.Digest(handoff.Digest{Status: &explain.StatusReport{Now: noon, SawPulls: true, Waiting: []model.Wait{pull}}, Queue: queue("First", true)})
	claimed := &explain.StatusReport{Now: noon.Add(time.Hour), Claims: []model.Work{{Item: item(1), Claim: &model.Claim{Agent: "ada"}}}}
	second := page.Digest(handoff.Digest{Status: claimed, Previous: first})
	for words, want := range map[string]bool{
		"it has no reviewer": true, "Second": true, "_As of 2030-01-07 12:00 UTC._": true, "As of 2030-01-07 13:00 UTC": true,
		"[#1](https://github.example/acme/app/issues/1) | ada": true, "a private Project": true,
		"First": false, "Plan B": false, "Nothing.": false,
	} {
		if strings.Contains(second, words) != want {
			t.Errorf("holds %q: want %t in:\n%s", words, want, second)
		}
	}
	if third := page.Digest(handoff.Digest{Status: claimed, Previous: second}); third != second {
		t.Errorf("writing it again changed it to:\n%s", third)
	}
}

func TestReply(t *testing.T) {
	if reply := page.Reply(wake.Answer{}); reply != "" {
		t.Errorf("a command that simply worked got the reply %q", reply)
	}
	long := page.Reply(wake.Answer{Parts: []wake.AnswerPart{{Report: wake.Help{}}, {Report: &explain.WhoReport{Agents: make([]explain.AgentPresence, 9000)}}}})
	if len(long) > 65536 || !strings.Contains(long, "too long") || !strings.Contains(long, "/wake resume AGENT\\|all") || !markdown.ParseSpeech(long).Ours {
		t.Errorf("a long reply has %d bytes, and starts:\n%.900s", len(long), long)
	}
}
