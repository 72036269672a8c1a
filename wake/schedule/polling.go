package schedule

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	probeSlot = time.Minute
	// While checks run, a bridge probes this often, and the team's bridges together no more often than the second.
	checksSlot, checksGap = 15 * time.Second, 5 * time.Second
	// A look finds what no timestamp shows, such as a new blocker.
	// A second is added because a scan is good for exactly ScanMaxAge.
	lookEvery = world.ScanMaxAge + time.Second
	// The others may be gone, so each bridge also acts by itself.
	ownProbeEvery = 5 * time.Minute
	ownLookEvery  = 30 * time.Minute // on a small board
	looksPerCycle = 3                // on a large one that has changed
)

// Polling says when a bridge must read GitHub. Bridges that wake the same agents
// take turns by the clock, so that they pay about once and commit nothing for it.
// The zero value is that of a bridge that is alone.
type Polling struct {
	place, size int
	slot        time.Duration // of the probes, if it is not the usual
}

// PollingOf returns the turn of a machine whose bridge takes its targets from the config.
func PollingOf(s model.State, config model.Config, machine string) Polling {
	if targets := config.Targets; len(targets.Names) == 0 &&
		(targets.Source == "" || targets.Source == model.TargetSelf) {
		return Polling{}
	}
	machines := machinesOf(s)
	if place, found := slices.BinarySearch(machines, machine); found {
		return Polling{place: place, size: len(machines)}
	}
	return Polling{}
}

func machinesOf(s model.State) (machines []string) {
	for _, agent := range s.Agents {
		for _, route := range agent.Routes {
			if !agent.Unanswered { // or else its bridge is probably not running
				machines = append(machines, route.Machine)
			}
		}
	}
	return list.SortedSet(machines)
}

// WhileChecksRun returns the polling of a bridge whose free agent may get work when those end.
func (r Polling) WhileChecksRun(s model.State) Polling {
	if r.slot = checksSlot; r.size < 2 {
		r.slot = min(max(checksSlot, time.Duration(len(machinesOf(s)))*checksGap), probeSlot)
	}
	return r
}

// NextProbe returns when to probe for changes again.
func (r Polling) NextProbe(probedAt time.Time) time.Time {
	slot := cmp.Or(r.slot, probeSlot)
	if r.size < 2 || probedAt.IsZero() {
		return probedAt.Add(slot)
	}
	return times.Earliest(r.nextSlot(probedAt, slot), probedAt.Add(ownProbeEvery))
}

// NextLook returns when to read everything again, given when a probe last showed a change.
func (r Polling) NextLook(snapshot *model.Snapshot, changedAt time.Time) time.Time {
	scannedAt := snapshot.Backlog.ReadAt()
	soonest := scannedAt.Add(lookEvery)
	if r.size < 2 || scannedAt.IsZero() {
		return soonest
	}
	next := r.nextSlot(scannedAt, world.ScanMaxAge)
	if !snapshot.Large() {
		next = times.Earliest(next, scannedAt.Add(ownLookEvery))
	} else if changedAt.After(scannedAt) {
		next = times.Earliest(next, scannedAt.Add(time.Duration(r.size)*world.ScanMaxAge/looksPerCycle))
	}
	return times.Latest(next, soonest)
}

// nextSlot returns the start of the machine's first slot that begins after a time.
func (r Polling) nextSlot(after time.Time, length time.Duration) time.Time {
	cycle := time.Duration(r.size) * length
	offset := time.Duration(r.place) * length
	return after.Add(-offset).Truncate(cycle).Add(cycle + offset)
}
