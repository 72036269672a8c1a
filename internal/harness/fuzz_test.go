package harness_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/acp"
	"example.com/gh-wake/internal/harness/antigravity"
	"example.com/gh-wake/internal/harness/claude"
	"example.com/gh-wake/internal/harness/codex"
	"example.com/gh-wake/wake/model"
)

// FuzzPlainOutput is what a command of the exec adapter prints, or a webhook answers.
func FuzzPlainOutput(f *testing.F) {
	f.Add("Done.\r\n" + `{"type":"wake-readiness","ready":false,"cause":"usage-limit"}` + "\r\n")
	f.Add("Claude AI usage limit reached|1900000000")
	f.Add("ERROR: You've hit your usage limit")
	f.Fuzz(func(t *testing.T, output string) {
		wantSound(t, harness.Answered(output).Plausible())
		if after := harness.Answered(output + "\nThat is all."); after.Outcome != model.Finished || after.Envelope != nil {
			t.Fatalf("a line before the last one made %+v", after)
		}
	})
}

// limitedMessage is an answer that ends in an envelope, as a JSON string.
const limitedMessage = `"Done.\n{\"type\":\"wake-readiness\",\"ready\":false,\"cause\":\"usage-limit\",\"expiresAt\":\"2030-01-01T00:00:00Z\"}"`

// fuzzStream holds a reader of JSON lines to two rules: any output ends in a sound
// report, and the same one with Windows line endings and a warning after each line.
func fuzzStream(f *testing.F, read func(t *testing.T, job harness.Job, output []byte) harness.Report, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed), false)
		f.Add([]byte(seed), true)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, output []byte, resumed bool) {
		job := harness.Job{Dir: dir, Env: []string{"CODEX_HOME=" + dir}, Started: func(harness.SessionID) {}}
		if resumed {
			job.Resume = harness.Session{ID: "s", Total: model.Spend{Input: 4, Output: 1, Cost: 0.25}}
		}
		plain := read(t, job, output).Plausible()
		noisy := read(t, job, bytes.ReplaceAll(output, []byte("\n"), []byte("\r\nwarning: {\"a\": 1}\n"))).Plausible()
		wantSound(t, plain)
		if plain.Envelope != nil && noisy.Envelope != nil &&
			noisy.Envelope.ExpiresAt.Sub(plain.Envelope.ExpiresAt).Abs() < time.Minute {
			noisy.Envelope.ExpiresAt = plain.Envelope.ExpiresAt // a wait counts from now
		}
		if !reflect.DeepEqual(plain, noisy) {
			t.Fatalf("noise between the lines made %+v of %+v", noisy, plain)
		}
	})
}

// wantSound fails a test for a report that the bridge could not use.
func wantSound(t *testing.T, report harness.Report) {
	t.Helper()
	_, unstorable := json.Marshal(report)
	spend := report.Spend
	for rule, holds := range map[string]bool{
		"the journal can hold it": unstorable == nil,
		"its outcome is a turn's": slices.Contains([]model.Outcome{
			"", model.Finished, model.Limited, model.TurnFailed,
		}, report.Outcome),
		"a limit comes with its hold": report.Outcome != model.Limited ||
			report.Envelope != nil && !report.Envelope.Ready,
		"a failure has a reason": report.Outcome != model.TurnFailed || report.Detail != "",
		"it refunds nothing": min(spend.Input, spend.Output, spend.Context, spend.Window) >= 0 &&
			spend.Cost >= 0,
		"its session can be an argument": !strings.HasPrefix(string(report.Session.ID), "-") &&
			!strings.Contains(string(report.Session.ID), "\x00"),
		"its denials are a line of a table": utf8.ValidString(report.Denied) &&
			!strings.Contains(report.Denied, "\n") && len(report.Denied) <= 1024,
	} {
		if !holds {
			t.Errorf("it is not true that %s: %+v", rule, report)
		}
	}
}

// transcribed reads output as a harness's transcript does.
func transcribed(d harness.Descriptor) func(*testing.T, harness.Job, []byte) harness.Report {
	return func(_ *testing.T, job harness.Job, output []byte) harness.Report {
		events := d.Transcript()
		for line := range harness.Objects(output) {
			events.Read(line)
		}
		return events.Report(job)
	}
}

// overheard reads output as a client of JSON-RPC does.
func overheard(client harness.RPCClient, output []byte) harness.Report {
	return client.Conclude(harness.Talk(client, io.Discard, harness.Objects(output)), nil)
}

func FuzzClaude(f *testing.F) {
	const start = `{"type":"system","subtype":"init","session_id":"s"}` + "\n"
	fuzzStream(f, transcribed(claude.Descriptor),
		start+`{"type":"assistant","error":"rate_limit","message":{"model":"m","usage":{"input_tokens":5}}}
{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1900000000}}
{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"limit","total_cost_usd":0.5,"usage":{"output_tokens":2}}`,
		start+`{"type":"result","result":`+limitedMessage+`,"modelUsage":{"m":{"contextWindow":9}},"permission_denials":[{"tool_name":"Bash","tool_input":{"command":"go test"}}]}`,
		`{"type":"system","subtype":"init","session_id":"--help"}
{"type":"result","is_error":true,"terminal_reason":"api_error","errors":["a"],"total_cost_usd":-1,"usage":{"input_tokens":9223372036854775807,"cache_read_input_tokens":1}}`,
	)
}

