package ghsource

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

const twoPulls = `"issues": [{"number":1}], "pulls": [{"number":2, "author":"ada-bot", "closes":[1]}, {"number":3, "author":"ada-bot"}]`

func stateOf(t *testing.T, c *Client, number int) model.MergeState {
	t.Helper()
	return known(t, ask(t, c, model.MergeStateOf{Pull: ref(number)}))
}

// mergingOf decides on a squash of a pull request as things stand.
func mergingOf(t *testing.T, c *Client, number int) model.Merging {
	t.Helper()
	at, err := c.Head(t.Context(), "main")
	check(t, err)
	return model.Merging{Pull: ref(number), Head: stateOf(t, c, number).Head, Base: "main", At: at, Method: model.BySquash}
}

func wraps(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestMergeRules(t *testing.T) {
	h := serve(t, twoPulls+`, "rulesets": [
		{"branches":["linear"], "rules":["required_linear_history"]},
		{"branches":["cut"], "mergeMethods":["rebase"], "requiredChecks":["ci"], "upToDate":true},
		{"branches":["none"], "mergeMethods":["merge"], "rules":["required_linear_history"]},
		{"branches":["queued"], "rules":["merge_queue"]},
		{"branches":["shut"], "rules":["update"], "bypass":["owner"]},
		{"branches":["pull-3"], "classic":true, "rules":["required_linear_history"], "requiredChecks":["ci"], "upToDate":true}]`)
	for _, tc := range []struct {
		login, branch string
		want          model.MergeRules
	}{
		{"owner", "main", model.MergeRules{Method: model.ByMerge}},
		{"owner", "linear", model.MergeRules{Method: model.BySquash}},
		{"ada-bot", "cut", model.MergeRules{Method: model.ByRebase, UpToDate: true}},
		{"owner", "none", model.MergeRules{}},
		{"owner", "queued", model.MergeRules{Method: model.ByMerge, Queue: true}},
		{"owner", "shut", model.MergeRules{Method: model.ByMerge, Forbidden: "Restrict updates"}},
		{"owner", "pull-3", model.MergeRules{Method: model.BySquash, UpToDate: true}},
		{"waker", "pull-3", model.MergeRules{Method: model.BySquash}},
	} {
		equal(t, tc.login+" on "+tc.branch, known(t, ask(t, h.client(tc.login), model.MergeRulesOf{Branch: tc.branch})), tc.want)
	}
	h.do("owner", "PUT R/pulls/2/merge", `{"merge_method":"rebase"}`)
	equal(t, "the viewer's own", known(t, ask(t, h.client("owner"), model.MergeRulesOf{Branch: "main"})).Method, model.ByRebase)
}

func TestMergeStateFollowsALanding(t *testing.T) {
	h := serve(t, twoPulls+`, "rulesets": [{"branches":["main"], "requiredChecks":["ci"], "upToDate":true}]`)
	c, ctx := h.client("owner"), t.Context()
	wantStatuses := func(number int, want ...model.MergeStatus) {
		t.Helper()
		for _, status := range want {
			equal(t, "status", stateOf(t, c, number).Status, status)
		}
	}
	pass := func(number int) {
		h.do("owner", "POST R/statuses/"+stateOf(t, c, number).Head, `{"state":"success","context":"ci"}`)
	}
	wantStatuses(2, model.MergeBlocked)
	equal(t, "points", h.sent("/graphql")[0].Points, 1)
	_, err := c.Merge(ctx, mergingOf(t, c, 2))
	fails(t, err, fault.Misused, `Required status check "ci" is expected`)
	pass(2)
	pass(3)
	check(t, c.SetDraft(ctx, ref(2), true))
	wantStatuses(2, model.MergeBlocked)
	check(t, c.SetDraft(ctx, ref(2), false))
	wantStatuses(2, model.MergeReady)
	m := mergingOf(t, c, 2)
	commit, err := c.Merge(ctx, m)
	check(t, err)
	equal(t, "merged", stateOf(t, c, 2), model.MergeState{State: model.Merged, Head: m.Head, Base: "main", Status: model.MergeUnknown, Commit: commit})
	wantStatuses(3, model.MergeUnknown, model.MergeBehind)
	h.do("owner", "PUT R/pulls/3/update-branch", `{}`)
	wantStatuses(3, model.MergeUnknown, model.MergeBlocked)
	equal(t, "an issue", stateOf(t, c, 1).State, model.Missing)

	health := func(revision string) model.BranchHealth {
		return known(t, ask(t, c, model.HealthOf{Repo: app, Branch: revision}))
	}
	base, head := health("main"), health(m.Head)
	equal(t, "commits", []string{base.Commit, head.Commit}, []string{commit, m.Head})
	equal(t, "a squash's tree", []any{base.Tree, len(base.Tree)}, []any{head.Tree, 40})
	equal(t, "the head's check", head.StateOf("ci") != base.StateOf("ci"), true)
}

func TestMergeRefusesWhatHasMoved(t *testing.T) {
	h := serve(t, twoPulls)
	c, ctx := h.client("owner"), t.Context()
	for _, change := range []func(*model.Merging){
		func(m *model.Merging) { m.At = m.Head },
		func(m *model.Merging) { m.Head = m.At },
		func(m *model.Merging) { m.Base, m.At = "pull-3", stateOf(t, c, 3).Head },
		func(*model.Merging) { h.fault(`{"match":"/merge$","status":409}`) },
		func(*model.Merging) {
			h.fault(`{"match":"/merge$","status":405,"message":"Base branch was modified."}`)
		},
		func(*model.Merging) { check(t, c.ClosePull(ctx, ref(2))) },
	} {
		m := mergingOf(t, c, 2)
		change(&m)
		_, err := c.Merge(ctx, m)
		wraps(t, err, model.ErrMoved)
	}
	_, err := h.client("triager").Merge(ctx, mergingOf(t, c, 3))
	fails(t, err, fault.Denied, "contents: write")
}

func TestMergeIsSentOnceAndSafeToRepeat(t *testing.T) {
	h := serve(t, twoPulls)
	c, ctx := h.client("owner"), t.Context()
	m := mergingOf(t, c, 2)
	for _, passing := range []string{`"status":502`, `"status":403,"retryAfter":5`, `"status":405,"message":"Pull Request is not mergeable"`} {
		h.fault(`{"match":"/merge$",` + passing + `}`)
		_, err := h.client("owner").Merge(ctx, m)
		fails(t, err, fault.Failed)
		equal(t, "attempts", len(h.sent("/merge")), 1)
	}
	h.fault(`{"match":"/merge$","after":true}`)
	for range 2 {
		commit, err := c.Merge(ctx, m)
		check(t, err)
		equal(t, "commit", commit, mergingOf(t, c, 3).At)
	}
	equal(t, "attempts", len(h.sent("/merge")), 1)

	m = mergingOf(t, c, 3)
	commits, errs := make([]string, 3), make([]error, 3)
	var machines sync.WaitGroup
	for i := range commits {
		machine := h.client("owner")
		machines.Go(func() { commits[i], errs[i] = machine.Merge(ctx, m) })
	}
	machines.Wait()
	check(t, errors.Join(errs...))
	tip := mergingOf(t, c, 3).At
	equal(t, "commits", commits, []string{tip, tip, tip})
}

func TestMergeThroughTheQueue(t *testing.T) {
	h := serve(t, twoPulls+`, "rulesets": [{"branches":["main"], "rules":["merge_queue"]}]`)
	c, ctx := h.client("owner"), t.Context()
	m := mergingOf(t, c, 2)
	_, err := c.Merge(ctx, m)
	fails(t, err, fault.Misused, "through the merge queue")
	m.Queue = true
	h.fault(`{"match":"enqueuePullRequest","after":true}`)
	for range 2 {
		commit, err := c.Merge(ctx, m)
		check(t, err)
		equal(t, "queued", []any{commit, stateOf(t, c, 2).Queued}, []any{"", true})
	}
	h.Advance(time.Second)
	commit, err := c.Merge(ctx, m)
	check(t, err)
	equal(t, "commit", []any{commit, commit == m.At}, []any{mergingOf(t, c, 3).At, false})
}

func TestChangesOfStateLeaveAloneWhatIsSoAlready(t *testing.T) {
	h := serve(t, `"noDrafts": true, "issues": [{"number":1, "state":"CLOSED", "stateReason":"NOT_PLANNED"}],
		"pulls": [{"number":2, "head":"work"}, {"number":3, "state":"MERGED"}]`)
	c, ctx := h.client("owner"), t.Context()
	issue := func(key string) any { return h.do("owner", "GET R/issues/1", "")[key] }
	check(t, c.Close(ctx, ref(1)))
	equal(t, "reason", issue("state_reason"), any("not_planned"))
	check(t, errors.Join(c.Reopen(ctx, ref(1)), c.Reopen(ctx, ref(1))))
	equal(t, "state", issue("state"), any("open"))
	check(t, errors.Join(c.SetDraft(ctx, ref(2), true), c.SetDraft(ctx, ref(3), true)))
	check(t, errors.Join(c.ClosePull(ctx, ref(2)), c.ClosePull(ctx, ref(2)), c.ClosePull(ctx, ref(3))))
	equal(t, "states", []model.ItemState{stateOf(t, c, 2).State, stateOf(t, c, 3).State}, []model.ItemState{model.Closed, model.Merged})
	sent, err := publish(t, c, "owner", 1, model.PullRequest{Draft: true})
	check(t, err)
	equal(t, "a draft", h.do("owner", fmt.Sprint("GET R/pulls/", sent.Made.Number), "")["draft"], any(false))
}

func TestRevertOpensOnePullRequest(t *testing.T) {
	h := serve(t, twoPulls)
	c, ctx := h.client("owner"), t.Context()
	w := model.Write{Key: "undo", Item: ref(1), At: c.Now(), Attempts: 1, Senders: []model.Sender{{Login: "owner"}}}
	_, err := c.Revert(ctx, w, ref(2), "Revert", "Why")
	wraps(t, err, model.ErrPointless)
	for _, number := range []int{2, 3} {
		h.do("owner", fmt.Sprintf("PUT R/pulls/%d/merge", number), `{}`)
	}
	h.do("owner", "POST R/git/refs", fmt.Sprintf(`{"ref":"refs/heads/revert-3-pull-3","sha":%q}`, stateOf(t, c, 3).Head))
	for _, number := range []int{2, 3} {
		w.Key, w.Attempts = fmt.Sprint("undo", number), 1
		h.fault(`{"match":"revertPullRequest","after":true}`)
		_, err = c.Revert(ctx, w, ref(number), "Revert", "Why")
		fails(t, err, fault.Failed)
		w.Attempts++
		sent, err := c.Revert(ctx, w, ref(number), "Revert", "Why")
		check(t, err)
		equal(t, "made", []any{sent.Made, sent.Opened}, []any{ref(number + 2), true})
	}
	equal(t, "the key", markdown.HasKey(fmt.Sprint(h.do("owner", "GET R/pulls/4", "")["body"]), "undo2"), true)
	h.do("owner", "PUT R/pulls/4/merge", `{}`)
	w.Key = "again"
	_, err = c.Revert(ctx, w, ref(2), "Revert", "Why")
	wraps(t, err, model.ErrPointless)
}
