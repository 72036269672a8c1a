package bridge

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	shiftSeeds = flag.Int("shift.seeds", 0, "run TestNightShift on this many whole nights")
	shiftChart = flag.String("shift.chart", "", "write the chart of its first night to this file")
)

// waker is a way of waking agents, with the nights that it has run.
type waker struct {
	name   string
	run    func(*night)
	nights []score
}

func allWakers() []waker {
	return []waker{
		{name: "gh-wake", run: withWake}, {name: "15-minute timer", run: withTimer},
		{name: "2-minute poller", run: withPoller}, {name: "gh-wake with `verify`", run: withVerify},
		{name: "gh-wake with `targets: team`", run: withTeamTargets},
	}
}

func compareWakers(t *testing.T, wakers []waker, seeds int, length time.Duration, issues int) []waker {
	// This returns when all of its parallel tests have.
	t.Run("nights", func(t *testing.T) {
		for i := range wakers {
			wakers[i].nights = make([]score, seeds)
			for n := range seeds {
				t.Run(fmt.Sprint(wakers[i].name, " ", n+1), func(t *testing.T) {
					t.Parallel()
					wakers[i].nights[n] = runShift(t, newScript(uint64(n+1), length, issues), wakers[i].run)
				})
			}
		}
	})
	return wakers
}

// TestNightShift prints the table of docs/testing.md.
//
// The bridge's loop and the rules are real. The engine, GitHub and the journal are in memory, and a turn is a script
// whose length includes its push. Nobody merges. A seed fixes the night's events, but gh-wake's figures vary a little,
// as select picks either of a poll and a turn's news. These ways of waking are compared:
//
//   - gh-wake: a bridge on each machine, and the Action on an hourly cron that is up to 50m late and skips one run in
//     four. The config is the default, with cross-family reviews and without the limits on open pull requests and daily
//     turns, which the baselines lack. GitHub's checks are the proof, and blocked work stands on proven work.
//   - gh-wake with verify: the same tests run at the end of each turn instead, and the agent waits for them. They also
//     run on each rebase and each train, which always pass.
//   - 15-minute timer: prods every agent on time, each 90s after the one before. The agent picks its work, and has
//     marked it on GitHub 20s later.
//   - 2-minute poller: each machine reads GitHub and assigns unmarked work to its agents that are in no turn. An
//     assignment shows 2s later. It has no lock, and does not know of usage limits.
//   - gh-wake with targets: team, in the short night only: the bridges take turns at reading GitHub, and wake each
//     other's agents.
//
// The night rests on these assumptions:
//
//   - Team: 3 machines, 5 accounts, 3 model families.
//   - Issues: 40% are there at dusk, 45% come in two batches and 15% one by one, with quiet spells between. Up to 10%
//     have a blocker, and a person closes up to 5%.
//   - Turns: log-normal, with a median of 10m to write, 5m to fix and 3m to review. 20% of issues need a second turn,
//     and 3% of turns crash.
//   - Pull requests: checks take 2–10m and fail 25% of the time, at most twice. 20% get a change request.
//   - Outages: each account meets one usage limit of 30m to 3h. Each machine is off once for 2–15m.
//   - Delays: a request takes 0.2–0.6s, a fetch 0.4–1s, a push 0.8–1.8s, a checkout 0.1–1s, and putting that on its
//     branch 0.1–0.3s. The baselines start a turn at once.
func TestNightShift(t *testing.T) {
	if *shiftSeeds == 0 {
		t.Skip("this takes minutes; ask for it with -shift.seeds 4")
	}
	wakers := compareWakers(t, allWakers()[:4], *shiftSeeds, 12*hour, 200)
	fmt.Print(shiftTable(wakers))
	if *shiftChart != "" {
		if err := os.WriteFile(*shiftChart, []byte(drawShift(wakers[:3])), 0o644); err != nil {
			t.Error(err)
		}
	}
	wantSoundShift(t, wakers)
}

func TestShortShift(t *testing.T) {
	t.Parallel()
	wakers := compareWakers(t, allWakers(), 1, 2*hour, 32)
	wantSoundShift(t, wakers)
	t.Log("\n" + shiftTable(wakers))
}

