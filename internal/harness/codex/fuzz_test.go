package codex

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/harnesstest"
)

func FuzzCodex(f *testing.F) {
	const start = `{"type":"thread.started","thread_id":"s"}` + "\n" + `{"type":"turn.started"}` + "\n"
	harnesstest.FuzzStream(f, harnesstest.Transcribed(execDialect{}),
		start+`{"type":"item.completed","item":{"type":"command_execution","status":"declined","command":"bash -lc 'make all'"}}
{"type":"item.completed","item":{"type":"agent_message","text":`+harnesstest.LimitedMessage+`}}
{"type":"turn.completed","usage":{"input_tokens":9,"output_tokens":1}}`,
		start+`{"type":"turn.failed","error":{"message":"You've hit your usage limit. Try again at 3:05 PM."}}`,
		start+`{"type":"turn.failed","error":{"message":"status 401"}}`,
	)
}

func FuzzCodexRollout(f *testing.F) {
	const start = `{"payload":{"type":"task_started","turn_id":"u"}}
{"payload":{"type":"token_count","info":{"last_token_usage":{"total_tokens":5},"model_context_window":9},"rate_limits":{"primary":{"used_percent":100,"resets_at":1900000000}}}}` + "\n"
	harnesstest.FuzzStream(f, func(t *testing.T, job harness.Job, output []byte) harness.Report {
		path := filepath.Join(job.Dir, "rollout.jsonl")
		if err := os.WriteFile(path, output, 0o600); err != nil {
			t.Fatal(err)
		}
		report, _ := Turn(path, "u")
		return report
	},
		start+`{"payload":{"type":"task_complete","last_agent_message":`+harnesstest.LimitedMessage+`}}`,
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
	harnesstest.FuzzStream(f, func(_ *testing.T, job harness.Job, output []byte) harness.Report {
		return harnesstest.Overheard(&serverTurn{job: job}, output)
	},
		start+`{"id":1,"method":"item/tool/requestUserInput"}
{"method":"item/completed","params":{"item":{"status":"declined","command":"make"}}}
{"method":"item/completed","params":{"item":{"type":"agentMessage","text":`+harnesstest.LimitedMessage+`}}}
{"method":"thread/tokenUsage/updated","params":{"tokenUsage":{"total":{"inputTokens":9},"last":{"totalTokens":2},"modelContextWindow":9}}}
{"method":"turn/completed","params":{"turn":{"status":"completed"}}}`,
		start+`{"method":"account/rateLimits/updated","params":{"rateLimits":{"primary":{"usedPercent":100,"resetsAt":1900000000}}}}
{"method":"turn/completed","params":{"turn":{"status":"failed","error":{"message":"a","codexErrorInfo":"usageLimitExceeded"}}}}`,
		`{"id":1,"error":{"code":1,"message":"no"}}`,
	)
}
