package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
)

// costWorld has a board of which two fifths are done, one is in progress and two
// are in Todo. Unless there is work, each of those is assigned, excluded or blocked.
func costWorld(items int, logins []string, work bool, settings string) sandbox.World {
	world := sandbox.World{Repo: "acme/app", Viewer: "owner", Users: []worldfile.User{{Login: "owner", Role: "admin"}}}
	settings += "agents:\n"
	for _, login := range logins {
		world.Users = append(world.Users, worldfile.User{Login: login, Role: "write"})
		settings += fmt.Sprintf("  %s: {login: %[1]s}\n", login)
	}
	world.Files = map[string]string{".github/wake.yml": settings}
	board := worldfile.Project{Number: 1, Title: "v1.0", Fields: map[string][]string{"Status": {"Todo", "In Progress", "Done"}, "Priority": {"P0", "P1", "P2"}}}
	for n := 1; n <= items; n++ {
		issue, status := worldfile.Issue{Number: n, Title: fmt.Sprint("Item ", n), Body: strings.Repeat("What is wanted, and why. ", 20)}, "Todo"
		switch {
		case n%5 == 1:
			status, issue.Assignees = "In Progress", []string{"owner"}
		case n%5 < 4 && n%5 > 1:
			status, issue.State = "Done", "CLOSED"
		case work:
		case n%3 == 0:
			issue.Assignees = []string{"owner"}
		case n%3 == 1:
			issue.Labels = []string{"epic"}
		default:
			issue.BlockedBy = []int{n - (n-1)%5}
		}
		world.Issues = append(world.Issues, issue)
		board.Items = append(board.Items, worldfile.Item{Number: n, Fields: map[string]string{"Status": status, "Priority": fmt.Sprint("P", n%7%3)}})
	}
	world.Projects = []worldfile.Project{board}
	return world
}

// startWithTrain adds open pull requests of the agents to such a world, and has a bridge prove them and build their train.
func startWithTrain(t testing.TB, program string, items int, logins []string, work bool, latency time.Duration) *metered {
	world, pulls := costWorld(items, logins, work, "targets: team\nverify: [\"true\"]\nlimits: {open-prs: 60}\n"), testenv.Size(2, 40)
	for i := range pulls {
		n := items + 1 + i
		pull := worldfile.Pull{Number: n, Title: "A change", Author: logins[i%len(logins)], Head: fmt.Sprint("change-", n), Checks: "SUCCESS"}
		if inProgress := 5*i + 1; inProgress <= items {
			pull.Closes, world.Issues[inProgress-1].Assignees = []int{inProgress}, []string{pull.Author}
		}
		world.Pulls = append(world.Pulls, pull)
	}
	s := startMetered(t, program, world, latency)
	builder := s.machine("owner")
	for _, args := range []string{"hold --all --for 1h", "join builder --permissions bypass -- true", "bridge --once", "leave builder", "resume --all"} {
		builder.run(program, strings.Fields(args)...)
	}
	if aboard, _, _ := builder.measure(program, "train", "--jq", `[.pulls[] | select(.state == "aboard")] | length`); aboard != fmt.Sprintln(pulls) {
		t.Fatalf("%s of %d pull requests are aboard", aboard, pulls)
	}
	return s
}

func agentLogins(count int) (logins []string) {
	for i := range count {
		logins = append(logins, fmt.Sprintf("agent-%02d", i))
	}
	return logins
}

// BenchmarkColdTick wakes ten agents from a machine that has nothing cached,
// beside the real gh listing the same board.
func BenchmarkColdTick(b *testing.B) {
	needProgram(b, "gh")
	program := releaseBinary(b)
	for _, items := range testenv.Size([]int{100}, []int{1000, 10_000}) {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			for b.Loop() {
				agents := agentLogins(10)
				s := startWithTrain(b, program, items, agents, true, 50*time.Millisecond)
				for _, agent := range agents {
					s.machine(agent).run(program, "join", agent, "--permissions", "bypass", "--", "true")
				}
				s.take()
				pulses, took, memory := s.machine("owner").measure(program, "tick", "--jq", ".pulses | length")
				ours := s.take()
				listed, peerTook, _ := s.machine("owner").measure("gh", "project", "item-list", "1", "--owner", "acme", "--limit", "10000")
				peers := s.take()
				if pulses != "10\n" || strings.Count(listed, "\n") != items {
					b.Fatalf("the tick sent %q pulses, and gh listed %d items", pulses, strings.Count(listed, "\n"))
				}
				b.ReportMetric(float64(ours.points), "points")
				b.ReportMetric(float64(ours.calls), "REST-calls")
				b.ReportMetric(float64(peers.points), "gh-points")
				b.ReportMetric(took.Seconds()/peerTook.Seconds(), "x-gh-time")
				b.ReportMetric(memory, "MB")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// idleFleet starts a bridge for each agent on a board that has nothing for them.
func idleFleet(t testing.TB, program string, items int, agents []string) (s *metered, memory func() float64) {
	s = startWithTrain(t, program, items, agents, false, 0)
	var machines []user
	for _, agent := range agents {
		machines = append(machines, s.machine(agent))
		machines[len(machines)-1].run(program, "join", agent, "--permissions", "bypass", "--", "agent", "close")
	}
	for i, u := range machines {
		cmd, _ := s.bridge(u, time.Duration(max(10, len(agents)))*5*time.Millisecond)
		memory = func() float64 { return peakMemory(cmd) }
		s.settle(agents[i : i+1])
	}
	s.take()
	return s, memory
}

// BenchmarkIdleBridges is the hour after their start, on the sandbox's clock.
func BenchmarkIdleBridges(b *testing.B) {
	program := releaseBinary(b)
	for _, fleet := range []struct{ bridges, items int }{{1, 100}, {50, 10_000}}[:testenv.Size(1, 2)] {
		b.Run(fmt.Sprintf("%d-on-%d", fleet.bridges, fleet.items), func(b *testing.B) {
			for b.Loop() {
				agents := agentLogins(fleet.bridges)
				s, memory := idleFleet(b, program, fleet.items, agents)
				s.pass(testenv.Size(5*time.Minute, time.Hour), max(5*time.Second, time.Duration(fleet.bridges)*time.Second/5), agents)
				hour := s.take()
				b.ReportMetric(float64(hour.points), "points")
				b.ReportMetric(float64(hour.calls), "REST-calls")
				b.ReportMetric(float64(hour.pushes), "pushes")
				b.ReportMetric(memory(), "MB")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
