package codex

import (
	"encoding/json"
	"errors"
	"strings"

	"example.com/gh-wake/internal/harness"
)

type serverWindow struct {
	UsedPercent float64 `json:"usedPercent"`
	ResetsAt    int64   `json:"resetsAt"`
}

type serverUsage struct {
	Input  int64 `json:"inputTokens"`
	Output int64 `json:"outputTokens"`
	Total  int64 `json:"totalTokens"`
}

// serverNews is the parameters of any notification that matters.
type serverNews struct {
	Thread harness.SessionID `json:"threadId"`
	Item   item              `json:"item"`
	Usage  struct {
		Total, Last serverUsage
		Window      int64 `json:"modelContextWindow"`
	} `json:"tokenUsage"`
	Limits struct{ Primary, Secondary serverWindow } `json:"rateLimits"`
	Turn   struct {
		Status string `json:"status"`
		Error  struct {
			Message string    `json:"message"`
			Info    errorInfo `json:"codexErrorInfo"`
		} `json:"error"`
	} `json:"turn"`
}

type threadParams struct {
	Thread   harness.SessionID `json:"threadId,omitempty"`
	Dir      string            `json:"cwd"`
	Approval string            `json:"approvalPolicy"`
	Model    string            `json:"model,omitempty"`
}

type textInput struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type turnParams struct {
	Thread  harness.SessionID `json:"threadId"`
	Input   []textInput       `json:"input"`
	Sandbox json.RawMessage   `json:"sandboxPolicy,omitempty"`
}

// serverTurn is one conversation with the app-server.
type serverTurn struct {
	progress
	job harness.Job
}

// NewClient returns our side of one turn's conversation with the app-server.
func NewClient(job harness.Job) harness.RPCClient { return &serverTurn{job: job} }

func (t *serverTurn) Run(peer *harness.RPCPeer) error {
	if err := peer.Call("initialize", json.RawMessage(`{"clientInfo":{"name":"gh-wake","version":"1"}}`),
		nil); err != nil {
		return err
	}
	peer.Notify("initialized")
	method := "thread/start"
	if t.job.Resume.ID != "" {
		method = "thread/resume"
	}
	var opened struct {
		Thread struct{ ID harness.SessionID }
	}
	// codex accepts the user's --model, and its app-server ignores it.
	thread := threadParams{
		Thread: t.job.Resume.ID, Dir: t.job.Dir, Approval: "never",
		Model: option(t.job.Subscription.Command, "", "--model"),
	}
	if err := peer.Call(method, thread, &opened); err != nil {
		return err
	}
	t.thread = opened.Thread.ID
	turn := turnParams{Thread: t.thread, Input: []textInput{{"text", t.job.Prompt()}}}
	if t.job.Unrestricted() {
		turn.Sandbox = json.RawMessage(`{"type":"dangerFullAccess"}`)
	}
	err := peer.Call("turn/start", turn, nil)
	for err == nil && t.status == "" {
		err = peer.Receive()
	}
	return err
}

func (*serverTurn) Serve(string, json.RawMessage) (any, *harness.RPCError) {
	return nil, &harness.RPCError{Code: harness.MethodNotFound, Message: "nobody attends this turn"}
}

func (t *serverTurn) Notice(method string, params json.RawMessage) {
	var news serverNews
	_ = json.Unmarshal(params, &news) // other notifications give some of these names other shapes
	if strings.HasPrefix(method, "item/") || strings.HasPrefix(method, "turn/") {
		t.job.Heard()
	}
	if news.Thread != "" && news.Thread != t.thread {
		return // a subagent has a thread of its own
	}
	switch method {
	case "turn/started":
		t.running = t.thread
		t.job.Started(t.thread)
	case "item/completed":
		if news.Item.Type == "agentMessage" {
			t.message = news.Item.Text
		} else if news.Item.Status == "declined" {
			t.deny(news.Item.Command)
		}
	case "thread/tokenUsage/updated":
		t.usage, t.context, t.window = tokenUsage(news.Usage.Total), news.Usage.Last.Total, news.Usage.Window
	case "account/rateLimits/updated":
		t.reset = lastReset(t.reset, usageWindow(news.Limits.Primary), usageWindow(news.Limits.Secondary))
	case "turn/completed":
		t.status, t.failure = news.Turn.Status, turnError(news.Turn.Error)
	}
}

func (t *serverTurn) Conclude(err, exit error) harness.Report {
	report := t.report(t.job)
	if refusal, refused := errors.AsType[*harness.RPCError](err); refused {
		report.BlameMachine("its harness refused the turn: " + refusal.Message)
	} else if report.Outcome == "" {
		report.Crashed(exit, t.running != "", t.job.Files)
	}
	return report
}
