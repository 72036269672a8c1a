package bridge

import (
	"slices"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/deal"
)

// A tick's word that work will come holds this long, so that a bridge without GitHub lets its machine sleep.
const forecastLasts = time.Hour

// Keeper keeps the machine from sleeping.
type Keeper interface {
	Keep(wanted, onBatteryToo bool)
}

// forecast notes whether a tick expects work for one of this machine's agents.
func (b *bridge) forecast(report *deal.TickReport) {
	b.workUntil = time.Time{}
	if !b.Once && slices.ContainsFunc(b.agents, func(sub config.Subscription) bool {
		return slices.Contains(report.WorkToCome, sub.Agent)
	}) {
		b.workUntil = b.repo.Now().Add(forecastLasts)
	}
}

// stayAwake asks for that while a turn, a proof or a landing runs, or work is to come.
func (b *bridge) stayAwake() {
	if b.Keeper == nil {
		return
	}
	busy := b.isWorking() || b.repo.Now().Before(b.workUntil)
	when := b.machine.StaysAwake()
	b.Keeper.Keep(busy && when != config.AwakeOff, when == config.AwakeAlways)
}
