package main

import (
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// BenchmarkConfinedTurn times whole runs of bridge --once, from a free issue to its pull
// request. A confined and an unconfined agent take turns, so that both meet the same load.
func BenchmarkConfinedTurn(b *testing.B) {
	needConfinement(b)
	program := releaseBinary(b)
	world := sandbox.World{
		Repo: "acme/app", Viewer: "owner", Users: []worldfile.User{{Login: "owner", Role: "admin"}},
		Files: map[string]string{".github/wake.yml": "backlog: {source: issues}\nlimits: {open-prs: 100}\n"},
	}
	for n := 1; n <= timedTurns+1; n++ {
		world.Issues = append(world.Issues, worldfile.Issue{Number: n, Title: "Item"})
	}
	for b.Loop() {
		var machines [2]user
		var spans [2][]time.Duration
		for i, profile := range []string{"workspace", "bypass"} {
			machines[i] = startMetered(b, program, world, 0).machine("owner")
			machines[i].run(program, "join", "ada", "--permissions", profile, "--", "sh", "-c", "echo work >work.txt && git add . && git commit -qm Work")
			machines[i].run(program, "bridge", "--once") // the first one clones
		}
		for range timedTurns {
			for i, machine := range machines {
				began := time.Now()
				if said := machine.run(program, "bridge", "--once"); !strings.Contains(said, "has the pull request") {
					b.Fatalf("the turn opened no pull request:\n%s", said)
				}
				spans[i] = append(spans[i], time.Since(began))
			}
		}
		confined, bypass := median(spans[0]), median(spans[1])
		b.ReportMetric(float64((confined - bypass).Milliseconds()), "ms-added")
		b.ReportMetric(float64(confined)/float64(bypass), "x-bypass")
	}
	b.ReportMetric(0, "ns/op")
}
