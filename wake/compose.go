package wake

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// Compose looks at the work of a taken turn once more, as it is now. It reports
// a [material.Material] and is not meant to be committed.
type Compose struct {
	Turn model.Turn
}

func (c Compose) apply(d *decision) error {
	d.Leniently(func() { d.report(material.ForTurn(d.World, c.Turn)) })
	return nil
}

// PreviewBrief is [Compose] for the turn that an agent would get now, or would get
// on an item. It ignores whether the agent may be woken.
type PreviewBrief struct {
	Agent model.Name
	Item  model.Ref
}

func (c PreviewBrief) apply(d *decision) error {
	find := (*world.World).Agent
	if len(d.Roster().Members) == 0 { // a brief can be looked at before anybody has joined
		find = world.Speaker
	}
	agent, err := find(d.World, c.Agent)
	if err != nil {
		return err
	}
	settle(d)
	entry, err := dryRunEntry(d.World, agent, c.Item)
	if err != nil || entry.Item.IsZero() {
		d.report(&material.Material{NoSend: deal.WhyNoWork(d.World, agent,
			work.QueuePart{NewItems: world.RoomForItems(d.World) > 0})})
		return err
	}
	pulse := d.PulseOf(agent.Name)
	if pulse == nil {
		pulse = &model.Pulse{
			ID: "p000000000000", Agent: agent.Name,
			Type:  deal.PulseType(d.World, agent.Name, entry, signals.Active(d.World, agent).On),
			Tally: deal.Tally(d.World),
		}
	}
	return Compose{turns.Take(d.Ledger, agent, *pulse, entry, "")}.apply(d)
}

func dryRunEntry(w *world.World, agent model.Member, ref model.Ref) (model.Entry, error) {
	if ref.IsZero() {
		queue := work.Queue(w, agent, work.QueuePart{Limit: 1, NewItems: world.RoomForItems(w) > 0})
		if len(queue) == 0 {
			return model.Entry{}, w.FailedReads()
		}
		return queue[0], nil
	}
	ref = w.Spelled(ref)
	if duty, has := list.Find(work.Duties(w, agent), func(e model.Entry) bool { return e.Item == ref }); has {
		return duty, nil
	}
	item, known := w.Item(ref)
	if found := backlog.Obstacle(w, item).UnlessNamed(); !known || found.Kind != "" {
		return model.Entry{}, refuseClaim(w, ref, found)
	}
	return work.BacklogEntry(w, item), nil
}
