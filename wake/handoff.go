package wake

import (
	"cmp"
	"slices"
	"time"
)

const (
	keptHandoffs = 3
	// Older ones are kept for as long as their items are open, up to this many.
	maxHandoffs = 12
)

// SunsetCause says how a session ended.
type SunsetCause string

// The causes. Only the first two come with the agent's own notes.
const (
	SunsetDeclared SunsetCause = "declared"
	SunsetContext  SunsetCause = "context"
	SunsetDied     SunsetCause = "died"
	SunsetStale    SunsetCause = "stale"
	SunsetLimit    SunsetCause = "limit"
)

// Handoff is what a session leaves to whoever goes on with its work.
type Handoff struct {
	ID    int64       `json:"id"` // the number of its event
	Agent Name        `json:"agent"`
	At    time.Time   `json:"at"`
	Cause SunsetCause `json:"cause"`
	Why   string      `json:"why,omitempty"`
	By    Author      `json:"by,omitempty"`    // who wrote its notes
	Pulse PulseID     `json:"pulse,omitempty"` // the turn in which it ended
	Notes
	Work   []Standing `json:"work,omitempty"`
	Pickup []Pickup   `json:"pickup,omitempty"`
	// Partial means that some of GitHub could not be read.
	Partial bool `json:"partial,omitempty"`
	// Unread holds until the agent's next session has finished a turn.
	Unread bool `json:"unread,omitempty"`
}

func (h Handoff) covers(ref Ref) bool {
	return slices.ContainsFunc(h.Work, func(s Standing) bool { return s.Item == ref || s.Pull == ref })
}

// unpushed narrows a handoff to the work of which some is on its machine only.
func (h Handoff) unpushed() Handoff {
	h.Work = without(h.Work, func(s Standing) bool { return !s.Leftovers.stranded() })
	return h
}

// endsSession reports whether the agent's next turn must start afresh.
func (h Handoff) endsSession() bool { return h.Cause == SunsetDeclared || h.Cause == SunsetContext }

// SunsetOf returns when a sunset was last declared for an agent. No session
// from before that is woken again.
func (s State) SunsetOf(name Name) (at time.Time) {
	for _, h := range s.Handoffs[name] {
		if h.Cause == SunsetDeclared {
			at = h.At
		}
	}
	return at
}

// handoffs lists everybody's, oldest first.
func (d *decision) handoffs() (all []Handoff) {
	for _, own := range d.state.Handoffs {
		all = append(all, own...)
	}
	slices.SortFunc(all, func(a, b Handoff) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// putHandoff stores a handoff in the place of the one with its id, or as the agent's newest.
func (d *decision) putHandoff(handoff Handoff) {
	own := slices.Clone(d.state.Handoffs[handoff.Agent])
	if i := slices.IndexFunc(own, func(h Handoff) bool { return h.ID == handoff.ID }); i >= 0 {
		own[i] = handoff
	} else {
		own = append(own, handoff)
	}
	recent := own[max(0, len(own)-keptHandoffs)].ID
	own = without(own, func(h Handoff) bool {
		return h.ID < recent && !h.Unread && !slices.ContainsFunc(h.Work, func(s Standing) bool { _, open := d.state.Work[Lock{Item: s.Item}]; return open })
	})
	for len(own) > maxHandoffs {
		least := 0
		for i := range len(own) - keptHandoffs {
			if d.worth(own[i], own[i+1:]) < d.worth(own[least], own[least+1:]) {
				least = i
			}
		}
		own = slices.Delete(own, least, least+1)
	}
	d.state.Handoffs[handoff.Agent], d.plan.Changed = own, true
}

// worth ranks a handoff by what it tells and its agent's later ones do not.
func (d *decision) worth(h Handoff, later []Handoff) int {
	last := func(tells func(Handoff, Ref) bool) bool {
		return slices.ContainsFunc(h.Work, func(s Standing) bool {
			_, open := d.state.Work[Lock{Item: s.Item}]
			return open && tells(h, s.Item) && !slices.ContainsFunc(later, func(other Handoff) bool { return tells(other, s.Item) })
		})
	}
	switch {
	case last(func(h Handoff, item Ref) bool { return !h.Empty() && h.covers(item) }):
		return 3
	case h.Unread && !h.Empty(), last(func(h Handoff, item Ref) bool { return h.unpushed().covers(item) }):
		return 2
	case last(Handoff.covers):
		return 1
	}
	return 0
}

// Handoffs asks for the stored handoffs, oldest first: all, an agent's, or those
// on an item. It sets [Plan.Handoffs].
type Handoffs struct {
	Agent Name
	Item  Ref
}

func (c Handoffs) apply(d *decision) error {
	wanted := func(Handoff) bool { return true }
	if !c.Item.IsZero() {
		d.leniently(func() { wanted = d.about(d.spelled(c.Item)) })
	} else if c.Agent != "" {
		agent, err := d.agent(c.Agent)
		if _, left := d.state.Handoffs[c.Agent]; left {
			agent.Name = c.Agent
		} else if err != nil {
			return err
		}
		wanted = func(h Handoff) bool { return h.Agent == agent.Name }
	}
	d.plan.Handoffs = without(d.handoffs(), func(h Handoff) bool { return !wanted(h) })
	return nil
}
