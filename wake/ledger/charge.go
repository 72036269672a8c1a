package ledger

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

// Charge notes what a turn cost. Repeating it changes nothing.
func Charge(l *Ledger, receipt model.Receipt) {
	agent, cost := l.Member(receipt.Agent), receipt.Spend.Cost
	// Not every harness tells its cost. Without a guess, those would never reach the money limit.
	if agent.Billed && (receipt.Spend != model.Spend{} || receipt.Outcome != model.Limited && ran(l, receipt)) {
		cost = receipt.Spend.CostOrGuess()
	}
	charges := signals.ChargesToday(l.World, agent.Name)
	if cost <= 0 || slices.ContainsFunc(charges, func(c model.Charge) bool { return c.Pulse == receipt.Pulse }) {
		return
	}
	state := l.State.Agents[agent.Name]
	state.Charges = list.With(charges, model.Charge{
		Pulse: receipt.Pulse, At: l.Now, Cost: cost, Limited: l.Config.Limits.MoneyFor(agent) > 0,
	})
	l.PutAgent(agent.Name, state)
}

func ran(l *Ledger, receipt model.Receipt) bool {
	pulse := l.PulseOf(receipt.Agent)
	return receipt.Ran || pulse.Live() && pulse.ID == receipt.Pulse && !pulse.StartedAt.IsZero()
}
