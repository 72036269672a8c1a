package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
)

const (
	// The agent notes when it starts and ends. In between it closes its item, and
	// stays long enough for the bridge to have recorded the start.
	timedAgent = `date +%s%N >>"$WORK/times"; agent close; sleep 1; date +%s%N >>"$WORK/times"`
)

// turnTimes waits until the agent has noted so many times.
func (s *metered) turnTimes(u user, count int) (times []time.Time) {
	s.until("the agent has run", 5*patience, func() bool {
		data, _ := os.ReadFile(filepath.Join(u.dir, "times"))
		times = nil
		for field := range strings.FieldsSeq(string(data)) {
			nanoseconds, _ := strconv.ParseInt(field, 10, 64)
			times = append(times, time.Unix(0, nanoseconds))
		}
		return len(times) >= count
	})
	return times
}

// bareRoundTrip times git alone: a shallow fetch of one new commit of the
// state branch, and a push of one more.
func (s *metered) bareRoundTrip() time.Duration {
	const branch = "refs/heads/wake-state"
	remote, other, timed := s.URL()+"/acme/app.git", s.machine("owner"), s.machine("owner")
	write := func(u user) (fetchAndPush time.Duration) {
		began := time.Now()
		u.run("git", "-C", "state", "fetch", "--quiet", "--depth=1", remote, "+"+branch+":refs/fetched")
		fetchAndPush = time.Since(began)
		u.run("git", "-C", "state", "checkout", "--quiet", "refs/fetched")
		if err := os.WriteFile(filepath.Join(u.dir, "state", "README.md"), fmt.Appendln(nil, began), 0o600); err != nil {
			s.t.Fatal(err)
		}
		u.run("git", "-C", "state", "commit", "--quiet", "-am", "Write")
		began = time.Now()
		u.run("git", "-C", "state", "push", "--quiet", remote, "HEAD:"+branch)
		return fetchAndPush + time.Since(began)
	}
	other.run("git", "init", "--quiet", "state")
	timed.run("git", "init", "--quiet", "state")
	var spans []time.Duration
	for range timedTurns {
		write(other)
		spans = append(spans, write(timed))
	}
	return median(spans)
}

var timedTurns = testenv.Size(2, 21)

func eachLatency(b *testing.B, settings string, run func(b *testing.B, s *metered, u user)) {
	program := releaseBinary(b)
	for _, latency := range []time.Duration{0, 50 * time.Millisecond}[:testenv.Size(1, 2)] {
		b.Run(latency.String(), func(b *testing.B) {
			for b.Loop() {
				s := startMetered(b, program, costWorld(100, []string{"ada"}, true, settings), latency)
				u := s.machine("ada")
				u.run(program, "join", "ada", "--permissions", "bypass", "--", "sh", "-c", timedAgent)
				run(b, s, u)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkTurnToTurn is the time from a harness's last deed to the first of the
// next, on a new item in a new workspace.
func BenchmarkTurnToTurn(b *testing.B) {
	eachLatency(b, fmt.Sprintf("limits: {turns-per-day: %d}\n", timedTurns+1), func(b *testing.B, s *metered, u user) {
		_, stop := s.bridge(u, 5*time.Second)
		times := s.turnTimes(u, 2*timedTurns+2)
		stop()
		var gaps []time.Duration
		for i := range timedTurns {
			gaps = append(gaps, times[2*i+2].Sub(times[2*i+1]))
		}
		b.ReportMetric(float64(median(gaps).Milliseconds()), "ms")
		b.ReportMetric(float64(median(gaps))/float64(s.bareRoundTrip()), "x-bare")
	})
}

// BenchmarkPulseToStart sends pulses from another machine, at random moments, to a
// bridge that wakes nobody by itself. It reports how far the slowest start was
// beyond one poll interval; a negative figure is within it.
func BenchmarkPulseToStart(b *testing.B) {
	const poll = time.Second
	eachLatency(b, "targets: disabled\n", func(b *testing.B, s *metered, u user) {
		_, stop := s.bridge(u, poll)
		elsewhere, random := s.machine("owner"), rand.New(rand.NewPCG(1, 1))
		var slowest time.Duration
		for i := range timedTurns {
			s.settle([]string{"ada"})
			time.Sleep(time.Duration(random.Int64N(int64(poll))))
			s.take()
			elsewhere.run(s.program, "tick", "--target", "ada")
			slowest = max(slowest, s.turnTimes(u, 2*i+2)[2*i].Sub(s.firstPush()))
		}
		stop()
		b.ReportMetric(float64(slowest-poll)/float64(s.bareRoundTrip()), "x-bare-beyond-poll")
	})
}
