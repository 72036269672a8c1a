package live

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"github.com/charmbracelet/x/ansi"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

type fakeSource struct {
	now   time.Time
	frame *Frame
	err   error
	did   []any
}

func (s *fakeSource) Now() time.Time                             { return s.now }
func (s *fakeSource) Warning() string                            { return "" }
func (s *fakeSource) Poll(context.Context, bool) (*Frame, error) { return s.frame, s.err }
func (s *fakeSource) Open(item model.Ref) error                  { s.did = append(s.did, item); return s.err }

func (s *fakeSource) Steer(_ context.Context, command wake.Command) (string, error) {
	s.did = append(s.did, command)
	return "done", s.err
}

func item(number int) model.Ref { return model.Ref{Repo: "acme/app", Number: number} }

// frameOf has a row in every section, and text in every place that takes somebody's.
func frameOf(text string, names ...model.Name) *Frame {
	f := &Frame{Recent: []model.Event{
		{At: noon, Type: model.EventPulseSent, Pulse: "p1", Agent: "ada", Item: item(3)},
		{At: noon, Type: model.EventPulseEnded, Pulse: "p1", Agent: "ada", Item: item(3), Outcome: "failed", Detail: text},
	}}
	f.Status = &explain.StatusReport{Now: noon, Waiting: []model.Wait{{Kind: model.WaitParked, Item: item(1), Title: text, Why: text}}}
	f.Queue = &explain.QueueReport{Release: &model.Release{Title: text}, Census: &backlog.Census{}, Entries: []model.Entry{{Item: item(2), Kind: model.KindBacklog, Title: text}}}
	for _, name := range names {
		f.Status.Agents = append(f.Status.Agents, signals.AgentStatus{Agent: model.Agent{Name: name}, Phase: signals.PhaseWorking, Detail: text})
		f.Verdicts = append(f.Verdicts, signals.AgentVerdict{Name: name, Reason: text, Signals: signals.Signals{Active: signals.Signal{On: true, Evidence: text}}})
	}
	return f
}

func start(t *testing.T, frame *Frame) (*screen, *fakeSource) {
	source := &fakeSource{now: noon, frame: frame}
	m := newScreen(t.Context(), Options{Source: source, Repo: "acme/app"})
	m.settle(m.poll(false))
	return m, source
}

// settle runs a command and all that follow from it, and returns the last message.
func (m *screen) settle(cmd tea.Cmd) (last tea.Msg) {
	for cmd != nil {
		last = cmd()
		_, cmd = m.Update(last)
	}
	return last
}

func (m *screen) hit(keys string) {
	for key := range strings.FieldsSeq(keys) {
		m.settle(m.press(key))
	}
}

func wantShown(t *testing.T, m *screen, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(m.render(), text) {
			t.Errorf("the screen lacks %q:\n%s", text, m.render())
		}
	}
}

func TestKeys(t *testing.T) {
	for keys, want := range map[string][]any{
		"j h":               {wake.SetHold{Agent: "ada", For: time.Hour}},
		"tab down r":        {wake.Resume{Agent: "bo"}},
		"j j k p":           {wake.Nudge{Agent: "ada"}},
		"H R":               {wake.SetHold{}, wake.Resume{}},
		"k o":               {item(1)},
		"h r p":             nil, // a parked item names no agent, which would mean everybody
		"j o":               nil,
		"j ? h":             nil,
		"tab tab tab enter": {item(2)},
	} {
		m, source := start(t, frameOf("text", "ada", "bo"))
		if m.hit(keys); !reflect.DeepEqual(source.did, want) {
			t.Errorf("%s did %+v, want %+v", keys, source.did, want)
		}
	}
}

func TestHelpListsEveryKey(t *testing.T) {
	m, _ := start(t, frameOf("text"))
	m.Update(tea.KeyPressMsg{Code: '?', Text: "?"})
	for _, b := range m.keyMap() {
		wantShown(t, m, b.help)
	}
}

func TestTheCursorStaysOnItsAgent(t *testing.T) {
	m, _ := start(t, frameOf("text", "bo"))
	m.hit("j")
	m.show(frameOf("text", "ada", "bo"))
	wantShown(t, m, "> bo ")
}

func TestQuittingWaitsForACommand(t *testing.T) {
	m, source := start(t, frameOf("text"))
	hold := m.press("H")
	if m.press("q") != nil {
		t.Fatal("it quit before the hold was set")
	}
	if last := m.settle(hold); last != (tea.QuitMsg{}) || len(source.did) != 1 {
		t.Errorf("it ended with %T after %v", last, source.did)
	}
}

func TestFailuresKeepTheLastFrame(t *testing.T) {
	m, source := start(t, frameOf("a reason", "ada"))
	wantShown(t, m, "live", "✓active  ✗idle  ✗ready  a reason", "ada  failed  acme/app#3")
	source.now, source.frame, source.err = noon.Add(2*time.Minute), nil, errors.New("GitHub is down")
	wantShown(t, m, "STALE, as of 2m ago")
	m.settle(m.pollIfDue())
	wantShown(t, m, "Trying again after: GitHub is down", "a reason")
	source.now, source.err = source.now.Add(pollEvery), nil
	m.settle(m.pollIfDue())
	wantShown(t, m, "live, as of 2m ago")
	source.err = errors.New("ada was not woken")
	m.hit("j p")
	wantShown(t, m, "ada was not woken")
}

