package wake

import (
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// settle brings the state up to date with GitHub and the clock: it applies new
// envelopes, and ends the pulses and claims whose time has come.
func settle(d *decision) {
	if d.settled {
		return
	}
	d.settled = true
	board := d.LoadBoard()
	// Commands in comments come last, so that they meet the settled state.
	defer sweep(d)
	defer chain.SettleAll(d.Ledger)
	defer chain.StartLabelled(d.Ledger)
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
	pulls, _ := world.AllPulls(d.World)
	for _, pull := range pulls {
		if reason := work.OutOfRounds(d.World, pull); reason != "" && d.State.Work[model.Lock{Item: pull.Ref}].Parked == nil {
			// A failed read may hide the word from a person that resets the rounds.
			if _, needed := work.FixNeeded(d.World, pull); needed && len(d.Problems) == 0 {
				d.PullsSince(pull.Ref.Repo, d.Began) // an earlier read may lack the last round's push
				ledger.Park(d.Ledger, model.Lock{Item: pull.Ref}, reason)
			}
		}
	}
}
