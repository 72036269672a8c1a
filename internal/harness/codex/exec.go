package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

// execDialect is codex exec.
type execDialect struct{ config.Subscription }

func (c execDialect) Command(_ context.Context, job harness.Job) (argv, env []string) {
	argv = slices.Concat(c.Subscription.Command, []string{"exec", "--json", "-c", "approval_policy=never"},
		overrides(job))
	if fullAccess(c.Subscription, job) {
		argv = append(argv, "-s", "danger-full-access")
	}
	if job.Resume.ID != "" {
		argv = append(argv, "resume", string(job.Resume.ID))
	}
	return append(argv, "-"), nil
}

func (execDialect) Input(prompt string) string { return prompt }

func (c execDialect) Transcript() harness.Transcript {
	return &transcript{login: harness.LoginCure(c.Subscription, ownLogin)}
}

type execEvent struct {
	Type   string            `json:"type"`
	Thread harness.SessionID `json:"thread_id"`
	Item   item              `json:"item"`
	Usage  tokenUsage        `json:"usage"`
	Error  turnError         `json:"error"`
}

// item is a step of a turn, as both codex exec and the app-server tell it.
type item struct {
	Type, Text, Command, Status string
	ExitCode                    *int `json:"exit_code"`
}

type tokenUsage struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
	Total  int64 `json:"total_tokens"`
}

type transcript struct {
	login           string // the cure for a missing one
	thread, running harness.SessionID
	message         string
	denials         harness.Report
	end             execEvent
}

func (t *transcript) Read(line []byte) bool {
	var event execEvent
	_ = json.Unmarshal(line, &event) // other events give some of these names other shapes
	switch item := event.Item; {
	case event.Type == "" || event.Type == "error" || item.Type == "error":
		return false
	case event.Type == "thread.started":
		*t = transcript{login: t.login, thread: event.Thread}
	case event.Type == "turn.started":
		t.running = t.thread
	case event.Type == "turn.completed" || event.Type == "turn.failed":
		t.end = event
	case event.Type != "item.completed":
	case item.Type == "agent_message":
		t.message = item.Text
	case item.Type == "command_execution" && item.Status != "completed" && item.ExitCode == nil:
		t.denials.Deny(withoutShell(item.Command))
	}
	return true
}

func (t *transcript) Session() harness.SessionID { return t.running }

func (t *transcript) Ended() bool { return t.end.Type != "" }

func (t *transcript) Report(job harness.Job) harness.Report {
	rollout := parseRollout(rolloutOf(job.Env, t.thread))
	usage := cmp.Or(t.end.Usage, rollout.total)
	total := model.Spend{Input: usage.Input, Output: usage.Output}
	report := harness.Report{Spend: total, Denied: t.denials.Denied}
	report.Spend.Context, report.Spend.Window = rollout.context, rollout.window
	report.Account(t.running, total, job.Resume)
	switch t.end.Type {
	case "turn.completed":
		report.Finish(t.message)
	case "turn.failed":
		turnError{Message: t.end.Error.Message, Info: rollout.failure.Info}.explain(&report, rollout.reset,
			t.running == job.Resume.ID, t.login)
	}
	return report
}

// withoutShell takes a command out of the "bash -lc '…'" that Codex puts around it.
func withoutShell(command string) string {
	if _, inner, wrapped := strings.Cut(command, "sh -lc "); wrapped {
		return strings.Trim(inner, `'"`)
	}
	return command
}
