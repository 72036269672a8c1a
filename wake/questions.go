package wake

import (
	"cmp"
	"math"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// Who asks who is online. It is advisory and gates nothing. It reports an [explain.WhoReport].
type Who struct {
	Family string
}

func (c Who) apply(d *decision) error {
	d.report(explain.Who(d.World, c.Family))
	return nil
}

// Traces asks what would stay on GitHub without gh-wake. It reports an [explain.TracesReport].
type Traces struct{}

func (Traces) apply(d *decision) error {
	d.report(explain.Traces(d.World))
	return nil
}

// Handoffs asks for the stored handoffs, oldest first: all, an agent's, or those
// on an item. It reports a list of handoffs.
type Handoffs struct {
	Agent model.Name
	Item  model.Ref
}

func (c Handoffs) apply(d *decision) error {
	wanted := func(model.Handoff) bool { return true }
	if !c.Item.IsZero() {
		d.Leniently(func() { wanted = handover.Covers(d.World, d.Spelled(c.Item)) })
	} else if c.Agent != "" {
		agent, err := d.Agent(c.Agent)
		if _, left := d.State.Handoffs[c.Agent]; left {
			agent.Name = c.Agent
		} else if err != nil {
			return err
		}
		wanted = func(h model.Handoff) bool { return h.Agent == agent.Name }
	}
	d.report(list.Only(handover.Handoffs(d.World), wanted))
	return nil
}

// ReadItem reads an issue or pull request for an agent. It reports a [material.Reading] and changes nothing.
type ReadItem struct {
	Agent model.Name // may be empty, for a person
	Item  model.Ref  // zero means the item of the agent's turn or claim
}

func (c ReadItem) apply(d *decision) error {
	own := material.OwnItem(d.World, c.Agent)
	if c.Item.IsZero() && own.IsZero() {
		return fault.Misused.Errorf("there is no turn or claim to take the item from; name one: gh wake read ITEM")
	}
	item, err := material.Readable(d.World, cmp.Or(c.Item, own), own)
	if err != nil {
		return err
	}
	text, known := d.Text(item.Ref)
	if !known {
		return d.Unreadable("the text of " + item.Ref.String())
	}
	d.Leniently(func() { d.report(material.Read(d.World, model.WithEditOf(item, text), text, own)) })
	return nil
}

// Queue asks for an agent's pickup queue or, with none named, for the backlog
// that anyone could pick up. It reports an [explain.QueueReport] and is not meant to be committed.
type Queue struct {
	Agent model.Name
	Limit int // zero for all
}

func (c Queue) apply(d *decision) error {
	var agent *model.Member
	if c.Agent != "" {
		found, err := d.Agent(c.Agent)
		if err != nil {
			return err
		}
		agent = &found
	}
	settle(d)
	if agent != nil {
		foresee(d)
	}
	d.report(explain.QueueOf(d.World, agent, cmp.Or(c.Limit, math.MaxInt)))
	return nil
}

// Status asks what the state branch says, and reports an [explain.StatusReport].
type Status struct {
	// Pulls also looks for pull requests that wait for a person. Otherwise
	// nothing is read from GitHub.
	Pulls bool
}

func (c Status) apply(d *decision) error {
	d.report(status(d, c.Pulls))
	return nil
}

func status(d *decision, withPulls bool) *explain.StatusReport {
	report := explain.Status(d.World, withPulls)
	report.Waiting = append(configWait(d), report.Waiting...)
	return report
}
