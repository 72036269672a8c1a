package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/testenv"
)

// history is the last changes of a clone, and the command that tests it.
type history struct {
	clone, verify string
	commits       []string // oldest first, after the one that they start from
}

// historyToReplay is named by WAKE_TEST_REPLAY, WAKE_TEST_REPLAY_VERIFY and WAKE_TEST_REPLAY_CHANGES. Without them it is
// made up: three changes in each of some files.
func historyToReplay(b *testing.B) history {
	h := history{clone: os.Getenv("WAKE_TEST_REPLAY"), verify: cmp.Or(os.Getenv("WAKE_TEST_REPLAY_VERIFY"), "true")}
	changes := cmp.Or(os.Getenv("WAKE_TEST_REPLAY_CHANGES"), testenv.Size("2", "12"))
	u := user{t: b, dir: h.clone, env: os.Environ()}
	if h.clone == "" {
		h.clone = b.TempDir()
		u.dir = h.clone
		u.run("sh", "-ec", `git init -q; for i in $(seq -2 $0); do echo $i >>$(((i + 2) / 3 - (i > 0) + 1)).txt; git add .
			git -c user.name=Pat -c user.email=pat@example.com commit -qm "Change $i"; done`, changes)
	}
	h.commits = strings.Fields(u.run("git", "rev-list", "--first-parent", "--reverse", "-"+changes, "HEAD"))
	h.commits = append(strings.Fields(u.run("git", "rev-parse", h.commits[0]+"^")), h.commits...)
	return h
}

// replay makes an issue of each change, which the last earlier change to each of its files blocks.
func (h history) replay(b *testing.B, settings string) night {
	source := user{t: b, dir: h.clone, env: os.Environ()}
	n := newNight(b, len(h.commits)-1, func(w *sandbox.World) {
		last := map[string]int{}
		for i := range w.Issues {
			for name := range strings.Lines(source.run("git", "diff", "--name-only", "--no-renames", h.commits[i], h.commits[i+1])) {
				if last[name] > 0 && !slices.Contains(w.Issues[i].BlockedBy, last[name]) {
					w.Issues[i].BlockedBy = append(w.Issues[i].BlockedBy, last[name])
				}
				last[name] = i + 1
			}
		}
	})
	for i := 1; i < len(h.commits); i++ {
		source.run("git", "diff", "--binary", "--output", filepath.Join(n.shared, fmt.Sprint(i, ".patch")), h.commits[i-1], h.commits[i])
		n.script(i, `git apply --3way "$NIGHT/$n.patch"`)
	}
	// A run on the train is told from the others by its commit's message.
	verify, _ := json.Marshal([]string{`git log -1 --format=%T:%f >>"$NIGHT/trees"`, h.verify})
	n.run("sh", "-ec", `git fetch -q "$0" HEAD; git read-tree -u --reset "$1"; rm -rf .github/workflows; mkdir -p .github
		printf %s "$2" >.github/wake.yml; git add -A; git commit -qm Start; git push -q origin HEAD:main`,
		h.clone, h.commits[0], "backlog: {source: issues}\nverify: "+string(verify)+"\n"+settings)
	return n.join("ada", "bo", "cy")
}

// BenchmarkReplay plays a night in which nobody is present, and its morning.
func BenchmarkReplay(b *testing.B) {
	h := historyToReplay(b)
	changes := float64(len(h.commits) - 1)
	for _, stacks := range []bool{true, false} {
		b.Run(map[bool]string{true: "stacks-and-train", false: "without"}[stacks], func(b *testing.B) {
			for b.Loop() {
				n := h.replay(b, map[bool]string{false: "limits: {stack: 1}\n"}[stacks])
				n.pass()
				proven := n.lines(`.pulls[] | select(.state == "aboard" or .state == "proven").pull`, "train")
				commands := len(proven) // one merge of each, and no test of them together
				if stacks {
					commands = 1
					if left := n.lines(`.waiting[] | select(.reason | test("named|left out")).pull`, "land", "--all"); len(left) > 0 {
						n.run("gh-wake", append([]string{"land"}, left...)...)
						commands++
					}
				}
				trees := map[string]bool{}
				for _, run := range n.noted("trees") {
					if tree, subject, _ := strings.Cut(run, ":"); stacks || !strings.HasPrefix(subject, "Merge-acme-app") {
						trees[tree] = true
					}
				}
				b.ReportMetric(100*float64(len(proven))/changes, "%-proven")
				b.ReportMetric(float64(len(trees)), "trees")
				b.ReportMetric(float64(commands), "commands")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
