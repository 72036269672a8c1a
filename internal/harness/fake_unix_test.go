//go:build !windows

package harness_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/testenv"
)

const (
	fakeReset   = 4102444800 // 2100-01-01
	fakeSession = "s-new"
	liveSession = "s-live"
)

// The test binary is also every harness, so that each is a real process.
func TestMain(m *testing.M) {
	if adapter := os.Getenv("FAKE_KIND"); adapter != "" {
		testenv.EndAfter(2 * time.Minute) // some hang, retry or flood until they are stopped
		(&fake{adapter: config.Adapter(adapter), act: os.Getenv("FAKE_ACT"), in: bufio.NewReader(os.Stdin), session: fakeSession}).main()
		syscall.Exit(0) // also after a failure, which must not pass for success
	}
	testenv.Suite{M: m}.Run()
}

// A script is what a harness prints, with SESSION for its id and ID for the request's.
type script struct {
	start, warning, denial         string
	done, limit, loggedOut, outage string
	lost                           string // for a session that it does not have
}

var scripts = map[config.Adapter]script{
	config.AdapterExec: {done: "pong", limit: `{"type":"wake-readiness","ready":false,"cause":"usage-limit","expiresAt":"2100-01-01T00:00:00Z"}`},
	config.AdapterClaude: {
		start:   `{"type":"system","subtype":"init","session_id":"SESSION"}`,
		warning: `{"type":"system","subtype":"api_retry"}`,
		lost:    `{"type":"result","subtype":"error_during_execution","is_error":true,"errors":["No conversation found"]}`,
		denial:  `{"type":"result","result":"pong","permission_denials":[{"tool_name":"Bash","tool_input":{"command":"make test TOKEN=x"}}]}`,
		done: `{"type":"assistant","message":{"model":"m","usage":{"input_tokens":10,"cache_read_input_tokens":90}}}
{"type":"result","result":"pong","total_cost_usd":1.5,"usage":{"input_tokens":10,"cache_read_input_tokens":90,"output_tokens":5},"modelUsage":{"m":{"contextWindow":1000}}}`,
		limit: `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":4102444800}}
{"type":"result","subtype":"success","is_error":true,"api_error":"usage_limit_reached","result":"limit"}`,
		loggedOut: `{"type":"assistant","error":"authentication_failed"}
{"type":"result","subtype":"success","is_error":true,"api_error":"no_credential"}`,
		outage: `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected"}}
{"type":"assistant","error":"rate_limit"}
{"type":"result","subtype":"success","is_error":true,"api_error_status":429}`,
	},
	config.AdapterCodex: {
		start: `{"type":"thread.started","thread_id":"SESSION"}
{"type":"turn.started"}`,
		warning: `{"type":"error","message":"Reconnecting... waiting for network"}`,
		denial: `{"type":"item.completed","item":{"type":"command_execution","command":"/bin/bash -lc 'make test TOKEN=x'","status":"failed","exit_code":null}}
{"type":"turn.completed"}`,
		done: `{"type":"item.completed","item":{"type":"agent_message","text":"pong"}}
{"type":"turn.completed","usage":{"input_tokens":100,"output_tokens":5}}`,
		limit:     `{"type":"turn.failed","error":{"message":"You’ve hit your usage limit."}}`,
		loggedOut: `{"type":"turn.failed","error":{"message":"unexpected status 401 Unauthorized"}}`,
		outage:    `{"type":"turn.failed","error":{"message":"Selected model is at capacity."}}`,
	},
	config.AdapterCodexAppServer: {
		start: `{"id":ID,"result":{}}
{"method":"turn/started","params":{"threadId":"SESSION"}}`,
		warning: `{"method":"error","params":{"willRetry":true}}`,
		denial: `{"method":"item/completed","params":{"item":{"type":"commandExecution","command":"make test TOKEN=x","status":"declined"}}}
{"method":"turn/completed","params":{"turn":{"status":"completed"}}}`,
		done: `{"method":"turn/completed","params":{"threadId":"a-subagent","turn":{"status":"failed"}}}
{"method":"item/completed","params":{"item":{"type":"agentMessage","text":"pong"}}}
{"method":"thread/tokenUsage/updated","params":{"tokenUsage":{"total":{"inputTokens":100,"outputTokens":5}}}}
{"method":"turn/completed","params":{"turn":{"status":"completed"}}}`,
		limit: `{"method":"account/rateLimits/updated","params":{"rateLimits":{"primary":{"usedPercent":100,"resetsAt":4102444800},"secondary":{"usedPercent":40,"resetsAt":4200000000}}}}
{"method":"account/rateLimits/updated","params":{"rateLimits":{"limitId":"premium","primary":null,"secondary":null}}}
{"method":"turn/completed","params":{"turn":{"status":"failed","error":{"codexErrorInfo":"usageLimitExceeded"}}}}`,
		loggedOut: `{"method":"turn/completed","params":{"turn":{"status":"failed","error":{"codexErrorInfo":{"httpConnectionFailed":{"httpStatusCode":401}}}}}}`,
		outage:    `{"method":"turn/completed","params":{"turn":{"status":"failed","error":{"codexErrorInfo":"serverOverloaded"}}}}`,
	},
	"antigravity": {
		start:   `{"event":"init","conversation_id":"SESSION"}`,
		warning: `{"event":"step_update","step_update":{"state":"DONE","step_type":"error_message"}}`,
		lost: `{"event":"init","conversation_id":"s-unbriefed"}
{"event":"result","result":{"status":"SUCCESS"}}`,
		denial:    `{"event":"result","result":{"status":"SUCCESS","denied_actions":[{"action":"make test TOKEN=x"}]}}`,
		done:      `{"event":"result","result":{"status":"SUCCESS","response":"pong","usage":{"input_tokens":10,"cache_read_tokens":90,"output_tokens":5,"thinking_tokens":2,"total_tokens":15}}}`,
		limit:     `{"event":"result","result":{"status":"ERROR","error":"Individual quota reached. Resets in UNTIL."}}`,
		loggedOut: `{"event":"result","result":{"status":"ERROR","error":"authentication failed or timed out"}}`,
		outage:    `{"event":"result","result":{"status":"ERROR","error":"UNAVAILABLE (code 503)"}}`,
	},
	config.AdapterACP: {
		start:   acpUpdate(`"agent_thought_chunk","content":{"type":"text","text":"hm"}`),
		warning: acpUpdate(`"available_commands_update","availableCommands":[]`) + "\n" + acpSays("Info: Request failed due to a transient API error. Retrying..."),
		denial: `{"jsonrpc":"2.0","id":"ask","method":"session/request_permission","params":{"sessionId":"SESSION","toolCall":{"toolCallId":"t","kind":"execute","rawInput":{"command":"make test TOKEN=x"}},"options":[{"optionId":"yes","name":"","kind":"allow_once"},{"optionId":"no","name":"","kind":"reject_once"}]}}
AWAIT "optionId":"no"
{"jsonrpc":"2.0","id":ID,"result":{"stopReason":"end_turn"}}`,
		done: acpSays("pong") + `
{"jsonrpc":"2.0","id":ID,"result":{"stopReason":"end_turn","usage":{"inputTokens":100,"outputTokens":5,"totalTokens":105}}}`,
		limit: `{"jsonrpc":"2.0","id":ID,"error":{"code":429,"message":"quota"}}`,
		loggedOut: acpUpdate(`"tool_call","toolCallId":"t","title":"Work"`) + "\n" + acpSays("Let me see. ") + "\n" + acpSays("Error: Authentication failed (HTTP 401)") + `
{"jsonrpc":"2.0","id":ID,"result":{"stopReason":"end_turn"}}`,
		outage: `{"jsonrpc":"2.0","id":ID,"error":{"code":-32603,"message":"Internal error","data":{"errorName":"APIError"}}}`,
	},
}

