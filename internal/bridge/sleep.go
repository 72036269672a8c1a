package bridge

import (
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	awakeEvery = 10 * time.Second
	// A shorter gap breaks nothing, and a busy machine may cause one.
	shortestSleep = time.Minute
)

// measureSleep returns a function that ends the measuring, and tells for how long this process has not run. It
// counts ticks, since the systems differ in whether their timers' clock goes on during a sleep.
func measureSleep(now func() time.Time) (slept func() time.Duration) {
	began, ticker, result := now(), time.Tick(awakeEvery), make(chan time.Duration)
	go func() {
		for awake := time.Duration(0); ; awake += awakeEvery {
			select {
			case <-ticker:
			case result <- awake:
				return
			}
		}
	}()
	return func() time.Duration { return now().Sub(began) - <-result }
}

// excuseSleep corrects the receipt of a turn that was slept through. A sleep uses up its time and breaks its
// connections, which looks like the fault of its agent or its item.
func excuseSleep(receipt *wake.Finish, slept time.Duration) (changed bool) {
	if slept < shortestSleep {
		return false
	}
	receipt.Slept = true
	if receipt.Outcome == model.TurnFailed && !receipt.Stopped && !receipt.LoggedOut && !receipt.Interrupted {
		receipt.Outcome, receipt.Stopped, receipt.Setup, receipt.Outage = model.Lost, true, false, false
		receipt.Detail = "its machine slept for " + times.Short(slept.Truncate(time.Minute)) + "; " + receipt.Detail
	}
	return true
}

// isWaking reports whether a turn that was slept through has yet to end. A step before its receipt would give it up,
// and might deal its item to another agent before its work is saved.
func (b *bridge) isWaking() bool {
	for _, t := range b.turns {
		if b.repo.Now().Sub(t.takenAt) > t.limit+model.StartDeadline {
			b.stopLostTurns()
			return true
		}
	}
	return false
}
