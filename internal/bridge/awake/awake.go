// Package awake keeps a machine from sleeping, by the system's own means. It changes no setting: it holds a
// request, which ends with this process at the latest. Begin with [Keeper].
package awake

import (
	"fmt"
	"time"
)

const (
	powerEvery = 30 * time.Second
	retryAfter = 10 * time.Minute
)

// request is one that the system has been given.
type request interface {
	// lost returns why the system no longer honours it, or nil.
	lost() error
	end()
}

// way is one way to ask the system.
type way func() (request, error)

// system is what differs between operating systems.
type system interface {
	onBattery() bool
	ways() []way // the best first
}

// Keeper holds at most one request. It belongs to one goroutine.
type Keeper struct {
	system system
	now    func() time.Time
	warn   func(string)

	held              request
	next              int // the index of the system's way that is in use, or is tried next
	battery, warned   bool
	lookedAt, retryAt time.Time
}

// New returns a keeper for this machine. It warns once if the system refuses.
func New(warn func(string)) *Keeper { return &Keeper{system: thisSystem(), now: time.Now, warn: warn} }

// Keep says whether the machine is wanted awake. Call it every few seconds, so that it follows the power.
func (k *Keeper) Keep(wanted, onBatteryToo bool) {
	now := k.now().Round(0) // by the wall clock, which goes on during a sleep
	if wanted && !onBatteryToo && now.Sub(k.lookedAt).Abs() >= powerEvery {
		k.battery, k.lookedAt = k.system.onBattery(), now
	}
	if k.held != nil {
		if err := k.held.lost(); err != nil {
			k.release()
			k.refused(err, now)
		}
	}
	if !wanted || k.battery && !onBatteryToo {
		k.release()
		return
	}
	for k.held == nil && !now.Before(k.retryAt) {
		var err error
		if k.held, err = k.system.ways()[k.next](); err != nil {
			k.refused(err, now)
		}
	}
}

func (k *Keeper) release() {
	if k.held != nil {
		k.held.end()
		k.held = nil
	}
}

// refused goes on to the next way, and after the last one pauses.
func (k *Keeper) refused(err error, now time.Time) {
	k.next++
	if k.next < len(k.system.ways()) {
		return
	}
	k.next, k.retryAt = 0, now.Add(retryAfter)
	if !k.warned {
		k.warned = true
		k.warn(fmt.Sprintf("this machine cannot be kept awake (%v); if it sleeps by itself, turn that off for the "+
			"night, and to silence this, set stay-awake: off in its config.yml", err))
	}
}
