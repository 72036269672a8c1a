package wake

import (
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Check-ins closer together than this are stored as one.
const checkinGap = time.Minute

// Checkin records that an agent is alive, and perhaps that a turn starts or ends.
type Checkin struct {
	Agent    model.Name
	Turn     model.TurnEdge
	Prompted bool // a person started the turn
}

func (c Checkin) apply(d *decision) error {
	agent, err := world.Speaker(d.World, c.Agent)
	if err != nil {
		return err
	}
	d.Note("%s checked in", agent.Name)
	before := d.State.Agents[agent.Name]
	if c == (Checkin{Agent: c.Agent}) && before.TurnEnd == nil && d.Age(before.SeenAt) < checkinGap {
		return nil
	}
	state := signals.Seen(d.World, agent.Name)
	state.Prompted = c.Prompted || before.Prompted && c.Turn != model.TurnStart &&
		(!before.TurnSince.IsZero() || d.Age(before.SeenAt) <= d.Config.Windows.Idle)
	switch c.Turn {
	case model.TurnStart:
		state.TurnSince = d.Now
	case model.TurnEnd:
		state.TurnSince, state.TurnEnd = time.Time{}, &model.Moment{At: d.Now, Blind: true}
	}
	d.PutAgent(agent.Name, state)
	d.Log(model.Event{Type: model.EventCheckin, Agent: agent.Name, Outcome: string(c.Turn)})
	return nil
}
