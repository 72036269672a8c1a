package sandbox

import (
	"testing"
)

func TestTheRealGH(t *testing.T) {
	needProgram(t, "gh")
	t.Parallel()
	f := start(t, Options{World: teamWorld(), Schema: schemaPath()})
	ada := f.checkout("ada-bot")
	gh := func(args ...string) string {
		t.Helper()
		return ada.run("gh", args...)
	}
	wantText(t, gh("api", "user"), `"login":"ada-bot"`)
	wantText(t, gh("api", "--paginate", "repos/{owner}/{repo}/issues?per_page=2", "--jq", ".[].number"), "6\n4\n3\n2\n1")
	wantText(t, gh("project", "item-list", "1", "--owner", "acme", "--limit", "100", "--format", "json"), `"status":"Todo"`)
	wantText(t, f.logged.String(), `"points":101`)

	wantText(t, gh("issue", "create", "--title", "Fresh", "--body", "b", "--assignee", "@me"), "/issues/7")
	gh("issue", "comment", "7", "--body", "Noted")
	wantText(t, gh("issue", "view", "7", "--comments"), "Noted")
	gh("issue", "close", "7")
	wantText(t, gh("issue", "list", "--state", "closed", "--assignee", "ada-bot"), "Fresh")

	ada.commit("work", "work")
	ada.run("git", "push", "origin", "HEAD:work")
	wantText(t, gh("pr", "create", "--head", "work", "--title", "Work", "--body", "Fixes #1"), "/pull/8")
	wantText(t, ada.fails("gh", "pr", "review", "8", "--approve"), "Can not approve your own")
	gh("pr", "review", "6", "--approve")
	wantText(t, gh("pr", "view", "6"), "ada-bot (Approved)")
	gh("pr", "merge", "8", "--squash")
	wantText(t, gh("pr", "list", "--state", "merged"), "Work")
	wantText(t, gh("issue", "view", "1", "--json", "state"), "CLOSED")
}
