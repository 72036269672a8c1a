package waits

import (
	"fmt"
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// All lists what the state alone shows to be waiting for a person.
func All(w *world.World) (waits []model.Wait) {
	waits = slices.Concat(questions(w), plans(w), parkedFor(w, model.WaitProtected), outboxWaits(w))
	for _, hold := range w.State.Team.Holds {
		if hold.Account == "" && hold.ExpiresAt.IsZero() {
			waits = append(waits, model.Wait{Kind: model.WaitHold, Why: hold.String(), Cure: "gh wake resume --all"})
		}
	}
	waits = append(waits, work.ExposureWaits(w)...)
	if red := w.State.Proofs.Red; red != nil && !red.Issue.IsZero() {
		why := fmt.Sprintf("%s is red until this is mended and merged: %s", evidence.BaseOf(w), red.Why())
		waits = append(waits, withCure(model.Wait{Kind: model.WaitRedBase, Item: red.Issue, Why: why}))
	}
	for _, agent := range w.Roster().Members {
		if wait := ofAgent(w, agent); wait.Kind != "" {
			waits = append(waits, wait)
		}
	}
	waits = append(waits,
		parkedFor(w, model.WaitParked, model.WaitAnswer, model.WaitDroppedBlocker, model.WaitCircle)...)
	for _, damage := range w.State.Damaged {
		if item := damage.Lock.Item; !item.IsZero() {
			waits = append(waits, model.Wait{
				Kind: model.WaitParked, Item: item, Why: "its record on the state branch is corrupt",
				Cure: "gh wake unclaim " + item.String(),
			})
		}
	}
	return slices.Concat(waits, chainWaits(w), unpublished(w), OfRelease(w), routineWaits(w),
		parkedFor(w, model.WaitFiled))
}

// withCure gives a wait the cure that a notice of it names.
func withCure(wait model.Wait) model.Wait {
	wait.Cure = model.Notice{Kind: wait.Kind, Item: wait.Item, Agent: wait.Agent}.Cure()
	return wait
}

// Announcement returns the event that tells the machines' notify commands of a wait.
func Announcement(wait model.Wait) model.Event {
	return model.Event{
		Type: model.EventAnnounced, Agent: wait.Agent, Item: wait.Item, Outcome: string(wait.Kind), Detail: wait.Why,
	}
}

// unpublished lists the items that were closed lately with work that no pull request has.
func unpublished(w *world.World) (waits []model.Wait) {
	for _, notice := range w.State.Team.Unpublished {
		if w.Age(notice.At) < model.UnpublishedShownFor {
			waits = append(waits, model.Wait{
				Kind: notice.Kind, Item: notice.Item, Agent: notice.Agent, Cure: notice.Cure(),
				Why: notice.Why + "; to let it go, run gh wake unclaim " + notice.Item.String(),
			})
		}
	}
	return waits
}

func parkedFor(w *world.World, kinds ...model.WaitKind) (waits []model.Wait) {
	for _, work := range w.WorkWhere(func(r model.Work) bool { return r.Parked != nil }) {
		if slices.Contains(kinds, model.ParkingWait(work).Kind) && !world.InUnfinishedPlan(w, work) {
			waits = append(waits, model.ParkingWait(work))
		}
	}
	return waits
}

// NoticeWanted reports whether what a notice announces is still waiting.
func NoticeWanted(w *world.World, n model.Notice) (still, known bool) {
	if n.Kind == model.WaitPull {
		if _, known := w.Pulls(n.Item.Repo); !known {
			return false, false
		}
	}
	if !n.Unmarked {
		return stillWaits(w, n), true
	}
	activity, known := w.Activity(n.Item.Repo)
	posted := slices.ContainsFunc(activity.Remarks, func(r model.Remark) bool {
		return r.Ours && r.Key == "" && r.Item == n.Item && !model.ClearlyBefore(r.At, n.At)
	})
	return !posted && stillWaits(w, n), known
}

func stillWaits(w *world.World, notice model.Notice) bool {
	if notice.Kind == model.WaitPull {
		pull, open := w.OpenPull(notice.Item)
		return open && len(pull.Requests) == 0
	}
	return slices.ContainsFunc(All(w), func(wait model.Wait) bool {
		return wait.Kind == notice.Kind && (wait.Item == notice.Item || wait.Agent != "" && wait.Agent == notice.Agent)
	})
}

// outboxWaits lists the writes that keep failing.
func outboxWaits(w *world.World) []model.Wait {
	return list.Map(list.Only(w.State.Outbox, func(write model.Write) bool { return write.Stuck }), OfStuckWrite)
}

// OfStuckWrite says what a person can do about a write that keeps failing.
func OfStuckWrite(write model.Write) model.Wait {
	wait := withCure(model.Wait{Kind: model.WaitWrite, Item: write.Item, Agent: write.Agent, Why: write.WhyStuck()})
	if write.Item.IsZero() {
		wait.Cure = "gh wake doctor" // a later tick tries again
	}
	return wait
}
