package ghsource

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

func activityOf(t *testing.T, c *Client) model.Fact[model.Activity] {
	return fill(t, c, model.Needs{Activity: []model.Repo{app}}).Activity[app]
}

func TestActivityHoldsRemarksAndPushesButNotTheStateBranch(t *testing.T) {
	h := serve(t, `"issues": [{"number":1, "author":"ghost"}]`)
	h.Advance(time.Minute)
	comment := h.do("ada-bot", "POST R/issues/1/comments", `{"body":"First"}`)
	h.Advance(time.Minute)
	h.do("github-actions", "POST R/issues/1/comments", `{"body":"Over to @ada-bot"}`)
	h.Advance(time.Minute)
	h.do("ada-bot", fmt.Sprintf("PATCH R/issues/comments/%.0f", comment["id"]), `{"body":"Changed"}`)
	c := h.client("owner")
	main, err := c.Head(t.Context(), "main")
	check(t, err)
	for _, branch := range []string{"wake-state", "wake/issue-1"} {
		h.do("ada-bot", "POST R/git/refs", fmt.Sprintf(`{"ref":"refs/heads/%s", "sha":%q}`, branch, main))
	}

	activity := known(t, activityOf(t, c))
	var got []string
	for _, r := range activity.Remarks {
		got = append(got, fmt.Sprintf("%s|%s|%s|%v|edited=%t", r.Kind, r.Item, r.Author, r.Mentions, r.Edited && r.Kind == model.Comment))
	}
	equal(t, "remarks", got, []string{
		"opening|acme/app#1||[]|edited=false", "comment|acme/app#1|ada-bot|[]|edited=true", "comment|acme/app#1|github-actions[bot]|[ada-bot]|edited=false",
	})
	got = nil
	for _, push := range activity.Pushes {
		if push.Actor == "ada-bot" {
			got = append(got, push.Branch+" "+push.Commit)
		}
	}
	equal(t, "pushes", got, []string{"wake/issue-1 " + main})
}

func TestActivityIsPagedOnceAndThenPolledForFree(t *testing.T) {
	var comments []string
	for i := range 250 {
		comments = append(comments, fmt.Sprintf(`{"createdAt":"2026-01-10T11:%02d:00Z"}`, i/7)) // pages end within one second's comments
	}
	h := serve(t, `"now":"2026-01-10T12:00:00Z", "issues": [{"number":1, "comments": [`+strings.Join(comments, ",")+`]}]`)
	c := h.client("owner")
	wantComments := func(want int) {
		t.Helper()
		remarks := known(t, activityOf(t, c)).Remarks[1:]
		ids := map[string]bool{}
		for _, remark := range remarks {
			ids[remark.ID] = true
		}
		equal(t, "comments, and distinct ones", []int{len(remarks), len(ids)}, []int{want, want})
		equal(t, "oldest first", slices.IsSortedFunc(remarks, func(a, b model.Remark) int { return a.At.Compare(b.At) }), true)
	}
	wantComments(250)
	equal(t, "pages", len(h.sent("/issues/comments")), 3)

	h.Advance(time.Minute)
	wantComments(250)
	for _, r := range h.sent("") {
		equal(t, r.Path, r.Status, http.StatusNotModified)
	}

	h.do("owner", "POST R/issues/1/comments", `{"body":"One more"}`)
	wantComments(251)
	equal(t, "pages after one new comment", len(h.sent("/issues/comments")), 1)
}

func TestActivityStopsPagingAtTheLookback(t *testing.T) {
	h := serve(t, boardOf(250)) // opened 30 days ago
	equal(t, "remarks", len(known(t, activityOf(t, h.client("owner"))).Remarks), 100)
}

func TestAFeedThatTheStateBranchHasFilledSaysWhereItBegins(t *testing.T) {
	h := serve(t, boardOf(1))
	c := h.client("owner")
	main, err := c.Head(t.Context(), "main")
	check(t, err)
	h.do("ada-bot", "POST R/git/refs", fmt.Sprintf(`{"ref":"refs/heads/wake/issue-1", "sha":%q}`, main))
	equal(t, "a whole feed begins", known(t, activityOf(t, c)).PushesFrom, time.Time{})

	h.Advance(time.Hour)
	at := time.Now().Add(30 * time.Minute).UTC().Truncate(time.Second)
	entry := fmt.Sprintf(`{"ref":"refs/heads/wake-state", "timestamp":%q}`, at.Format(time.RFC3339))
	h.answer("/activity", "["+strings.Repeat(entry+",", 99)+entry+"]", "Link", `<http://next/?after=more>; rel="next"`)
	activity := known(t, activityOf(t, c))
	equal(t, "pushes in the crowded feed", len(activity.Pushes), 0)
	equal(t, "it begins", activity.PushesFrom, at.Add(time.Second))
	equal(t, "entries that are kept of it", len(c.feeds.get(app).pushes), 1)

	h.mu.Lock()
	clear(h.overrides)
	h.mu.Unlock()
	query := model.PushesTo{Repo: app, Branch: "wake/issue-1"}
	pushes := known(t, model.FactOf(fill(t, c, model.Needs{Queries: []model.Query{query}}), query))
	equal(t, "the branch's own", fmt.Sprint(len(pushes), pushes[0].Actor, " ", pushes[0].Commit), "1ada-bot "+main)
}

func TestOneFailedListMakesTheActivityUnknown(t *testing.T) {
	h := serve(t, boardOf(1))
	for _, status := range []int{403, 404, 502} {
		h.fault(`{}`)
		h.fault(fmt.Sprintf(`{"match":"/activity", "status":%d, "count":99}`, status))
		equal(t, fmt.Sprint("known after ", status), isKnown(activityOf(t, h.client("owner"))), false)
	}
}
