package acp

import (
	"testing"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/harnesstest"
)

func FuzzACP(f *testing.F) {
	const start = `{"id":1,"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}}
{"id":2,"result":{"sessionId":"s"}}` + "\n"
	const update = `{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":`
	harnesstest.FuzzStream(f, func(_ *testing.T, job harness.Job, output []byte) harness.Report {
		return harnesstest.Overheard(newTurn(config.Subscription{}, job), output)
	},
		start+update+`"tool_call","toolCallId":"t","title":"make","kind":"execute","locations":[{"path":"a"}]}}}
{"id":1,"method":"session/request_permission","params":{"sessionId":"s","options":[{"optionId":"n","name":"No","kind":"reject_once"}],"toolCall":{"toolCallId":"t","rawInput":{"command":"make all"}}}}
`+update+`"usage_update","used":5,"size":9,"cost":{"amount":0.5,"currency":"USD"}}}}
`+update+`"agent_message_chunk","content":{"type":"text","text":`+harnesstest.LimitedMessage+`}}}}
{"id":3,"result":{"stopReason":"end_turn","usage":{"inputTokens":9,"outputTokens":1,"totalTokens":10}}}`,
		start+`{"id":3,"error":{"code":429,"message":"limit"}}`,
	)
}
