package sandbox

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// merging starts a world with the pull requests 2 to 4, of which the first closes issue 1, and further keys.
func merging(t *testing.T, keys string) *fixture {
	t.Helper()
	t.Parallel()
	world, err := ParseWorld([]byte(`{` + keys + `"files": {"a":"0"}, "issues": [{"number":1}],
		"users": [{"login":"owner","role":"admin"}, {"login":"ada","role":"write"}, {"login":"bo","role":"write"},
			{"login":"reader","role":"read"}, {"login":"github-actions","role":"write","bot":true,"noProjects":true}],
		"pulls": [{"number":2, "author":"ada", "body":"Closes #1"}, {"number":3, "author":"ada"}, {"number":4, "author":"ada"}]}`))
	must(t, err)
	return start(t, Options{World: world, Schema: schemaPath()})
}

func (f *fixture) pull(number int) response {
	f.t.Helper()
	return f.call("owner", fmt.Sprint("GET R/pulls/", number), "")
}

func (f *fixture) merge(login string, number int, method string) response {
	f.t.Helper()
	return f.call(login, fmt.Sprintf("PUT R/pulls/%d/merge", number), fmt.Sprintf(`{"merge_method":%q}`, method))
}

func (f *fixture) report(sha, context, state string) {
	f.t.Helper()
	f.call("owner", "POST R/statuses/"+sha, fmt.Sprintf(`{"state":%q,"context":%q}`, state, context)).want(201)
}

func (f *fixture) wantStates(number int, states ...string) {
	f.t.Helper()
	for _, state := range states {
		f.pull(number).wantAt("mergeable_state", state)
	}
}

func (f *fixture) enqueue(login string, number int) response {
	f.t.Helper()
	return f.query(login, `mutation($id:ID!){enqueuePullRequest(input:{pullRequestId:$id}){mergeQueueEntry{position}}}`,
		"id", f.pull(number).at("node_id"))
}

// propose pushes what a checkout holds as the pull request 5.
func (c checkout) propose() {
	c.t.Helper()
	c.run("git", "push", "origin", "HEAD:refs/heads/work")
	c.call(c.login, "POST R/pulls", `{"title":"Work","head":"work","base":"main"}`).want(201).wantAt("number", "5")
}

func TestEachMethodLeavesItsOwnHistoryAndCanBeReverted(t *testing.T) {
	for method, want := range map[string]string{
		"merge": "Merge pull request #5 from acme/work\n", "squash": "Work (#5)\n", "rebase": "two\none\n",
	} {
		t.Run(method, func(t *testing.T) {
			f := merging(t, "")
			c := f.checkout("ada")
			c.commit("a", "one")
			head := c.commit("b", "two")
			c.propose()
			before := f.merge("owner", 2, "squash").want(200).at("sha")
			f.call("owner", "PUT R/pulls/5/merge", `{"sha":"`+before+`"}`).want(409, "Head branch was modified")
			f.merge("owner", 5, method).want(200)
			f.merge("owner", 5, method).want(405, "not mergeable")
			f.query("owner", `mutation($id:ID!){revertPullRequest(input:{pullRequestId:$id}){revertPullRequest{headRefName}}}`,
				"id", f.pull(5).at("node_id")).want(200, `"revert-5-work"`)
			c.run("git", "fetch")
			if got := c.run("git", "log", "--first-parent", "--format=%s", before+"..origin/main") + "\n"; got != want {
				t.Errorf("the base has got %q, want %q", got, want)
			}
			if _, err := c.try("git", "merge-base", "--is-ancestor", head, "origin/main"); (err == nil) != (method == "merge") {
				t.Errorf("whether the head is on the base: %v", err)
			}
			wantText(t, c.run("git", "ls-tree", "-r", "--name-only", "origin/main"), "a\nb\nchanges/2.txt")
			c.run("git", "diff", "--exit-code", before, "origin/revert-5-work")
		})
	}
}