func acpUpdate(rest string) string {
	return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"SESSION","update":{"sessionUpdate":` + rest + `}}}`
}

func acpSays(text string) string {
	return acpUpdate(`"agent_message_chunk","content":{"type":"text","text":"` + text + `"}`)
}

type fake struct {
	adapter      config.Adapter
	act          string
	in           *bufio.Reader
	session, rpc string
}

func (f *fake) say(lines string) {
	until := time.Until(time.Unix(fakeReset, 0)).Round(time.Second).String()
	for line := range strings.Lines(strings.NewReplacer("SESSION", f.session, ":ID", ":"+f.rpc, "UNTIL", until).Replace(lines)) {
		if want, waits := strings.CutPrefix(strings.TrimSpace(line), "AWAIT "); !waits {
			fmt.Print(strings.TrimSpace(line), "\r\n")
		} else if got, _ := f.in.ReadString('\n'); !strings.Contains(got, want) {
			os.Exit(9)
		}
	}
}

func (f *fake) main() {
	script := scripts[f.adapter]
	if fmt.Println("a banner that is no JSON"); f.act == "hang" {
		fmt.Print("Trust this folder? [y/N] ")
		time.Sleep(time.Hour)
	} else if f.act == "notice" {
		fmt.Println("You’ve hit your 5-hour limit · resets 4am")
		return
	}
	if !strings.Contains(f.prompt(), "hello") {
		os.Exit(9)
	}
	f.say(script.start)
	switch f.act {
	case "silent":
		time.Sleep(time.Hour)
	case "retry":
		for ; ; time.Sleep(10 * time.Millisecond) {
			f.say(script.warning)
		}
	case "flood":
		for line := strings.Repeat("y", 1<<16); ; time.Sleep(time.Millisecond) {
			fmt.Print(line)
		}
	case "crash":
		os.Exit(3)
	case "child":
		for _, leavesGroup := range []bool{false, true} {
			child := exec.Command("sleep", "120")
			child.Stdin, child.Stdout, child.Stderr, child.SysProcAttr = os.Stdin, os.Stdout, os.Stderr, &syscall.SysProcAttr{Setsid: leavesGroup}
			child.ExtraFiles = []*os.File{os.NewFile(3, "lock")}
			if child.Start() != nil {
				os.Exit(9)
			}
		}
		f.say(script.done)
	case "burst": // in one write, and then it exits at once
		fmt.Print(strings.Repeat(script.warning+"\n", 5000))
		f.say(script.done)
	case "recite":
		fmt.Fprintln(os.Stderr, os.Getenv("FAKE_STDERR"))
		f.say(os.Getenv("FAKE_LINES"))
	case "linger":
		f.say(script.done)
		time.Sleep(time.Hour)
	default:
		f.say(map[string]string{"done": script.done, "limit": script.limit, "logged-out": script.loggedOut, "outage": script.outage, "denial": script.denial}[f.act])
	}
}

func (f *fake) prompt() string {
	if f.adapter != config.AdapterCodexAppServer && f.adapter != config.AdapterACP {
		if arguments := strings.Join(os.Args, " "); strings.Contains(arguments, liveSession) {
			f.session = liveSession
		} else if strings.Contains(arguments, "s-dead") {
			f.say(scripts[f.adapter].lost)
			os.Exit(1)
		} else if f.act == "slow" {
			time.Sleep(1500 * time.Millisecond)
			f.act = "done"
		}
		prompt, _ := io.ReadAll(f.in)
		return string(prompt)
	}
	for {
		line, err := f.in.ReadString('\n')
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if err != nil || json.Unmarshal([]byte(line), &request) != nil {
			os.Exit(0)
		}
		if f.rpc = string(request.ID); strings.Contains(line, liveSession) {
			f.session = liveSession
		}
		switch fmt.Fprint(os.Stderr, line); {
		case request.Method == "turn/start" || request.Method == "session/prompt":
			return line
		case strings.Contains(line, "s-dead"):
			f.say(`{"jsonrpc":"2.0","id":ID,"error":{"code":-32600,"message":"no such session"}}`)
		case request.Method == "session/load":
			f.say(strings.Repeat(acpSays("the past")+"\n", 2000) + `{"jsonrpc":"2.0","id":ID,"result":{}}`)
		case request.ID != nil:
			f.say(`{"jsonrpc":"2.0","id":ID,"result":{"protocolVersion":1,"agentInfo":{"name":"Copilot","version":"1"},"agentCapabilities":{"loadSession":true},"sessionId":"SESSION","thread":{"id":"SESSION"}}}`)
		}
	}
}
