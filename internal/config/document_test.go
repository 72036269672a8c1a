package config

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/gh-wake/wake/fault"
	"github.com/goccy/go-yaml/lexer"
)

// A problem is a position, a cause and, after a semicolon, the next step.
var problemShape = regexp.MustCompile(`^.*\.yml:\d+:\d+: .+; .+$`)

func wantProblems(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil || fault.Of(err) != fault.Misused {
		t.Fatalf("got %v, want a config error with %q", err, words)
	}
	for problem := range strings.SplitSeq(err.Error(), "\n") {
		if !problemShape.MatchString(problem) {
			t.Errorf("%.300q lacks a position, a cause or a next step", problem)
		}
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%.300q lacks %q", err, word)
		}
	}
}

func TestEveryErrorHasItsPositionCauseAndNextStep(t *testing.T) {
	for _, tc := range [][3]string{
		{"recall: on\nagnets: {}", `2:1: unknown key "agnets"`, "use agents, backlog"},
		{"backlog:\n  sauce: issues", `2:3: unknown key "sauce" under backlog`, "source"},
		{"agents:\r\n  ada: {famly: x}", `2:9: unknown key "famly" under agents.ada`, "family"},
		{"agents:\n  ada: {status: bench}", `2:17: agents.ada.status: "bench"`, "use active, benched or unreachable"},
		{"agents:\n  ada: {}\n  Ada: {}", `3:3: "Ada" appears twice`, "keep one"},
		{"agents:\n  ada: {}\n  \"@ada\": {}", `3:3: agent "ada" appears twice`, "keep one"},
		{"limits:\n  open-prs: 1\n  open_prs: 2", `3:3: "open_prs" appears twice`, "keep one"},
		{"recall: on\nrecall: off", "2:1: ", "keep one"},
		{"agents: [ada]", "1:9: agents must hold a key for each agent", "such as"},
		{"agents:\n  a/b: {}", `2:3: agents: "a/b" is no agent name`, "letters"},
		{"agents:\n  ada: claude", "2:8: agents.ada must hold keys", "key: value"},
		{"agents:\n  c: {route: {adapter: workflow}}", "2:14: agents.c.route needs the workflow", "wake-worker.yml"},
		{"agents:\n  c: {route: copilot}", "2:14: agents.c.route must hold keys", "{adapter: copilot}"},
		{"limits.money-per-day: 5", `1:1: unknown key "limits.money-per-day"`, "limits: {money-per-day: …}"},
		{"agents:\n  c: {slots: 65}", "2:14: agents.c.slots", "1 to 64"},
		{"agents:\n  c.2:\n  c: {route: {adapter: copilot}, slots: 2}", `3:3: a slot of c would be called "c.2"`, "rename"},
		{"agents:\n  c: {route: {workflow: w.yml}}", "2:14: agents.c.route needs an adapter", "copilot"},
		{"agents:\n  ada:\n    login: @ada", "3:12: this is no valid YAML", `"quotes"`},
		{"agents:\n\tada: {}", "2:1: ", "spaces, not tabs"},
		{"targets: everyone", `1:10: targets: `, "subscribers"},
		{"repo: app", `1:7: repo: "app"`, "owner/name"},
		{"repo: [a, b]", "1:7: repo must be a single value", "write"},
		{"state-branch: --force", `1:15: state-branch: "--force"`, "letters"},
		{"recall: maybe", `1:9: recall: "maybe"`, "on or off"},
		{"windows: {idle: 15}", `1:17: windows.idle: "15"`, "like 90m"},
		{"windows: {idle: -5m}", `1:17: windows.idle: "-5m"`, "above zero"},
		{"windows: {idle: 999999999d}", "1:17: ", "ten years"},
		{"limits: {open-prs: 0}", `1:20: limits.open-prs: "0"`, "from 1"},
		{"backlog:\n  statuses: Todo, Ready", "2:13: backlog.statuses must be a list", "[Todo, Ready]"},
		{"backlog:\n  exclude-labels:\n    -security", "3:5: backlog.exclude-labels is no list", "a space after each dash"},
		{"backlog:\n  project: /(/", "2:12: backlog.project", "glob"},
		{"backlog:\n  project: *v2", "2:12: *v2 refers to no anchor", `"quotes"`},
		{"backlog:\n  trust-label: caf\xe9", "2:1: this line is not UTF-8", "save"},
		{"recall: on\n---\nrecall: off", "3:1: a second YAML document", "remove"},
		{"```yaml\nrecall: on\n```", "1:1: this is no valid YAML", "remove the ``` lines"},
		{"backlog:\n  project: #3", "2:3: project lacks a value", "starts a comment"},
		{"backlog:\n  exclude-labels: [epic, “on hold”]", "2:26: an entry of backlog.exclude-labels is in curly quotes", "straight"},
		{"just words", "1:1: the file must hold keys", "key: value"},
		{"r\x00e\x00p\x00o\x00", "1:1: this is not text", "UTF-8"},
	} {
		t.Run(tc[1], func(t *testing.T) {
			_, err := ParseRepo([]byte(tc[0]))
			wantProblems(t, err, ".github/wake.yml:"+tc[1], tc[2])
		})
	}
}

func TestAllProblemsAreReportedAtOnce(t *testing.T) {
	_, err := ParseRepo([]byte("recall: 1\nreviews: 2\nother: 3"))
	wantProblems(t, err, ":1:9:", ":2:10:", ":3:1:")
}

func TestAListOfProblemsSaysWhenItIsCutShort(t *testing.T) {
	for problems, wantLines := range map[int]int{maxProblems - 1: maxProblems - 1, maxProblems + 5: maxProblems + 1} {
		var text strings.Builder
		for i := range problems {
			fmt.Fprintf(&text, "other%d: 1\n", i)
		}
		_, err := ParseRepo([]byte(text.String()))
		wantProblems(t, err)
		lines := strings.Split(err.Error(), "\n")
		if cut := strings.Contains(lines[len(lines)-1], "checking stopped here"); len(lines) != wantLines || cut != (problems > maxProblems) {
			t.Errorf("%d problems gave %d lines that end with %q", problems, len(lines), lines[len(lines)-1])
		}
	}
}

func TestTheLimitOnListEntriesIsExactInEveryStyle(t *testing.T) {
	for style, list := range map[string]func(entries int) string{
		"dashes":         func(n int) string { return strings.Repeat("- a\n", n) },
		"brackets":       func(n int) string { return "[a" + strings.Repeat(",a", n-1) + "]" },
		"trailing comma": func(n int) string { return "[" + strings.Repeat("a,", n) + "]" },
	} {
		for _, entries := range []int{maxEntries, maxEntries + 1} {
			if _, problem := excess(lexer.Tokenize(list(entries))); strings.Contains(problem, "list entries") != (entries > maxEntries) {
				t.Errorf("%d entries with %s: got %q", entries, style, problem)
			}
		}
	}
}
