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
	authRequired = -32000
	// Past this, earlier tool calls are forgotten. One that asks for permission is recent.
	maxToolBytes = 2 * harness.MaxLineBytes
)

// Client is our side of one turn's conversation, as a [harness.RPCClient].
type Client struct {
	job harness.Job

	isCopilot bool
	session   harness.SessionID // set when the prompt is sent, as a loaded session first replays its past
	running   bool
	message   []byte
	failure   string // Copilot's last words, if they are an error
	toolBytes int
	tools     map[acp.ToolCallId]json.RawMessage // the notifications that announced them
	report    harness.Report
	end       acp.PromptResponse
}

func (c *Client) Run(peer *harness.RPCPeer) (err error) {
	peer.Version = "2.0"
	var hello acp.InitializeResponse
	if err := peer.Call(acp.AgentMethodInitialize, acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber},
		&hello); err != nil {
		return err
	}
	c.isCopilot = hello.AgentInfo != nil && hello.AgentInfo.Name == "Copilot"
	opened := acp.NewSessionResponse{SessionId: acp.SessionId(c.job.Resume.ID)}
	switch {
	case hello.ProtocolVersion != acp.ProtocolVersionNumber:
		err = &harness.RPCError{Message: fmt.Sprintf("it speaks version %d of the protocol, and gh-wake %d; "+
			"upgrade the older one", hello.ProtocolVersion, acp.ProtocolVersionNumber)}
	case opened.SessionId == "":
		err = peer.Call(acp.AgentMethodSessionNew,
			acp.NewSessionRequest{Cwd: c.job.Dir, McpServers: serversOf(c.job)}, &opened)
	case hello.AgentCapabilities.LoadSession:
		err = peer.Call(acp.AgentMethodSessionLoad, acp.LoadSessionRequest{
			SessionId: opened.SessionId, Cwd: c.job.Dir, McpServers: serversOf(c.job),
		}, nil)
	default:
		err = errors.ErrUnsupported // a fresh session needs the whole brief
	}
	if err != nil {
		return err
	}
	c.session = harness.SessionID(opened.SessionId)
	return peer.Call(acp.AgentMethodSessionPrompt, acp.PromptRequest{
		SessionId: opened.SessionId, Prompt: []acp.ContentBlock{acp.TextBlock(c.job.Prompt())},
	}, &c.end)
}

func (c *Client) Notice(method string, params json.RawMessage) {
	var news acp.SessionNotification
	if method != acp.ClientMethodSessionUpdate || c.session == "" || json.Unmarshal(params, &news) != nil {
		return
	}
	switch update := news.Update; {
	case update.UsageUpdate != nil:
		usage := update.UsageUpdate
		c.report.Spend.Context, c.report.Spend.Window = usage.Used, usage.Size
		if usage.Cost != nil && usage.Cost.Currency == "USD" {
			c.report.Spend.Cost = model.Dollars(usage.Cost.Amount)
		}
	case update.AgentMessageChunk != nil && update.AgentMessageChunk.Content.Text != nil:
		c.hear(update.AgentMessageChunk.Content.Text.Text)
	case update.ToolCall != nil:
		if c.toolBytes += len(params); c.toolBytes > maxToolBytes {
			clear(c.tools)
			c.toolBytes = len(params)
		}
		c.message, c.tools[update.ToolCall.ToolCallId] = nil, params
		c.noteWork()
	case update.AgentMessageChunk != nil || update.AgentThoughtChunk != nil || update.ToolCallUpdate != nil ||
		update.Plan != nil:
		c.noteWork() // the other updates come without a turn too
	}
}

// hear takes a piece of the agent's message. Copilot sends its own remarks,
// retries and errors in the same way, each as one piece, and then ends as if all were well.
func (c *Client) hear(text string) {
	if c.isCopilot && strings.HasPrefix(text, "Info: ") {
		if !c.running {
			c.noteWork()
		}
		return
	}
	c.noteWork()
	if c.isCopilot && strings.HasPrefix(text, "Error: ") {
		c.failure = text
	}
	c.message = list.Tail(append(c.message, text...), harness.KeptBytes)
}

func (c *Client) noteWork() {
	c.running, c.failure = true, ""
	c.job.Heard()
	c.job.Started(c.session)
}

func (c *Client) Conclude(err, exit error) harness.Report {
	report := &c.report
	report.SetSession(c.session, model.Spend{Cost: report.Spend.Cost}, c.job.Resume)
	if usage := c.end.Usage; usage != nil {
		report.Spend.Input, report.Spend.Output = usage.InputTokens, usage.OutputTokens
		// OpenCode counts what was cached beside its input, and the others in it.
		cached := usage.CachedReadTokens
		if cached != nil && usage.TotalTokens >= usage.InputTokens+*cached+usage.OutputTokens {
			report.Spend.Input += *cached
		}
	}
	switch refusal, refused := errors.AsType[*harness.RPCError](err); {
	case refused:
		c.explain(refusal.Code, strings.TrimSpace(refusal.Message+" "+string(refusal.Data)))
	case err != nil:
		report.Crashed(exit, c.running, c.job.Files)
	case c.end.StopReason == acp.StopReasonMaxTokens: // Gemini's word for a full context
		report.Overflowed()
	case !c.running:
		report.BlameMachine("its harness ended the turn without a word; check its model by prompting it in a terminal")
	case c.failure != "":
		c.explain(0, c.failure)
	case c.end.StopReason == acp.StopReasonEndTurn:
		report.Finish(string(c.message))
	default:
		report.GaveUp(string(c.end.StopReason))
	}
	return *report
}

// The protocol has no codes for these, and OpenCode and Copilot pass on little but their vendor's words.
var (
	quotaSpent  = regexp.MustCompile(`(?i)\bquota\b|(rate|usage) limit`)
	contextFull = regexp.MustCompile(
		`(?i)maximum context length|exceeds the context window|prompt is too long|ContextOverflow`)
)

func (c *Client) explain(code int, text string) {
	report, status, login := &c.report, code, c.job.LoginCure(OwnLoginCure)
	if code < http.StatusBadRequest {
		status = harness.StatusIn(text)
	}
	switch {
	case code == authRequired || harness.SaysLoggedOut(text):
		report.LoggedOut(login)
	case status == http.StatusTooManyRequests ||
		(status == 0 || status == http.StatusPaymentRequired) && quotaSpent.MatchString(text):
		report.Limit(text, time.Time{}) // it has done its own retrying
	case c.session == "":
		report.BlameMachine("its harness refused the turn: " + text)
	case contextFull.MatchString(text):
		report.Overflowed()
	default:
		report.VendorError(status, text, login)
	}
}
