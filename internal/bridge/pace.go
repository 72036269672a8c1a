package bridge

import (
	"slices"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/times"
)

// GitHub recommends at most six pushes a minute to a repository. So while the state branch is busy, what nobody waits
// for rides along with the next commit that somebody does.
const (
	// The branch is busy while it gets this many commits within this time.
	busyCommits, busyWithin = 20, 10 * time.Minute
	// This is well within the time that a start and a write have to be recorded.
	longestRide = 3 * time.Minute
)

// pace knows how busy the state branch is. Its times are GitHub's.
type pace struct {
	movedAt     []time.Time // the latest times at which the branch was seen to have moved
	committedAt time.Time   // by this bridge
	putOffAt    time.Time   // when the first of a row of steps was put off
	decided     int         // how many of the pending commands the last step has seen
}

func (p *pace) saw(now time.Time, before, after engine.Result) {
	if after.Head != before.Head {
		p.movedAt = list.Tail(append(p.movedAt, now), busyCommits)
	}
	if after.Committed {
		p.committedAt = now
	}
	if after.PutOff && !before.PutOff {
		p.putOffAt = now
	}
}

func (p *pace) isBusy(now time.Time) bool {
	return len(p.movedAt) == busyCommits && now.Sub(p.movedAt[0]) < busyWithin
}

// mayPutOffCommit reports whether all that waits for a commit can go on waiting.
func (b *bridge) mayPutOffCommit() bool {
	now := b.repo.Now()
	since := now
	if len(b.pending) > 0 {
		since = b.pace.committedAt // it took the leases of their writes
	} else if b.last.PutOff {
		since = b.pace.putOffAt
	}
	for agent, t := range b.turns {
		if pulse := b.last.State.Agents[agent].Pulse; pulse.Live() && pulse.StartedAt.IsZero() {
			since = times.Earliest(since, t.takenAt)
		}
	}
	// Without a running turn, no commit is to come.
	commitComes := false
	for _, agent := range b.last.State.Agents {
		commitComes = commitComes || agent.Pulse.Live()
	}
	return !b.Once && b.pace.isBusy(now) && commitComes && len(b.receipts) == 0 && now.Sub(since) < longestRide &&
		!slices.ContainsFunc(b.pending, func(c wake.Command) bool { return !wake.CanRide(c) })
}

// mustWrite reports whether what waits for a commit asks for a step of its own.
func (b *bridge) mustWrite(now time.Time) bool {
	switch {
	case len(b.receipts) > 0:
		return true
	case b.mayPutOffCommit(): // but a pull request or a review that was sent may be work for a free agent
		return len(b.freeAgents()) > 0 && slices.ContainsFunc(b.pending[b.pace.decided:], is[wake.Sent])
	}
	return b.last.PutOff || len(b.pending) > 0 && (b.allStarted() || now.Sub(b.watch.tookAt) >= pendingWait)
}

func is[C wake.Command](command wake.Command) bool {
	_, ok := command.(C)
	return ok
}
