package claude

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

type usage struct {
	Input        int64 `json:"input_tokens"`
	Output       int64 `json:"output_tokens"`
	CacheRead    int64 `json:"cache_read_input_tokens"`
	CacheWritten int64 `json:"cache_creation_input_tokens"`
}

func (u usage) input() int64 { return u.Input + u.CacheRead + u.CacheWritten }

type event struct {
	Type    string            `json:"type"`
	Subtype string            `json:"subtype"`
	Session harness.SessionID `json:"session_id"`

	// Of an assistant's message.
	Parent  string `json:"parent_tool_use_id"`
	Error   Error  `json:"error"`
	Message struct {
		Model string `json:"model"`
		Usage usage  `json:"usage"`
	} `json:"message"`

	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	// Of the result.
	Result    string        `json:"result"`
	Errors    []string      `json:"errors"`
	IsError   bool          `json:"is_error"`
	Reason    string        `json:"terminal_reason"`
	APIError  string        `json:"api_error"`
	APIStatus int           `json:"api_error_status"`
	Usage     usage         `json:"usage"`
	Cost      model.Dollars `json:"total_cost_usd"`
	Models    map[string]struct {
		Window int64 `json:"contextWindow"`
	} `json:"modelUsage"`
	Denials []struct {
		Tool  string `json:"tool_name"`
		Input struct {
			Command string `json:"command"`
		} `json:"tool_input"`
	} `json:"permission_denials"`
}

type transcript struct {
	id      harness.SessionID
	model   string
	failure Error
	reset   time.Time
	spend   model.Spend
	result  event
	over    bool
}

func (t *transcript) Read(line []byte) bool {
	var event event
	_ = json.Unmarshal(line, &event) // other events give some of these names other shapes
	switch event.Type {
	case "system":
		if event.Subtype == "init" {
			t.id, t.over = event.Session, false
		}
		return event.Subtype != "api_retry"
	case "rate_limit_event":
		t.reset = time.Time{}
		if event.RateLimit.Status == "rejected" {
			t.reset = harness.UnixTime(event.RateLimit.ResetsAt)
		}
		return false
	case "assistant":
		if event.Parent != "" {
			break // a subagent has a context of its own
		}
		t.failure, t.over = event.Error, false
		if input := event.Message.Usage.input(); input > 0 {
			t.model, t.spend.Context = event.Message.Model, input
		}
	case "result":
		t.result, t.over = event, true
		t.spend.Input += event.Usage.input()
		t.spend.Output += event.Usage.Output
		t.spend.Cost = event.Cost
	}
	return event.Type != ""
}

func (t *transcript) Progress() (harness.SessionID, bool) { return t.id, t.over }

func (t *transcript) Report(job harness.Job) harness.Report {
	result, report := t.result, harness.Report{Spend: t.spend}
	for _, model := range result.Models {
		report.Spend.Window = max(report.Spend.Window, model.Window)
	}
	// A proxy may answer under another name.
	report.Spend.Window = cmp.Or(result.Models[t.model].Window, report.Spend.Window)
	report.SetSession(t.id, model.Spend{Cost: t.spend.Cost}, job.Resume)
	for _, denial := range result.Denials {
		report.Deny(cmp.Or(denial.Input.Command, denial.Tool))
	}
	switch text := cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Subtype); {
	case !t.over:
	case result.APIError == "usage_limit_reached":
		report.Limit(text, t.reset)
	case result.IsError && t.reset.IsZero() && t.failure == "" && report.NoticeLimit(text):
	case t.id == "":
		report.BlameMachine("its harness ended before its turn began: " + text)
	case !result.IsError:
		report.Finish(result.Result)
	case result.Reason == "prompt_too_long":
		report.Overflowed()
	case result.Reason == "budget_exhausted":
		report.Fail("it has spent all that limits.money-per-day leaves to this turn")
		report.Stopped = true
	case t.failure != "" || result.Reason == "api_error":
		t.failure.explain(&report, result.APIStatus, text, t.reset, job.LoginCure(ownLoginCure))
	default:
		report.GaveUp(cmp.Or(result.Reason, result.Subtype))
	}
	return report
}
