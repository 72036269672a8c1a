package wake

import (
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

// Tonight asks what will happen if nobody changes anything, and what that can cost at most. It reports an
// [explain.TonightReport], and is not meant to be committed. What cannot be read is a warning.
type Tonight struct {
	// Here has the agents of the asking machine, with what only it knows of them.
	Here map[model.Name]explain.Harness
}

func (c Tonight) apply(d *decision) (err error) {
	d.Leniently(func() {
		settle(d)
		tick := Tick{Self: routedAgents(d)}
		night := explain.Night{Here: c.Here}
		if night.Targets, night.WhyNobody, err = targets(d.World, tick); err != nil {
			return
		}
		if night.Verdicts, err = verdicts(d, tick, d.Roster().Members); err == nil {
			d.report(explain.Tonight(d.World, night))
		}
	})
	return err
}
