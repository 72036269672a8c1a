package wake

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	firstSweep = 3 * time.Hour
	// GitHub's lists may show a comment late, so each sweep looks back this far.
	sweepOverlap = 5 * time.Minute
)

// sweep applies the envelopes and commands in new comments, each once. How far it has read
// is stored only when something else causes a commit.
func sweep(d *decision) {
	if d.swept {
		return
	}
	d.swept = true
	activity, ok := d.Activity(d.Home)
	if !ok {
		return
	}
	from := d.Now.Add(-firstSweep)
	if swept := d.State.Team.SweptTo; !swept.IsZero() {
		from = swept
	}
	cursor := times.Latest(from, d.Snapshot.Activity[d.Home].ReadAt().Add(-sweepOverlap))
	before := len(d.Events)
	for _, remark := range activity.Remarks {
		applied := slices.ContainsFunc(d.State.Team.Applied, func(a model.Applied) bool { return a.ID == remark.ID })
		meant := remark.Envelope != nil && !remark.Edited || len(remark.Commands) > 0
		if !meant || remark.Kind != model.Comment || remark.At.Before(from) || applied {
			continue
		}
		if d.in.ConfigError != nil && remarkNeedsConfig(remark) || world.RoleUnknown(d.World, d.Home, remark.Author) {
			cursor = from // come back to it
		} else if applyComment(d, remark) {
			d.State.Team.Applied = list.With(d.State.Team.Applied, model.Applied{ID: remark.ID, At: remark.At})
		}
	}
	if len(d.Events) > before && d.in.ConfigError == nil {
		chain.SettleAll(d.Ledger) // a command may have unparked a task
	}
	d.State.Team.SweptTo = cursor
	d.State.Team.Applied = list.Without(d.State.Team.Applied, func(a model.Applied) bool { return a.At.Before(cursor) })
}

// applyComment reports whether the comment's author had the say.
func applyComment(d *decision, remark model.Remark) bool {
	if remark.Envelope == nil {
		writer, _ := world.Writer(d.World, d.Home, remark.Author)
		if writer {
			obey(d, remark)
		}
		return writer
	}
	agent, author, ok := envelopeParties(d.World, remark)
	if ok {
		ledger.ApplyEnvelope(d.Ledger, agent, author, *remark.Envelope, remark.At)
	}
	return ok
}

// envelopeParties finds who an envelope is about and who speaks: an agent for
// itself, or a writer who names the agent.
func envelopeParties(w *world.World, remark model.Remark) (model.Member, model.Author, bool) {
	named, found := w.Roster().Find(remark.Envelope.Agent)
	if voice := world.Voice(w, remark); voice != "" {
		self, ok := w.Roster().ByName[voice]
		return self, model.Author(voice), ok && (remark.Envelope.Agent == "" || named.Name == voice)
	}
	return named, model.Person(remark.Author), found && world.Trusted(w, w.Home, remark.Author)
}
