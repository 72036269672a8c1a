package wake_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// busyTeam has a comment on every item and an agent's pull request for every
// twentieth: failing, unreviewed or approved. Half of the agents hold a claim.
// The others look for a label that no item has, and so search the backlog.
func busyTeam(b *testing.B, items, agents int) *scenario {
	var roster []model.Agent
	for i := range agents {
		agent := model.Agent{Name: model.Name(fmt.Sprint("agent", i)), Login: model.Login(fmt.Sprint("login", i)), Family: fmt.Sprint(i % 3)}
		if i%2 == 1 {
			agent.Labels = []string{"rare"}
		}
		roster = append(roster, agent)
	}
	s := team(b, roster...)
	s.config.Reviews, s.config.Limits.OpenPRs = model.ReviewsCrossFamily, items
	s.issues(agents)
	for i := 0; i < agents; i += 2 {
		s.claim(roster[i].Name, i+1)
	}
	for number := agents + 1; number <= items; number++ {
		s.issue(number)
		s.comment(number, writer, "Worth a look, @carol")
		if number%20 == 0 {
			nth := number / 20
			owner := roster[nth%agents]
			pull := s.pull(items+number, owner.Login, number)
			s.push(pull, pull.Author)
			for _, work := range []model.Work{{Item: ref(number), Pull: pull.Ref}, {Item: pull.Ref, Issue: ref(number)}} {
				work.Owner, work.Login = owner.Name, owner.Login
				s.state.Work[work.Lock()] = work
			}
			switch nth % 3 {
			case 0:
				pull.Checks = model.ChecksFailed
			case 1:
				s.review(pull, coworker, model.Approve)
			}
		}
	}
	s.wait(hour)
	return s
}

// BenchmarkDecideGrowth reports how many times as long a tick takes on ten
// times the items and agents. The two sizes take turns, so a busy machine slows both.
func BenchmarkDecideGrowth(b *testing.B) {
	const factor = 10
	ticker := func(items, agents int) func(times int) time.Duration {
		in, plan := busyTeam(b, items, agents).input(wake.Tick{})
		equal(b, "pulses", len(tickIn(plan).Pulses), agents)
		return func(times int) time.Duration {
			began := time.Now()
			for range times {
				wake.Decide(in, wake.Tick{})
			}
			return time.Since(began) / time.Duration(times)
		}
	}
	tickSmall, tickLarge := ticker(1000, 10), ticker(1000*factor, 10*factor)
	var small, large time.Duration
	for b.Loop() {
		small += tickSmall(factor)
		large += tickLarge(1)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*small.Seconds()/float64(b.N), "ms/small")
	b.ReportMetric(1000*large.Seconds()/float64(b.N), "ms/large")
	b.ReportMetric(large.Seconds()/small.Seconds(), "large/small")
}
