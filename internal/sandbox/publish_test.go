package sandbox

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

const actionsToken = "github-actions[bot]"

// pushed is a sandbox in which the branch work has one commit, which adds ten lines as a.txt.
func pushed(t *testing.T, world World) (*fixture, checkout) {
	t.Helper()
	f := start(t, Options{World: world})
	c := f.checkout("owner")
	c.commit("a.txt", strings.Repeat("line\n", 10))
	c.run("git", "push", "origin", "HEAD:refs/heads/work", "HEAD~:refs/heads/same")
	return f, c
}

const openWork = `{"title":"Work","head":"work","base":"main"}`

func TestPublishingFailsInGitHubsShapes(t *testing.T) {
	f, _ := pushed(t, DefaultWorld())
	long := strings.Repeat("é", 65537)
	f.call("owner", "POST R/pulls", `{"title":"T","head":"work","base":"main","body":"`+long+`"}`).want(422).
		wantAt("errors", `[{"resource":"Issue","code":"custom","field":"body","message":"body is too long (maximum is 65536 characters)"}]`)
	f.call("owner", "POST R/pulls", openWork).want(201)
	f.call("owner", "POST R/pulls", openWork).want(422).wantAt("message", "Validation Failed").
		wantAt("errors", `[{"resource":"PullRequest","code":"custom","message":"A pull request already exists for acme:work."}]`)
	f.call("owner", "POST R/pulls", `{"title":"T","head":"same","base":"main"}`).want(422).
		wantAt("errors", `[{"resource":"PullRequest","code":"custom","message":"No commits between main and same"}]`)
	f.call("owner", "POST R/issues/1/comments", `{"body":"`+long+`"}`).want(422).
		wantAt("errors", `[{"resource":"IssueComment","code":"unprocessable","field":"data","message":"Body is too long (maximum is 65536 characters)"}]`)
}

func TestStatusesAreMadeAsOnGitHub(t *testing.T) {
	world := DefaultWorld()
	world.Users = append(world.Users, worldfile.User{Login: "app", Role: "write", Bot: true, NoStatuses: true})
	world.Rulesets = []worldfile.Ruleset{{Branches: []string{"main"}, Rules: []string{"required_status_checks"}, Checks: []string{"wake/proof"}}}
	f, c := pushed(t, world)
	post := "POST R/statuses/" + strings.TrimSpace(c.run("git", "rev-parse", "HEAD"))
	for body, words := range map[string]string{
		`{"state":"passed"}`: "not included in the list",
		`{"state":"success","description":"` + strings.Repeat("é", 141) + `"}`: "maximum is 140",
		`{"state":"success","description":"🎉"}`:                                "4-byte Unicode",
		`{"state":"success","target_url":"refs/wake/x"}`:                       "http(s) scheme",
	} {
		f.call("owner", post, body).want(422, words)
	}
	f.call("owner", "POST R/statuses/work", `{"state":"success"}`).want(422, "40 character")
	f.call("app", post, `{"state":"success"}`).want(403, "not accessible by integration")
	merge := "PUT R/pulls/" + f.call("owner", "POST R/pulls", openWork).want(201).at("number") + "/merge"
	f.call("owner", post, `{"state":"pending","context":"wake/proof"}`).want(201).wantAt("creator.login", "owner")
	f.call("owner", merge, `{}`).want(405, "Required status check")
	f.call("owner", post, `{"state":"success","context":"Wake/Proof","target_url":"https://example.com/1"}`).want(201)
	f.call("owner", "GET R/commits/work/status", "").want(200, "example.com/1").wantAt("state", "success").wantAt("total_count", "1")
	f.call("owner", "GET R/commits/work/statuses", "").want(200, "pending", "success")
	f.call("owner", merge, `{}`).want(200)
}

