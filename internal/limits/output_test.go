package limits_test

import (
	"os"
	"os/exec"
	"testing"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/proc"
)

const outputLimit = 24 << 20

// printedBy runs a turn whose harness is a shell line, which gets the input as $0.
func printedBy(kind config.Adapter, line string) reader {
	return func(tb testing.TB, path string) string {
		if _, err := exec.LookPath("sh"); err != nil && os.Getenv("CI") != "true" {
			tb.Skip("sh is not on the PATH")
		}
		sub := config.Subscription{Adapter: kind, Permissions: config.ProfileSettings, Command: []string{"sh", "-c", line, path}}
		adapter, err := catalog.New(sub)
		check(tb, err)
		report := harness.Run(tb.Context(), adapter, harness.Job{
			Subscription: sub, Brief: brief.HandoffRequest(brief.Library{}), Env: []string{"PATH=" + os.Getenv("PATH")}, Limits: harness.Limits{Output: outputLimit},
			Files:   harness.Files{Prompt: path + ".prompt", Stdout: path + ".out", Stderr: path + ".err", Lock: path + ".lock"},
			Spawned: func(proc.Group) {}, Started: func(harness.SessionID) {},
		})
		return report.Detail + report.Denied
	}
}

func outputInputs() (all []input) {
	for _, kind := range []config.Adapter{config.AdapterClaude, config.AdapterCodex, config.AdapterCodexAppServer, "antigravity", config.AdapterACP} {
		name, read := "output of "+string(kind), printedBy(kind, `head -n 1 >/dev/null; cat "$0"`)
		all = append(all,
			input{name + " with a long line", file(once(`{"a":"`), times(9<<20, "x"), once(`"}`)), read, "more than 8 MiB"},
			input{name + " of brackets", file(once(`{"a":`), times(1<<20, "[")), read, "more than 200 levels"},
			input{name + " of values", file(once(`{"type":"result","permission_denials":[`), times(300_000, "{},"), once(`{}]}`)), read, "more than 50000 values"},
		)
	}
	asks := func(command ...piece) func(testing.TB, string) {
		return file(
			once(`{"jsonrpc":"2.0","id":"ask","method":"session/request_permission","params":{"sessionId":"s","options":[],"toolCall":{"toolCallId":"t","kind":"execute","rawInput":{"command":"`),
			func() string { return join(command) }, once(`"}}}}`+"\n"),
		)
	}
	waits := printedBy(config.AdapterACP, `read -r hello; cat "$0"; read -r answer`)
	return append(all,
		input{"output that floods", file(once(`{"a":"`), times(outputLimit, "x")), printedBy(config.AdapterClaude, `cat "$0"; sleep 60`), "more than 24 MiB of output"},
		input{"output that asks to run a long line", asks(once("git status "), times(1<<20, "$(")), waits, "git status"},
	)
}
