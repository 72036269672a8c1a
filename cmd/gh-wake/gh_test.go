package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestRealGH(t *testing.T) {
	needProgram(t, "gh")
	t.Parallel()
	u := newUser(t, defaultWorld(t))
	expect(t, "gh api", strings.Fields(u.run("gh", "api", "repos/acme/app/issues/1", "--jq", ".state")), "open")

	extension := u
	extension.dir = filepath.Join(t.TempDir(), "gh-wake")
	program, err := exec.LookPath("gh-wake")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(extension.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(program, filepath.Join(extension.dir, filepath.Base(program))); err != nil {
		t.Fatal(err)
	}
	extension.run("gh", "extension", "install", ".")

	// Without the addresses that Actions sets, it must find GitHub as gh does.
	u = u.with("GITHUB_API_URL=", "GITHUB_GRAPHQL_URL=", "GITHUB_SERVER_URL=")
	expect(t, "gh wake tick", strings.Fields(u.run("gh", "wake", "tick", "--jq", ".committed, (.pulses[] | .agent, .item)")),
		"true", "ada", "acme/app#2", "bo", "acme/app#1")
	u.run("gh", "wake", "claim", "2", "--as", "ada")
	expect(t, "the claim as gh project item-list shows it",
		strings.Fields(u.run("gh", "project", "item-list", "2", "--owner", "acme", "--format", "json", "--jq", `.items[] | select(.content.number == 2) | .status, .assignees[]`)),
		"In", "Progress", "ada-bot")
}

// The docs and the cures name these commands, which go by a workflow's id.
func TestRealGHRunsAndListsAWorkflow(t *testing.T) {
	needProgram(t, "gh")
	t.Parallel()
	world := defaultWorld(t)
	world.Files[".github/workflows/wake.yml"] = "on: workflow_dispatch\n"
	world.Workflows = []worldfile.Workflow{{File: "wake.yml", Runs: []worldfile.WorkflowRun{{Conclusion: "failure"}}}}
	u := newUser(t, world)
	u.run("gh", "workflow", "run", "wake.yml")
	expect(t, "gh run list", strings.Fields(u.run("gh", "run", "list", "--workflow", "wake.yml", "--json", "conclusion", "--jq", ".[].conclusion")), "failure")
}
