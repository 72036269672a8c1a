package wake

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/world"
)

// Stop holds an agent until it is resumed, or with none named the whole team,
// and also ends the running turns. Their claims and workspaces stay, but for Copilot's.
type Stop struct {
	Agent  model.Name
	Reason string
	As     model.Name // the agent that speaks; empty for a person
	// Orphans are the turns that have ended with the bridge of the caller's machine.
	Orphans []model.PulseID
}

func (c Stop) apply(d *decision) error {
	agent, author, err := holdParties(d.World, c.Agent, c.As)
	if err != nil {
		return err
	}
	if err := (SetHold{Agent: c.Agent, Reason: c.Reason, As: c.As}).apply(d); err != nil {
		return err
	}
	why := "stopped by " + string(author)
	itemOf := func(pulse *model.Pulse) string {
		return model.WithTitle(pulse.Claimed.Item, world.KnownTitle(d.World, pulse.Claimed.Item))
	}
	for _, name := range d.StoredAgents() {
		_, running := signals.RunningTurn(d.World, name)
		switch pulse := d.PulseOf(name); {
		case c.Agent != "" && name != agent.Name && d.Member(name).Leader != agent.Name:
		case pulse.WithCopilot():
			turns.TakeFromCopilot(d.Ledger, *pulse, model.Receipt{
				Outcome: model.TurnFailed, Detail: why, Stopped: true,
			})
			d.Warn("Copilot is unassigned from %s, which may not end a session that has begun; "+
				"stop that in its pull request", itemOf(pulse))
		case pulse.Live():
			ledger.StopTurn(d.Ledger, pulse.Claimed.Lock(), why)
			outOfReach := func(r model.Route) bool { return r.Machine == pulse.Machine && r.OutOfReach }
			switch item := itemOf(pulse); {
			case slices.ContainsFunc(d.State.Agents[name].Routes, outOfReach):
				d.Warn("%s works on %s in a session that no bridge can end; end it where it runs", name, item)
			case slices.Contains(c.Orphans, pulse.ID):
				d.Note("The turn of %s on %s has ended with its bridge; to save its work, run: gh wake bridge --once",
					name, item)
			default:
				d.Note("The turn of %s on %s ends when its bridge next looks", name, item)
			}
		case pulse != nil:
			ledger.CancelPulse(d.Ledger, name, why, false) // a forced one would pass the hold
		case running:
			d.Warn("%s is in a turn that no bridge runs; end it where it runs", name)
		}
	}
	return nil
}
