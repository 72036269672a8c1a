package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
)

const (
	serverHost = "git.example.test"
	tenantHost = "acme.ghe.com"
)

// enterpriseWorld has one board, where #2 waits for #1.
const enterpriseWorld = `{"enterprise": %q, "private": true,
 "users": [{"login": "owner", "role": "admin"}, {"login": "waker", "role": "write", "bot": true}],
 "files": %s,
 "projects": [{"title": "v1", "fields": {"Status": ["Todo", "In Progress"]}, "items": [{"number": 1, "fields": {"Status": "Todo"}}, {"number": 2, "fields": {"Status": "Todo"}}]}],
 "issues": [{"number": 1, "title": "Export"}, {"number": 2, "blockedBy": [1]}]}`

func TestALaptopWorksOnEnterpriseHosts(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for _, c := range []struct {
		name, host, version string
		variable, decoy     string // where the token is, if not in gh's file; and where gh would not look
		app                 bool
		queue               []string
	}{
		{name: "a server without dependencies, and gh's login", host: serverHost, version: "3.17", decoy: "GH_TOKEN", queue: []string{"acme/app#1", "acme/app#2"}},
		{name: "a server and an App", host: serverHost, version: "3.19", variable: "GH_ENTERPRISE_TOKEN", decoy: "GITHUB_TOKEN", app: true, queue: []string{"acme/app#1"}},
		{name: "ghe.com", host: tenantHost, variable: "GH_TOKEN", decoy: "GH_ENTERPRISE_TOKEN", queue: []string{"acme/app#1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			site, token := startEnterprise(t, c.host, c.version, "{}"), "owner"
			if c.app {
				token = site.appToken()
			}
			u := site.user.with(c.decoy + "=" + decoyToken)
			if c.variable == "" {
				site.logIn(token)
			} else {
				u = u.with("GH_HOST="+c.host, c.variable+"="+token)
			}
			u.run("git", "config", "--global", "credential.helper", "!f() { echo username=x; echo password="+token+"; }; f")

			u.run("gh-wake", "init", "--commit")
			expect(t, "queue", u.lines(".[].item", "queue"), c.queue...)
			u.run("gh-wake", "join", "ada", "--permissions", "bypass", "--", "sh", "-c", "gh-wake checkin && agent commit")
			mentions(t, u.run("gh-wake", "bridge", "--once"), "acme/app#1 (Export) has the pull request acme/app#3")
			expect(t, "turns", u.lines(`.[] | select(.event == "pulse.ended") | .item, .outcome, .detail // empty`, "log"), "acme/app#1", "finished")
			findings := u.run("gh-wake", "doctor")
			mentions(t, findings, "reads acme/app on "+c.host)
			if told := strings.Contains(findings, "Enterprise Server 3.19"); told != (len(c.queue) == 2) {
				t.Errorf("whether doctor speaks of dependencies is %t:\n%s", told, findings)
			}
		})
	}
}

