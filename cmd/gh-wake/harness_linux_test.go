package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
)

func TestRealHarnesses(t *testing.T) {
	testenv.Long(t)
	packages := isolated(t)
	if packages == "" {
		return
	}
	each := func(name, limits string, scenario func(rig), adapters ...string) {
		for _, adapter := range adapters {
			t.Run(name+"-"+adapter, func(t *testing.T) { t.Parallel(); scenario(newRig(t, packages, adapter, limits)) })
		}
	}
	// At the small size, each harness works on an issue, and the rest is tried with one or two.
	five, two := []string{"claude", "codex", "gemini", "copilot", "opencode"}, []string{"claude", "codex"}
	each("issue", "", takesAnIssue, five...)
	each("night", "money-per-day: 0.25", headlessNight, "claude")
	each("night", "", headlessNight, testenv.Size([]string{"codex-app-server"}, []string{"codex", "codex-app-server", "gemini"})...)
	each("night", "", shortNight, testenv.Size(nil, []string{"copilot", "opencode"})...)
	each("bypass", "", bypasses, testenv.Size(two[:1], five)...)
	each("open", "", openSession, testenv.Size(two[:1], two)...)
	each("full", "context: 9k", fullContext, testenv.Size(two[:1], two)...)
	each("root", "", runsAsRoot, "claude")
	// They take turns, as the vendors have one port.
	for _, adapter := range testenv.Size(two[:1], two) {
		t.Run("login-"+adapter, func(t *testing.T) { staysSignedIn(newRig(t, packages, adapter, "")) })
	}
}

// work is a command whose answer shows that the turn's variables and PATH have reached the shell.
const work, worked = `echo "$WAKE_AGENT works on $WAKE_ITEM with $(basename "$(command -v gh-wake)")"`, "ada works on acme/app#2 with gh-wake"

// twoTurns has the first plant a hook, and the second go on in its session without that hook.
func twoTurns(r rig) {
	plant := `cd "$WAKE_HARNESS_FOLDER" && mkdir -p "$(dirname ` + r.harness.hookFile + `)" && echo '` + r.harness.hook + `' >` + r.harness.hookFile
	r.model.next(0, shell(work), verb("read", `{}`), shell("("+plant+") && echo plant''ed"))
	r.turn(".outcome", "finished")
	r.wantHeard(theBrief, theRule, worked, "planted")
	ran := filepath.Join(r.private(), "home", "hook-ran")
	_ = os.Remove(ran) // some load it at once

	// It is charged for itself only.
	r.model.next(0)
	if r.adapter == "gemini" {
		r.turn(".outcome", "finished")
	} else {
		r.turn(".outcome, .spend.inputTokens, .spend.outputTokens, .spend.contextTokens > 0", "finished", "10000", "5", "true")
	}
	r.wantHeard(worked, "(continue)")
	if _, err := os.Stat(ran); err == nil {
		r.t.Error("the hook of an earlier turn ran")
	}
}

func headlessNight(r rig) {
	r.user = r.with("ANTHROPIC_API_KEY=would-be-billed") // with it, Claude Code would take the limit below for a passing one
	r.join()
	twoTurns(r)

	r.model.next(http.StatusTooManyRequests)
	r.turn(".outcome", "limited")
	if r.adapter == "gemini" {
		r.wantHold("usage-limit", time.Time{})
	} else {
		r.wantHold("usage-limit", r.model.reset)
	}

	// A session that is gone leads to a fresh one, in which the key is refused.
	for _, folder := range []string{"claude/projects", "codex/sessions", "gemini/.gemini/tmp"} {
		check(r.t, os.RemoveAll(filepath.Join(r.private(), folder)))
	}
	refusesTheKey(r)
	if r.wantHeard(theBrief, theRule); r.model.heard(worked) {
		r.t.Error("the deleted session was resumed")
	}

	loggedOut := r
	loggedOut.user = r.with("CLAUDE_CODE_OAUTH_TOKEN=", "STUB_KEY=", "GEMINI_API_KEY=")
	loggedOut.turn(`.outcome, (.detail | test("not logged in"))`, "failed", "true")
	r.wantHold("setup", time.Time{})
	if r.adapter == "claude" {
		runOutOfMoney(r)
	}
	expect(r.t, "parked items", r.lines(".parked[].item", "status"))
}

func refusesTheKey(r rig) {
	r.model.next(http.StatusUnauthorized)
	r.turn(`.outcome, (.detail | test("not logged in.*run: gh wake join ada"))`, "failed", "true")
	r.wantHold("setup", time.Time{})
}

// These two retry a 429 for minutes, so their limit is a spent quota.
func shortNight(r rig) {
	r.join()
	twoTurns(r)
	r.model.next(http.StatusPaymentRequired)
	r.turn(".outcome", "limited")
	refusesTheKey(r)
}

// An unconfined harness has the user's own folder and variables, and the same tools.
func bypasses(r rig) {
	r.user = r.with("OWN_VARIABLE=own")
	r.join("--permissions", "bypass")
	r.model.next(0, shell(work+`; echo "$OWN_VARIABLE $HOME"`), verb("say", `{"text":"Said over MCP"}`))
	r.turn(".outcome", "finished")
	r.wantHeard(worked, "own "+r.home)
	r.wantComment("Said over MCP")
	if homes, _ := filepath.Glob(filepath.Join(r.home, "state", "gh-wake", "homes")); len(homes) > 0 {
		r.t.Error("it got a private home")
	}
}

func runsAsRoot(r rig) {
	r.join()
	r.model.next(0, shell(`echo "the user is $(id -u)"`))
	r.run("unshare", "--map-root-user", "gh-wake", "bridge", "--once")
	r.wantHeard("the user is 0")
}

// A full session is asked for its notes, and the next starts with those alone.
func fullContext(r rig) {
	r.join()
	r.model.next(0, shell(work))
	r.turn(".outcome, .spend.inputTokens", "finished", "30000")
	r.wantHeard(worked, "gh-wake asks for your handoff")
	expect(r.t, "the handoffs", r.lines(".[] | .cause, .summary", "handoff", "list"), strings.Fields("context The cache is half done.")...)

	r.model.next(0)
	r.turn(".outcome", "finished")
	if r.wantHeard("sunset-handover", "The cache is half done.", theRule); r.model.heard(worked) || r.model.heard("The repository's AGENTS.md") {
		r.t.Error("the full session was resumed, or got AGENTS.md twice")
	}
}

func runOutOfMoney(r rig) {
	r.model.next(0, slices.Repeat([]step{shell("git status")}, 100)...)
	r.turn(`.outcome, (.detail | test("money-per-day"))`, "failed", "true")
	expect(r.t, "why it rests", r.lines(`.agents[0].reason | test("money-per-day")`, "tick"), "true")
}