func TestTheSwitchKeepsActionsFromPullRequests(t *testing.T) {
	world := teamWorld()
	world.Actions = worldfile.Actions{DefaultPermissions: "write", NoPulls: true}
	f, _ := pushed(t, world)
	const settings = "R/actions/permissions/workflow"
	f.call(actionsToken, "GET "+settings, "").want(403)
	f.call("owner", "GET "+settings, "").want(200, `{"default_workflow_permissions":"write","can_approve_pull_request_reviews":false}`)
	f.call(actionsToken, "POST R/pulls", openWork).want(403, "GitHub Actions is not permitted to create or approve pull requests.")
	f.call(actionsToken, "POST R/pulls/6/reviews", `{"event":"APPROVE"}`).want(422, "not permitted")
	f.call("owner", "PUT "+settings, `{"can_approve_pull_request_reviews":true}`).want(204)
	f.call(actionsToken, "POST R/pulls", openWork).want(201)
}

func TestReviewCommentsStandOnTheDiffAndTakeReplies(t *testing.T) {
	f, _ := pushed(t, DefaultWorld())
	f.call("owner", "POST R/pulls", openWork).want(201)
	review := func(place string) response {
		return f.call("ada-bot", "POST R/pulls/6/reviews", `{"event":"COMMENT","comments":[{"body":"Hm",`+place+`}]}`)
	}
	review(`"path":"README.md","line":1`).want(422, "Path could not be resolved")
	review(`"path":"a.txt","line":11`).want(422, "Line could not be resolved")
	review(`"path":"a.txt","line":10`).want(200)
	first := f.call("owner", "GET R/pulls/6/comments", "").at("0.id")
	answer := f.call("owner", "POST R/pulls/6/comments/"+first+"/replies", `{"body":"Yes"}`).want(201).wantAt("in_reply_to_id", first)
	f.call("owner", "POST R/pulls/6/comments", `{"body":"And","in_reply_to":`+first+`}`).want(201).wantAt("line", "10")
	f.call("owner", "GET R/pulls/comments/"+answer.at("id"), "").want(200).wantAt("path", "a.txt")
	f.call("owner", "POST R/pulls/6/comments/"+answer.at("id")+"/replies", `{"body":"No"}`).want(422)
	f.call("owner", "POST R/pulls/6/comments/1/replies", `{"body":"No"}`).want(404)
}

func TestOnlySomeTokensPushWorkflows(t *testing.T) {
	world := DefaultWorld()
	world.Users = append(world.Users, worldfile.User{Login: "classic", Role: "write", Scopes: []string{"repo"}})
	world.Files[".github/workflows/ci.yml"] = "on: push\n"
	f := start(t, Options{World: world})
	c := f.checkout(actionsToken)
	c.commit("a.txt", "harmless")
	c.run("git", "push", "origin", "HEAD:refs/heads/work")
	c.commit(".github/workflows/ci.yml", "on: pull_request")
	for _, ref := range []string{"refs/heads/work", "refs/wake/saved"} {
		wantText(t, c.fails("git", "push", "origin", "HEAD:"+ref), "[remote rejected]",
			"(refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission)")
	}
	c.login = "classic"
	wantText(t, c.fails("git", "push", "origin", "HEAD:work"), "a Personal Access Token", "without `workflow` scope")
	c.login = "owner"
	c.run("git", "push", "origin", "HEAD:main")
	c.login = actionsToken // what a branch has already is no change
	c.run("git", "commit", "--amend", "-m", "Again")
	c.run("git", "push", "origin", "HEAD:work")
	c.run("git", "push", "origin", ":work")
}

func TestKeywordsCloseOnceTheyReachTheDefaultBranch(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	c := f.checkout("owner")
	state := func(number string) response { return f.call("owner", "GET R/issues/"+number, "") }
	c.commit("a.txt", "Fixes #1")
	c.run("git", "push", "origin", "HEAD:main")
	state("1").wantAt("state", "closed")
	c.commit("a.txt", "Resolve GH-2")
	c.run("git", "push", "origin", "HEAD:refs/heads/work")
	f.call("owner", "POST R/pulls", `{"title":"Work","head":"work","base":"main","body":"I had to fix #6 too"}`).want(201)
	state("2").wantAt("state", "open")
	f.call("owner", "PUT R/pulls/7/merge", `{"merge_method":"squash"}`).want(200)
	state("2").wantAt("state", "closed")
	state("6").wantAt("state", "closed")
}

