package ghsource

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

func itemOf(t *testing.T, c *Client, item model.Ref) model.Item {
	t.Helper()
	return known(t, fill(t, c, model.Needs{Items: []model.Ref{item}}).Items[item])
}

func TestItemDetails(t *testing.T) {
	h := serve(t, `"issues": [
		{"number":1, "title":"Main", "author":"Ada-Bot", "assignees":["ada-bot"], "labels":["bug"], "parent":4, "blockedBy":[2,3]},
		{"number":2, "author":"ghost"}, {"number":3, "state":"CLOSED", "stateReason":"NOT_PLANNED", "parent":4},
		{"number":4, "author":"github-actions", "blockedBy":[2]}],
		"pulls": [{"number":5, "closes":[1], "author":"stranger"}, {"number":6, "state":"MERGED"}]`)
	c := h.client("owner")
	item := itemOf(t, c, ref(1))
	equal(t, "basics", []any{item.Title, item.State, item.Author, item.IsPull}, []any{"Main", model.Open, model.Login("ada-bot"), false})
	equal(t, "assignees", item.Assignees, []model.Login{"ada-bot"})
	equal(t, "labels", item.Labels, []string{"bug"})
	equal(t, "open blockers", item.Blockers, []model.Ref{ref(2)})
	equal(t, "hidden blockers", item.HiddenBlockers, false)
	equal(t, "blocked parent", item.BlockedParent, ref(4))
	equal(t, "closers", item.Closers, []model.Closer{{Ref: ref(5), State: model.Open, Author: "stranger"}})

	equal(t, "a deleted author", itemOf(t, c, ref(2)).Author, "")
	closed := itemOf(t, c, ref(3))
	equal(t, "a closed issue", []any{closed.State, closed.NotPlanned, closed.ClosedAt.IsZero()}, []any{model.Closed, true, false})
	parent := itemOf(t, c, ref(4))
	equal(t, "a bot's parent issue", []any{parent.Author, parent.OpenSubIssues}, []any{model.Login("github-actions[bot]"), 1})
	pull := itemOf(t, c, ref(6))
	equal(t, "a pull request", []any{pull.IsPull, pull.State}, []any{true, model.Merged})
	equal(t, "a number never used", itemOf(t, c, ref(99)), model.Item{Ref: ref(99), State: model.Missing})
}

func TestItemChangesNameWhoDidWhat(t *testing.T) {
	h := serve(t, `"issues": [{"number":1, "author":"stranger", "state":"CLOSED"}]`)
	for _, step := range [][3]string{
		{"owner", "PATCH R/issues/1", `{"state":"open"}`},
		{"keeper", "PATCH R/issues/1", `{"labels":["agent-ok"]}`},
		{"stranger", "PATCH R/issues/1", `{"body":"Something else"}`},
		{"stranger", "PATCH R/issues/1", `{"title":"Another"}`},
		{"owner", "PATCH R/issues/1", `{"labels":[]}`},
		{"owner", "POST R/issues/1/assignees", `{"assignees":["ada-bot"]}`},
		{"keeper", "DELETE R/issues/1/assignees", `{"assignees":["ada-bot"]}`},
	} {
		h.Advance(time.Minute)
		h.do(step[0], step[1], step[2])
	}
	var got []string
	for _, change := range itemOf(t, h.client("owner"), ref(1)).Changes {
		got = append(got, fmt.Sprintf("%s %s %s%s", change.Actor, change.Kind, change.Label, change.Assignee))
	}
	equal(t, "changes", got, []string{
		"owner reopened ", "keeper labeled agent-ok", "stranger edited ", "stranger edited ",
		"owner unlabeled agent-ok", "owner assigned ada-bot", "keeper unassigned ada-bot",
	})
}

