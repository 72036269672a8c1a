package deal

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/signals"
)

// noteWaitForAccount lets the machine's other repositories know that they should give way. No other machine can tell.
func noteWaitForAccount(l *ledger.Ledger, s *Seat) {
	state := l.State.Agents[s.Name]
	waits := state.Pulse == nil && len(s.Verdict.Queue) > 0 && signals.LacksOnlyRoom(l.World, s.Member)
	if waits != state.WaitsForAccount && slices.Contains(l.Accounts.Joined, s.Name) {
		state.WaitsForAccount = waits
		l.PutAgent(s.Name, state)
	}
}
