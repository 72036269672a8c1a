package antigravity

import (
	"testing"

	"example.com/gh-wake/internal/harness/harnesstest"
)

func FuzzAntigravity(f *testing.F) {
	const start = `{"event":"init","conversation_id":"s"}` + "\n"
	harnesstest.FuzzStream(f, harnesstest.Transcribed(dialect{}),
		start+`{"event":"result","result":{"status":"SUCCESS","response":`+harnesstest.LimitedMessage+`,"usage":{"input_tokens":9,"cache_read_tokens":2},"denied_actions":[{"action":"command"}]}}`,
		start+`{"event":"result","result":{"status":"ERROR","error":"quota reached. Resets in 2h3m4.5s"}}`,
		start+`{"event":"result","result":{"status":"ERROR","error":"code 503"}}`,
	)
}
