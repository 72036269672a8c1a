package session

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/claude"
	"example.com/gh-wake/wake/model"
)

// A pasted prompt can be long, but only its start is looked at.
const maxEventBytes = 16 << 20

// EventName is a moment at which a harness runs its hooks.
type EventName string

const (
	sessionStart EventName = "SessionStart"
	promptSubmit EventName = "UserPromptSubmit"
	stop         EventName = "Stop"
	stopFailure  EventName = "StopFailure"
	sessionEnd   EventName = "SessionEnd"
)

// Events lists the hooks that a harness needs, or none if it cannot be bound.
func Events(adapter config.Adapter) []EventName {
	return map[config.Adapter][]EventName{
		config.AdapterClaude: {sessionStart, promptSubmit, stop, stopFailure, sessionEnd},
		config.AdapterCodex:  {sessionStart, promptSubmit, stop, sessionEnd},
	}[adapter]
}

// Event is what a hook is told.
type Event struct {
	Name       EventName         `json:"hook_event_name"`
	Session    harness.SessionID `json:"session_id"`
	Dir        string            `json:"cwd"`
	Transcript string            `json:"transcript_path"`
	Turn       string            `json:"turn_id"`
	Prompt     string            `json:"prompt"`
	Message    string            `json:"last_assistant_message"`
	Error      claude.Error      `json:"error"`
	Subagent   string            `json:"agent_id"`

	adapter config.Adapter
	inbox   inbox
}

// ReadEvent reads a hook's input, and reports whether it comes from a session that could be woken.
func ReadEvent(adapter config.Adapter, input io.Reader, getenv func(string) string) (event Event, wakeable bool) {
	if json.NewDecoder(io.LimitReader(input, maxEventBytes)).Decode(&event) != nil {
		return event, false
	}
	if event.adapter = adapter; adapter == config.AdapterClaude {
		event.inbox.Socket = getenv("CLAUDE_CODE_MESSAGING_SOCKET")
		if runtime.GOOS == "windows" { // no other system asks for the token, so no other stores it
			event.inbox.Token = getenv("CLAUDE_CODE_MESSAGING_TOKEN")
		}
		if event.inbox.Socket == "" || getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" {
			return event, false
		}
	}
	// A turn that a bridge has started reports through its output.
	return event, event.Session.Usable() && event.Subagent == "" && getenv("WAKE_PULSE_ID") == "" &&
		slices.Contains(Events(adapter), event.Name)
}

// wakeLine is all that an open session is sent. Only it tells a wake from a person's prompt.
func wakeLine(job harness.Job) string {
	return fmt.Sprintf("gh-wake pulse %s: %s has work on %s. Follow the brief, which is also in %q", job.Pulse,
		job.Subscription.Agent, job.Entry.Item, job.Files.Prompt)
}

var wakeStart = regexp.MustCompile(`^gh-wake pulse (\S+): \S+ has work on `)

func (e Event) pulse() model.PulseID {
	if match := wakeStart.FindStringSubmatch(e.Prompt); match != nil {
		return model.PulseID(match[1])
	}
	return ""
}

// Answer is what a hook prints. The zero one is not printed.
type Answer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Addition struct {
		Event   EventName `json:"hookEventName"`
		Context string    `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

// Unbound returns the answer for a session that is nobody's. Codex keeps a wake
// for a closed session until it is resumed, and by then the work has moved on.
func (e Event) Unbound() Answer {
	if e.pulse() == "" {
		return Answer{}
	}
	return Answer{Decision: "block", Reason: "gh-wake dropped a wake that came too late."}
}
