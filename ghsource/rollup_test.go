package ghsource

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
)

// run is a world's run of a workflow, with jobs written as NAME=STATE.
func run(workflow string, jobs ...string) string {
	for i, job := range jobs {
		name, state, _ := strings.Cut(job, "=")
		jobs[i] = fmt.Sprintf(`{"name":%q,"state":%q}`, name, state)
	}
	return fmt.Sprintf(`{"workflow":%q,"jobs":[%s]}`, workflow, strings.Join(jobs, ","))
}

const heldRun = `{"workflow":"ci.yml","state":"ACTION_REQUIRED"}`

func TestOnlyChecksThatRanAndStillStandCount(t *testing.T) {
	relay, passed := run("wake.yml", "Tick=SKIPPED", "Ask for a tick=SUCCESS"), run("ci.yml", "test=SUCCESS")
	lint := run("lint.yml", "lint=SUCCESS")
	// Each has what three tokens see: a classic one, a workflow's without actions: read, and a fine-grained one.
	cases := []struct{ name, base, runs, want string }{
		{"passed", "main", passed, "passed passed unreadable"},
		{"a re-run that passed", "main", run("ci.yml", "test=FAILURE", "test=SUCCESS"), "passed passed failed"},
		{"a later run that passed", "main", run("ci.yml", "test=CANCELLED") + "," + passed, "passed cancelled failed"},
		{"another workflow's job", "main", run("e2e.yml", "test=FAILURE") + "," + passed, "failed failed failed"},
		{"the relay alone", "main", relay, "none skipped unreadable"},
		{"a relay that failed", "main", passed + "," + run("wake.yml", "Ask for a tick=FAILURE"), "passed passed failed"},
		{"waiting for approval", "main", heldRun, "held held unreadable"},
		{"the same beside one that passed", "main", heldRun + "," + lint, "held held unreadable"},
		{"a run without jobs yet", "main", `{"workflow":"ci.yml","state":"QUEUED"},` + lint, "pending passed unreadable"},
		{"all skipped", "main", run("ci.yml", "test=SKIPPED"), "skipped skipped unreadable"},
		{"a ruleset's check is missing", "ruled", lint, "missing missing unreadable"},
		{"a protected branch's is", "protected", lint, "missing missing unreadable"},
		{"it has passed", "ruled", passed, "passed passed unreadable"},
		{"a failure on the second page", "main", `{"workflow":"ci.yml","jobs":[` +
			repeated(100, `{"name":"shard %d","state":"SUCCESS"}`) + `]},` + run("e2e.yml", "e2e=FAILURE"), "failed failed failed"},
	}
	var pulls []string
	for i, c := range cases {
		pulls = append(pulls, fmt.Sprintf(`{"number":%d, "base":%q, "runs":[%s]}`, i+1, c.base, c.runs))
	}
	h := serve(t, `"private": true, "pulls": [`+strings.Join(pulls, ",")+`], "rulesets": [
		{"branches":["ruled"], "rules":["required_status_checks"], "checks":["test", "wake/proof"]},
		{"branches":["protected"], "rules":["required_status_checks"], "checks":["test"], "classic":true}]`)
	got := make([][]string, len(cases))
	for _, login := range []string{"owner", "narrow", "fine"} {
		for i, pull := range known(t, pullsOf(t, h.client(login), app)) {
			got[i] = append(got[i], string(cmp.Or(pull.Checks, "none")))
		}
	}
	for i, c := range cases {
		equal(t, c.name, strings.Join(got[i], " "), c.want)
	}
	equal(t, "notices", len(h.notices), 1)
	equal(t, "it asks for what can be had", strings.Contains(h.notices[0], "a fine-grained token cannot"), true)
}

func TestOurOwnStatusIsNoCheck(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1}, {"number":2, "checks":"SUCCESS"}]`)
	c := h.client("owner")
	for i, pull := range known(t, pullsOf(t, c, app)) {
		h.do("owner", "POST R/statuses/"+pull.Commit, `{"context":"wake/proof", "state":"`+[]string{"success", "failure"}[i]+`"}`)
	}
	h.sent("")
	pulls := known(t, pullsOf(t, c, app))
	equal(t, "checks", []model.Checks{pulls[0].Checks, pulls[1].Checks}, []model.Checks{model.ChecksNone, model.ChecksPassed})
	sent := h.sent("")
	equal(t, "requests and points", []int{len(sent), sent[0].Points}, []int{1, 1})
}

func TestProbeSeesAReRunBesideItsFailure(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1, "head":"work", "checks":"FAILURE"}]`)
	before, err := h.client("owner").Probe(t.Context(), "")
	check(t, err)
	h.do("waker", "POST R/check-runs", `{"name":"ci", "head_sha":"work", "conclusion":"success"}`)
	after, err := h.client("owner").Probe(t.Context(), "")
	check(t, err)
	equal(t, "it shows", after != before, true)
}

func TestAPageOfPullsThatTimesOutShrinks(t *testing.T) {
	h := serve(t, `"pulls": [`+repeated(12, `{"number":%d}`)+`]`)
	h.fault(`{"match":"pullRequests", "count":4}`)
	equal(t, "pull requests", len(known(t, pullsOf(t, h.client("owner"), app))), 12)
}
