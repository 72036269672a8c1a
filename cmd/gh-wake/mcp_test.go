package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPOverStdio(t *testing.T) {
	t.Parallel()
	world := defaultWorld(t)
	world.Files[".github/wake.yml"] += "reviews: cross-family\n"
	u := newUser(t, world)
	server := exec.Command("gh-wake", "mcp", "--as", "ada")
	server.Dir, server.Env = u.dir, u.env
	if err := os.WriteFile(filepath.Join(u.dir, "work.txt"), []byte("Work\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.run("git", "add", ".")
	u.run("git", "commit", "-qm", "Work")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	expect(t, "tools", slices.Sorted(slices.Values(names)),
		"ask", "claim_item", "file", "list_queue", "next_item", "read", "review", "say", "submit", "sunset", "verify", "who_is_online", "why")

	reason := strings.TrimSpace(u.run("gh-wake", "why", "5", "--jq", ".reason"))
	for _, step := range []struct {
		tool, arguments, want string
		refused               bool
	}{
		{tool: "who_is_online", arguments: `{"family":"codex"}`, want: `"agents":[{"name":"bo","family":"codex","participationStatus":"active","online":false,"signalStatus":"offline"`},
		{tool: "list_queue", arguments: `{"limit":1}`, want: `"queue":[{"item":"acme/app#2","kind":"backlog","title":"Cache the avatars"}]`},
		{tool: "why", arguments: `{"subject":"5"}`, want: `"reason":"` + reason + `"`},
		{tool: "next_item", arguments: `{}`, want: `"item":"acme/app#2","agent":"ada"`},
		{tool: "claim_item", arguments: `{"item":"#2","agent":"bo"}`, want: "claimed by ada", refused: true},
		{tool: "sunset", arguments: `{"summary":"Half done","avoid":["#1"]}`, want: `"pickup":[{"item":"acme/app#2","kind":"continue","scope":"Cache the avatars","effort":"unknown","assigned":true},{"item":"acme/app#3"`},
		{tool: "claim_item", arguments: `{"item":"#2","release":true}`, want: `"item":"acme/app#2"`},
		{tool: "claim_item", arguments: `{"item":2,"agent":"bo"}`, want: `Half done`},
		{tool: "who_is_online", arguments: `{}`, want: `"signalStatus":"online"`},
		{tool: "claim_item", arguments: `{"item":"two"}`, want: "write 12, #12", refused: true},
		{tool: "why", arguments: `{"subject":"zed"}`, want: "unknown agent", refused: true},

		{tool: "read", arguments: `{"item":1}`, want: `"title":"Paginate the list"`},
		{tool: "submit", arguments: `{"item":1,"title":"Pages"}`, want: "gh wake claim acme/app#1", refused: true},
		{tool: "claim_item", arguments: `{"item":1}`, want: `"item":"acme/app#1"`},
		{tool: "say", arguments: `{"text":"On it"}`, want: "issues/1#issuecomment"},
		{tool: "verify", arguments: `{}`, want: `"ok":true,"size":{"commits":1`},
		{tool: "submit", arguments: `{"title":"Pages"}`, want: `"item":"acme/app#7"`},
		{tool: "review", arguments: `{"item":7,"verdict":"approve"}`, want: "acme/app#7", refused: true},
		{tool: "claim_item", arguments: `{"item":7,"agent":"bo"}`, want: `"kind":"review"`},
		{tool: "review", arguments: `{"item":7,"agent":"bo","verdict":"fine"}`, want: "request-changes", refused: true},
		{tool: "review", arguments: `{"item":7,"agent":"bo","verdict":"request-changes","findings":[{"path":"work.txt","line":1,"text":"Too short"}]}`, want: "pull/7#"},
		{tool: "read", arguments: `{"item":7}`, want: "Too short"},
		{tool: "file", arguments: `{"item":2,"agent":"bo","title":"Expire them","blockedBy":[1]}`, want: `"item":"acme/app#8"`},
		{tool: "ask", arguments: `{"item":2,"agent":"bo","text":"Which size?","options":["Small","Large"]}`, want: "issues/2#issuecomment"},
		{tool: "read", arguments: `{"item":2}`, want: "Large"},
	} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.arguments)})
		if err != nil {
			t.Fatalf("%s %s: %v", step.tool, step.arguments, err)
		}
		if text := result.Content[0].(*sdk.TextContent).Text; result.IsError != step.refused || !strings.Contains(text, step.want) {
			t.Errorf("%s %s gave %s (error: %t), want %s", step.tool, step.arguments, text, result.IsError, step.want)
		}
	}
	if err := session.Close(); err != nil {
		t.Errorf("the server did not end cleanly: %v", err)
	}
}
