package limits_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/internal/config"
)

func readConfig(tb testing.TB, path string) string {
	data, err := config.ReadFile(path)
	check(tb, err)
	_, err = config.ParseRepo(data)
	return fmt.Sprint(err)
}

func readChain(tb testing.TB, path string) string {
	data, err := config.ReadFile(path)
	check(tb, err)
	_, err = config.ParseChain("chain.yml", data, "acme/app")
	return fmt.Sprint(err)
}

// laughs makes each of 14 levels ten times the last, by a format that takes the level and its aliases.
func laughs(format string) piece {
	return func() (text string) {
		for level := range 14 {
			text += fmt.Sprintf(format, level+1, strings.Repeat(fmt.Sprintf("*a%d, ", level), 10))
		}
		return text
	}
}

func stairs() (text string) {
	for i := range 300 {
		text += strings.Repeat(" ", i) + "a:\n"
	}
	return text
}

func configInputs() []input {
	const tooMany, tooDeep = "limit of 100000 values", "more than 16 levels"
	return []input{
		{"config of 1 GiB", gigabyte, readConfig, "limit is 128 KiB"},
		{"config with an alias bomb of merges", file(once("agents:\n  a0: &a0 {family: x}\n"), laughs("  a%d: &a%[1]d {<<: [%s]}\n")), readConfig, tooMany},
		{"config with an alias bomb of lists", file(once("targets:\n- &a0 lol\n"), laughs("- &a%d [%s]\n")), readConfig, "must be a single value"},
		{"config with aliases of a long text", file(once("backlog:\n  trust-label: &a "), times(60_000, "x"), once("\n  statuses: ["), times(2000, "*a, "), once("b]")), readConfig, tooMany},
		{"config with aliases of hours", file(once("hours: &h ["), times(900, "Mon Asia/Tokyo,"), once("]\nagents:\n"), numbered(200, " a%d: {hours: *h}\n")), readConfig, tooMany},
		{"config merged into itself", file(once("backlog: &a\n  <<: *a")), readConfig, tooDeep},
		{"config of brackets", file(once("targets: "), times(130_000, "[")), readConfig, tooDeep},
		{"config of brackets closed first", file(once("a: b\n"), times(60_000, "]"), times(60_000, "[")), readConfig, tooDeep},
		{"config of dashes", file(times(65_000, "- "), once("a")), readConfig, tooDeep},
		{"config of stairs", file(stairs), readConfig, tooDeep},
		{"config of tags", file(once("repo: "), times(30_000, "!a "), once("a")), readConfig, "no valid YAML"},
		{"config of keys", file(times(40_000, "a:\n")), readConfig, "more than 5000 keys"},
		{"config of list entries", file(once("targets:\n"), times(65_000, "-\n")), readConfig, "more than 10000 list entries"},
		{"config with a long key", file(times(60_000, "k"), once(": ["), times(9000, "a,"), once("a]")), readConfig, "more than 100 bytes"},
		{"config of angles", file(once("a: "), times(130_000, "<")), readConfig, "more than 200 <"},
		{"config of agents", file(once("agents:\n"), numbered(4990, " a%d:\n")), readConfig, "more than 2000 agents"},
		{"config of slots", file(once("agents:\n x: &a {route: {adapter: copilot}, slots: 64}\n"), numbered(4900, " a%d: *a\n")), readConfig, "more than 2000 agents"},
		{"config with a long pattern", file(once("backlog:\n  project: /"), times(18_000, "a{1000}"), once("/")), readConfig, "more than 256 characters"},
	}
}

func chainInputs() []input {
	// The first wave and task are anchors for all others.
	chain := func(waves, tasks int, task ...piece) func(testing.TB, string) {
		return file(once("title: a\nwaves: [&w {name: a, tasks: [&t {name: a"), func() string { return join(task) }, once("}"), times(tasks-1, ",*t"), once("]}"), times(waves-1, ",*w"), once("]"))
	}
	return []input{
		{"chain of 1 GiB", gigabyte, readChain, "limit is 128 KiB"},
		{"chain with an alias bomb", chain(4000, 4000), readChain, "limit of 100000 values"},
		{"chain of tasks", chain(23, 1000), readChain, "limit is 400"},
		{"chain of waves", chain(150, 100), readChain, "allows 100 sub-issues"},
		{"chain of gates", chain(4, 100, once(", title: b, gate: {after: ["), times(200, "x,"), once("]}")), readChain, "more than 2000 waves and tasks"},
		{"chain with a long body", chain(1, 1, once(", body: "), times(120_000, "x")), readChain, "more than 30000 characters"},
	}
}
