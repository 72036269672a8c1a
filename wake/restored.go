package wake

import (
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
)

// Restored goes before all other commands when the state branch was found spoilt. It has what was put back
// stored. What could not be put back may have been a stop, so it holds those whom that may have held.
type Restored struct {
	What string // empty if nothing was put back
	Lost string // says why everybody must be held, if no damaged entry does
}

func (c Restored) apply(d *decision) error {
	if c.What != "" {
		d.Log(model.Event{Type: model.EventRestored, Detail: c.What})
		d.Warn("%s", c.What)
	}
	if c.Lost != "" {
		d.Warn("%s", c.Lost)
		holdForLostState(d, model.Member{}, c.Lost)
	}
	for _, damage := range d.State.Damaged {
		why := damage.String() + " and could not be restored, so a stop or a claim may be lost"
		if damage.Everybody {
			holdForLostState(d, model.Member{}, why)
		} else if damage.Agent != "" {
			holdForLostState(d, d.Member(damage.Agent), why)
		}
	}
	return nil
}

// holdForLostState holds an agent, or with none everybody, until a person resumes.
func holdForLostState(d *decision, agent model.Member, why string) {
	hold := model.Hold{Author: model.ByWake, Cause: model.CauseLostState, SetAt: d.Now, Reason: why}
	if agent.Name == "" {
		ledger.HoldTeam(d.Ledger, hold)
		return
	}
	ledger.SetHold(d.Ledger, agent, hold)
	d.ForgetRoster()
}
