package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// model stands in for the vendors' services, on loopback.
type stubModel struct {
	t       *testing.T
	url     string
	accepts func(*http.Request) bool // nil takes any key

	mu       sync.Mutex
	steps    []step // it takes each of these once, and then answers "pong"
	refusal  int    // the status of every answer, if set
	reset    time.Time
	requests []string
}

// step is a call of the shell tool, or of one of gh-wake's tools.
type step struct{ command, verb, arguments string }

func shell(command string) step { return step{command: command} }

func verb(name, arguments string) step { return step{verb: name, arguments: arguments} }

// call is a step in one vendor's words. The zero call is none.
type call struct{ tool, arguments, namespace string }

// take returns the next step, if the request offers its tool: a harness also asks for titles and the like.
// In the shell tool's arguments, %s stands for the command.
func (m *stubModel) take(request, shellTool, shellArguments string) (next call) {
	if len(m.steps) == 0 || !strings.Contains(request, `"name":"`+shellTool+`"`) {
		return call{}
	}
	step := m.steps[0]
	if m.steps = m.steps[1:]; step.verb == "" {
		return call{tool: shellTool, arguments: fmt.Sprintf(shellArguments, asJSON(step.command))}
	}
	// Each harness has its own way to name a server's tools, and Codex groups them.
	if listed := regexp.MustCompile(`"name":"(\w*wake[_-]+` + step.verb + `)"`).FindStringSubmatch(request); listed != nil {
		return call{tool: listed[1], arguments: step.arguments}
	} else if _, group, _ := strings.Cut(request, `"name":"mcp__wake"`); strings.Contains(group, `"name":"`+step.verb+`"`) {
		return call{step.verb, step.arguments, "mcp__wake"}
	}
	m.t.Errorf("the harness did not list the tool %s", step.verb)
	return call{}
}

func startModel(t *testing.T) *stubModel {
	m := &stubModel{t: t, reset: time.Now().Add(3 * time.Hour).Truncate(time.Second).UTC()}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// next sets what it does from now on, and forgets the requests so far.
func (m *stubModel) next(refusal int, steps ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusal, m.steps, m.requests = refusal, steps, nil
}

// heard reports whether one request held all the texts.
func (m *stubModel) heard(texts ...string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
requests:
	for _, request := range m.requests {
		for _, text := range texts {
			if !strings.Contains(request, text) {
				continue requests
			}
		}
		return true
	}
	return false
}

func (m *stubModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, string(body))
	request := string(body)
	id := strconv.FormatInt(time.Now().UnixNano(), 36)
	answer := `"pong"`
	if strings.Contains(string(body), "gh-wake asks for your handoff") {
		answer = asJSON("## Summary\nThe cache is half done.")
	}
	switch path := r.URL.Path; {
	case m.refusal != 0:
		m.refuse(w, m.refusal, strings.Contains(path, "/models/"))
	case m.accepts != nil && !m.accepts(r):
		m.refuse(w, http.StatusUnauthorized, false)
	case strings.HasSuffix(path, "/messages"):
		answerClaude(w, id, m.take(request, "Bash", `{"command":%s}`), answer)
	case strings.HasSuffix(path, "/responses"):
		answerCodex(w, id, m.take(request, "exec_command", `{"cmd":%s,"yield_time_ms":30000}`), answer)
	case strings.HasSuffix(path, "/chat/completions"):
		answerChat(w, id, m.take(request, "bash", `{"command":%s,"description":"Work"}`))
	case strings.HasSuffix(path, ":streamGenerateContent"):
		answerGemini(w, m.take(request, "run_shell_command", `{"command":%s,"description":"Work"}`))
	default:
		http.NotFound(w, r)
	}
}

// refuse answers in the ways of all vendors at once.
func (m *stubModel) refuse(w http.ResponseWriter, status int, forGemini bool) {
	reset, body := strconv.FormatInt(m.reset.Unix(), 10), `{"type":"error","error":{"type":"authentication_error","message":"Invalid API key"}}`
	if status == http.StatusTooManyRequests {
		for name, value := range map[string]string{
			"anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": reset, "anthropic-ratelimit-unified-representative-claim": "five_hour",
			"x-codex-primary-used-percent": "100", "x-codex-primary-window-minutes": "300", "x-codex-primary-reset-at": reset,
		} {
			w.Header().Set(name, value)
		}
		body = `{"type":"error","error":{"type":"usage_limit_reached","message":"spent","plan_type":"plus","resets_at":` + reset +
			`,"details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"RequestsPerDay"}]}]}}`
	}
	if status == http.StatusPaymentRequired {
		body = `{"error":{"code":"quota_exceeded","message":"You have exceeded your monthly quota"}}`
	}
	if forGemini {
		body = strings.Replace(body, `"error":{`, fmt.Sprintf(`"error":{"code":%d,`, status), 1)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func asJSON(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// stream takes each event's type, and then the rest of its fields.
func stream(w http.ResponseWriter, events ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for i := 0; i < len(events); i += 2 {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", events[i], events[i+1])
	}
}

func answerClaude(w http.ResponseWriter, id string, next call, answer string) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+answer+`}`, "end_turn"
	if next.tool != "" {
		block, stop = `{"type":"tool_use","id":"t`+id+`","name":"`+next.tool+`","input":{}}`, "tool_use"
		delta = `{"type":"input_json_delta","partial_json":` + asJSON(next.arguments) + `}`
	}
	stream(w,
		"message_start", `,"message":{"id":"m`+id+`","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],"usage":{"input_tokens":10000,"output_tokens":1}}`,
		"content_block_start", `,"index":0,"content_block":`+block,
		"content_block_delta", `,"index":0,"delta":`+delta,
		"content_block_stop", `,"index":0`,
		"message_delta", `,"delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":5}`,
		"message_stop", "")
}

func answerCodex(w http.ResponseWriter, id string, next call, answer string) {
	item := `{"type":"message","role":"assistant","id":"m` + id + `","content":[{"type":"output_text","text":` + answer + `}]}`
	if next.tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","name":%q,"call_id":"c%s","arguments":%s}`, next.tool, id, asJSON(next.arguments))
	}
	if next.namespace != "" {
		item = `{"namespace":"` + next.namespace + `",` + item[1:]
	}
	stream(w,
		"response.created", `,"response":{"id":"r`+id+`"}`,
		"response.output_item.done", `,"item":`+item,
		"response.completed", `,"response":{"id":"r`+id+`","usage":{"input_tokens":10000,"output_tokens":5,"total_tokens":10005}}`)
}

func answerGemini(w http.ResponseWriter, next call) {
	part := `{"text":"pong"}`
	if next.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, next.tool, next.arguments)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":10000,"candidatesTokenCount":5,"totalTokenCount":10005}}`+"\n\n", part)
}

func answerChat(w http.ResponseWriter, id string, next call) {
	delta, stop := `"content":"pong"`, "stop"
	if next.tool != "" {
		function := fmt.Sprintf(`{"name":%q,"arguments":%s}`, next.tool, asJSON(next.arguments))
		delta, stop = `"tool_calls":[{"index":0,"id":"c`+id+`","type":"function","function":`+function+`}]`, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"id":%q,"model":"stub","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":10000,"completion_tokens":5,"total_tokens":10005,"prompt_tokens_details":{"cached_tokens":6000}}}`+"\n\ndata: [DONE]\n\n", id, delta, stop)
}

// longest returns the request that has the most of the conversation.
func (m *stubModel) longest() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	longest := ""
	for _, request := range m.requests {
		if len(request) >= len(longest) {
			longest = request
		}
	}
	return longest
}