func TestDraftsShowTheirSourceAndFate(t *testing.T) {
	frame := frameOf("text", "ada")
	draft := view.Draft{Event: view.EventJSON(model.Event{Agent: "ada", Pulse: "p1", Item: item(7), Detail: "too vague"}), Author: new("composer"), Fate: new("NO_SEND")}
	draft.Source, frame.Recent = model.KindBacklog, nil
	frame.Drafts = []view.Draft{draft}
	m, _ := start(t, frame)
	wantShown(t, m, "DRAFTS ON THIS MACHINE", "by composer, NO_SEND: too vague")
}

func TestAChainShowsItsProgressAndWhatItWaitsFor(t *testing.T) {
	frame := frameOf("fine", "ada")
	wave := model.Wave{Node: model.Node{Name: "build", Stage: model.StageGated, Why: "waits for the release v2"}, Tasks: make([]model.Task, 4)}
	wave.Tasks[0].Stage = model.StageComplete
	frame.Status.Chains = []model.Chain{{Node: model.Node{Name: "ship", Stage: model.StageRunning}, Waves: []model.Wave{wave}}}
	m, _ := start(t, frame)
	wantShown(t, m, "CHAINS", "25%", "wave build waits for the release v2")
}

func TestNothingToShow(t *testing.T) {
	empty := &Frame{OverviewReport: explain.OverviewReport{Status: &explain.StatusReport{}, Queue: &explain.QueueReport{}}}
	for want, frame := range map[string]*Frame{"reading GitHub": nil, "run gh wake join": empty} {
		m, _ := start(t, frame)
		m.hit("j tab k h o")
		wantShown(t, m, want)
	}
}

func TestAnySizeShowsTheCursor(t *testing.T) {
	var names []model.Name
	for i := range 40 {
		names = append(names, model.Name(fmt.Sprint("agent-", i)))
	}
	for _, size := range [][2]int{{0, 0}, {1, 1}, {10, 3}, {30, 8}, {80, 20}, {80, 24}, {160, 50}} {
		m, _ := start(t, frameOf(strings.Repeat("長い text ", 30), names...))
		m.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
		for range m.rows {
			screen := m.render()
			lines := strings.Split(screen, "\n")
			for _, line := range lines {
				if ansi.StringWidth(line) > size[0] || len(lines) > max(1, size[1]) {
					t.Fatalf("%v overflows:\n%s", size, screen)
				}
			}
			if size[1] >= 3 && !strings.Contains(screen, "\n> ") {
				t.Fatalf("%v hides row %d:\n%s", size, m.cursor, screen)
			}
			m.hit("j")
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const text = "<b>|@all\x1b[2J\x1b]0;x\a\n::error::y"
	frame := frameOf(text, "ada")
	frame.Problems = []string{text}
	m, _ := start(t, frame)
	m.width = 200
	m.tell(text, bad)
	for range m.rows {
		wantShown(t, m, "<b>|@all [2J ]0;x ::error::y")
		if screen := m.render(); strings.ContainsAny(screen, "\x1b\a") || strings.Contains(screen, "\n::") {
			t.Fatalf("without colour, the screen has a control sequence: %q", screen)
		}
		m.hit("j")
	}
	m.Color = true
	wantShown(t, m, "\x1b[32m✓active")
}

func TestAnAnswerIsTypedAndNoKeyOfItSteers(t *testing.T) {
	for last, want := range map[rune][]any{tea.KeyEnter: {wake.GiveAnswer{Item: item(1), Text: "H q"}}, tea.KeyEscape: nil} {
		frame := frameOf("text", "ada")
		frame.Status.Waiting[0].Kind = model.WaitQuestion
		m, source := start(t, frame)
		m.hit("a")
		for _, key := range "H qx" {
			m.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		}
		m.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
		wantShown(t, m, "Answer: H q_")
		_, cmd := m.Update(tea.KeyPressMsg{Code: last})
		if m.settle(cmd); !reflect.DeepEqual(source.did, want) {
			t.Errorf("it did %+v, want %+v", source.did, want)
		}
	}
}

func TestReasonsHaveTheReadersClockAndTitlesStay(t *testing.T) {
	const title = "Keep until 2030-01-01T00:00:00Z"
	frame := frameOf("held "+times.Until(noon), "ada")
	frame.Status.Agents[0].Detail, frame.Queue.Release.Title, frame.Queue.Entries[0].Title = "", "v1", title
	frame.Status.Waiting[0].Title, frame.Recent[0].Title = title, "Add search"
	m := newScreen(t.Context(), Options{Source: &fakeSource{now: noon, frame: frame}, Clock: times.In(time.FixedZone("JST", 9*3600), noon)})
	m.width, m.height = 200, 50
	m.settle(m.poll(false))
	for range m.rows {
		wantShown(t, m, "held until Sun 1 Mar 21:00 JST", title, "acme/app#3 Add search")
		if m.hit("j"); strings.Contains(m.render(), "2026-03") {
			t.Fatal(m.render())
		}
	}
}
