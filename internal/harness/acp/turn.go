package acp

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/coder/acp-go-sdk"
)

const (
	authRequired    = -32000
	maxMessageBytes = harness.KeptBytes
	// Past this, earlier tool calls are forgotten. One that asks for permission is recent.
	maxToolBytes = 2 * harness.MaxLineBytes
)

// turn is one conversation.
type turn struct {
	job     harness.Job
	servers []acp.McpServer

	isCopilot bool
	session   harness.SessionID // set when the prompt is sent, as a loaded session first replays its past
	running   bool
	message   []byte
	failure   string // Copilot's last words, if they are an error
	toolBytes int
	tools     map[acp.ToolCallId]toolCall
	report    harness.Report
	end       acp.PromptResponse
}

func (t *turn) Run(peer *harness.RPCPeer) (err error) {
	peer.Version = "2.0"
	var hello acp.InitializeResponse
	if err := peer.Call(acp.AgentMethodInitialize, acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber},
		&hello); err != nil {
		return err
	}
	t.isCopilot = hello.AgentInfo != nil && hello.AgentInfo.Name == "Copilot"
	opened := acp.NewSessionResponse{SessionId: acp.SessionId(t.job.Resume.ID)}
	switch {
	case hello.ProtocolVersion != acp.ProtocolVersionNumber:
		err = &harness.RPCError{Message: fmt.Sprintf("it speaks version %d of the protocol, and gh-wake %d; "+
			"upgrade the older one", hello.ProtocolVersion, acp.ProtocolVersionNumber)}
	case opened.SessionId == "":
		err = peer.Call(acp.AgentMethodSessionNew, acp.NewSessionRequest{Cwd: t.job.Dir, McpServers: t.servers},
			&opened)
	case hello.AgentCapabilities.LoadSession:
		err = peer.Call(acp.AgentMethodSessionLoad, acp.LoadSessionRequest{
			SessionId: opened.SessionId, Cwd: t.job.Dir, McpServers: t.servers,
		}, nil)
	default:
		err = errors.ErrUnsupported // a fresh session needs the whole brief
	}
	if err != nil {
		return err
	}
	t.session = harness.SessionID(opened.SessionId)
	return peer.Call(acp.AgentMethodSessionPrompt, acp.PromptRequest{
		SessionId: opened.SessionId, Prompt: []acp.ContentBlock{acp.TextBlock(t.job.Prompt())},
	}, &t.end)
}

func (t *turn) Notice(method string, params json.RawMessage) {
	var news acp.SessionNotification
	if method != acp.ClientMethodSessionUpdate || t.session == "" || json.Unmarshal(params, &news) != nil {
		return
	}
	switch update := news.Update; {
	case update.UsageUpdate != nil:
		usage := update.UsageUpdate
		t.report.Spend.Context, t.report.Spend.Window = usage.Used, usage.Size
		if usage.Cost != nil && usage.Cost.Currency == "USD" {
			t.report.Spend.Cost = model.Dollars(usage.Cost.Amount)
		}
	case update.AgentMessageChunk != nil && update.AgentMessageChunk.Content.Text != nil:
		t.hear(update.AgentMessageChunk.Content.Text.Text)
	case update.ToolCall != nil:
		call := update.ToolCall
		if t.toolBytes += len(params); t.toolBytes > maxToolBytes {
			clear(t.tools)
			t.toolBytes = len(params)
		}
		t.message, t.tools[call.ToolCallId] = nil, toolCall{kind: call.Kind, title: call.Title, input: call.RawInput}
		t.work()
	case update.AgentMessageChunk != nil || update.AgentThoughtChunk != nil || update.ToolCallUpdate != nil ||
		update.Plan != nil:
		t.work() // the other updates come without a turn too
	}
}

// hear takes a piece of the agent's message. Copilot sends its own remarks,
// retries and errors in the same way, each as one piece, and then ends as if all were well.
func (t *turn) hear(text string) {
	switch {
	case t.isCopilot && strings.HasPrefix(text, "Info: "):
		if !t.running {
			t.work()
		}
		return
	case t.isCopilot && strings.HasPrefix(text, "Error: "):
		t.work()
		t.failure = text
	default:
		t.work()
	}
	t.message = list.Tail(append(t.message, text...), maxMessageBytes)
}

func (t *turn) work() {
	t.running, t.failure = true, ""
	t.job.Heard()
	t.job.Started(t.session)
}

func (t *turn) Conclude(err, exit error) harness.Report {
	report := t.report
	report.Account(t.session, model.Spend{Cost: report.Spend.Cost}, t.job.Resume)
	if usage := t.end.Usage; usage != nil {
		report.Spend.Input, report.Spend.Output = usage.InputTokens, usage.OutputTokens
		// OpenCode counts what was cached beside its input, and the others in it.
		if cached := usage.CachedReadTokens; cached != nil && usage.TotalTokens >= usage.InputTokens+*cached+
			usage.OutputTokens {
			report.Spend.Input += *cached
		}
	}
	switch refusal, refused := errors.AsType[*harness.RPCError](err); {
	case refused:
		t.explain(&report, refusal.Code, strings.TrimSpace(refusal.Message+" "+string(refusal.Data)))
	case err != nil:
		report.Crashed(exit, t.running, t.job.Files)
	case t.end.StopReason == acp.StopReasonMaxTokens: // Gemini's word for a full context
		report.Overflowed(t.resumed())
	case !t.running:
		report.BlameMachine("its harness ended the turn without a word; check its model by prompting it in a terminal")
	case t.failure != "":
		t.explain(&report, 0, t.failure)
	case t.end.StopReason == acp.StopReasonEndTurn:
		report.Finish(string(t.message))
	default:
		report.GaveUp(string(t.end.StopReason))
	}
	return report
}

// The protocol has no codes for these, and OpenCode and Copilot pass on little but their vendor's words.
var (
	quotaSpent  = regexp.MustCompile(`(?i)\bquota\b|(rate|usage) limit`)
	contextFull = regexp.MustCompile(
		`(?i)maximum context length|exceeds the context window|prompt is too long|ContextOverflow`)
)

func (t *turn) explain(report *harness.Report, code int, text string) {
	status, login := code, t.job.LoginCure(OwnLogin)
	if code < http.StatusBadRequest {
		status = harness.StatusIn(text)
	}
	switch {
	case code == authRequired || harness.SaysLoggedOut(text):
		report.LoggedOut(login)
	case status == http.StatusTooManyRequests ||
		(status == 0 || status == http.StatusPaymentRequired) && quotaSpent.MatchString(text):
		report.Limit(text, time.Time{}) // it has done its own retrying
	case t.session == "":
		report.BlameMachine("its harness refused the turn: " + text)
	case contextFull.MatchString(text):
		report.Overflowed(t.resumed())
	default:
		report.Refused(status, text, login)
	}
}

func (t *turn) resumed() bool { return t.session == t.job.Resume.ID }
