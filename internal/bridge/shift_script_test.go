package bridge

import (
	"math"
	"math/rand/v2"
	"time"
)

const (
	shiftAgents   = 10
	shiftMachines = 3
	shiftAccounts = 5
	shiftFamilies = 3
)

// How long things take, besides those of memory_test.go. These are assumptions too.
var (
	checkoutTime = spread{100 * time.Millisecond, time.Second}
	alignTime    = spread{100 * time.Millisecond, 300 * time.Millisecond} // to put a checkout on its branch
	harnessTime  = spread{time.Second, 3 * time.Second}                   // until it reports its start
	checksTime   = spread{2 * minute, 10 * minute}

	medianTurn = map[stage]time.Duration{unwritten: 10 * minute, broken: 5 * minute, unreviewed: 3 * minute}
)

// script is all that befalls a night, whoever wakes the agents.
type script struct {
	seed    uint64
	length  time.Duration
	issues  []issuePlan
	limits  []outage // of an account
	reboots []outage // of a machine
	crons   []time.Duration
}

// issuePlan is what an issue has in store.
type issuePlan struct {
	filedAt    time.Duration
	droppedAt  time.Duration // a person closes it then, if nobody has begun it; zero for never
	blocker    int
	parts      int // the turns until it has a pull request
	failures   int // of its checks
	rejections int // by a reviewer
}

type outage struct {
	of          int
	from, until time.Duration
}

func newScript(seed uint64, length time.Duration, issues int) script {
	s, dice := script{seed: seed, length: length}, rand.New(rand.NewPCG(seed, 0))
	part := func(from, to float64) time.Duration {
		return spread{time.Duration(from * float64(length)), time.Duration(to * float64(length))}.draw(dice)
	}
	// How many times in a row something of this chance happens, up to twice.
	streak := func(chance float64) (count int) {
		for count < 2 && dice.Float64() < chance {
			count++
		}
		return count
	}
	// The backlog runs dry before each batch, and then only single issues trickle in.
	batches := []time.Duration{part(0.40, 0.48), part(0.72, 0.78)}
	for i := range issues {
		f := issuePlan{parts: 1 + streak(0.2), failures: streak(0.25), rejections: min(1, streak(0.2))}
		switch share := float64(i) / float64(issues); {
		case share >= 0.85:
			f.filedAt = part(0, 0.9)
		case share >= 0.65:
			f.filedAt = batches[1]
		case share >= 0.40:
			f.filedAt = batches[0]
		}
		if i > 0 && dice.Float64() < 0.1 && s.issues[i-1].filedAt <= f.filedAt {
			f.blocker = i
		}
		if dice.Float64() < 0.05 {
			f.droppedAt = f.filedAt + part(0, 0.1)
		}
		s.issues = append(s.issues, f)
	}
	for account := range shiftAccounts {
		from := part(0.05, 0.85)
		s.limits = append(s.limits, outage{account, from, from + part(0.04, 0.25)})
	}
	for machine := range shiftMachines {
		from := part(0.05, 0.95)
		s.reboots = append(s.reboots, outage{machine, from, from + spread{2 * minute, 15 * minute}.draw(dice)})
	}
	for due := time.Duration(0); due < length; due += hour {
		if late := (spread{0, 50 * minute}).draw(dice); dice.Float64() >= 0.25 {
			s.crons = append(s.crons, due+late)
		}
	}
	return s
}

// attempt is how the nth turn on an issue goes, whoever takes it and whenever.
type attempt struct {
	length  time.Duration
	crashes bool
	tests   time.Duration // that follow it
}

func (s script) attempt(issue, nth int, at stage) attempt {
	dice := rand.New(rand.NewPCG(s.seed, uint64(issue<<16|nth)))
	length := time.Duration(float64(medianTurn[at]) * math.Exp(0.7*dice.NormFloat64()))
	a := attempt{
		length: min(max(length, 30*time.Second), 80*minute), crashes: dice.Float64() < 0.03,
		tests: checksTime.draw(dice),
	}
	if a.crashes {
		a.length = spread{0, a.length}.draw(dice)
	}
	return a
}
