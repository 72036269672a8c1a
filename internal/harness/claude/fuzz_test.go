package claude

import (
	"testing"

	"example.com/gh-wake/internal/harness/harnesstest"
)

func FuzzClaude(f *testing.F) {
	const start = `{"type":"system","subtype":"init","session_id":"s"}` + "\n"
	harnesstest.FuzzStream(f, harnesstest.Transcribed(dialect{}),
		start+`{"type":"assistant","error":"rate_limit","message":{"model":"m","usage":{"input_tokens":5}}}
{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1900000000}}
{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"limit","total_cost_usd":0.5,"usage":{"output_tokens":2}}`,
		start+`{"type":"result","result":`+harnesstest.LimitedMessage+`,"modelUsage":{"m":{"contextWindow":9}},"permission_denials":[{"tool_name":"Bash","tool_input":{"command":"go test"}}]}`,
		`{"type":"system","subtype":"init","session_id":"--help"}
{"type":"result","is_error":true,"terminal_reason":"api_error","errors":["a"],"total_cost_usd":-1,"usage":{"input_tokens":9223372036854775807,"cache_read_input_tokens":1}}`,
	)
}
