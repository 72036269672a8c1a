package sandbox

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestRESTKeepsGitHubsRules(t *testing.T) {
	w := teamWorld()
	w.Files[".github/workflows/w.yml"] = "on: workflow_dispatch\n"
	f := start(t, Options{World: w})
	for _, step := range []struct {
		login, line, body string
		status            int
		want              string
	}{
		{"", "POST R/issues", `{"title":"x"}`, 401, "Requires authentication"},
		{"not a token", "GET /user", "", 401, "Bad credentials"},
		{"owner", "GET R/stargazers", "", 501, "does not implement"},
		{"owner", "POST R/issues", `{`, 400, "Problems parsing JSON"},
		{"owner", "POST R/issues", `{}`, 422, "Title can't be blank"},
		{"stranger", "POST R/issues", `{"title":"x","labels":["agent-ok"]}`, 201, `"labels":[]`},
		{"stranger", "PATCH R/issues/7", `{"state":"closed","state_reason":"not_planned"}`, 200, `"not_planned"`},
		{"stranger", "PATCH R/issues/1", `{"state":"closed"}`, 403, ""},
		{"stranger", "POST R/issues/1/labels", `["agent-ok"]`, 403, ""},
		{"owner", "POST R/issues/1/labels", `{"labels":["a b"]}`, 200, `"a b"`},
		{"owner", "DELETE R/issues/1/labels/a%20b", "", 200, `[]`},
		{"reader", "POST R/issues/1/assignees", `{"assignees":["reader"]}`, 201, `"assignees":[]`},
		{"owner", "POST R/issues/1/assignees", `{"assignees":["stranger"]}`, 201, `"assignees":[]`},
		{"owner", "POST R/issues/1/assignees", `{"assignees":["ada-bot"]}`, 201, `"assignees":[{"login":"ada-bot"`},
		{"owner", "DELETE R/issues/1/assignees", `{"assignees":["ada-bot"]}`, 200, `"assignees":[]`},
		{"owner", "POST R/issues/1/comments", `{"body":"` + strings.Repeat("x", 65537) + `"}`, 422, "too long"},
		{"owner", "POST R/issues/3/dependencies/blocked_by", `{"issue_id":1}`, 404, ""},
		{"owner", "GET R/collaborators/stranger/permission", "", 200, `"permission":"read"`},
		{"reader", "GET R/collaborators/owner/permission", "", 403, "Must have push access"},
		{"owner", "GET R/contents/README.md", "", 200, `"content":"IyBhcHAK\n"`},
		{"owner", "GET R/contents/.github", "", 200, `"path":".github/wake.yml"`},
		{"owner", "GET R/contents/nothing", "", 404, ""},
		{"owner", "GET R/git/ref/heads/nothing", "", 404, ""},
		{"reader", "POST R/releases", `{"tag_name":"v2"}`, 403, ""},
		{"owner", "POST R/releases", `{"tag_name":"v2"}`, 201, ""},
		{"owner", "POST R/releases", `{"tag_name":"v3","draft":true}`, 201, ""},
		{"owner", "GET R/releases/latest", "", 200, `"v2"`},
		{"owner", "GET R/git/ref/tags/v2", "", 200, ""},
		{"owner", "POST R/milestones", `{"title":"v2"}`, 201, `"number":1`},
		{"owner", "PATCH R/issues/1", `{"milestone":1}`, 200, `"title":"v2"`},
		{"bo-bot", "POST R/pulls/6/reviews", `{"event":"APPROVE"}`, 422, "Can not approve your own"},
		{"owner", "POST R/pulls/6/requested_reviewers", `{"reviewers":["bo-bot"]}`, 422, "pull request author"},
		{"ada-bot", "POST R/pulls/6/comments", `{"body":"Hm","path":"a","commit_id":"paginate"}`, 201, ""},
		{"owner", "GET R/pulls/comments", "", 200, `"Hm"`},
		{"owner", "GET R/pulls/6/requested_reviewers", "", 200, `"users":[]`},
		{"reader", "PUT R/pulls/6/merge", "", 403, ""},
		{"owner", "POST R/actions/workflows/w.yml/dispatches", `{"ref":"main"}`, 204, ""},
		{"owner", "POST R/actions/workflows/x.yml/dispatches", `{"ref":"main"}`, 404, ""},
	} {
		if r := f.call(step.login, step.line, step.body); r.status != step.status || !strings.Contains(r.body, step.want) {
			t.Errorf("%s as %q: %d %.300s; want %d %s", step.line, step.login, r.status, r.body, step.status, step.want)
		}
	}
}

func TestANewBlockerLeavesUpdatedAtAlone(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	before, blocker := f.call("owner", "GET R/issues/3", "").at("updated_at"), f.call("owner", "GET R/issues/1", "").at("id")
	f.call("owner", "POST R/issues/3/dependencies/blocked_by", `{"issue_id":`+blocker+`}`).want(201)
	f.call("owner", "POST R/issues/3/sub_issues", `{"sub_issue_id":`+blocker+`}`).want(201).
		wantAt("updated_at", before).wantAt("issue_dependencies_summary.blocked_by", "1").wantAt("sub_issues_summary.total", "1")
}

