package session

import (
	"context"
	"fmt"
	"os"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/codex"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/model"
)

const lookEvery = 250 * time.Millisecond

// Deliver is the adapter that wakes the bound session. It cannot end the session's turn, and
// only stops following it.
func (b Binding) Deliver(ctx context.Context, job harness.Job) harness.Report {
	var open state
	if err := b.edit(func(s *state) {
		if s.settle(); s.Session != "" && s.Turn == nil {
			s.Wake, open = &pendingWake{Pulse: job.Pulse, Brief: job.Files.Prompt}, *s
		}
	}); err != nil {
		return harness.MachineFault("its session's state cannot be written: %v", err)
	}
	if open.Session == "" {
		return harness.Report{Outcome: model.NoSend, Detail: "its session is closed or busy", Stopped: true}
	}
	defer b.forget(open.Session)
	if err := send(ctx, open, job); err != nil {
		return harness.MachineFault("its session could not be woken: %v", err)
	}
	return b.follow(ctx, open, job)
}

func send(ctx context.Context, open state, job harness.Job) error {
	if open.Adapter == config.AdapterClaude {
		return open.Inbox.send(wakeLine(job))
	}
	// codex queue may start the daemon that the user's sessions share, which must outlive the turn.
	job.AddArguments("queue", "--thread", string(open.Session), "--message", wakeLine(job))
	env := codex.Descriptor.Environment(job.Subscription, os.Environ())
	if _, err := harness.RunShort(ctx, job.Command, env); err != nil {
		return fmt.Errorf("codex queue: %w", err)
	}
	return nil
}

func (b Binding) follow(ctx context.Context, open state, job harness.Job) harness.Report {
	var written int64
	for {
		s := b.settled()
		if s.Wake != nil && s.Wake.Started {
			job.Started(open.Session)
			if info, err := os.Stat(s.Transcript); err == nil && info.Size() != written {
				written = info.Size()
				job.Heard()
			}
		}
		switch {
		case s.Wake == nil || s.Wake.Report == nil && s.Session != open.Session:
			return closedReport
		case s.Wake.Report != nil && s.Wake.Failure == "rate_limit":
			return s.Wake.Failure.Report(s.Wake.Report.Message, awaitClaudeReset(s.Transcript))
		case s.Wake.Report != nil:
			return *s.Wake.Report
		case !s.Wake.Started && s.Turn != nil:
			return harness.Report{Outcome: model.NoSend, Detail: "a person prompted its session first", Stopped: true}
		}
		if pause.For(ctx, lookEvery) != nil {
			return harness.Report{Outcome: model.TurnFailed, Detail: "its session's turn did not end"}
		}
	}
}

// forget makes the hook drop the wake, should it still arrive. A session that
// ignored it is unbound until it shows up again.
func (b Binding) forget(session harness.SessionID) {
	_ = b.edit(func(s *state) { // the next wake replaces it anyway
		if s.Wake != nil && !s.Wake.Started && s.Turn == nil && s.Session == session {
			s.close()
		}
		s.Wake = nil
	})
}
