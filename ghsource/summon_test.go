package ghsource

import (
	"testing"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var toCopilot = model.Summons{Item: ref(1), Branch: "main"}

func TestADispatchThatFailsNamesItsCure(t *testing.T) {
	h := serve(t, `"files": {
		".github/workflows/good.yml": "on: {workflow_dispatch: {inputs: {agent: {required: true}, pulse: {required: true}}}}",
		".github/workflows/bare.yml": "on: workflow_dispatch"}`)
	dispatch := func(login, file string) error {
		return h.client(login).Summon(t.Context(), model.Summons{Agent: "cloud", Pulse: "p1", Workflow: file, Branch: "main"})
	}
	check(t, dispatch("github-actions", "good.yml"))
	fails(t, dispatch("owner", "gone.yml"), fault.Misused, "gone.yml", "404", "gh wake init --hosted")
	fails(t, dispatch("owner", "bare.yml"), fault.Misused, "Unexpected inputs", "the inputs agent and pulse")
	fails(t, dispatch("triager", "good.yml"), fault.Denied, "403", "actions: write")
}

func TestCopilotIsAssignedWithAUsersToken(t *testing.T) {
	h := serve(t, mixedBoard)
	fails(t, h.client("github-actions").Summon(t.Context(), toCopilot), fault.Denied, "acme/app#1", "does not offer Copilot")

	c := h.clientWith(Options{Token: StaticToken("github-actions"), CopilotToken: StaticToken("owner")})
	check(t, c.Summon(t.Context(), toCopilot))
	equal(t, "assignees", itemOf(t, c, ref(1)).Assignees, []model.Login{model.Copilot})
	check(t, c.Assign(t.Context(), model.Assigning{Item: ref(1), Login: model.Copilot, Undo: true}))
	equal(t, "assignees after the undo", itemOf(t, c, ref(1)).Assignees, nil)

	h.answer("addAssigneesToAssignable", `{"data":{"addAssigneesToAssignable":{"assignable":{"assignedActors":{"nodes":[]}}}}}`)
	fails(t, c.Summon(t.Context(), toCopilot), fault.Denied, "ignored the request")
}