func TestTheActionWorksOnEnterpriseHostsWithAnAppsToken(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	needProgram(t, "gh") // the worker's git logs in through it
	const files = `{".github/wake.yml": "agents: {cloud: {route: {adapter: workflow, workflow: w.yml}}}",
		".github/workflows/w.yml": "on: {workflow_dispatch: {inputs: {agent: {}, pulse: {}}}}"}`
	for _, c := range []struct{ host, version, rest, graphQL, script string }{
		{serverHost, "3.18", "https://" + serverHost + "/api/v3", "https://" + serverHost + "/api/graphql", `test -z "$GH_TOKEN" && `},
		{tenantHost, "", "https://api." + tenantHost, "https://api." + tenantHost + "/graphql", ""},
	} {
		t.Run(c.host, func(t *testing.T) {
			t.Parallel()
			site, output := startEnterprise(t, c.host, c.version, files), filepath.Join(t.TempDir(), "output")
			runner := site.user.with("GITHUB_SERVER_URL=https://"+c.host, "GITHUB_API_URL="+c.rest, "GITHUB_GRAPHQL_URL="+c.graphQL,
				"GITHUB_REPOSITORY=acme/app", "GITHUB_OUTPUT="+output, "INPUT_TOKEN="+site.appToken())
			runner.run("gh-wake", "action")
			written, _ := os.ReadFile(output)
			_, list, _ := strings.Cut(string(written), "pulses=")
			var pulses []struct{ ID string }
			if err := json.NewDecoder(strings.NewReader(list)).Decode(&pulses); err != nil || len(pulses) != 1 {
				t.Fatalf("the tick's outputs hold no pulse (%v):\n%s", err, written)
			}
			command, _ := json.Marshal([]string{"sh", "-c", c.script + `gh-wake checkin && agent push && gh api 'repos/{owner}/{repo}/issues/1/comments' -f body=Done`})
			mentions(t, runner.with("INPUT_AGENT=cloud", "INPUT_PULSE="+pulses[0].ID, "INPUT_PERMISSIONS=bypass", "INPUT_COMMAND="+string(command)).run("gh-wake", "action"), "cloud ends acme/app#1 (Export): finished\n")

			site.Advance(time.Hour)
			log, _, code := runner.try("gh-wake", "action")
			expect(t, "the exit code with an expired token", []int{code}, 4)
			mentions(t, log, "lasts an hour")
		})
	}
}

func TestABridgeOutlivesAnAppsToken(t *testing.T) {
	t.Parallel()
	site := startEnterprise(t, serverHost, "3.21", "{}")
	site.logIn(site.appToken())
	u := site.user.with("WORK=" + site.home)
	u.run("gh-wake", "join", "ada", "--permissions", "bypass", "--", "agent", "trace=started", "wait=renewed")
	var output strings.Builder
	bridge := exec.CommandContext(t.Context(), "gh-wake", "bridge", "--once")
	bridge.Dir, bridge.Env, bridge.Stdout, bridge.Stderr = u.dir, u.env, &output, &output
	if err := cmp.Or(bridge.Start(), waitFor(filepath.Join(site.home, "trace"))); err != nil {
		t.Fatal(err)
	}
	site.Advance(30 * time.Minute)
	site.logIn(site.appToken())
	site.Advance(31 * time.Minute)
	if err := cmp.Or(os.WriteFile(filepath.Join(site.home, "renewed"), nil, 0o600), bridge.Wait()); err != nil {
		t.Fatalf("the bridge: %v\n%s", err, &output)
	}
	expect(t, "receipts", u.lines(`.[] | select(.event == "pulse.ended").item`, "log"), "acme/app#1")
}

func TestAnEnterpriseHostThatCannotBeUsedSaysWhy(t *testing.T) {
	t.Parallel()
	site := startEnterprise(t, serverHost, "3.15", "{}")
	for _, c := range []struct {
		env, command, want string
		code               int
	}{
		{"GH_TOKEN=" + decoyToken, "queue", "gh auth login --hostname " + serverHost + ", or set GH_ENTERPRISE_TOKEN", 4},
		{"GH_ENTERPRISE_TOKEN=owner SSL_CERT_FILE=" + os.DevNull, "queue", "trust store", 1},
		{"GH_ENTERPRISE_TOKEN=owner", "queue", "Enterprise Server 3.16 or later", 1},
		{"GH_ENTERPRISE_TOKEN=owner", "init", "Enterprise Server 3.16 or later", 1},
		{"GH_ENTERPRISE_TOKEN=owner", "doctor", "Enterprise Server 3.16 or later", 1},
	} {
		stdout, stderr, code := site.user.with(strings.Fields(c.env)...).try("gh-wake", c.command, "-R", serverHost+"/acme/app")
		expect(t, fmt.Sprintf("the exit code of %s with %s", c.command, c.env), []int{code}, c.code)
		mentions(t, stdout+stderr, c.want)
	}
}

func mentions(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is not in:\n%s", want, text)
	}
}
