package handover

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// A usage limit that lasts longer than this ends in a handoff.
const longLimit = time.Hour

// Write completes a handoff from the facts and stores it. Of the same ending
// there is only one, which it brings up to date. The item is that of the turn.
func Write(l *ledger.Ledger, handoff model.Handoff, item model.Ref) model.Handoff {
	handoff.At, handoff.Why, handoff.Notes = l.Now, prose.Scrub(handoff.Why), handoff.Public()
	var earlier model.Handoff
	var same bool
	l.Leniently(func() {
		earlier, same = list.Newest(l.State.Handoffs[handoff.Agent], func(h model.Handoff) bool {
			return sameEnding(l.World, h, handoff, item)
		})
	})
	if same {
		if handoff.Empty() || handoff.Cause != model.SunsetDeclared && !earlier.Empty() {
			handoff.Notes, handoff.By = earlier.Notes, earlier.By
		}
		if handoff.Cause == model.SunsetStale {
			handoff.At = earlier.At // its session ended then
		}
		if handoff.ID = earlier.ID; handoff.Cause != model.SunsetDeclared {
			handoff.Cause, handoff.Why, handoff.Pulse = earlier.Cause, earlier.Why, earlier.Pulse
		}
	} else {
		handoff.ID = l.Log(model.Event{
			Type: model.EventSunset, Agent: handoff.Agent, Item: item, Outcome: string(handoff.Cause),
			Detail: handoff.Why,
		})
	}
	handoff.Unread = handoff.EndsSession()
	l.Leniently(func() {
		handoff.Work, handoff.Pickup = standings(l.World, handoff.Agent, item), pickups(l.World, handoff)
		_, sawPulls := world.AllPulls(l.World)
		handoff.Partial = !sawPulls || l.LoadBoard() == nil
	})
	putHandoff(l, handoff)
	return handoff
}

// AfterRelease takes out of a handoff that its work is claimed, and works its queue out again.
func AfterRelease(l *ledger.Ledger, handoff model.Handoff) model.Handoff {
	handoff.Work = list.Map(handoff.Work, func(s model.Standing) model.Standing {
		s.Claimed = false
		return s
	})
	l.Leniently(func() { handoff.Pickup = pickups(l.World, handoff) })
	putHandoff(l, handoff)
	return handoff
}

func sameEnding(w *world.World, earlier, later model.Handoff, item model.Ref) bool {
	if later.Cause == model.SunsetDeclared && later.By != earlier.By && !later.Empty() && !earlier.Empty() {
		return false // nobody's notes replace another's
	}
	if later.Pulse != "" {
		return earlier.Pulse == later.Pulse
	}
	quiet := !model.ClearlyBefore(earlier.At, world.LastOwn(w, later.Agent).At)
	if later.Cause == model.SunsetDeclared {
		return quiet && earlier.Cause == model.SunsetDeclared && earlier.Equal(later.Notes)
	}
	return quiet && earlier.Covers(item)
}

// AfterTurn writes the handoff of a turn whose ending calls for one.
func AfterTurn(l *ledger.Ledger, pulse model.Pulse, item model.Item, receipt model.Receipt) {
	handoff, lock := model.Handoff{Agent: pulse.Agent, Pulse: pulse.ID, Why: receipt.Detail}, pulse.Claimed.Lock()
	hold, _ := signals.StrictestHold(l.World, l.Member(pulse.Agent))
	_, declared := list.Newest(l.State.Handoffs[pulse.Agent], func(h model.Handoff) bool { return h.Pulse == pulse.ID })
	switch {
	case receipt.Sunset != nil:
		handoff.Cause, handoff.Notes, handoff.By, handoff.Why = model.SunsetContext, *receipt.Sunset,
			model.Author(pulse.Agent), "its context was full"
	case declared: // its facts have moved on since
	case item.State != model.Open && item.State != "" || lock.Duty != model.DutyWork || pulse.StartedAt.IsZero() ||
		pulse.WithCopilot():
		return
	case receipt.Outcome == model.Limited && hold.ExpiresAt.Sub(l.Now) > longLimit:
		handoff.Cause, handoff.Why = model.SunsetLimit, "it met a usage limit that lasts "+
			times.Until(hold.ExpiresAt)
	case receipt.Outcome == model.Lost || receipt.Outcome == model.TurnFailed && receipt.Counted():
		handoff.Cause = model.SunsetDied
	default:
		return
	}
	Write(l, handoff, lock.Item)
}

// AmendHandoffs names a new pull request in the handoff that was written while it was in the outbox.
func AmendHandoffs(l *ledger.Ledger, write model.Write, pull model.Ref) {
	for _, h := range l.State.Handoffs[write.Agent] {
		if i := slices.IndexFunc(h.Work, func(s model.Standing) bool { return s.Item == write.Item }); i >= 0 &&
			!h.At.Before(write.At) {
			h.Work = slices.Clone(h.Work)
			h.Work[i].Pull, h.Work[i].Claimed = pull, false
			putHandoff(l, h)
		}
	}
}

// AmendLost adds what a bridge reports of a turn that was given up as lost.
func AmendLost(l *ledger.Ledger, receipt model.Receipt) {
	h, found := list.Newest(l.State.Handoffs[receipt.Agent],
		func(h model.Handoff) bool { return h.Pulse == receipt.Pulse })
	if !found || receipt.Leftovers == nil {
		return
	}
	i := slices.IndexFunc(h.Work, func(s model.Standing) bool { return s.Branch == receipt.Leftovers.Branch })
	if i >= 0 && h.Work[i].Leftovers == nil {
		h.Work = slices.Clone(h.Work)
		h.Work[i].Leftovers = receipt.Leftovers.Public()
		putHandoff(l, h)
	}
}
