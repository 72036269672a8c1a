package acp

import (
	"cmp"
	"encoding/json"

	"example.com/gh-wake/internal/harness"
	"github.com/coder/acp-go-sdk"
)

// toolCall is what an agent asks permission for.
type toolCall struct {
	kind  acp.ToolKind
	title string
	input json.RawMessage
}

func (c toolCall) updated(update acp.ToolCallUpdate) toolCall {
	patch(&c.kind, update.Kind)
	patch(&c.title, update.Title)
	patch(&c.input, update.RawInput)
	return c
}

func patch[T any](field *T, change acp.Patch[T]) {
	if value, set := change.Value(); set {
		*field = value
	}
}

// command returns the shell line that a call would run, if it runs one.
func (c toolCall) command() string {
	var input struct {
		Command string `json:"command"`
	}
	switch {
	case c.kind != acp.ToolKindExecute:
		return ""
	case json.Unmarshal(c.input, &input) == nil && input.Command != "":
		return input.Command
	}
	return c.title // Gemini gives nothing else
}

func (t *turn) Serve(method string, params json.RawMessage) (any, *harness.RPCError) {
	var request acp.RequestPermissionRequest
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, &harness.RPCError{Code: harness.MethodNotFound, Message: "Method not found"}
	} else if err := json.Unmarshal(params, &request); err != nil {
		return nil, &harness.RPCError{Code: harness.InvalidParams, Message: err.Error()}
	}
	return acp.RequestPermissionResponse{Outcome: t.answer(request)}, nil
}

func (t *turn) answer(request acp.RequestPermissionRequest) acp.RequestPermissionOutcome {
	t.work()
	t.message = nil
	call, wanted := t.tools[request.ToolCall.ToolCallId].updated(request.ToolCall), acp.PermissionOptionKindAllowOnce
	// Under the profile settings, it does not ask for what its settings allow.
	if !t.job.Unrestricted() {
		wanted = acp.PermissionOptionKindRejectOnce
		t.report.Deny(cmp.Or(call.command(), string(call.kind), "tool"))
	}
	// An answer for always would be written to the user's own settings.
	for _, option := range request.Options {
		if option.Kind == wanted {
			return acp.NewRequestPermissionOutcomeSelected(option.OptionId)
		}
	}
	return acp.NewRequestPermissionOutcomeCancelled()
}
