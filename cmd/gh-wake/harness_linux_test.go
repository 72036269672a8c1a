package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/confine"
)

const (
	commitAndPush = "git commit -q --allow-empty -m Work && git push -q"
	theRule       = "Indent with tabs"
	theBrief      = "Cache the avatars"
)

// rig is a user with a real harness whose model is a stub.
type rig struct {
	user
	model         *model
	home, program string
	adapter       string
}

func newRig(t *testing.T, packages, adapter, limits string) rig {
	t.Helper()
	home, err := os.MkdirTemp(homesFolder, "") // it goes with the isolated run
	if err != nil {
		t.Fatal(err)
	}
	world := defaultWorld(t)
	world.Files = map[string]string{".github/wake.yml": "limits: {" + limits + "}\n", "AGENTS.md": theRule}
	r := rig{user: newUserAt(t, world, home), model: startModel(t), home: home, adapter: adapter}
	r.user = r.with("XDG_RUNTIME_DIR="+home, "TERM=xterm-256color", "SHELL=/bin/bash", confine.Variable+"="+os.Getenv(confine.Variable))
	platform := "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	switch adapter {
	case "copilot":
		r.program = filepath.Join(packages, "@github", "copilot-"+platform, "copilot")
		r.user = r.with("COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+r.model.url+"/v1", "COPILOT_MODEL=stub")
	case "opencode":
		r.program = filepath.Join(packages, "opencode-"+platform, "bin", "opencode")
		r.user = r.with("OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", `OPENCODE_CONFIG_CONTENT={"model":"stub/stub","provider":{"stub":{"npm":"@ai-sdk/openai-compatible",`+
			`"options":{"baseURL":"`+r.model.url+`/v1"},"models":{"stub":{"limit":{"context":100000,"output":1000}}}}}}`)
	case "claude":
		r.program = filepath.Join(packages, "@anthropic-ai", "claude-code-"+platform, "claude")
		r.user = r.with("ANTHROPIC_BASE_URL="+r.model.url, "CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0")
		r.write(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"theme":"dark","projects":{%q:{"hasTrustDialogAccepted":true}}}`, r.dir))
	case "gemini":
		r.program = filepath.Join(packages, ".bin", "gemini")
		r.user = r.with("GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL="+r.model.url, "GEMINI_MODEL=gemini-2.5-flash")
		r.write(".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`)
	default:
		r.program = filepath.Join(packages, ".bin", "codex")
		r.user = r.with("STUB_KEY=made-up")
		r.write(".codex/config.toml", fmt.Sprintf(`model = "stub"
model_provider = "stub"
check_for_update_on_startup = false
[model_providers.stub]
name = "stub"
base_url = "%s/v1"
wire_api = "responses"
env_key = "STUB_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects.%q]
trust_level = "trusted"
`, r.model.url, r.dir))
	}
	return r
}

func (r rig) write(name, text string) {
	if err := atomicfile.Write(filepath.Join(r.home, name), []byte(text)); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) join(flags ...string) {
	r.t.Helper()
	r.run("gh-wake", slices.Concat([]string{"join", "ada", "--adapter", r.adapter}, flags, []string{"--", r.program})...)
}

// turn lifts any hold, runs one turn and checks the receipt's fields.
func (r rig) turn(fields string, want ...string) {
	r.t.Helper()
	r.run("gh-wake", "resume", "ada")
	said := r.run("gh-wake", "bridge", "--once")
	if got := r.lines(`map(select(.event == "pulse.ended")) | last | `+fields, "log"); !slices.Equal(got, want) {
		r.t.Fatalf("%s: got %v, want %v\n%s%s", fields, got, want, said, r.stdout())
	}
}

// stdout returns the end of what the harness printed in its last turn.
func (r rig) stdout() string {
	pulse := r.lines("last | .pulse", "log", "--drafts")
	found, _ := filepath.Glob(filepath.Join(r.home, "state", "gh-wake", "*", "acme", "app", "turns", strings.Join(pulse, ""), "stdout.txt"))
	output, _ := os.ReadFile(strings.Join(found, ""))
	return string(output[max(0, len(output)-3000):])
}

func (r rig) wantHold(cause string, until time.Time) {
	r.t.Helper()
	holds := r.lines(".agents[0].holds[] | .cause, .expiresAt", "status")
	if len(holds) != 2 || holds[0] != cause || !until.IsZero() && holds[1] != until.Format(time.RFC3339) {
		r.t.Errorf("the holds are %v, want %s until %s", holds, cause, until)
	}
}

func (r rig) wantHeard(texts ...string) {
	r.t.Helper()
	if !r.model.heard(texts...) {
		r.t.Errorf("no request to the model held all of %q", texts)
	}
}

