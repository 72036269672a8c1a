package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
)

// busyTeam gives each agent a claim, pull requests and comments. Half of the
// agents look for a label that no item has, and so search the whole backlog.
func busyTeam(b *testing.B, items, agents int) *scenario {
	var roster []wake.Agent
	for i := range agents {
		agent := wake.Agent{Name: wake.Name(fmt.Sprint("agent", i)), Login: wake.Login(fmt.Sprint("login", i)), Family: fmt.Sprint(i % 3)}
		if i%2 == 1 {
			agent.Labels = []string{"rare"}
		}
		roster = append(roster, agent)
	}
	s := team(b, roster...)
	s.config.Reviews, s.config.Limits.OpenPRs = wake.ReviewsCrossFamily, items
	s.issues(agents)
	for i := 0; i < agents; i += 2 {
		s.claim(roster[i].Name, i+1)
	}
	for number := agents + 1; number <= items; number++ {
		s.issue(number)
		s.comment(number, writer, "Worth a look, @carol")
		if number%20 == 0 {
			pull := s.pull(items+number, roster[number/20%agents].Login, number)
			s.push(pull, pull.Author)
			s.review(pull, coworker, wake.Approve)
		}
	}
	s.wait(hour)
	return s
}

func BenchmarkDecide(b *testing.B) {
	for _, size := range []struct{ items, agents int }{{1000, 10}, {10_000, 100}} {
		b.Run(fmt.Sprintf("%d items, %d agents", size.items, size.agents), func(b *testing.B) {
			in, plan := busyTeam(b, size.items, size.agents).input(wake.Tick{})
			equal(b, "pulses", len(plan.Tick.Pulses), size.agents/2)
			for b.Loop() {
				wake.Decide(in, wake.Tick{})
			}
		})
	}
}