func TestSinceGoesByTheLastEdit(t *testing.T) {
	w := teamWorld()
	w.Issues[0].Comments = []worldfile.Comment{{Body: "old"}}
	f := start(t, Options{World: w})
	recent := "GET R/issues/comments?since=" + time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	f.call("owner", recent, "").want(200, "[]")
	f.call("owner", "PATCH R/issues/comments/"+f.call("owner", "GET R/issues/1/comments", "").at("0.id"), `{"body":"new"}`).want(200)
	f.call("owner", recent, "").wantAt("0.body", "new")
}

func TestListsLinkToTheNextPage(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	wantText(t, f.call("owner", "GET R/issues?per_page=4", "").header.Get("Link"), `page=2&per_page=4>; rel="next"`)
	if link := f.call("owner", "GET R/issues?per_page=4&page=2", "").wantAt("0.number", "1").header.Get("Link"); strings.Contains(link, "next") {
		t.Errorf("the last page links on: %s", link)
	}
}

func TestAnUnchangedAnswerCostsNoQuota(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	tag := f.call("owner", "GET R/issues/1", "").header.Get("ETag")
	if used := f.call("owner", "GET R/issues/1", "", "If-None-Match", tag).want(304).header.Get("X-RateLimit-Used"); used != "1" {
		t.Errorf("used %s, want 1", used)
	}
	f.call("owner", "POST R/issues/1/comments", `{"body":"x"}`).want(201)
	f.call("owner", "GET R/issues/1", "", "If-None-Match", tag).want(200)
}

func TestLimitsRunOnTheSandboxClock(t *testing.T) {
	const dear = "issues(first:100){nodes{subIssues(first:100){nodes{labels(first:1){totalCount}}}}}" // 101 points
	spend := func(f *fixture) (query, comment response) {
		for range 11 {
			query = f.inRepo("github-actions", dear)
		}
		for range 81 {
			comment = f.call("owner", "POST R/issues/1/comments", `{"body":"x"}`)
		}
		return query, comment
	}
	f := start(t, Options{World: teamWorld()})
	query, comment := spend(f)
	query.want(200, "RATE_LIMITED")
	if comment.want(403, "secondary rate limit"); comment.header.Get("Retry-After") == "" || query.header.Get("X-RateLimit-Remaining") != "0" {
		t.Errorf("nothing says when to retry: %v, %v", comment.header, query.header)
	}
	f.call("", "POST /_sandbox/advance", `{"by":"1h"}`).want(200)
	f.inRepo("github-actions", dear).want(200, `"data"`)
	date, err := http.ParseTime(f.call("owner", "POST R/issues/1/comments", `{"body":"x"}`).want(201).header.Get("Date"))
	if err != nil || time.Until(date) < 59*time.Minute {
		t.Errorf("Date is %v, want an hour ahead (%v)", date, err)
	}

	query, comment = spend(start(t, Options{World: teamWorld(), NoLimits: true}))
	query.want(200, `"data"`)
	comment.want(201)
}

func TestFaults(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	inject := func(fault string) response { return f.call("", "POST /_sandbox/fault", fault) }

	inject(`{"match":"viewerPermission","status":502,"count":2}`).want(200)
	f.inRepo("owner", "name").want(200)
	for _, status := range []int{502, 502, 200} {
		f.inRepo("owner", "viewerPermission").want(status)
	}

	inject(`{"match":"comments$","status":504,"after":true}`)
	f.call("owner", "POST R/issues/1/comments", `{"body":"landed"}`).want(504)
	f.call("owner", "GET R/issues/1/comments", "").want(200, "landed")

	inject(`{"match":".","status":403,"retryAfter":7,"count":99}`)
	wantText(t, f.call("owner", "GET /user", "").want(403, "secondary-rate-limits").header.Get("Retry-After"), "7")
	inject(`{}`)
	f.call("owner", "GET /user", "").want(200)

	inject(`{"match":"("}`).want(400, "no regular expression")
	f.call("", "POST /_sandbox/advance", `{"by":"soon"}`).want(400, "3h")
	wantText(t, f.logged.String(), `{"method":"GET","path":"/user","status":403,"query":"","variables":{},"points":0,"login":"owner"}`)
}

func TestTheProxyForwardsNothing(t *testing.T) {
	f, elsewhere := start(t, Options{}), start(t, Options{})
	req, err := http.NewRequest(http.MethodGet, elsewhere.URL()+"/rate_limit", nil)
	must(t, err)
	own, err := req.URL.Parse(f.URL())
	must(t, err)
	res, err := (&http.Transport{Proxy: http.ProxyURL(own), DisableKeepAlives: true}).RoundTrip(req)
	must(t, err)
	must(t, res.Body.Close())
	if res.StatusCode != http.StatusForbidden || elsewhere.logged.String() != "" {
		t.Errorf("status %d; the other server saw %q", res.StatusCode, elsewhere.logged)
	}
}