func TestARebaseRefusesACommitThatConflicts(t *testing.T) {
	f := merging(t, "")
	c, rival := f.checkout("ada"), f.checkout("bo")
	c.commit("a", "tried")
	c.commit("a", "0")
	c.commit("b", "kept")
	c.propose()
	rival.commit("a", "theirs")
	rival.run("git", "push")
	f.merge("owner", 5, "rebase").want(405, "can't be rebased")
	f.merge("owner", 5, "squash").want(200)
}

func TestRulesHoldAMergeBack(t *testing.T) {
	f := merging(t, `"mergeMethods":["squash"], "rulesets":[{"branches":["main"], "rules":["pull_request"],
		"requiredChecks":["ci"], "upToDate":true, "approvals":1, "bypass":["owner"]}],`)
	review := func(login, event, decision string) string {
		t.Helper()
		id := f.call(login, "POST R/pulls/2/reviews", `{"body":"b","event":"`+event+`"}`).want(200).at("id")
		f.inRepo("owner", "pullRequest(number:2){reviewDecision}").wantAt("data.repository.pullRequest.reviewDecision", decision)
		return id
	}
	review("reader", "APPROVE", "REVIEW_REQUIRED")
	f.merge("bo", 2, "squash").want(405, "At least 1 approving review")
	request := review("bo", "REQUEST_CHANGES", "CHANGES_REQUESTED")
	review("bo", "COMMENT", "CHANGES_REQUESTED")
	review("owner", "APPROVE", "CHANGES_REQUESTED")
	f.merge("bo", 2, "squash").want(405, "requesting changes")
	f.call("owner", "PUT R/pulls/2/reviews/"+request+"/dismissals", `{"message":"Done"}`).want(200)
	head := f.pull(2).at("head.sha")
	f.report(head, "ci", "failure")
	f.merge("bo", 2, "squash").want(405, "is failing")
	f.report(head, "ci", "success")
	f.wantStates(2, "clean")
	f.merge("bo", 2, "merge").want(405, "Merge commits are not allowed")
	f.call("bo", "PUT R/pulls/2/update-branch", `{}`).want(422, "no new commits")

	f.wantStates(3, "blocked")
	f.merge("owner", 3, "squash").want(200)
	f.wantStates(2, "unknown", "behind")
	f.merge("bo", 2, "squash").want(405, "not up to date")
	f.call("bo", "PUT R/pulls/2/update-branch", `{"expected_head_sha":"`+strings.Repeat("1", 40)+`"}`).want(422, "expected head sha")
	f.call("bo", "PUT R/pulls/2/update-branch", `{"expected_head_sha":"`+head+`"}`).want(202)
	f.wantStates(2, "unknown", "blocked")
	f.merge("bo", 2, "squash").want(405, "is expected")
	f.report(f.pull(2).at("head.sha"), "ci", "success")
	f.merge("bo", 2, "squash").want(200)
	f.wantStates(4, "unknown", "behind")
	f.merge("owner", 4, "squash").want(200)
}

func TestOnlyABypassActorMergesPastRestrictedUpdates(t *testing.T) {
	f := merging(t, `"rulesets":[{"branches":["main"], "rules":["update"], "bypass":["owner"]}],`)
	f.pull(2).wantAt("mergeable", "true").wantAt("mergeable_state", "blocked")
	f.merge("bo", 2, "merge").want(405, "Cannot update this protected ref")
	f.merge("owner", 2, "merge").want(200)
}

