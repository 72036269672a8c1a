package deal

import (
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// TickReport answers wake.Tick.
type TickReport struct {
	Release   *model.Release // nil if the backlog is unreadable
	Census    *backlog.Census
	Tally     model.Tally
	WhyNobody string // set if there is no target
	IdleOut   []model.Name
	Agents    []signals.AgentVerdict
	Pulses    []model.Pulse // the new ones
	RecheckAt time.Time     // as in [world.World]
	// WorkToCome has the targets whose machines should stay awake.
	WorkToCome []model.Name
	ChecksRun  bool // on a pull request of an agent
}

// Tally counts the open pull requests and the free items.
func Tally(w *world.World) model.Tally {
	var tally model.Tally
	if pulls, ok := w.Pulls(w.Home); ok {
		tally.OpenPRs = new(len(pulls))
	}
	if census := backlog.Count(w); census != nil {
		tally.UpperBound = census.Unexamined > 0
		if census.LeftOut[world.ExcludedUnreadable] == 0 || w.FailedReads() == nil {
			tally.Unassigned = new(census.Free + census.Unexamined)
		}
	}
	return tally
}

// WhyNoWork says why an agent's queue is empty.
func WhyNoWork(w *world.World, agent model.Member, want work.QueuePart) string {
	switch census, declined := backlog.Count(w), work.LastDecline(w, agent.Name); {
	case census == nil:
		return "the backlog could not be read"
	case !want.NewItems:
		return work.TooManyPulls(w)
	case declined != "":
		return declined
	case census.Free > 0 && !agent.Exclude.Empty():
		return "the config keeps each free item from it (agents." + string(agent.Leader) + ".exclude)"
	case census.Free > 0 && len(agent.Labels) > 0:
		return "no free item has one of its labels (" + strings.Join(agent.Labels, ", ") + ")"
	case census.LeftOut[world.ExcludedNew] > 0:
		return "a new issue is still left to its author (backlog.new-issue-wait)"
	case census.Unexamined > 0:
		return fmt.Sprintf("none of the first %d ready items can be picked up", backlog.MaxExamined)
	case census.LeftOut[world.ExcludedUnreadable] > 0:
		return "part of the backlog could not be read"
	}
	return "nothing in the backlog can be picked up"
}

// retireEmptyPulse ends a waiting pulse all of whose work has gone, so that the
// agent can get one for other work.
func retireEmptyPulse(l *ledger.Ledger, agent model.Member) {
	pulse := l.PulseOf(agent.Name)
	if !pulse.Waiting() || world.KeepsScan(l.World) && l.Snapshot.Backlog.ReadAt().Before(pulse.SentAt) {
		return
	}
	if len(turns.StillFree(l.World, agent, *pulse)) == 0 && l.AllRead(pulse.Repos()...) {
		ledger.CancelPulse(l, agent.Name, "its work has gone", !signals.HasHeadStart(l.World, pulse))
	}
}

// ShowCall adds to a verdict that the agent's workflow has been called for a job.
func ShowCall(w *world.World, verdict *signals.AgentVerdict) {
	called := signals.CalledFor(w, w.Member(verdict.Name))
	if called == "" || verdict.Wake || strings.HasPrefix(verdict.Reason, called) {
		return
	}
	if verdict.Reason = called + "; " + verdict.Reason; verdict.Phase == signals.PhaseAsleep {
		verdict.Phase = signals.PhaseWaking
	}
}
