package sandbox

import (
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestADispatchMustFitItsWorkflow(t *testing.T) {
	w := teamWorld()
	w.Users = append(w.Users, worldfile.User{Login: "no-actions", Role: "write", Bot: true, NoActions: true})
	for name, text := range map[string]string{
		"listed": "on: [push, workflow_dispatch]\n",
		"bare":   "on:\n  schedule:\n    - cron: '1 * * * *'\n  workflow_dispatch:\n",
		"off":    "on: workflow_dispatch\n",
		"pushed": "# no workflow_dispatch\non:\n  push:\n",
		"broken": "on: [workflow_dispatch\n",
		"inputs": "on:\n  workflow_dispatch:\n    inputs:\n      a: {required: true}\n      b: {required: true, default: 1}\n",
	} {
		w.Files[gitrepo.WorkflowFolder+name+".yml"] = text
	}
	f := start(t, Options{World: w})
	f.call("owner", "PUT R/actions/workflows/off.yml/disable", "").want(204)
	for _, row := range []struct {
		login, workflow, body string
		status                int
		want                  string
	}{
		{"owner", "listed", `{"ref":"main"}`, 204, ""},
		{"owner", "bare", `{"ref":"main"}`, 204, ""},
		{"owner", "inputs", `{"ref":"main","inputs":{"a":"x"}}`, 204, ""},
		{"owner", "inputs", `{"ref":"main"}`, 422, "Required input 'a' not provided"},
		{"owner", "inputs", `{"ref":"main","inputs":{"a":"x","c":"y"}}`, 422, `"message":"Unexpected inputs provided: [\"c\"]"`},
		{"owner", "bare", `{"ref":"nowhere"}`, 422, "No ref found"},
		{"owner", "off", `{"ref":"main"}`, 422, "disabled workflow"},
		{"owner", "pushed", `{"ref":"main"}`, 422, "does not have"},
		{"owner", "broken", `{"ref":"main"}`, 422, "does not have"},
		{"no-actions", "bare", `{"ref":"main"}`, 403, "not accessible"},
	} {
		if r := f.call(row.login, "POST R/actions/workflows/"+row.workflow+".yml/dispatches", row.body); r.status != row.status || !strings.Contains(r.body, row.want) {
			t.Errorf("%s with %s: %d %s; want %d %s", row.workflow, row.body, r.status, r.body, row.status, row.want)
		}
	}
}

func TestOnlyAUserAssignsCopilot(t *testing.T) {
	w := teamWorld()
	w.Users = append(w.Users, worldfile.User{Login: hub.CopilotLogin, Role: "write", Bot: true}, worldfile.User{Login: "some-app", Role: "write", Bot: true})
	f := start(t, Options{World: w})
	const assign = `{"assignees":["copilot-swe-agent[bot]"]}`
	wantText(t, f.call("some-app", "POST R/issues/1/assignees", assign).want(201).body, `"assignees":[]`)
	issue := f.call("owner", "POST R/issues/1/assignees", assign).want(201).wantAt("assignees.0.login", "Copilot")

	mutation := `{"query":"mutation{addAssigneesToAssignable(input:{assignableId:\"` + issue.at("node_id") + `\",assigneeIds:[],agentAssignment:{}}){clientMutationId}}"}`
	wantText(t, f.call("owner", "POST /graphql", mutation).body, "GraphQL-Features")
}