func TestTheQueueMergesInOrderAsChecksArrive(t *testing.T) {
	f := merging(t, `"rulesets":[{"branches":["main"], "rules":["merge_queue"], "requiredChecks":["ci"]}],`)
	queued := func(number int) string {
		t.Helper()
		return f.inRepo("owner", fmt.Sprintf("p:pullRequest(number:%d){mergeQueueEntry{headCommit{oid}}}", number)).
			at("data.repository.p.mergeQueueEntry.headCommit.oid")
	}
	f.enqueue("owner", 2).want(200, "is expected")
	for number := 2; number <= 4; number++ {
		f.report(f.pull(number).at("head.sha"), "ci", "success")
		f.enqueue("owner", number).want(200, fmt.Sprintf(`"position":%d`, number-1))
	}
	f.merge("owner", 2, "merge").want(405, "through the merge queue")
	f.report(queued(4), "ci", "success")
	f.report(queued(3), "ci", "failure")
	f.Advance(time.Minute)
	f.pull(2).wantAt("merged", "false")
	f.report(queued(2), "ci", "success")
	f.pull(2).wantAt("merged", "true")
	f.call("owner", "GET R/issues/1", "").wantAt("state", "closed")
	f.pull(4).wantAt("merged", "false") // what passed still held the one that failed
	last := queued(4)
	f.call("owner", "GET R/git/matching-refs/heads/gh-readonly-queue/main/", "").wantAt("0.object.sha", last)
	f.report(last, "ci", "success")
	f.pull(4).wantAt("merge_commit_sha", last)
	f.pull(3).wantAt("state", "open")
	f.call("owner", "GET R/contents/changes/3.txt", "").want(404)
}

func TestWhatAWorkflowQueuesIsThrownOut(t *testing.T) {
	f := merging(t, `"rulesets":[{"branches":["main"], "rules":["merge_queue"]}],`)
	f.enqueue("github-actions", 2).want(200, `"position":1`)
	f.enqueue("owner", 3).want(200, `"position":2`)
	f.Advance(time.Minute)
	f.pull(3).wantAt("merged", "false")
	f.Advance(time.Hour)
	f.pull(3).wantAt("merged", "true")
	f.inRepo("owner", "pullRequest(number:2){state isInMergeQueue}").want(200, `"OPEN"`, "false")
}

func TestAnIndirectMergeClosesNoIssueAndADeletedBaseItsChildren(t *testing.T) {
	f := merging(t, "")
	c := f.checkout("ada")
	c.run("git", "push", "origin", "origin/pull-2:main")
	f.pull(2).wantAt("merged", "true")
	f.call("owner", "GET R/issues/1", "").wantAt("state", "open")
	f.call("ada", "PATCH R/pulls/4", `{"base":"pull-3"}`).want(200)
	f.call("ada", "DELETE R/git/refs/heads/pull-3", "").want(204)
	f.pull(4).wantAt("state", "closed").wantAt("merged", "false")
	f.call("ada", "PATCH R/pulls/4", `{"base":"main"}`).want(422, "of a closed pull request")
	f.call("ada", "PATCH R/pulls/4", `{"state":"open"}`).want(422, "has been deleted")
}

func TestTheRealGHMerges(t *testing.T) {
	needProgram(t, "gh")
	f := merging(t, `"rulesets":[{"branches":["main"], "requiredChecks":["ci"], "bypass":["owner"]}, {"branches":["pull-2"], "rules":["merge_queue"]}],`)
	c := f.checkout("owner")
	wantText(t, c.fails("gh", "pr", "merge", "2", "--rebase"), "policy prohibits")
	c.run("gh", "pr", "ready", "2", "--undo")
	wantText(t, c.fails("gh", "pr", "merge", "2", "--rebase", "--admin"), "draft")
	c.run("gh", "pr", "ready", "2")
	c.run("gh", "pr", "merge", "2", "--rebase", "--admin", "--match-head-commit", f.pull(2).at("head.sha"))
	wantText(t, c.run("gh", "pr", "revert", "2"), "/pull/5")
	f.call("ada", "PATCH R/pulls/3", `{"base":"pull-2"}`).want(200)
	c.run("gh", "pr", "merge", "3")
	f.pull(3).wantAt("merged", "false")
	f.Advance(time.Second)
	f.pull(3).wantAt("merged", "true")
}
