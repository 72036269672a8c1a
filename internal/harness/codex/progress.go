package codex

import (
	"strings"
	"time"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

// progress is what is known of a turn, whether codex exec, the app-server or a rollout tells it.
type progress struct {
	thread, running harness.SessionID // the second is set once the turn has begun
	status          string            // how it ended: in the app-server's words, or a rollout's last event
	message         string            // the agent's last
	failure         turnError
	usage           tokenUsage // of the whole thread
	context, window int64
	reset           time.Time // of the usage limit
	denials         harness.Report
}

// item is a step of a turn, as both codex exec and the app-server tell it.
type item struct {
	Type, Text, Command, Status string
	ExitCode                    *int `json:"exit_code"`
}

// deny notes a refused command, without the "bash -lc '…'" that Codex puts around it.
func (p *progress) deny(command string) {
	if _, inner, wrapped := strings.Cut(command, "sh -lc "); wrapped {
		command = strings.Trim(inner, `'"`)
	}
	p.denials.Deny(command)
}

// report has no outcome if the turn has not ended.
func (p progress) report(job harness.Job) harness.Report {
	report, total := p.denials, model.Spend{Input: p.usage.Input, Output: p.usage.Output}
	report.Spend = total
	report.Spend.Context, report.Spend.Window = p.context, p.window
	report.SetSession(p.running, total, job.Resume)
	switch p.status {
	case "completed":
		report.Finish(p.message)
	case "failed":
		p.failure.explain(&report, p.reset, job.LoginCure(ownLoginCure))
	case "interrupted":
		report.GaveUp(p.status)
	}
	return report
}