func FuzzCodex(f *testing.F) {
	const start = `{"type":"thread.started","thread_id":"s"}` + "\n" + `{"type":"turn.started"}` + "\n"
	fuzzStream(f, transcribed(codex.Descriptor),
		start+`{"type":"item.completed","item":{"type":"command_execution","status":"declined","command":"bash -lc 'make all'"}}
{"type":"item.completed","item":{"type":"agent_message","text":`+limitedMessage+`}}
{"type":"turn.completed","usage":{"input_tokens":9,"output_tokens":1}}`,
		start+`{"type":"turn.failed","error":{"message":"You've hit your usage limit. Try again at 3:05 PM."}}`,
		start+`{"type":"turn.failed","error":{"message":"status 401"}}`,
	)
}

func FuzzCodexRollout(f *testing.F) {
	const start = `{"payload":{"type":"task_started","turn_id":"u"}}
{"payload":{"type":"token_count","info":{"last_token_usage":{"total_tokens":5},"model_context_window":9},"rate_limits":{"primary":{"used_percent":100,"resets_at":1900000000}}}}` + "\n"
	fuzzStream(f, func(t *testing.T, job harness.Job, output []byte) harness.Report {
		path := filepath.Join(job.Dir, "rollout.jsonl")
		if err := os.WriteFile(path, output, 0o600); err != nil {
			t.Fatal(err)
		}
		report, _ := codex.SessionTurn(path, "u")
		return report
	},
		start+`{"payload":{"type":"task_complete","last_agent_message":`+limitedMessage+`}}`,
		start+`{"payload":{"type":"task_complete","error":{"message":"a","codex_error_info":"usage_limit_exceeded"}}}`,
		start+`{"payload":{"type":"task_complete","error":{"message":"a","codex_error_info":{"http_connection_failed":{"http_status_code":503},"unauthorized":{}}}}}`,
		start+`{"payload":{"type":"turn_aborted","turn_id":"u"}}`,
	)
}

func FuzzCodexAppServer(f *testing.F) {
	const start = `{"id":1,"result":{}}
{"id":2,"result":{"thread":{"id":"s"}}}
{"id":3,"result":{}}
{"method":"turn/started","params":{"threadId":"s"}}` + "\n"
	fuzzStream(f, func(_ *testing.T, job harness.Job, output []byte) harness.Report {
		return overheard(codex.NewClient(job), output)
	},
		start+`{"id":1,"method":"item/tool/requestUserInput"}
{"method":"item/completed","params":{"item":{"status":"declined","command":"make"}}}
{"method":"item/completed","params":{"item":{"type":"agentMessage","text":`+limitedMessage+`}}}
{"method":"thread/tokenUsage/updated","params":{"tokenUsage":{"total":{"inputTokens":9},"last":{"totalTokens":2},"modelContextWindow":9}}}
{"method":"turn/completed","params":{"turn":{"status":"completed"}}}`,
		start+`{"method":"account/rateLimits/updated","params":{"rateLimits":{"primary":{"usedPercent":100,"resetsAt":1900000000}}}}
{"method":"turn/completed","params":{"turn":{"status":"failed","error":{"message":"a","codexErrorInfo":"usageLimitExceeded"}}}}`,
		`{"id":1,"error":{"code":1,"message":"no"}}`,
	)
}

func FuzzAntigravity(f *testing.F) {
	const start = `{"event":"init","conversation_id":"s"}` + "\n"
	fuzzStream(f, transcribed(antigravity.Descriptor),
		start+`{"event":"result","result":{"status":"SUCCESS","response":`+limitedMessage+`,"usage":{"input_tokens":9,"cache_read_tokens":2},"denied_actions":[{"action":"command"}]}}`,
		start+`{"event":"result","result":{"status":"ERROR","error":"quota reached. Resets in 2h3m4.5s"}}`,
		start+`{"event":"result","result":{"status":"ERROR","error":"code 503"}}`,
	)
}

func FuzzACP(f *testing.F) {
	const start = `{"id":1,"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}}
{"id":2,"result":{"sessionId":"s"}}` + "\n"
	const update = `{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":`
	fuzzStream(f, func(_ *testing.T, job harness.Job, output []byte) harness.Report {
		return overheard(acp.NewClient(job), output)
	},
		start+update+`"tool_call","toolCallId":"t","title":"make","kind":"execute","locations":[{"path":"a"}]}}}
{"id":1,"method":"session/request_permission","params":{"sessionId":"s","options":[{"optionId":"n","name":"No","kind":"reject_once"}],"toolCall":{"toolCallId":"t","rawInput":{"command":"make all"}}}}
`+update+`"usage_update","used":5,"size":9,"cost":{"amount":0.5,"currency":"USD"}}}}
`+update+`"agent_message_chunk","content":{"type":"text","text":`+limitedMessage+`}}}}
{"id":3,"result":{"stopReason":"end_turn","usage":{"inputTokens":9,"outputTokens":1,"totalTokens":10}}}`,
		start+`{"id":3,"error":{"code":429,"message":"limit"}}`,
	)
}