func TestRealHarnesses(t *testing.T) {
	packages := isolated(t)
	if packages == "" {
		return
	}
	for _, adapter := range []string{"claude", "codex", "codex-app-server", "gemini"} {
		t.Run(adapter, func(t *testing.T) { t.Parallel(); headlessNight(newRig(t, packages, adapter, "money-per-day: 0.25")) })
	}
	for _, adapter := range []string{"copilot", "opencode"} {
		t.Run(adapter, func(t *testing.T) { t.Parallel(); shortNight(newRig(t, packages, adapter, "")) })
	}
	for _, adapter := range []string{"claude", "codex"} {
		t.Run("open-"+adapter, func(t *testing.T) { t.Parallel(); openSession(newRig(t, packages, adapter, "")) })
		t.Run("full-"+adapter, func(t *testing.T) { t.Parallel(); fullContext(newRig(t, packages, adapter, "context: 9k")) })
	}
}

func headlessNight(r rig) {
	r.user = r.with("ANTHROPIC_API_KEY=would-be-billed") // with it, Claude Code would take the limit below for a passing one
	r.join()

	// It takes a pulse, and may commit and push under the default profile.
	r.model.next(0, shell(commitAndPush))
	r.turn(".outcome, .detail", "finished")
	r.wantHeard(theBrief)
	if pushed := r.run("git", "ls-remote", "origin", "wake/issue-2"); pushed == "" && r.adapter != "gemini" { // it hides git's login from its shell
		r.t.Fatalf("nothing was pushed:\n%s", r.stdout())
	}

	// The next turn has the first in its context, and is charged for itself only.
	r.model.next(0)
	if r.adapter == "gemini" {
		r.turn(".outcome", "finished")
	} else {
		r.turn(".outcome, .spend.inputTokens, .spend.outputTokens, .spend.contextTokens >= 10000", "finished", "10000", "5", "true")
	}
	r.wantHeard("allow-empty", "(continue)")

	r.model.next(http.StatusTooManyRequests)
	r.turn(".outcome", "limited")
	if r.adapter == "gemini" {
		r.wantHold("usage-limit", time.Time{})
	} else {
		r.wantHold("usage-limit", r.model.reset)
	}

	// A session that is gone leads to a fresh one, in which the key is refused.
	for _, folder := range []string{".claude/projects", ".codex/sessions", ".gemini/tmp"} {
		if err := os.RemoveAll(filepath.Join(r.home, folder)); err != nil {
			r.t.Fatal(err)
		}
	}
	r.model.next(http.StatusUnauthorized)
	r.turn(`.outcome, (.detail | test("not logged in"))`, "failed", "true")
	r.wantHold("setup", time.Time{})
	if r.wantHeard(theBrief, theRule, "## Verify"); r.model.heard("allow-empty") {
		r.t.Error("the deleted session was resumed")
	}

	if r.adapter == "claude" || r.adapter == "gemini" {
		r.model.next(0, shell("make release"))
		r.turn(`.outcome, (.detail | test("not permitted: make release"))`, "failed", "true")
	}
	if r.adapter != "gemini" {
		loggedOut := r
		loggedOut.user = r.with("CLAUDE_CODE_OAUTH_TOKEN=", "STUB_KEY=")
		loggedOut.turn(`.outcome, (.detail | test("not logged in"))`, "failed", "true")
		r.wantHold("setup", time.Time{})
	}
	if r.adapter == "claude" {
		runOutOfMoney(r)
	}
	expect(r.t, "parked items", r.lines(".parked[].item", "status"))
}

// These two retry a 429 for minutes, so their limit is a spent quota.
func shortNight(r rig) {
	r.join("--billing-env", "COPILOT_PROVIDER_BASE_URL")
	r.model.next(0, shell("git commit --allow-empty -m Work"))
	r.turn(".outcome, .detail", "finished")
	r.wantHeard(theBrief, theRule, "[wake/issue-2 ")

	r.model.next(0)
	r.turn(".outcome, .spend.inputTokens, .spend.outputTokens", "finished", "10000", "5")
	r.wantHeard("allow-empty", "(continue)")

	r.model.next(0, shell("make release"))
	r.turn(`.outcome, (.detail | test("not permitted: make release"))`, "failed", "true")

	r.model.next(http.StatusPaymentRequired)
	r.turn(".outcome", "limited")

	r.model.next(http.StatusUnauthorized)
	r.turn(`.outcome, (.detail | test("not logged in"))`, "failed", "true")
	r.wantHold("setup", time.Time{})
}

// A full session is asked for its notes, and the next starts with those alone.
func fullContext(r rig) {
	r.join()
	r.model.next(0, shell(commitAndPush))
	r.turn(".outcome, .spend.inputTokens", "finished", "30000")
	r.wantHeard("allow-empty", "gh-wake asks for your handoff")
	expect(r.t, "the handoffs", r.lines(".[] | .cause, .summary", "handoff", "list"), "context", "The", "cache", "is", "half", "done.")

	r.model.next(0)
	r.turn(".outcome", "finished")
	if r.wantHeard("sunset-handover", "The cache is half done.", theRule); r.model.heard("allow-empty") || r.model.heard("The repository's AGENTS.md") {
		r.t.Error("the full session was resumed, or got AGENTS.md twice")
	}
}

func runOutOfMoney(r rig) {
	r.model.next(0, slices.Repeat([]step{shell("git status")}, 100)...)
	r.turn(`.outcome, (.detail | test("money-per-day"))`, "failed", "true")
	expect(r.t, "why it rests", r.lines(`.agents[0].reason | test("money-per-day")`, "tick"), "true")
}
