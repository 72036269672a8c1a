package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"example.com/gh-wake/internal/harness"
)

type execEvent struct {
	Type   string            `json:"type"`
	Thread harness.SessionID `json:"thread_id"`
	Item   item              `json:"item"`
	Usage  tokenUsage        `json:"usage"`
	Error  turnError         `json:"error"`
}

type tokenUsage struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
	Total  int64 `json:"total_tokens"`
}

// transcript reads what codex exec prints.
type transcript struct{ progress }

func (t *transcript) Read(line []byte) bool {
	var event execEvent
	_ = json.Unmarshal(line, &event) // other events give some of these names other shapes
	switch item := event.Item; {
	case event.Type == "" || event.Type == "error" || item.Type == "error":
		return false
	case event.Type == "thread.started":
		t.progress = progress{thread: event.Thread}
	case event.Type == "turn.started":
		t.running = t.thread
	case event.Type == "turn.completed" || event.Type == "turn.failed":
		t.status, t.failure, t.usage = strings.TrimPrefix(event.Type, "turn."), event.Error, event.Usage
	case event.Type != "item.completed":
	case item.Type == "agent_message":
		t.message = item.Text
	case item.Type == "command_execution" && item.Status != "completed" && item.ExitCode == nil:
		t.deny(item.Command)
	}
	return true
}

func (t *transcript) Progress() (harness.SessionID, bool) { return t.running, t.status != "" }

// Report takes from the rollout what codex exec does not print.
func (t *transcript) Report(job harness.Job) harness.Report {
	all, rollout := t.progress, parseRollout(rolloutOf(job.Env, t.thread))
	all.usage, all.context, all.window = cmp.Or(t.usage, rollout.usage), rollout.context, rollout.window
	all.failure.Info, all.reset = rollout.failure.Info, rollout.reset
	return all.report(job)
}
