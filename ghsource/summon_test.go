package ghsource

import (
	"testing"

	"example.com/gh-wake/wake"
)

var toCopilot = wake.Summons{Item: ref(1), Branch: "main"}

func TestADispatchThatFailsNamesItsCure(t *testing.T) {
	h := serve(t, `"files": {
		".github/workflows/good.yml": "on: {workflow_dispatch: {inputs: {agent: {required: true}, pulse: {required: true}}}}",
		".github/workflows/bare.yml": "on: workflow_dispatch"}`)
	dispatch := func(login, file string) error {
		return h.client(login).Summon(t.Context(), wake.Summons{Agent: "cloud", Pulse: "p1", Workflow: file, Branch: "main"})
	}
	check(t, dispatch("github-actions", "good.yml"))
	fails(t, dispatch("owner", "gone.yml"), wake.Misused, "gone.yml", "404", "gh wake init --hosted")
	fails(t, dispatch("owner", "bare.yml"), wake.Misused, "Unexpected inputs", "the inputs agent and pulse")
	fails(t, dispatch("triager", "good.yml"), wake.Denied, "403", "actions: write")
}

func TestCopilotIsAssignedWithAUsersToken(t *testing.T) {
	h := serve(t, mixedBoard)
	fails(t, h.client("github-actions").Summon(t.Context(), toCopilot), wake.Denied, "acme/app#1", "does not offer Copilot")

	c := h.clientWith(Options{Token: StaticToken("github-actions"), CopilotToken: StaticToken("owner")})
	check(t, c.Summon(t.Context(), toCopilot))
	equal(t, "assignees", itemOf(t, c, ref(1)).Assignees, []wake.Login{wake.Copilot})
	check(t, c.Assign(t.Context(), wake.Assigning{Item: ref(1), Login: wake.Copilot, Undo: true}))
	equal(t, "assignees after the undo", itemOf(t, c, ref(1)).Assignees, nil)

	h.answer("addAssigneesToAssignable", `{"data":{"addAssigneesToAssignable":{"assignable":{"assignedActors":{"nodes":[]}}}}}`)
	fails(t, c.Summon(t.Context(), toCopilot), wake.Denied, "ignored the request")
}
