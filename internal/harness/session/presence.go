package session

import (
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/codex"
)

// Presence says whether a session can be woken.
type Presence string

// The presences.
const (
	Closed Presence = "closed"
	Busy   Presence = "busy"
	Idle   Presence = "idle"
	Paused Presence = "paused" // Codex, after a person has interrupted it
)

// Presence looks at this machine only.
func (b Binding) Presence() Presence {
	switch s := b.settled(); {
	case s.Session == "":
		return Closed
	case s.Turn != nil:
		return Busy
	case s.Paused:
		return Paused
	}
	return Idle
}

// Age returns how long the session has been the agent's.
func (b Binding) Age() time.Duration { return time.Since(b.read().Since) }

// settled returns the state, after catching up with what no hook reports: a
// killed session, an interrupted turn, and a failed one of Codex.
func (b Binding) settled() state {
	s := b.read()
	if s.settle() {
		_ = b.edit(func(latest *state) { latest.settle(); s = *latest }) // the next look tries again
	}
	return s
}

func (s *state) settle() (changed bool) {
	var report harness.Report
	switch {
	case s.Adapter == config.AdapterClaude && !s.Inbox.listens():
		s.close()
		return true
	case s.Turn == nil:
	case s.Adapter == config.AdapterClaude:
		report, changed = harness.Interrupted(), claudeIsIdle(*s)
	default:
		report, changed = codex.SessionTurn(s.Transcript, s.Turn.ID)
	}
	if changed {
		s.endTurn(report)
		s.Paused = report.Interrupted && s.Adapter == config.AdapterCodex
	}
	return changed
}
