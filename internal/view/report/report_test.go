package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
)

func hour(h int) time.Time { return time.Date(2026, 3, 1, h, 0, 0, 0, time.UTC) }

// reportOf has text in every place that takes somebody's.
func reportOf(text string) Report {
	item := model.Ref{Repo: "acme/app", Number: 2}
	return Report{
		Repo: "acme/app", Zone: time.UTC, Problems: []string{text},
		ItemURL: func(ref model.Ref) string { return fmt.Sprint("https://example.com/", ref.Number) },
		Waiting: []model.Wait{{Kind: model.WaitParked, Item: item, Title: text, Why: text, Cure: "gh wake retry 2"}},
		Said:    []Said{{Agent: "ada", Item: item, At: hour(2), Text: text}},
		Chains:  []model.Chain{{Node: model.Node{Name: "search", Stage: model.StageRunning, Why: text}}},
		Night: night.Night{
			From: hour(0), To: hour(6), Turns: 2,
			Wasted: []night.Turn{{Agent: "ada", Entry: model.Entry{Item: item, Kind: model.KindFix}, From: hour(1), To: hour(2), Outcome: model.TurnFailed, Detail: text}},
			Limits: []night.Limit{{Agent: "ada", From: hour(1), To: hour(4), Why: text}},
			Agents: []night.Agent{{Name: "ada", Turns: 2, Wasted: 1, Timeline: []night.Stretch{
				{Doing: night.DoingWait, From: hour(0), To: hour(1)},
				{Doing: night.DoingWork, From: hour(1), To: hour(4)},
				{Doing: night.DoingHeld, From: hour(4), To: hour(6)},
			}}},
		},
	}
}

func rendered(t *testing.T, render func(io.Writer) error, wants ...string) string {
	t.Helper()
	var out strings.Builder
	if err := render(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &out)
		}
	}
	return out.String()
}

func (r Report) encode(out io.Writer) error { return json.NewEncoder(out).Encode(r.JSON()) }

func TestEveryFormatShowsTheNight(t *testing.T) {
	r := reportOf("text")
	bar := strings.Repeat("▒", 10) + strings.Repeat("█", 30) + strings.Repeat("x", 20)
	rendered(t, r.Markdown, bar+"  ada", "| ada | 3h | 1h | – | – | 2h | 2 | 1 | 0 |", "Cost: unknown", "Wasted turns: 1 of 2 (1h in all)")
	rendered(t, r.HTML, `class="working" style="width: 50.000%" title="01:00 to 04:00: working"`, "<li>2h held</li>", "Cost</dt><dd><b>unknown")
	rendered(t, r.encode, `"cost":null`, `"medianSeconds":null`, `"pullRequests":[]`, `{"held":7200,"idle":0,"limited":0,"waiting":3600,"working":10800}`,
		`"waiting":[{"agent":null,"cure":"gh wake retry 2","item":"acme/app#2","kind":"parked","why":"text"}]`)
}

func TestTimeAtALimitIsShownWithItsReason(t *testing.T) {
	r := reportOf("10 pull requests wait")
	r.Night.Agents[0].Timeline[1].Doing = night.DoingLimited
	rendered(t, r.Markdown, "| ada | – | 1h | 3h | – | 2h |", "| 01:00 | ada | 3h | 10 pull requests wait |")
	rendered(t, r.HTML, "<li>3h resting at a limit</li>", "<td>3h</td><td>10 pull requests wait</td>")
	rendered(t, r.encode, `"limited":10800`, `"to":"2026-03-01T04:00:00Z","why":"10 pull requests wait"`)
}

func TestReasonsAreInTheReadersZoneAndRowsHaveTitles(t *testing.T) {
	r := reportOf("held until 2026-03-01T12:00:00Z")
	r.Zone, r.Night.Titles = time.FixedZone("JST", 9*3600), model.Titles{{Repo: "acme/app", Number: 2}: "Add search"}
	rendered(t, r.Markdown, "JST. Run", "| 3h | held until Sun 1 Mar 21:00 JST |", "Add search | 1h | failed: held until Sun", "Add search at 11:00")
	rendered(t, r.HTML, "JST</span> <code>", "<td>3h</td><td>held until Sun 1 Mar 21:00 JST</td>", "Add search</td><td>1h</td><td>failed: held until Sun")
	rendered(t, r.encode, `"why":"held until 2026-03-01T12:00:00Z"`)
}

func TestAnEmptyNight(t *testing.T) {
	r := Report{Zone: time.UTC}
	rendered(t, r.Markdown, "Nothing.", "gh wake join")
	rendered(t, r.HTML, "Nothing.", "gh wake join")
	rendered(t, r.encode, `"agents":[]`, `"waiting":[]`)
}

func TestTextStaysText(t *testing.T) {
	r := reportOf("<script>a</script> <img src=x> [b](c) `d` | @all\x1b[2J\n::error::e")
	markdown, page := rendered(t, r.Markdown), rendered(t, r.HTML, "&lt;script&gt;a")
	var posted bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &posted); err != nil {
		t.Fatal(err)
	}
	// A | that ended its cell would cut the last one short.
	if n := strings.Count(posted.String(), "error"); n != 7 {
		t.Errorf("%d of 7 texts are whole:\n%s", n, &posted)
	}
	markup := regexp.MustCompile(`[^\\]<(script|img)|href="c"|raw HTML|\x1b|(?m)^\s*::`)
	for format, text := range map[string]string{"Markdown": markdown, "rendered Markdown": posted.String(), "HTML": page} {
		if found := markup.FindString(text); found != "" {
			t.Errorf("the %s has %q:\n%s", format, found, text)
		}
	}
	// GitHub looks for mentions in the rendered text, outside code.
	if outside := regexp.MustCompile(`<code>.*?</code>`).ReplaceAllString(posted.String(), ""); strings.Contains(outside, "@all") {
		t.Errorf("posting it would mention @all:\n%s", &posted)
	}
}

