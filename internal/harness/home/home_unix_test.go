//go:build !windows

package home_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/proc"
)

// person has a scratch home, and no variable but those of the test.
type person struct {
	*testing.T
	home string
	dirs config.Dirs
}

func newPerson(t *testing.T, env ...string) person {
	t.Helper()
	own, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "")
	}
	for _, entry := range append([]string{"HOME=" + own, "PATH=" + filepath.Join(own, "bin")}, env...) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, strings.ReplaceAll(value, "~", own))
	}
	dirs, err := config.FindDirs()
	must(t, err)
	return person{t, own, dirs}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, atomicfile.Write(path, []byte(text)))
	return path
}

func agent(name string) config.Subscription {
	sub := config.Subscription{Host: "github.com", Repo: "acme/app", Agent: "ada", Adapter: config.AdapterExec, Command: []string{"true"}}
	for _, known := range catalog.Named() {
		if known.Name == name {
			sub.Adapter, sub.Command = known.Adapters[0], known.Command
		}
	}
	return sub
}

func (p person) policies(sub config.Subscription) (plain, harnesses confine.Policy) {
	p.Helper()
	plain, err := home.Of(p.dirs, sub).Policy()
	must(p.T, err)
	harnesses, err = home.Of(p.dirs, sub).HarnessPolicy()
	must(p.T, err)
	return plain, harnesses
}

// contents returns the names and the text of all plain files below a folder.
func contents(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if all.WriteString(strings.TrimPrefix(path, dir) + "\n"); err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(path)
			all.Write(text)
		}
		return err
	}))
	return all.String()
}

func hosts(policy confine.Policy) (names []string) {
	for _, host := range policy.Hosts {
		names = append(names, host.String())
	}
	return names
}

func TestOnlyTheHarnessGetsItsLogin(t *testing.T) {
	p := newPerson(t, "CLAUDE_CODE_OAUTH_TOKEN=login", "ANTHROPIC_API_KEY=billed", "NODE_ENV=test", "AWS_SECRET_ACCESS_KEY=other")
	sub := agent("claude")
	sub.Env = []string{"NODE_ENV", "UNSET"}
	plain, full := p.policies(sub)
	private := home.Of(p.dirs, sub)
	if !slices.Equal(plain.Env, []string{"NODE_ENV=test"}) || len(plain.Write) > 0 || harness.Within(plain.Home, private.Folder()) {
		t.Errorf("setup gets %+v", plain)
	}
	for name, want := range map[string]string{
		"CLAUDE_CODE_OAUTH_TOKEN": "login", "NODE_ENV": "test", "CLAUDE_CONFIG_DIR": private.Folder(), "ANTHROPIC_API_KEY": "", "AWS_SECRET_ACCESS_KEY": "",
	} {
		if got := proc.Lookup(full.Env, name); got != want {
			t.Errorf("the harness has %s=%q, want %q", name, got, want)
		}
	}
	sub.BillingEnv = []string{"ANTHROPIC_API_KEY"}
	if _, full = p.policies(sub); !slices.Contains(full.Env, "ANTHROPIC_API_KEY=billed") || !slices.Equal(full.Write, []string{private.Folder()}) {
		t.Errorf("after the user opted in, the harness gets %+v", full)
	}
	if got := home.Of(p.dirs, sub).Secrets(); !slices.Equal(got, []string{"billed", "login"}) {
		t.Errorf("the guard is told of %q", got)
	}
}

func TestEachAgentAndRepositoryHasItsOwnHome(t *testing.T) {
	dirs, seen := config.Dirs{State: "/state"}, map[string]bool{}
	for _, sub := range []config.Subscription{
		{Host: "github.com", Repo: "a-b/c", Agent: "ada"}, {Host: "github.com", Repo: "a/b-c", Agent: "ada"},
		{Host: "github.com", Repo: "a/b-c", Agent: "bo"}, {Host: "git.test:8443", Repo: "a/b-c", Agent: "bo"},
	} {
		dir := home.Of(dirs, sub).Dir()
		if seen[dir] || !harness.Within("/state", dir) || strings.ContainsAny(dir, ":%") {
			t.Errorf("%+v gets %s", sub, dir)
		}
		seen[dir] = true
	}
	if !seen[home.Of(dirs, config.Subscription{Host: "GitHub.com", Repo: "A/B-C", Agent: "bo"}).Dir()] {
		t.Error("another letter case gets another home")
	}
}

