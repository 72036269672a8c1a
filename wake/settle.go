package wake

import (
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/upkeep"
)

// settle brings the state up to date with GitHub and the clock: it applies new
// envelopes, and ends the pulses and claims whose time has come.
func settle(d *decision) {
	if d.settled || d.in.ConfigError != nil {
		return
	}
	d.settled = true
	followOthers(d)
	board := d.LoadBoard()
	// Commands in comments come last, so that they meet the settled state.
	defer sweep(d)
	defer chain.SettleAll(d.Ledger)
	defer chain.StartLabelled(d.Ledger)
	defer chain.PlanLabelled(d.Ledger)
	for _, name := range d.StoredAgents() {
		turns.SettlePulse(d.Ledger, name)
		ledger.SettleRecall(d.Ledger, name)
	}
	if board == nil {
		return // nothing is released on missing data
	}
	for _, lock := range d.Locks() {
		turns.SettleWork(d.Ledger, lock)
	}
	ledger.HandMentioned(d.Ledger)
	upkeep.FreeStranded(d.Ledger)
	upkeep.FreeCircles(d.Ledger)
	upkeep.NoteErrands(d.Ledger)
	turns.SettleBase(d.Ledger)
	turns.ParkSpentFixes(d.Ledger)
}
