package sandbox

import (
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestAnOlderServerLacksWhatCameLater(t *testing.T) {
	world := teamWorld()
	world.Enterprise = "3.18"
	world.Files[gitrepo.WorkflowFolder+"w.yml"] = "on: workflow_dispatch"
	f := start(t, Options{World: world, NoLimits: true})
	for selection, want := range map[string]string{
		`issue(number:2){subIssuesSummary{total}}`:                                           `"total":0`,
		`issue(number:2){blockedBy(first:1){totalCount} issueDependenciesSummary{blocking}}`: `Field 'issueDependenciesSummary' doesn't exist on type 'Issue'`,
		`projectV2(number:1){items(first:1,query:"is:open"){totalCount}}`:                    `Field 'items' doesn't accept argument 'query'`,
		`projectV2(number:1){fields(first:1){nodes{... on IssueFieldSingleSelect{name}}}}`:   `No such type IssueFieldSingleSelect`,
	} {
		f.inRepo("owner", selection).want(200, want)
	}
	f.call("owner", "GET R/issues/2/dependencies/blocked_by", "").want(404)
	f.call("owner", "POST R/actions/workflows/w.yml/dispatches", `{"ref":"main","return_run_details":true}`).want(400)
	r := f.call("owner", "GET /rate_limit", "").want(404, "not enabled")
	wantText(t, r.header.Get("X-GitHub-Enterprise-Version"), "3.18.")
}

func TestAnAppsTokenHasNoUserAndLastsAnHour(t *testing.T) {
	world := teamWorld()
	world.Users = append(world.Users, worldfile.User{Login: "waker", Role: "write", Bot: true})
	f := start(t, Options{World: world})
	f.call("", "POST /_sandbox/token", `{"app":"owner"}`).want(400)
	token := f.call("", "POST /_sandbox/token", `{"app":"waker"}`).want(201).at("token")

	f.call(token, "GET /user", "").want(403)
	f.query(token, `{viewer{login} repository(owner:"acme",name:"app"){viewerPermission}}`).want(200, `"waker[bot]"`, `"viewerPermission":null`)
	f.call(token, "GET "+repoPath, "").wantAt("permissions.push", "false")
	f.call(token, "GET R/collaborators/waker[bot]/permission", "").wantAt("permission", "none")
	f.call("owner", "POST R/issues/1/assignees", `{"assignees":["waker[bot]"]}`).want(201, `"assignees":[]`)
	clone := f.checkout(token)
	clone.commit("a.txt", "a")
	clone.run("git", "push")

	f.Advance(time.Hour)
	f.call(token, "GET "+repoPath, "").want(401, "Bad credentials")
	clone.commit("b.txt", "b")
	clone.fails("git", "push")
}
