package ghsource

import (
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestTryReadsSendsEveryQueryAndOnlyReads(t *testing.T) {
	h := serveChecked(t, mixedBoard, schemaPath(t))
	c := h.clientWith(Options{Token: StaticToken("owner"), StateBranch: "wake-state"})
	home, err := c.Home(t.Context())
	check(t, err)
	for _, trial := range c.TryReads(t.Context(), home, model.Backlog{}) {
		if trial.Err != nil || trial.Lacks != "" {
			t.Errorf("%+v", trial)
		}
	}
	queries := map[string]bool{}
	for _, r := range h.sent("/graphql") {
		queries[r.Query] = true
		equal(t, "is a mutation", strings.HasPrefix(r.Query, "mutation"), false)
	}
	reads := slices.DeleteFunc(querySites(t), func(site string) bool {
		file, _, _ := strings.Cut(site, ":")
		return slices.Contains([]string{"effect.go", "build.go", "summon.go", "once.go", "merge.go", "pull_state.go", "revert.go"}, file) // their reads belong to a write
	})
	if len(queries) != len(reads) {
		t.Errorf("TryReads sent %d distinct queries, but the package has %d; make it send each of:\n%s", len(queries), len(reads), strings.Join(reads, "\n"))
	}
}

func TestAccessTellsNoScopesFromAKindOfTokenWithout(t *testing.T) {
	h := serve(t, "")
	access, err := h.client("triager").Access(t.Context())
	check(t, err)
	equal(t, "a triager's access", access, Access{})

	for header, want := range map[string][]string{"repo, read:project": {"repo", "read:project"}, "": {}} {
		h.answer("/repos/acme/app", `{"permissions":{"push":true}}`, "X-OAuth-Scopes", header)
		access, err = h.client("owner").Access(t.Context())
		check(t, err)
		equal(t, "access", access, Access{Scopes: want, ProjectScopes: want, Push: true})
	}
}