func TestCopilotGetsNoTokenThatIsKnownToWrite(t *testing.T) {
	const own, bridges = "github_pat_own", "github_pat_bridges"
	for _, test := range []struct{ name, token, provider, refusal, passes string }{
		{name: "a fine-grained token of its own", token: own, passes: own},
		{name: "none", refusal: "no login that can write"},
		{name: "a classic token", token: "ghp_classic", refusal: "no fine-grained token"},
		{name: "a job's token", token: "ghs_job", refusal: "no fine-grained token"},
		{name: "the bridge's", token: bridges, refusal: "with which gh-wake writes"},
		{name: "another provider needs none", token: "gho_login", provider: "http://localhost:1234/v1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newPerson(t, "COPILOT_GITHUB_TOKEN="+test.token, "COPILOT_PROVIDER_BASE_URL="+test.provider, "GH_TOKEN="+bridges, "GITHUB_TOKEN=ghs_other")
			sub := agent("copilot")
			sub.BillingEnv, sub.Env = catalog.Of(sub).Login.Billing, []string{"COPILOT_GITHUB_TOKEN"}
			policy, err := home.Of(p.dirs, sub).HarnessPolicy()
			if test.refusal != "" && (err == nil || !strings.Contains(err.Error(), test.refusal) || !strings.Contains(err.Error(), "Copilot Requests")) {
				t.Fatalf("got %v, want %q and its cure", err, test.refusal)
			} else if test.refusal == "" {
				must(t, err)
			}
			for _, entry := range policy.Env {
				if home.HasGitHubToken(entry) && entry != "COPILOT_GITHUB_TOKEN="+test.passes {
					t.Errorf("it gets %s", entry)
				}
			}
			if got := proc.Lookup(policy.Env, "COPILOT_GITHUB_TOKEN"); got != test.passes {
				t.Errorf("it gets the token %q, want %q", got, test.passes)
			}
		})
	}
}

func TestTheBridgesTokenPassesUnderNoName(t *testing.T) {
	p := newPerson(t, "GH_TOKEN=ghp_mine", "NPM_TOKEN=ghp_mine", "REGISTRY=https://me:ghp_mine@npm.test", "PACKAGES=ghp_other")
	sub := agent("")
	sub.Env = []string{"NPM_TOKEN", "REGISTRY", "PACKAGES", "GH_TOKEN"}
	if _, policy := p.policies(sub); !slices.Equal(policy.Env, []string{"PACKAGES=ghp_other"}) {
		t.Errorf("it gets %q", policy.Env)
	}
}

func TestWhichVariablesMayBeSecret(t *testing.T) {
	for entry, want := range map[string]bool{
		"NODE_ENV=development": false, "DATABASE_URL=postgres://localhost:5432/test?sslmode=disable": false, "CREDENTIALS_FILE=" + t.TempDir(): false,
		"NPM_TOKEN=short": true, "DATABASE_URL=postgres://me:pw@db/app": true, "DB=host=db password=pw": true,
		"HOOK=https://hooks.test/T0/a1b2c3d4e5f6g7h8i9j0k1": true, "MY_API=plainvalue12345678": true, "REGION=us-east-1": false,
		"AUTHOR_NAME=Jonathan": false, "KEYCLOAK_REALM=customers": false, "KEYCLOAK_SECRET=x": true, "AUTHORIZATION=x": true, "CREDS_JSON={}": true,
		"GIT_SHA=" + strings.Repeat("a1", 20): false, "CI_ID=" + strings.Repeat("a1", 20): true, "STRIPE=sk_test_a1b2c3d4e5f6g7h8": true,
	} {
		if name, value, _ := strings.Cut(entry, "="); home.MaybeSecret(name, value) != want {
			t.Errorf("%s may be secret: want %t", entry, want)
		}
	}
}

func TestAPasswordInAGrantedAddressIsSecretByItself(t *testing.T) {
	p := newPerson(t, "A=postgres://app:s3cr3t%21word@db/app", "B=host=db password=Hunter2222", "C=postgres://postgres:postgres@db", `CREDS={"pw":"JsonPassw0rd"}`)
	sub := agent("")
	sub.Env = []string{"A", "B", "C", "CREDS"}
	known := home.Of(p.dirs, sub).Secrets()
	for value, want := range map[string]bool{"s3cr3t%21word": true, "s3cr3t!word": true, "Hunter2222": true, "JsonPassw0rd": true, "postgres": false,
		"postgres://postgres:postgres@db": false} {
		if slices.Contains(known, value) != want {
			t.Errorf("%s is secret: want %t", value, want)
		}
	}
}

