package ghsource

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

func pullsOf(t *testing.T, c *Client, repo model.Repo) model.Fact[[]model.Pull] {
	return fill(t, c, model.Needs{Pulls: []model.Repo{repo}}).Pulls[repo]
}

func TestChecksTellCancelledFromFailed(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1}, {"number":2, "checks":"SUCCESS"}, {"number":3, "checks":"PENDING"}, {"number":4, "checks":"FAILURE"},
		{"number":5, "checks":"CANCELLED"}, {"number":6, "checks":"CANCELLED"}, {"number":7, "state":"CLOSED"}]`)
	c := h.client("owner")
	h.do("owner", "POST R/statuses/"+known(t, pullsOf(t, c, app))[5].Commit, `{"state":"failure", "context":"lint"}`)
	var got []model.Checks
	for _, pull := range known(t, pullsOf(t, c, app)) {
		got = append(got, pull.Checks)
	}
	equal(t, "checks", got, []model.Checks{model.ChecksNone, model.ChecksPassed, model.ChecksPending, model.ChecksFailed, model.ChecksCancelled, model.ChecksFailed})
}

func TestPullDetailsReviewsAndRequests(t *testing.T) {
	h := serve(t, `"now": "2026-01-10T12:00:00Z", "issues": [{"number":1}], "pulls": [{"number":2, "author":"ada-bot", "head":"wake/issue-1", "closes":[1],
		"conflicting":true, "draft":true, "pushedAt":"2026-01-10T09:00:00Z",
		"comments": [{"author":"github-actions", "body":"Hello @bo", "createdAt":"2026-01-10T09:30:00Z"}],
		"reviews": [{"author":"owner", "state":"CHANGES_REQUESTED", "createdAt":"2026-01-10T08:00:00Z"},
			{"author":"ghost", "state":"APPROVED", "createdAt":"2026-01-10T10:00:00Z"}, {"author":"triager", "state":"DISMISSED", "createdAt":"2026-01-10T11:00:00Z"}]},
		{"number":3, "fork":true, "author":"stranger"}]`)
	h.do("owner", "POST R/pulls/2/requested_reviewers", `{"reviewers":["keeper"]}`)
	c := h.client("owner")
	snapshot := fill(t, c, model.Needs{Pulls: []model.Repo{app}, Activity: []model.Repo{app}})
	pulls := known(t, snapshot.Pulls[app])
	pull := pulls[0]
	equal(t, "basics", fmt.Sprintln(pull.Ref, pull.Author, pull.Head, pull.Base, pull.Draft, pull.Conflicting, pull.FromFork, pull.Closes),
		"acme/app#2 ada-bot wake/issue-1 main true true false [acme/app#1]\n")
	equal(t, "a fork's", pulls[1].FromFork, true)
	asked := pull.Requests[0]
	equal(t, "request", []any{asked.Reviewer, asked.By, c.Now().Sub(asked.At) < time.Hour}, []any{model.Login("keeper"), model.Login("owner"), true})
	var got []string
	for _, remark := range pull.Remarks {
		got = append(got, fmt.Sprintf("%s|%s|%s|of the head=%t", remark.Kind, remark.Author, remark.Verdict, remark.Commit == pull.Commit))
	}
	equal(t, "remarks", got, []string{
		"review|owner|" + string(model.RequestChanges) + "|of the head=false", "comment|github-actions[bot]||of the head=false", "review||approve|of the head=true",
	})
	feed := known(t, snapshot.Activity[app]).Remarks
	equal(t, "one comment's id by REST and by GraphQL", feed[len(feed)-1].ID, pull.Remarks[1].ID)
}

func TestHiddenChecksAreNeverGreen(t *testing.T) {
	h := serve(t, "")
	h.answer("pullRequests", `{"data":{"repository":{"pullRequests":{"nodes":[{"id":"P","number":1,"statusCheckRollup":null}, null]}}},
		"errors":[{"type":"FORBIDDEN","path":["repository","pullRequests","nodes",0,"statusCheckRollup"]}]}`)
	pulls := known(t, pullsOf(t, h.client("owner"), app))
	equal(t, "pull requests", len(pulls), 1)
	equal(t, "checks", pulls[0].Checks, model.ChecksPending)
	equal(t, "the notice names the permission", strings.Contains(strings.Join(h.notices, ""), "checks: read"), true)
}

func TestUnreadablePullsAreUnknown(t *testing.T) {
	h := serve(t, mixedBoard)
	c := h.client("github-actions")
	equal(t, "those of a repository that the token cannot see", len(known(t, pullsOf(t, c, "acme/lib"))), 0)
	for _, answer := range []string{
		`{}`, `{"data":{"repository":null},"errors":[{"type":"FORBIDDEN","path":["repository","pullRequests"],"message":"Resource not accessible"}]}`,
	} {
		h.answer("pullRequests", answer)
		for _, repo := range []model.Repo{app, "acme/lib"} {
			equal(t, string(repo)+" is known after "+answer, isKnown(pullsOf(t, c, repo)), false)
		}
	}
}

func TestPullsArePaged(t *testing.T) {
	h := serve(t, `"pulls": [`+repeated(51, `{"number":%d}`)+`]`)
	pulls := known(t, pullsOf(t, h.client("owner"), app))
	equal(t, "count and last", []int{len(pulls), pulls[len(pulls)-1].Ref.Number}, []int{51, 51})
}

func TestAConflictIsSeenRightAfterTheBaseMoved(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1, "conflicting":true}, {"number":2}, {"number":3}]`)
	h.do("owner", "PUT R/pulls/3/merge", `{}`)
	for _, requests := range []int{2, 1} {
		h.sent("")
		pulls := known(t, pullsOf(t, h.client("owner"), app))
		equal(t, "conflicts", []bool{pulls[0].Conflicting, pulls[1].Conflicting}, []bool{true, false})
		equal(t, "requests", len(h.sent("/graphql")), requests)
	}
}

func TestAPullRequestsLabelsAndWhoHasTakenIt(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1}, {"number":2}]`)
	h.do("owner", "PATCH R/issues/1", `{"labels":["wip", "do not merge"]}`)
	h.do("owner", "PATCH R/issues/1", `{"labels":["do not merge"]}`)
	h.do("owner", "POST R/issues/1/assignees", `{"assignees":["owner"]}`)
	h.do("owner", "POST R/issues/2/assignees", `{"assignees":["owner", "keeper"]}`)
	h.do("owner", "DELETE R/issues/2/assignees", `{"assignees":["owner"]}`)
	pulls := known(t, pullsOf(t, h.client("owner"), app))
	equal(t, "labels", pulls[0].Labels, []string{"do not merge"})
	equal(t, "taken by", []model.Login{pulls[0].TakenBy.Actor, pulls[1].TakenBy.Actor}, []model.Login{"owner", ""})
}
