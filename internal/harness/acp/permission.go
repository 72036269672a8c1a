package acp

import (
	"cmp"
	"encoding/json"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/list"
	"github.com/coder/acp-go-sdk"
)

// nameOfCall returns the shell line that a tool call would run, or else its kind. The agent may have announced
// the call earlier, and its request then has only what has changed.
func nameOfCall(announcement, request json.RawMessage) string {
	var call struct {
		Kind     acp.ToolKind
		Title    string
		RawInput struct{ Command string }
	}
	for _, message := range []json.RawMessage{announcement, request} {
		_ = json.Unmarshal(message, &struct{ Update, ToolCall any }{&call, &call}) // an input has any shape
	}
	if call.Kind == acp.ToolKindExecute {
		return cmp.Or(call.RawInput.Command, call.Title, string(call.Kind)) // Gemini gives only a title
	}
	return cmp.Or(string(call.Kind), "tool")
}

func (c *Client) Serve(method string, params json.RawMessage) (any, *harness.RPCError) {
	var request acp.RequestPermissionRequest
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, &harness.RPCError{Code: harness.MethodNotFound, Message: "Method not found"}
	} else if err := json.Unmarshal(params, &request); err != nil {
		return nil, &harness.RPCError{Code: harness.InvalidParams, Message: err.Error()}
	}
	c.noteWork()
	c.message = nil
	wanted, outcome := acp.PermissionOptionKindAllowOnce, acp.NewRequestPermissionOutcomeCancelled()
	// With --permissions settings, an agent asks only for what its settings do not allow.
	if !c.job.Unrestricted() {
		wanted = acp.PermissionOptionKindRejectOnce
		c.report.Deny(nameOfCall(c.tools[request.ToolCall.ToolCallId], params))
	}
	// An answer for always would be written to the user's own settings.
	if option, ok := list.Find(request.Options, func(o acp.PermissionOption) bool { return o.Kind == wanted }); ok {
		outcome = acp.NewRequestPermissionOutcomeSelected(option.OptionId)
	}
	return acp.RequestPermissionResponse{Outcome: outcome}, nil
}