func TestItemsOfOtherRepositories(t *testing.T) {
	h := serve(t, mixedBoard)
	library := model.Ref{Repo: "acme/lib", Number: 1}
	items := fill(t, h.client("owner"), model.Needs{Items: []model.Ref{ref(1), library}}).Items
	equal(t, "at home", known(t, items[ref(1)]).Private, false)
	equal(t, "elsewhere", []any{known(t, items[library]).Title, known(t, items[library]).Private}, []any{"In the library", true})
	equal(t, "hidden from the token", itemOf(t, h.client("github-actions"), library).State, model.Missing)
}

func TestWhatCannotBeSeenOfAnItemCountsAsABlocker(t *testing.T) {
	h := serve(t, boardOf(1))
	c := h.client("owner")
	id := h.board(c).Cards[0].ItemID
	answer := func(fields, errors string) {
		h.answer("nodes(ids", fmt.Sprintf(`{"data":{"nodes":[{"id":%q,"number":1,"repository":{"nameWithOwner":"acme/app"},%s}]},"errors":[%s]}`, id, fields, errors))
	}
	for name, tc := range map[string][2]string{
		"a null blocker":      {`"blockedBy":{"nodes":[null]}`, `{"type":"FORBIDDEN","path":["nodes",0,"blockedBy","nodes",0]}`},
		"fewer than the sum":  {`"blockedBy":{"nodes":[]},"issueDependenciesSummary":{"totalBlockedBy":1}`},
		"a parent that hides": {`"parent":null`, `{"type":"FORBIDDEN","path":["nodes",0,"parent"]}`},
	} {
		answer(tc[0], tc[1])
		equal(t, name, itemOf(t, c, ref(1)).HiddenBlockers, true)
	}

	answer(`"state":"CLOSED","stateReason":"DUPLICATE","timelineItems":{"nodes":[null]}`, "")
	equal(t, "a duplicate was not completed", itemOf(t, c, ref(1)).NotPlanned, true)
	equal(t, "a null event", len(itemOf(t, c, ref(1)).Changes), 0)

	answer(`"labels":null`, `{"type":"FORBIDDEN","path":["nodes",0,"labels"]}`)
	equal(t, "known without its labels", isKnown(fill(t, c, model.Needs{Items: []model.Ref{ref(1)}}).Items[ref(1)]), false)
	h.answer("nodes(ids", `{"data":{"nodes":[]}}`)
	equal(t, "known when left out", isKnown(fill(t, c, model.Needs{Items: []model.Ref{ref(1)}}).Items[ref(1)]), false)
}

func TestAssignedListsOpenIssuesOfAllLoginsAtOnce(t *testing.T) {
	h := serve(t, `"issues": [{"number":1, "assignees":["ada-bot"]}, {"number":2, "assignees":["ada-bot"], "state":"CLOSED"},
		{"number":3, "assignees":["keeper","ada-bot"]}], "pulls": [{"number":4, "assignees":["ada-bot"]}]`)
	members := []model.RepoLogin{{Repo: app, Login: "ada-bot"}, {Repo: app, Login: "keeper"}, {Repo: app, Login: "owner"}}
	assigned := fill(t, h.client("owner"), model.Needs{Assigned: members}).Assigned
	for i, want := range [][]model.Ref{{ref(1), ref(3)}, {ref(3)}, nil} {
		equal(t, string(members[i].Login), known(t, assigned[members[i]]), want)
	}
	equal(t, "requests", len(h.sent("")), 1)
}

func TestKinInPrivateRepositoriesAreMarked(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}], "others": [{"repo":"acme/secret", "private":true, "issues":[{"number":4}]}]`)
	var blocker struct{ ID int64 }
	c := h.client("owner")
	if _, err := c.at("acme/secret", "/issues/4").get(t.Context(), &blocker); err != nil {
		t.Fatal(err)
	}
	h.do("owner", "POST R/issues/1/dependencies/blocked_by", fmt.Sprintf(`{"issue_id":%d}`, blocker.ID))
	equal(t, "private kin", itemOf(t, c, ref(1)).PrivateKin, []model.Ref{{Repo: "acme/secret", Number: 4}})
}
