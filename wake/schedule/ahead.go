package schedule

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

const (
	// What is further off belongs to another night.
	night = 12 * time.Hour
	// Checks that have run for longer are probably stuck.
	checksWithin = 2 * time.Hour
)

// WorkToCome names the agents for which work will come tonight with no person's help: it waits for a hold, the hours
// or a limit to end, a routine or a new issue is about to be due, or running checks or turns may call for a fix or a
// review. Their machines should not sleep.
func WorkToCome(w *world.World, verdicts []signals.AgentVerdict) (agents []model.Name) {
	if len(verdicts) == 0 {
		return nil
	}
	tonight := func(at time.Time) bool { return !at.IsZero() && at.Sub(w.Now) <= night }
	forAnybody := ChecksRun(w) || tonight(w.RecheckAt) || len(world.Records(w).Turns) > 0 ||
		slices.ContainsFunc(w.State.Outbox, func(write model.Write) bool { return !write.Stuck })
	for _, v := range verdicts {
		ready := v.Signals.Ready
		if (ready.On || tonight(ready.Change.At)) && (forAnybody || len(v.Queue) > 0 && v.Exposed == nil) {
			agents = append(agents, v.Name)
		}
	}
	return agents
}

// ChecksRun reports whether checks on an agent's pull request will soon end, which may call for a fix or a review.
func ChecksRun(w *world.World) bool {
	pulls, _ := world.AllPulls(w)
	return slices.ContainsFunc(pulls, func(pull model.Pull) bool {
		return pull.Checks == model.ChecksPending && w.Age(pull.CommittedAt) < checksWithin &&
			world.Owner(w, pull) != ""
	})
}