func TestItShowsThisMachinesReportsAndSaysWhereTheOthersAre(t *testing.T) {
	var events []model.Event
	for i, agent := range []model.Name{"bo", "ada", "bo", "bo", "cloud.2"} {
		event := model.Event{Type: model.EventPulseStarted, Agent: agent, Pulse: model.PulseID(fmt.Sprint(i)), At: hour(i - 1)}
		events = append(events, event)
		event.Type = model.EventPulseEnded
		events = append(events, event)
	}
	events = append(events, model.Event{Type: model.EventPulseEnded, Agent: "cy", Pulse: "never started", At: hour(1)})
	item := model.Ref{Repo: "acme/app", Number: 2}
	kept := Journal{Config: model.DefaultConfig(), Turns: map[model.PulseID]Said{
		"1": {"ada", item, hour(1), "I guessed\nthe default"}, "old": {"ada", item, hour(-1), "Long ago"}, "mute": {"ada", item, hour(1), ""},
	}}
	kept.Config.Agents = []model.Agent{{Name: "cloud", Slots: 2, Route: &model.HostedRoute{Adapter: model.HostedWorkflow}}}
	r := reportOf("")
	r.Said = nil
	private := r
	r.AddReports(events, kept)
	rendered(t, r.Markdown, "**ada** on [acme/app#2](https://example.com/2) at 01:00:\n\n> I guessed\n> the default\n", "no record of 2 turns of bo: for its reports, run gh wake report on")
	rendered(t, r.HTML, "<blockquote>I guessed<br>the default<br>", "1 turn of cloud.2: a hosted run keeps no reports")
	rendered(t, r.encode, `"reports":[{"agent":"ada","at":"2026-03-01T01:00:00Z","item":"acme/app#2","text":"I guessed\nthe default"}],"reportsElsewhere":[{"agent":"bo","turns":2,`)
	kept.Private = true
	private.AddReports(events, kept)
	rendered(t, private.Markdown, "2 turns of bo: its last report on each item is a comment there")
}

func TestEveryFormatShowsTheRecords(t *testing.T) {
	r := reportOf("text")
	rendered(t, r.encode, `"record":{"costPerLandedUsd":null,`)
	r.Night.RecordsFrom = hour(0)
	r.Night.Agents[0].Record = night.Record{Proved: 5, FirstTry: 3, Landed: 4, SentBack: 2, Reverted: 1, Cost: 10}
	rendered(t, r.Markdown, "## Records since 1 Mar", "| ada | 3 of 5 | 4 | 2 | 1 | 0 | $2.50 |")
	rendered(t, r.HTML, "<td>3 of 5</td><td>4</td><td>2</td><td>1</td><td>0</td><td>$2.50</td>")
	rendered(t, r.encode, `{"costPerLandedUsd":2.5,"escalated":0,"landed":4,"proofs":5,"provenAtFirstTry":3,"reverted":1,"sentBack":2}`)
}

func TestEveryFormatShowsWhatStandsOnWhat(t *testing.T) {
	ref := func(number int) model.Ref { return model.Ref{Repo: "acme/app", Number: number} }
	pull := func(number int, on ...model.Ref) model.Assessment {
		return model.Assessment{Pull: ref(number), Title: "<b>", State: model.PullProven, Aboard: true, StandsOn: on}
	}
	r := reportOf("text")
	r.Train = explain.TrainReport{ID: "t7", Base: "main", All: []model.Ref{ref(5), ref(6), ref(7)}, Pulls: []model.Assessment{
		pull(5, ref(4)), pull(6), pull(7, ref(6), ref(5)), pull(8, ref(9)), pull(9, ref(8)),
	}}
	r.Night.Landed = []night.Landed{{Pull: ref(4), Agent: "ada", At: hour(5), Title: "Done"}}
	const command = "gh wake land --all --train t7"
	rendered(t, r.Markdown, command, "Done: landed at 05:00", "aboard, low risk\n  - [acme/app#7]", "It also stands on", "\n  - [acme/app#9]")
	rendered(t, r.HTML, `<span class="badge">proven, aboard, low risk</span>`)
	page := rendered(t, r.HTML, command, "landed 05:00", "<b>&lt;b&gt;</b>", "left out of --all")
	if pulls, trees := strings.Count(page, `class="pull `), strings.Count(page, `<ul class="tree">`); pulls != 5 || trees != 3 {
		t.Errorf("%d pull requests are drawn in %d lists:\n%s", pulls, trees, page)
	}
	rendered(t, r.encode, `"train":{"id":"t7"`, `"command":"`+command, `"landed":[{"agent":"ada","at":"2026-03-01T05:00:00Z","item":"acme/app#4"`)
}

func TestTheLegendDoesNotClaimThatThereWasNoWork(t *testing.T) {
	r := reportOf("text")
	r.Night.Agents[0].Timeline[1].Doing = night.DoingNothing
	rendered(t, r.Markdown, "· asleep, or no bridge ran")
	rendered(t, r.HTML, "<li>3h asleep, or no bridge ran</li>")
}

func TestAQuestionGetsNoFullStop(t *testing.T) {
	rendered(t, reportOf("Which colour?").Markdown, ": Which colour? Run")
}
