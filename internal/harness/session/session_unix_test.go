//go:build !windows

package session_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// terminal stands in for an open Claude Code.
type terminal struct {
	t       *testing.T
	binding session.Binding
	id      string
	inbox   net.Listener
	prompts chan string
}

func open(t *testing.T, binding session.Binding, id string) *terminal {
	dir, err := os.MkdirTemp("", "") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	inbox, err := net.Listen("unix", filepath.Join(dir, "s"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = inbox.Close(), os.RemoveAll(dir) })
	term := &terminal{t, binding, id, inbox, make(chan string, 1)}
	go func() {
		for {
			connection, err := inbox.Accept()
			if err != nil {
				return
			}
			var line struct{ Message struct{ Content string } }
			if text, _ := bufio.NewReader(connection).ReadBytes('\n'); json.Unmarshal(text, &line) == nil {
				term.prompts <- line.Message.Content
			}
			_ = connection.Close()
		}
	}()
	return term
}

func (term *terminal) hook(name, text string) (session.Answer, bool) {
	input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"prompt":%q,"last_assistant_message":%[3]q}`, name, term.id, text)
	event, wakeable := session.ReadEvent(config.AdapterClaude, strings.NewReader(input), func(name string) string {
		return map[string]string{"CLAUDE_CODE_MESSAGING_SOCKET": term.inbox.Addr().String()}[name]
	})
	answer, bound, err := term.binding.Note(event)
	if err != nil || !wakeable {
		term.t.Errorf("%s: %v, wakeable %t", name, err, wakeable)
	}
	return answer, bound
}

func bound(t *testing.T) *terminal {
	term := open(t, session.Binding{Dir: t.TempDir()}, "s1")
	term.hook("SessionStart", "")
	return term
}

// wake runs a turn while the terminal reacts to what it is sent.
func (term *terminal) wake(limits harness.Limits, react func(prompt string)) (report harness.Report, started bool) {
	job := harness.Job{Pulse: "p1", Subscription: config.Subscription{Agent: "ada"}, Limits: limits, Started: func(harness.SessionID) { started = true }}
	job.Files.Prompt = filepath.Join(term.t.TempDir(), "prompt.md")
	job.Brief = brief.HandoffRequest(brief.Library{})
	ctx, cancel := context.WithTimeout(term.t.Context(), time.Minute)
	defer cancel()
	reacted := make(chan struct{})
	go func() { defer close(reacted); react(<-term.prompts) }()
	report = harness.Run(ctx, term.binding.Deliver, job)
	<-reacted
	return report, started
}

func (term *terminal) checkins() (edges string) {
	_ = term.binding.Send("ada", func(commands ...wake.Command) error {
		for _, command := range commands {
			edges += string(command.(wake.Checkin).Turn) + " "
		}
		return nil
	})
	return edges
}

func TestAWakeCountsOnlyOnceItsTurnStarts(t *testing.T) {
	for _, test := range []struct {
		name     string
		react    func(term *terminal, prompt string)
		limits   harness.Limits
		outcome  model.Outcome
		started  bool
		setup    bool
		presence session.Presence
		checkins string
	}{
		{name: "it runs", outcome: model.Finished, started: true, presence: session.Idle, react: func(term *terminal, prompt string) {
			if answer, _ := term.hook("UserPromptSubmit", prompt); !strings.HasPrefix(answer.Addition.Context, "gh-wake asks") || strings.Contains(prompt, "\n") {
				term.t.Errorf("%q got the answer %+v", prompt, answer)
			}
			if answer, _ := term.hook("Stop", "done"); answer != (session.Answer{}) {
				term.t.Errorf("the end of a turn got the answer %+v", answer)
			}
		}},
		{name: "it is accepted and ignored", limits: harness.Limits{Start: 300 * time.Millisecond}, outcome: model.TurnFailed, setup: true, presence: session.Closed, react: func(*terminal, string) {}},
		{name: "a person is quicker", outcome: model.NoSend, presence: session.Busy, checkins: "start ", react: func(term *terminal, _ string) {
			term.hook("UserPromptSubmit", "what does gh-wake pulse p1: ada has work on mean?")
		}},
		{name: "the terminal is killed", outcome: model.TurnFailed, started: true, presence: session.Closed, react: func(term *terminal, prompt string) {
			term.hook("UserPromptSubmit", prompt)
			_ = term.inbox.Close()
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			term, sent := bound(t), ""
			got, started := term.wake(test.limits, func(prompt string) { sent = prompt; test.react(term, prompt) })
			presence, checkins := term.binding.Presence(), term.checkins()
			if got.Outcome != test.outcome || started != test.started || got.Setup != test.setup || presence != test.presence || checkins != test.checkins {
				t.Errorf("got %+v, started %t, %s, check-ins %q", got, started, presence, checkins)
			}
			if got.Outcome != model.Finished && !got.Setup && !got.Stopped {
				t.Error("the item is blamed")
			}
			if answer, _ := term.hook("UserPromptSubmit", sent); answer.Decision != "block" {
				t.Errorf("the same wake, arriving late, got the answer %+v", answer)
			}
		})
	}
}

func TestTheFirstOpenSessionKeepsTheAgent(t *testing.T) {
	first := bound(t)
	second := open(t, first.binding, "s2")
	if _, bound := second.hook("UserPromptSubmit", "hi"); bound || first.checkins() != "" {
		t.Error("a second terminal took the agent")
	}
	first.id = "after /clear"
	if _, bound := first.hook("SessionStart", ""); !bound {
		t.Error("a new conversation in the same terminal lost the agent")
	}
	first.hook("SessionEnd", "")
	if _, bound := second.hook("UserPromptSubmit", "hi"); !bound || second.binding.Presence() != session.Busy {
		t.Error("the second terminal did not get the free agent")
	}
}

func TestCheckinsWaitOutAnOutage(t *testing.T) {
	term := bound(t)
	for range 3 {
		term.hook("UserPromptSubmit", "hi")
		term.hook("Stop", "")
		if term.binding.Send("ada", func(...wake.Command) error { return errors.New("down") }) == nil {
			t.Error("the failure was not reported")
		}
	}
	if first, second := term.checkins(), term.checkins(); first != "start end " || second != "" {
		t.Errorf("got %q, and then %q", first, second)
	}
}

func TestOnlyAPersonsSessionIsBound(t *testing.T) {
	const event = `{"hook_event_name":"Stop","session_id":"s"}`
	for name, test := range map[string]struct{ input, variable, value string }{
		"a headless run":   {event, "CLAUDE_CODE_SESSION_ATTENDED", "0"},
		"a bridge's turn":  {event, "WAKE_PULSE_ID", "p1"},
		"no inbox":         {event, "CLAUDE_CODE_MESSAGING_SOCKET", ""},
		"a subagent":       {input: strings.Replace(event, "{", `{"agent_id":"a",`, 1)},
		"an unknown event": {input: strings.Replace(event, "Stop", "Other", 1)},
		"no JSON":          {input: "{"},
	} {
		env := map[string]string{"CLAUDE_CODE_MESSAGING_SOCKET": "s"}
		env[test.variable] = test.value
		if _, wakeable := session.ReadEvent(config.AdapterClaude, strings.NewReader(test.input), func(name string) string { return env[name] }); wakeable {
			t.Errorf("%s could be bound", name)
		}
	}
}
