package wake

import (
	"slices"
	"time"
)

const (
	firstSweep = 3 * time.Hour
	// GitHub's lists may show a comment late, so each sweep looks back this far.
	sweepOverlap = 5 * time.Minute
)

// sweep applies the envelopes in new comments, each once. The cursor only
// rides along with other changes.
func (d *decision) sweep() {
	activity, ok := d.activity(d.home)
	if !ok {
		return
	}
	from := d.Now.Add(-firstSweep)
	if swept := d.state.Team.SweptTo; !swept.IsZero() {
		from = swept
	}
	cursor := latest(from, d.Snapshot.Activity[d.home].readAt.Add(-sweepOverlap))
	for _, remark := range activity.Remarks {
		applied := slices.ContainsFunc(d.state.Team.Applied, func(a Applied) bool { return a.ID == remark.ID })
		if remark.Envelope == nil || remark.Kind != Comment || remark.Edited || remark.At.Before(from) || applied {
			continue
		}
		if d.roleUnknown(d.home, remark.Author) {
			cursor = from // come back to it
		} else if agent, author, ok := d.envelopeParties(remark); ok {
			d.applyEnvelope(agent, author, *remark.Envelope, remark.At)
			d.state.Team.Applied = with(d.state.Team.Applied, Applied{remark.ID, remark.At})
		}
	}
	d.state.Team.SweptTo = cursor
	d.state.Team.Applied = without(d.state.Team.Applied, func(a Applied) bool { return a.At.Before(cursor) })
}

// envelopeParties finds who an envelope is about and who speaks: an agent for
// itself, or a writer who names the agent.
func (d *decision) envelopeParties(remark Remark) (member, Author, bool) {
	named, found := d.roster().find(remark.Envelope.Agent)
	if voice := d.voice(remark); voice != "" {
		self, ok := d.roster().byName[voice]
		return self, Author(voice), ok && (remark.Envelope.Agent == "" || named.Name == voice)
	}
	return named, person(remark.Author), found && d.trusted(d.home, remark.Author)
}
