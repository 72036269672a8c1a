package config

import (
	_ "embed"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"example.com/gh-wake/wake/model"
)

//go:embed testdata/wake.yml
var example string

func mustParse(t *testing.T, text string) Repo {
	t.Helper()
	repo, err := ParseRepo([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestTheDocumentedExample(t *testing.T) {
	want := Repo{Config: model.DefaultConfig(), StateBranch: "wake-state"}
	want.Repo, want.Targets.Source = "acme/app", "team"
	want.Agents = []model.Agent{
		{Name: "ada", Login: "ada-bot", Family: "claude", Account: "max-1", Labels: []string{"backend"}, Status: model.Active},
		{Name: "bo", Family: "codex", Status: model.Active},
		{Name: "cloud", Route: &model.HostedRoute{Adapter: "workflow", Workflow: "wake-worker.yml"}, Slots: 4, Status: model.Active},
	}
	want.Backlog.ReleaseField, want.Backlog.TrustLabel = "Milestone", "agent-ok"
	want.Backlog.Statuses, want.Backlog.ExcludeLabels = []string{"Todo", "Ready"}, []string{"epic"}
	wantSame(t, mustParse(t, example), want)
}

func TestAFileThatSaysNothingGivesTheDefaults(t *testing.T) {
	for _, text := range []string{"", "\n", "# later\n", "---\n", "{}", "agents:\nbacklog:\n  project:\n"} {
		wantSame(t, mustParse(t, text), Repo{Config: model.DefaultConfig(), StateBranch: "wake-state"})
	}
}

func TestEverySettingReachesItsField(t *testing.T) {
	repo := mustParse(t, `
base: develop
state-branch: bots/state
targets: ["@Ada", bo]
recall: off
reviews: cross-family
backlog: {source: milestone, project: 7, release: 1.10, working-status: Doing, exclude-labels: []}
windows: {active: 1d, idle: 1h30m, online: 2 hours, stale: 1.5h}
limits: {open-prs: 1, turns-per-day: 2, turn: 45s, fruitless-turns: 4, fix-rounds: 5, item-turns: 6, verify: 9m, verify-rounds: 1, stack: 2, lands-per-day: 3, account-turns: 7, stall: 8m, money-per-day: $9.50, context: 150K}
brief: {budget: 20 kB, files: [./docs/a.md, /b.md], skills: []}
reports: on
`)
	wantSame(t, []any{repo.Base, repo.StateBranch, repo.Targets, repo.Recall, repo.Reviews},
		[]any{"develop", "bots/state", model.Targets{Names: []model.Name{"ada", "bo"}}, false, model.ReviewsCrossFamily})
	wantSame(t, repo.Backlog, model.BacklogConfig{
		Source: model.SourceMilestone, Project: model.ProjectSelector{Number: 7}, Release: "1.10",
		Statuses: []string{"Todo", "To do", "Ready", "Up next"}, WorkingStatus: []string{"Doing"}, ExcludeLabels: []string{},
		NewIssueWait: 2 * time.Minute,
	})
	wantSame(t, repo.Windows, model.Windows{Active: 24 * time.Hour, Idle: 90 * time.Minute, Online: 2 * time.Hour, Stale: 90 * time.Minute})
	wantSame(t, repo.Limits, model.Limits{OpenPRs: 1, TurnsPerDay: 2, Turn: 45 * time.Second, FruitlessTurns: 4, FixRounds: 5, BotRounds: 2, ItemTurns: 6, Verify: 9 * time.Minute, VerifyRounds: 1, Stack: 2, LandsPerDay: 3, AccountTurns: 7, Stall: 8 * time.Minute, MoneyPerDay: 9.5, Context: model.ContextLimit{Tokens: 150_000}})
	wantSame(t, []any{repo.Brief, *repo.Reports}, []any{model.BriefConfig{Budget: 20_000, Files: []string{"docs/a.md", "b.md"}, Skills: []string{}}, true})
	wantSame(t, mustParse(t, "targets: []").Targets.Source, model.TargetDisabled)
}

func TestTheWayAFileWasSavedOrTypedChangesNothing(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(example)
		wantSame(t, err, nil)
		return text
	}
	for name, text := range map[string]string{
		"CRLF":                 strings.ReplaceAll(example, "\n", "\r\n"),
		"CR":                   strings.ReplaceAll(example, "\n", "\r"),
		"a byte order mark":    "\ufeff" + example,
		"UTF-16 LE":            utf16(unicode.LittleEndian),
		"UTF-16 BE":            utf16(unicode.BigEndian),
		"no-break spaces":      strings.ReplaceAll(example, " ", "\u00a0"),
		"Latin-1 in a comment": "# caf\xe9\n" + example,
		"document markers":     "%YAML 1.2\n---\n" + example + "...\n",
		"other letter case":    strings.NewReplacer("agents", "Agents", "ada", "ADA", "team", "Team", "3h", "3H", "open-prs", "Open_PRs", "active", "Active").Replace(example),
	} {
		t.Run(name, func(t *testing.T) { wantSame(t, mustParse(t, text), mustParse(t, example)) })
	}
}

func TestWhatIsNoCommandIsOneProblem(t *testing.T) {
	for text, want := range map[string]string{
		"verify: off": `"off" is no command`, "setup: [None]": `"None" is no command`, `verify: ""`: "is no command",
		"verify:\n  - echo a: b": "in quotes", "verify: [[npm, test]]": "single value",
	} {
		_, err := ParseRepo([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q gives %v, not one problem with %q", text, err, want)
		}
	}
}

func TestLabelsInBracketsNeedNoQuotes(t *testing.T) {
	for _, label := range []string{"why?", ":zzz:"} {
		wantSame(t, mustParse(t, "backlog:\n  exclude-labels: ["+label+"]").Backlog.ExcludeLabels, []string{label})
	}
}

func TestAnchorsMeanWhatTheyWouldWrittenOut(t *testing.T) {
	for short, long := range map[string]string{
		"agents:\n  a: &x {family: c, labels: [l]}\n  b: *x":                                  "agents: {a: {family: c, labels: [l]}, b: {family: c, labels: [l]}}",
		"agents:\n  a: &x {family: c, slots: 2}\n  b:\n    family: d\n    <<: *x":             "agents: {a: {family: c, slots: 2}, b: {family: d, slots: 2}}",
		"agents:\n  a: &x {family: c}\n  b: &y {family: d, slots: 2}\n  c:\n    <<: [*x, *y]": "agents: {a: {family: c}, b: {family: d, slots: 2}, c: {family: c, slots: 2}}",
		"windows:\n  active: &t 1h\n  idle: *t\n  online: &t 2h\n  stale: *t":                 "windows: {active: 1h, idle: 1h, online: 2h, stale: 2h}",
		"<<: {targets: [a]}\ntargets: [b]":                                                    "targets: [b]",
	} {
		wantSame(t, mustParse(t, short), mustParse(t, long))
	}
}
