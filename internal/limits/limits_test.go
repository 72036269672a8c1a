// Package limits_test holds the program to its limits on input, with one table of inputs that pass a limit, or that
// are the slowest known within the limits. Each limit is far above real use.
//
// A YAML file past one of these is not used at all, and such a workflow counts as giving agents' branches a secret:
//
//   - Size: 128 KiB.
//   - Nesting, also of merges with <<: 16 levels.
//   - Keys: 5,000. List entries: 10,000.
//   - Values, with aliases written out. Each 16 bytes of a text count as one more: 100,000.
//   - A key: 100 bytes.
//   - < in a row: 200.
//   - Agents, with their slots: 2,000.
//   - A pattern in backlog.project, backlog.release or protect: 256 characters.
//   - A chain's issues, with its own and its waves': 400.
//   - A chain's waves: 100. A wave's tasks: 100, as GitHub allows no more sub-issues.
//   - Names in all of a chain's after lists: 2,000.
//   - In a chain, a title: 256 characters. A body: 30,000.
//
// The state may grow to only half of its limit, and no file is stored that could not be read back:
//
//   - A state file: 1 MiB, 32 levels, 20,000 list entries. Past that, it counts as corrupt, and the warning says why.
//   - All state files, with the digest and the log's two newest files: 16 MiB, 100,000 list entries. Past that, the
//     branch is refused.
//   - Any file or folder on the branch: 16 MiB. Past that, the branch is refused before git unpacks it.
//   - The list of all paths: 2 MiB, or about 25,000 files. Past that, the branch is refused.
//   - A log file: 1 MiB; 400 lines. Past that, it reads as empty; only its last 400 are read.
//   - The outbox: 400 writes, 4 MiB. Past that, the oldest of gh-wake's own comments are dropped, and never an agent's
//     words or pull request. Agents' verbs are refused from half of it.
//
// An agent's commits have these limits:
//
//   - A file: 10 MiB. A file in Git LFS: 2 GiB. Past that, the guard refuses the work.
//   - All new versions of all files, outside Git LFS: 256 MiB. Past that, the guard refuses the work.
//   - New commits: 1,000. Past that, the guard refuses the work.
//   - Protected files in one change: 200. Past that, the item is parked, and a person must apply the saved patch.
//   - The diff in the comment that shows them: 40 kB. Past that, it is cut, and the comment says so.
//   - Saved refs that a workspace takes in before one turn: 10. Past that, the others wait for a later turn.
//   - Copied files in which the guard looks for secret values: 200, of 64 KiB each. Past that, their values are not
//     known to it.
//   - Pushing or saving, at a turn's end: 4 minutes. Past that, the work stays in its workspace.
//
// A proof has these:
//
//   - setup and verify together, on one checkout: limits.verify, by default 30 minutes. Past that, the command is
//     ended, and has failed.
//   - One command's output: 64 MiB. Past that, the command is ended, and has failed.
//   - The disk space that one run takes: half of what is free, and at most 20 GiB. Past that, the command is ended, and
//     has failed.
//   - The output that is searched for the first error: the first 2 MiB and the last 512 KiB; 32 KiB of each end if a
//     limit ended the command. Past that, the middle is left out.
//   - The output that an agent or a person is shown: 6,000 bytes, and 400 of each line. Past that, it is cut, and says
//     where lines are left out.
//   - A file that is read to see how tests are run: 1 MiB. Past that, it is not read.
//   - Scripts and Make targets that are followed from your commands: 200. Past that, the others are not followed.
//
// An agent's verbs are refused past these:
//
//   - Posts in one turn: 20 comments, 5 issues, 1 review and 1 question.
//   - The text of a comment, question, review or issue: 20,000 bytes.
//   - An issue's title: 256 characters. Its blockers: 10.
//   - A pull request's title: 256 characters. Its text: 50,000 bytes.
//   - An answer: 4,000 bytes. A note on a plan: 2,000 bytes.
//   - A plan's sub-issues: 20.
//   - A question's options: 10, of 500 bytes each.
//   - A review's findings: 50, of 2,000 bytes each, and 50,000 bytes together with its text.
//   - Calls over a turn's channel: 600, of which 60 of any one verb, so that a flood of one leaves the others.
//   - One such call: 256 KiB. One MCP message: 1 MiB.
//
// These texts are cut instead:
//
//   - The repository's template for pull requests: 8,000 bytes.
//   - What read shows of a thread: the last 100 comments and the last 100 reviews.
//   - What read shows of failed checks' logs: 5 logs, and 6,000 bytes of each.
//
// A harness's output has these limits:
//
//   - A turn's output: 512 MiB. Past that, the turn is stopped and fails.
//   - A setup command's output: 64 MiB. Past that, it is stopped, and the agent gets a setup hold.
//   - An event line: 8 MiB, 200 levels, 50,000 values. Past that, it is skipped. If the turn then fails, its reason
//     says so.
//   - A report: 16 KiB. Notes for a handoff: 256 KiB. Past that, the report's start is kept; the notes' end is read.
//   - An envelope: 4,096 bytes. Past that, it is plain text.
//   - A hook's input: 16 MiB. Past that, the event is ignored.
//
// Anybody can post a comment, so these limits refuse nothing aloud:
//
//   - Quotations and lists inside each other: 32 levels. Past that, the comment holds no command, tag or mention.
//   - The marks *, _, [ and ]: 1,000. Past that, links and emphasis are read as plain text.
package limits_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// reader is a part of the program that takes input. It returns what the user is told.
type reader func(tb testing.TB, path string) string

type input struct {
	name  string
	write func(tb testing.TB, path string)
	read  reader
	want  string
}

func inputs() []input {
	return slices.Concat(configInputs(), chainInputs(), stateInputs(), outputInputs(), markdownInputs())
}

func TestEachLimitIsNamed(t *testing.T) {
	for _, in := range inputs() {
		t.Run(in.name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "input")
			in.write(t, path)
			in.check(t, in.read(t, path))
		})
	}
}

func (in input) check(tb testing.TB, said string) {
	if !strings.Contains(said, in.want) {
		tb.Fatalf("got %.400q, want %q", said, in.want)
	}
}

func TestMain(m *testing.M) {
	// The developer's own git settings must not decide a test.
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// piece is some of a text, which is made only when it is needed.
type piece func() string

func once(text string) piece { return times(1, text) }

func times(count int, text string) piece { return func() string { return strings.Repeat(text, count) } }

// numbered repeats a format, which takes the numbers from zero on.
func numbered(count int, format string) piece {
	return func() string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
}

func join(pieces []piece) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece())
	}
	return text.String()
}

func file(pieces ...piece) func(testing.TB, string) {
	return func(tb testing.TB, path string) { check(tb, os.WriteFile(path, []byte(join(pieces)), 0o600)) }
}

// gigabyte writes a file that takes no room where files may have holes.
func gigabyte(tb testing.TB, path string) {
	file()(tb, path)
	check(tb, os.Truncate(path, 1<<30))
}
