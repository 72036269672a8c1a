//go:build !windows

package harness_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/claude"
	"example.com/gh-wake/internal/harness/codex"
	"example.com/gh-wake/wake/model"
)

func TestWhatOnlyOneHarnessSays(t *testing.T) {
	const endTurn = "\n" + `{"jsonrpc":"2.0","id":ID,"result":{"stopReason":"end_turn"}}`
	openCodeFails := func(text string) string {
		return `{"jsonrpc":"2.0","id":ID,"error":{"code":-32603,"message":"Internal error: ` + text + `","data":{"errorName":"APIError"}}}`
	}
	limited := func(r harness.Report) bool { return r.Outcome == model.Limited }
	full := func(r harness.Report) bool { return r.Full && r.Session.ID == "" && !r.Setup }
	needsAPerson := func(r harness.Report) bool { return r.Setup }
	used1000 := func(r harness.Report) bool { return r.Spend.Input == 1000 }
	for _, test := range []struct {
		name          string
		adapter       config.Adapter
		lines, stderr string
		holds         func(harness.Report) bool
	}{
		{name: "Copilot's spent quota is a limit", adapter: config.AdapterACP, lines: acpSays("Error: You have exceeded your monthly quota") + endTurn, holds: limited},
		{name: "also with its status", adapter: config.AdapterACP, lines: acpSays("Error: 402 You have exceeded your monthly quota") + endTurn, holds: limited},
		{name: "Copilot's context is full", adapter: config.AdapterACP, lines: acpSays("Error: 400 This model's maximum context length is 1000 tokens") + endTurn, holds: full},
		{name: "an error that the model goes on from is none", adapter: config.AdapterACP, lines: acpSays("Error: quota") + "\n" + acpSays(" is mended") + endTurn, holds: func(r harness.Report) bool {
			return r.Outcome == model.Finished && r.Message == "Error: quota is mended"
		}},
		{name: "Copilot's input includes what was cached", adapter: config.AdapterACP, holds: used1000,
			lines: `{"id":ID,"result":{"stopReason":"end_turn","usage":{"inputTokens":1000,"outputTokens":5,"totalTokens":1005,"cachedReadTokens":600}}}`},
		{name: "OpenCode's does not", adapter: config.AdapterACP, holds: used1000,
			lines: `{"id":ID,"result":{"stopReason":"end_turn","usage":{"inputTokens":400,"outputTokens":5,"totalTokens":1005,"cachedReadTokens":600}}}`},
		{name: "OpenCode's refused key has no status", adapter: config.AdapterACP, lines: openCodeFails("Incorrect API key provided"), holds: needsAPerson},
		{name: "nor has its spent quota", adapter: config.AdapterACP, lines: openCodeFails("You have exceeded your monthly quota"), holds: limited},
		{name: "Gemini's context is full", adapter: config.AdapterACP, lines: `{"id":ID,"result":{"stopReason":"max_tokens"}}`, holds: full},
		{name: "agy's status is on stderr only", adapter: "antigravity", holds: needsAPerson,
			lines: `{"event":"result","result":{"status":"ERROR","error":"No access."}}`, stderr: `AGY_ERROR: {"short_error":"No access.","error_code":403}`},
		{name: "agy's failed conversation is not resumed", adapter: "antigravity", lines: scripts["antigravity"].limit, holds: func(r harness.Report) bool {
			return limited(r) && r.Session.ID == ""
		}},
		{name: "Codex's interrupted turn is no crash", adapter: config.AdapterCodexAppServer, lines: `{"method":"turn/completed","params":{"turn":{"status":"interrupted"}}}`, holds: func(r harness.Report) bool {
			return r.Detail == "its harness gave up: interrupted"
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			sub, job := standIn(t, test.adapter, "recite")
			job.Env = append(job.Env, "FAKE_LINES="+test.lines, "FAKE_STDERR="+test.stderr)
			if got := run(t.Context(), t, sub, job); !test.holds(got) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAnACPAgentOfAnotherVersionIsNotPrompted(t *testing.T) {
	sub := config.Subscription{Adapter: config.AdapterACP, Command: []string{"echo", `{"id":1,"result":{"protocolVersion":2}}`}}
	if got := run(t.Context(), t, sub, newJob(t)); !got.Setup || !strings.Contains(got.Detail, "version 2") {
		t.Errorf("got %+v", got)
	}
}

func TestAntigravityIsToldOfItsWorktree(t *testing.T) {
	job := newJob(t)
	run(t.Context(), t, config.Subscription{Adapter: "antigravity", Command: []string{"echo"}}, job)
	if got := string(harness.Tail(job.Files.Stdout)); !strings.Contains(got, "--add-dir "+job.Dir) {
		t.Errorf("it gets: %s", got)
	}
}

func TestTheAppServerIsToldTheUsersModel(t *testing.T) {
	for _, options := range [][]string{{"--model", "other"}, {"--model=other"}} {
		sub, job := standIn(t, config.AdapterCodexAppServer, "done")
		sub.Command = append(sub.Command, options...)
		run(t.Context(), t, sub, job)
		if requests := string(harness.Tail(job.Files.Stderr)); !strings.Contains(requests, `"model":"other"`) {
			t.Errorf("with %q it gets: %s", options, requests)
		}
	}
}

func TestAHooksErrorIsJudgedByItsName(t *testing.T) {
	for name, want := range map[claude.Error]blame{"model_not_found": machine, "invalid_request": machine, "account_on_hold": machine, "overloaded": vendor, "rate_limit": vendor} {
		if got := name.Report("text", time.Time{}); blameOf(got) != want {
			t.Errorf("%s: got %+v, want it answered for by %s", name, got, want)
		}
	}
}

func TestAQuotaWithoutWindowsLeavesCodexsReset(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	if err := os.WriteFile(path, []byte(`{"payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":100,"resets_at":4102444800}}}}
{"payload":{"type":"token_count","rate_limits":{"limit_id":"premium","primary":null,"secondary":null}}}
{"payload":{"type":"task_complete","turn_id":"u","error":{"codex_error_info":"usage_limit_exceeded"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, _ := codex.SessionTurn(path, "u"); got.Envelope == nil || got.Envelope.ExpiresAt.Unix() != fakeReset {
		t.Errorf("got %+v", got)
	}
}

func TestPlainOutputHasWhatCommandsPrintedAndNotTheCommands(t *testing.T) {
	files := newJob(t).Files
	event := `{"item":{"command":"/bin/bash -c mkdir","aggregated_output":"one\ncat: /a: No such file"}}`
	if err := os.WriteFile(files.Stdout, []byte("a banner\n"+event+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := string(files.PlainOutput()); got != "a banner\none\ncat: /a: No such file\n\n" {
		t.Errorf("got %q", got)
	}
}