func TestWhatStaysHidden(t *testing.T) {
	runner := t.TempDir()
	write(t, runner, ".runner", "{}")
	work := filepath.Join(runner, "_work")
	p := newPerson(t, "GH_CONFIG_DIR=/opt/gh", "CODEX_HOME=/opt/codex", "RUNNER_TEMP="+work+"/_temp", "RUNNER_TOOL_CACHE="+work+"/_tool",
		"GITHUB_WORKSPACE=/opt/job", "GITHUB_ACTION_PATH=/opt/action")
	sub := agent("")
	sub.Checkout = "/opt/checkout"
	policy, _ := p.policies(sub)
	for _, want := range []string{
		p.dirs.Config, p.dirs.Cache, p.dirs.State, "/opt/gh", "/opt/codex", "/opt/checkout", "/opt/job", "/opt/action", work + "/_temp", work + "/_actions", runner,
	} {
		if !slices.Contains(policy.Hide, want) {
			t.Errorf("%s is not among %q", want, policy.Hide)
		}
	}
	if !slices.Equal(policy.Read, []string{work + "/_tool"}) {
		t.Errorf("it reads %q", policy.Read)
	}
}

func TestProgramsAndScriptsAreReadableButNoOtherArgument(t *testing.T) {
	p := newPerson(t)
	program, tool := write(t, p.home, "bin/python3", ""), write(t, p.home, "bin/tool", "")
	must(t, os.Chmod(program, 0o700))
	must(t, os.Chmod(tool, 0o700))
	script, bare, step := write(t, p.home, "agent.py", ""), write(t, p.home, "more", "#!/bin/sh"), write(t, p.home, "step.sh", "")
	sub := agent("")
	sub.Command = []string{"python3", script, bare, "--key", write(t, p.home, "key.pem", "private")}
	sub.Setup = [][]string{{"tool", step}, {"./in-the-workspace.sh"}, {"comes-later"}}
	plain, full := p.policies(sub)
	if !slices.Equal(plain.Programs, []string{tool}) || !slices.Equal(plain.Read, []string{step}) {
		t.Errorf("setup gets %+v", plain)
	}
	if !slices.Equal(full.Programs, []string{tool, program}) || !slices.Equal(full.Read, []string{step, script, bare}) {
		t.Errorf("the agent gets %+v", full)
	}
}

func TestAGrantThatHandsOverCredentialsStopsTheTurn(t *testing.T) {
	p := newPerson(t, "SSH_AUTH_SOCK=/run/mine/agent")
	must(t, os.Symlink(filepath.Dir(write(t, p.home, ".ssh/canary", "")), filepath.Join(p.home, "innocent")))
	for path, want := range map[string]string{
		p.home: "whole home", "/": "whole home", p.home + "/.ssh/canary": "ssh keys", p.home + "/innocent": "ssh keys", p.home + "/.config": "gh's login",
		"/run/mine": "ssh agent", home.Root(p.dirs): "other agents' logins", p.home + "/.npmrc": "", p.home + "/.sshfs": "",
	} {
		sub := agent("")
		sub.Read = []string{path}
		if _, err := home.Of(p.dirs, sub).Policy(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestALoginByAPIKeyPaysByTheToken(t *testing.T) {
	for _, row := range []struct {
		harness, variable, file, text string
		billed                        bool
	}{
		{"gemini", "GEMINI_API_KEY=k", "", "", true},
		{"gemini", "GEMINI_API_KEY=k", ".gemini/settings.json", `{"security":{"auth":{"selectedType":"oauth-personal"}}}`, false},
		{"gemini", "A=b", ".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`, true},
		{"antigravity", "GOOGLE_API_KEY=k", "", "", true},
		{"opencode", "ANTHROPIC_API_KEY=k", "", "", true},
		{"opencode", "A=b", "", "", false},
		{"claude", "ANTHROPIC_API_KEY=withheld", "", "", false},
		{"claude", "CLAUDE_CODE_OAUTH_TOKEN=t", "", "", false},
		{"copilot", "COPILOT_GITHUB_TOKEN=github_pat_t", "", "", false},
		{"claude", "A=b", "own/.claude.json", `{"primaryApiKey":"k"}`, true},
		{"claude", "A=b", "own/.claude.json", `{"oauthAccount":{}}`, false},
		{"codex", "A=b", "own/auth.json", `{"OPENAI_API_KEY":"k","tokens":null}`, true},
		{"codex", "A=b", "own/auth.json", `{"OPENAI_API_KEY":"k","tokens":{"id_token":"t"}}`, false},
	} {
		t.Run(row.harness+" "+row.variable, func(t *testing.T) {
			p := newPerson(t, row.variable)
			if name, isAgents := strings.CutPrefix(row.file, "own/"); isAgents {
				write(t, home.Of(p.dirs, agent(row.harness)).Folder(), name, row.text)
			} else if row.file != "" {
				write(t, os.Getenv("HOME"), row.file, row.text)
			}
			if got := home.Of(p.dirs, agent(row.harness)).Route("laptop").Billed; got != row.billed {
				t.Errorf("billed: got %v", got)
			}
		})
	}
}