func wantSoundShift(t *testing.T, wakers []waker) {
	t.Helper()
	timer, poller := total(wakers[1].nights), total(wakers[2].nights)
	for _, w := range slices.Concat(wakers[:1], wakers[3:]) {
		ours := total(w.nights)
		equal(t, w.name+": turns with nothing to do", ours.forNothing, 0)
		equal(t, w.name+": turns on an agent that had been blocked for a while", ours.onBlocked-ours.onJustBlocked, 0)
		equal(t, w.name+": turns into a running one", ours.intoTurn, 0)
		equal(t, w.name+": items worked on by two agents at once", ours.doubled, 0)
		equal(t, w.name+": idle for under a tenth of the timer's share", ours.idleShare() < timer.idleShare()/10, true)
		equal(t, w.name+": idle for under half of the poller's share", ours.idleShare() < poller.idleShare()/2, true)
		equal(t, w.name+": proved more than the timer", ours.proven > timer.proven, true)
		equal(t, w.name+": at most 6 commits a minute", slices.Max(w.sorted(score.landedRate)) <= 6, true)
	}
}

// The ways of waking can be compared only if they meet the same night.
func TestShiftDependsOnItsSeed(t *testing.T) {
	play := func(seed uint64) score { return runShift(t, newScript(seed, hour, 15), withPoller) }
	first := play(1)
	equal(t, "the same seed gives the same night", reflect.DeepEqual(first, play(1)), true)
	equal(t, "another seed does", reflect.DeepEqual(first, play(2)), false)
}

// The zeros above would mean nothing if the world overlooked a fault.
func TestShiftScoresEachFault(t *testing.T) {
	plan := script{length: 10 * minute, issues: []issuePlan{{parts: 1}, {parts: 1}}}
	got := runShift(t, plan, func(s *night) {
		for _, m := range s.machines {
			m.start, m.halt = func() {}, func() {}
		}
		s.at(5*minute, func() {
			s.agents[3].quota.spent = true
			s.promptFor(s.agents[0], s.ticket(1))
			s.promptFor(s.agents[1], s.ticket(1))
			s.promptFor(s.agents[1], s.ticket(2))
			s.promptFor(s.agents[2], nil)
			s.promptFor(s.agents[3], s.ticket(2))
		})
	})
	equal(t, "doubled, into a turn, for nothing, on a blocked agent",
		[4]int{got.doubled, got.intoTurn, got.forNothing, got.onBlocked}, [4]int{1, 1, 1, 1})
	equal(t, "ready: ten agents, two of them for half the time", got.ready, 90*minute)
	equal(t, "idle with work: two issues, one of them for half the time", got.waiting, 15*minute)
}

// sorted returns a figure of each night, the lowest first.
func (w waker) sorted(figure func(score) float64) (values []float64) {
	for _, night := range w.nights {
		values = append(values, figure(night))
	}
	slices.Sort(values)
	return values
}

func shiftTable(wakers []waker) string {
	var table strings.Builder
	row := func(figure string, cell func(w waker, sum score) any) {
		for _, w := range wakers {
			figure += fmt.Sprint(" | ", cell(w, total(w.nights)))
		}
		fmt.Fprintf(&table, "| %s |\n", figure)
	}
	share := func(figure string, of func(score) time.Duration) {
		row(figure, func(_ waker, s score) any { return fmt.Sprintf("%.2f%%", s.percentOfReady(of(s))) })
	}
	row("Figure", func(w waker, _ score) any { return w.name })
	row("---", func(waker, score) any { return "---" })
	share("Ready time spent idle with work", func(s score) time.Duration { return s.waiting })
	row("… in the worst night", func(w waker, _ score) any {
		return fmt.Sprintf("%.2f%%", slices.Max(w.sorted(score.idleShare)))
	})
	for cause, name := range [delays]string{
		"between two turns", "after a crash", "after a finished check", "after other news",
	} {
		share("… "+name, func(s score) time.Duration { return s.waitingBy[cause] })
	}
	share("Idle with work, if it counts for all who could take it", func(s score) time.Duration { return s.waitingAll })
	share("Ready time with nothing to do", func(s score) time.Duration { return s.ready - s.working - s.waiting })
	row("Turns started", func(_ waker, s score) any { return s.prompts })
	row("… with nothing to do", func(_ waker, s score) any { return s.forNothing })
	row("… on a blocked agent", func(_ waker, s score) any { return s.onBlocked })
	row("… of those, within 15s of the limit", func(_ waker, s score) any { return s.onJustBlocked })
	row("… into a running turn", func(_ waker, s score) any { return s.intoTurn })
	row("Items worked on by two agents at once", func(_ waker, s score) any { return s.doubled })
	rate := func(figure string, of func(score) float64) {
		row(figure, func(w waker, _ score) any {
			rates := w.sorted(of)
			return fmt.Sprintf("%.1f, %.1f", rates[len(rates)/2], slices.Max(rates))
		})
	}
	rate("State pushes a minute in the busiest ten minutes: median and worst night", score.triedRate)
	rate("… without those that lost a race", score.landedRate)
	rate("… with the pushes of the work itself", score.allRate)
	row("Changes proven by morning", func(_ waker, s score) any { return s.proven })
	return table.String()
}