func TestOtherRefsAreNoBranchesAndNoActivity(t *testing.T) {
	f := start(t, Options{World: DefaultWorld()})
	c := f.checkout("owner")
	sha := c.commit("a.txt", "Fixes #1")
	c.run("git", "push", "origin", "HEAD:refs/wake/saved/1")
	wantText(t, c.run("git", "ls-remote", "origin", "refs/wake/*"), sha)
	f.call("owner", "GET R/activity", "").want(200, "[]")
	f.call("owner", "GET R/issues/1", "").wantAt("state", "open")
	f.call("owner", "POST R/pulls", `{"title":"T","head":"wake/saved/1","base":"main"}`).want(422)
}

func TestLargeFilesTravelByGitLFS(t *testing.T) {
	needProgram(t, "git-lfs")
	world := teamWorld()
	world.Private = true
	f := start(t, Options{World: world})
	c := f.checkout("owner")
	c.run("git", "lfs", "install")
	c.run("git", "lfs", "track", "*.bin")
	c.run("git", "add", ".gitattributes")
	c.commit("big.bin", "large contents")
	c.login = "reader"
	wantText(t, c.fails("git", "lfs", "push", "origin", "main"), "Push access")
	c.login = "owner"
	c.run("git", "push", "origin", "HEAD:main")
	f.inRepo("owner", `object(expression:"main:big.bin"){...on Blob{text}}`).want(200, "oid sha256:")

	c.login, c.dir = "reader", t.TempDir()
	c.run("git", "clone", f.URL()+"/acme/app.git", ".")
	contents, err := os.ReadFile(filepath.Join(c.dir, "big.bin"))
	must(t, err)
	wantText(t, string(contents), "large contents")
}

func TestLFSChecksPermissionAndContents(t *testing.T) {
	world := teamWorld()
	world.Private = true
	f := start(t, Options{World: world})
	batch := func(login, operation string) response {
		return f.call(login, "POST /acme/app.git/info/lfs/objects/batch",
			`{"operation":"`+operation+`","objects":[{"oid":"`+strings.Repeat("a", 64)+`","size":1}]}`)
	}
	batch("", "download").want(401)
	batch("stranger", "download").want(404)
	batch("reader", "upload").want(403)
	batch("reader", "download").want(200).wantAt("objects.0.error.code", "404")
	address := batch("owner", "upload").want(200).at("objects.0.actions.upload.href")
	f.call("", "PUT "+strings.TrimPrefix(address, f.URL()), "x").want(400)
}

func TestAJobsLogIsAtAnAddressThatTakesNoToken(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	job := f.call("owner", "POST R/check-runs", `{"name":"test","head_sha":"main","conclusion":"failure",
		"output":{"annotations":[{"path":"a.go","start_line":3,"annotation_level":"failure","message":"undefined: x"}]}}`).want(201).at("id")
	f.call("reader", "GET R/check-runs/"+job+"/annotations", "").want(200, "undefined: x")
	f.call("reader", "GET R/actions/jobs/"+job+"/logs", "").want(404)
	f.call("", "POST /_sandbox/log", `{"job":`+job+`,"text":"FAIL TestX"}`).want(200)

	req, err := http.NewRequest(http.MethodGet, f.URL()+repoPath+"/actions/jobs/"+job+"/logs", nil)
	must(t, err)
	req.Header.Set("Authorization", "Bearer reader")
	res, err := http.DefaultTransport.RoundTrip(req)
	must(t, err)
	must(t, res.Body.Close())
	if res.StatusCode != http.StatusFound {
		t.Fatalf("status %d, want a redirect", res.StatusCode)
	}
	address := "GET " + strings.TrimPrefix(res.Header.Get("Location"), f.URL())
	f.call("reader", address, "").want(401)
	f.call("", address, "").want(200, "FAIL TestX")
	f.Advance(2 * time.Minute)
	f.call("", address, "").want(403)
}
