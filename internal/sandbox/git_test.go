package sandbox

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestGitActsAsTheToken(t *testing.T) {
	t.Parallel()
	w := teamWorld()
	w.Private = true
	f := start(t, Options{World: w})
	wantText(t, f.checkout("stranger").fails("git", "fetch"), "Repository not found")
	reader := f.checkout("reader")
	reader.run("git", "fetch")
	wantText(t, reader.fails("git", "push", "origin", "HEAD:new"), "denied to reader")
	reader.run("git", "-c", basicHeader("ada-bot"), "push", "origin", "HEAD:new")
	f.call("owner", "GET R/activity", "").wantAt("0.actor.login", "ada-bot").wantAt("0.activity_type", "branch_creation").
		wantAt("1.actor.login", "bo-bot").wantAt("1.ref", "refs/heads/paginate")
}

func TestOneOfManyRacingPushesWins(t *testing.T) {
	t.Parallel()
	f := start(t, Options{World: teamWorld()})
	racers := map[string]checkout{}
	for i := range 6 {
		c := f.checkout("ada-bot")
		racers[c.commit("state", fmt.Sprint(i))] = c
	}
	var running sync.WaitGroup
	var wins atomic.Int32
	var winner atomic.Value
	for sha, c := range racers {
		running.Go(func() {
			if _, err := c.try("git", "push", "--force-with-lease=state:", "origin", "HEAD:refs/heads/state"); err == nil {
				wins.Add(1)
				winner.Store(sha)
			}
		})
	}
	running.Wait()
	if wins.Load() != 1 {
		t.Fatalf("%d pushes won", wins.Load())
	}
	f.call("owner", "GET R/git/ref/heads/state", "").wantAt("object.sha", winner.Load().(string))
}

func TestAShallowCloneCanPushAndTheAnswerCanBeLost(t *testing.T) {
	t.Parallel()
	f := start(t, Options{World: teamWorld()})
	c := checkout{f, t.TempDir(), "bo-bot"}
	c.run("git", "clone", "--depth=1", "--branch=paginate", f.URL()+"/acme/app.git", ".")
	sha := c.commit("more", "more")
	f.call("", "POST /_sandbox/fault", `{"match":"git-receive-pack","status":502,"after":true}`)
	wantText(t, c.fails("git", "push"), "502")
	f.call("owner", "GET R/git/ref/heads/paginate", "").wantAt("object.sha", sha)
}

func TestRulesetsDeclinePushes(t *testing.T) {
	t.Parallel()
	w := teamWorld()
	w.Rulesets = []worldfile.Ruleset{{Branches: []string{"wake-*"}, Rules: []string{"creation"}, Bypass: []string{"owner"}}, {Rules: []string{"non_fast_forward"}}}
	f := start(t, Options{World: w})
	ada := f.checkout("ada-bot")
	wantText(t, ada.fails("git", "push", "origin", "HEAD:wake-state"), "GH013", "[remote rejected]")
	wantText(t, ada.fails("git", "push", "--force", "origin", "HEAD:paginate"), "GH013", "Cannot force-push")
	f.checkout("owner").run("git", "push", "origin", "HEAD:wake-state")
	f.call("owner", "GET R/rules/branches/wake-state", "").want(200, "creation")
}

func TestChecksAndReviewsBelongToACommit(t *testing.T) {
	t.Parallel()
	f := start(t, Options{World: teamWorld()})
	const selection = "p:pullRequest(number:6){headRefOid reviews(last:1){nodes{commit{oid}}} statusCheckRollup{state contexts{checkRunCountsByState{state count}}}}"
	before := f.inRepo("owner", selection).want(200, `{"state":"CANCELLED","count":1}`).wantAt("data.repository.p.statusCheckRollup.state", "FAILURE")
	if before.at("data.repository.p.headRefOid") == before.at("data.repository.p.reviews.nodes.0.commit.oid") {
		t.Error("a review from before the push is of the head commit")
	}
	c := f.checkout("bo-bot")
	c.run("git", "switch", "paginate")
	sha := c.commit("fix", "fix")
	c.run("git", "push")
	f.inRepo("owner", selection).wantAt("data.repository.p.headRefOid", sha).wantAt("data.repository.p.statusCheckRollup", "null")
	f.call("owner", "POST R/statuses/"+sha, `{"state":"success"}`).want(201)
	f.inRepo("owner", selection).wantAt("data.repository.p.statusCheckRollup.state", "SUCCESS")
	wantText(t, c.run("git", "ls-remote", "origin", "refs/pull/6/head"), sha)
}

func TestAPullRequestFromPushToMerge(t *testing.T) {
	t.Parallel()
	f := start(t, Options{World: teamWorld()})
	open := func(head, base string) response {
		return f.call("ada-bot", "POST R/pulls", fmt.Sprintf(`{"title":"T","body":"Closes #1","head":%q,"base":%q}`, head, base))
	}
	c, rival := f.checkout("ada-bot"), f.checkout("bo-bot")
	open("work", "main").want(422, "Head ref must be a branch")
	c.run("git", "push", "origin", "HEAD:work")
	open("work", "main").want(422, "No commits between")
	c.commit("README.md", "mine")
	c.run("git", "push", "origin", "HEAD:work")
	open("work", "paginate").want(201).wantAt("number", "7")
	open("work", "main").want(201)
	open("work", "main").want(422, "already exists")
	f.inRepo("owner", "issue(number:1){closedByPullRequestsReferences(first:9){nodes{number}}}").want(200, `[{"number":8}]`)

	rival.commit("README.md", "theirs")
	rival.run("git", "push", "origin", "HEAD:rival")
	open("rival", "main").want(201).wantAt("mergeable", "true")
	f.call("owner", "PUT R/pulls/8/merge", "").want(200)
	f.call("owner", "GET R/issues/1", "").wantAt("state_reason", "completed")
	f.call("owner", "GET R/contents/README.md", "", "Accept", "application/vnd.github.raw").want(200, "mine")
	f.call("owner", "GET R/pulls/9", "").wantAt("mergeable", "null")
	f.call("owner", "GET R/pulls/9", "").wantAt("mergeable", "false")
	f.call("owner", "PUT R/pulls/9/merge", "").want(405)
	rival.run("git", "push", "origin", ":rival")
	f.call("owner", "GET R/pulls/9", "").wantAt("state", "closed")
}

func TestOnlyGitsSmartProtocolIsServed(t *testing.T) {
	t.Parallel()
	f := start(t, Options{World: teamWorld()})
	const refs, fetch = "/acme/app.git/info/refs", "/acme/app.git/git-upload-pack"
	f.call("owner", "GET "+refs+"?service=git-upload-pack", "").want(200, "001e# service=git-upload-pack\n0000", "refs/heads/main")
	f.call("owner", "GET "+refs+"?service=git-upload-pack", "", "Git-Protocol", "version=2").want(200, "000eversion 2\n")
	f.call("owner", "GET "+refs, "").want(403)
	f.call("owner", "GET "+refs+"?service=git-gc", "").want(403)
	f.call("owner", "GET "+fetch, "").want(405)
	f.call("owner", "POST "+fetch, "0000").want(415)
}
