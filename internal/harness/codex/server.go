package codex

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

// appServer is codex app-server, started for one turn.
type appServer struct{ config.Subscription }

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
		Total  serverUsage `json:"total"`
		Last   serverUsage `json:"last"`
		Window int64       `json:"modelContextWindow"`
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

func (s appServer) Deliver(ctx context.Context, job harness.Job) harness.Report {
	argv := slices.Concat(s.Command, []string{"app-server"}, overrides(job))
	return harness.DeliverRPC(ctx, argv, job, &serverTurn{server: s, job: job})
}

// serverTurn is one conversation with the app-server.
type serverTurn struct {
	server appServer
	job    harness.Job

	thread, running harness.SessionID
	report          harness.Report
	message         string
	reset           time.Time
	end             serverNews
}

func (*serverTurn) Version() string { return "" }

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
		Thread struct {
			ID harness.SessionID `json:"id"`
		} `json:"thread"`
	}
	// codex accepts the user's --model, and its app-server ignores it.
	thread := threadParams{
		Thread: t.job.Resume.ID, Dir: t.job.Dir, Approval: "never", Model: option(t.server.Command, "--model"),
	}
	if err := peer.Call(method, thread, &opened); err != nil {
		return err
	}
	t.thread = opened.Thread.ID
	turn := turnParams{Thread: t.thread, Input: []textInput{{"text", t.job.Prompt()}}}
	if fullAccess(t.server.Subscription, t.job) {
		turn.Sandbox = json.RawMessage(`{"type":"dangerFullAccess"}`)
	}
	err := peer.Call("turn/start", turn, nil)
	for err == nil && t.end.Turn.Status == "" {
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
			t.report.Deny(withoutShell(news.Item.Command))
		}
	case "thread/tokenUsage/updated":
		usage := news.Usage
		t.report.Spend = model.Spend{
			Input: usage.Total.Input, Output: usage.Total.Output, Context: usage.Last.Total, Window: usage.Window,
		}
	case "account/rateLimits/updated":
		t.reset = lastReset(t.reset, usageWindow(news.Limits.Primary), usageWindow(news.Limits.Secondary))
	case "turn/completed":
		t.end = news
	}
}

func (t *serverTurn) Conclude(err, exit error) harness.Report {
	report, turn := t.report, t.end.Turn
	report.Account(t.running, model.Spend{Input: report.Spend.Input, Output: report.Spend.Output}, t.job.Resume)
	switch turn.Status {
	case "completed":
		report.Finish(t.message)
	case "failed":
		login := harness.LoginCure(t.server.Subscription, ownLogin)
		turnError(turn.Error).explain(&report, t.reset, t.running == t.job.Resume.ID, login)
	case "interrupted":
		report.GaveUp(turn.Status)
	}
	if refusal, refused := errors.AsType[*harness.RPCError](err); refused {
		report.BlameMachine("its harness refused the turn: " + refusal.Message)
	} else if report.Outcome == "" {
		report.Crashed(exit, t.running != "", t.job.Files)
	}
	return report
}
