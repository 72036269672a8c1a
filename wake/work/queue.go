package work

import (
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// QueuePart says which part of an agent's queue is wanted.
type QueuePart struct {
	Limit    int
	NewItems bool                // false while too many pull requests wait
	Skip     map[model.Lock]bool // dealt to others
}

// FirstPart is the part with which a queue begins, as the limit on open pull requests stands now.
func FirstPart(w *world.World, limit int) QueuePart {
	return QueuePart{Limit: limit, NewItems: world.RoomForItems(w) > 0}
}

// Queue lists an agent's work in pickup order: its duties, and then the backlog. The items on which it has just
// broken down come last, the latest at the very end.
func Queue(w *world.World, agent model.Member, want QueuePart) []model.Entry {
	failedOn, limit := w.State.Agents[agent.Name].FailedOn, want.Limit
	if len(failedOn) == 0 {
		return inPickupOrder(w, agent, want)
	}
	want.Limit = max(limit, limit+len(failedOn)) // the limit may be the largest number
	entries := inPickupOrder(w, agent, want)
	slices.SortStableFunc(entries, func(a, b model.Entry) int {
		return slices.Index(failedOn, a.Item) - slices.Index(failedOn, b.Item)
	})
	return list.Head(entries, limit)
}

func inPickupOrder(w *world.World, agent model.Member, want QueuePart) []model.Entry {
	entries := slices.DeleteFunc(Duties(w, agent), func(e model.Entry) bool {
		return want.Skip[e.Lock()] || !want.NewItems && IsNewItem(w, e)
	})
	if missing := want.Limit - len(entries); missing > 0 && want.NewItems {
		wanted := func(item model.Item) bool {
			return Wants(w, agent, item) && !want.Skip[model.Lock{Item: item.Ref}] && canStart(w, agent, item)
		}
		for _, item := range FreeFor(w, agent, missing, wanted) {
			entries = append(entries, BacklogEntry(w, item))
		}
	}
	return list.Head(entries, want.Limit)
}

// IsNewItem reports whether an entry waits for the limit on open pull requests. A repair never does, nor does an
// item that was begun.
func IsNewItem(w *world.World, e model.Entry) bool {
	record := w.State.Work[e.Lock()]
	return e.Kind.OpensPull() && e.Kind != model.KindRepair && record.Claim == nil && !record.Escalation.Waits()
}

// Duties lists the work that is this agent's in particular.
func Duties(w *world.World, agent model.Member) []model.Entry {
	if agent.HostedBy(model.HostedCopilot) {
		return assignable(w, agent)
	}
	var entries []model.Entry
	for _, of := range kinds {
		for _, entry := range of.find(w, agent) {
			// One turn deals with all that was said on a pull request.
			if of.name != model.KindReply ||
				!slices.ContainsFunc(entries, func(e model.Entry) bool { return e.Item == entry.Item }) {
				entries = append(entries, entry)
			}
		}
	}
	if len(world.Records(w).Declines[agent.Name])+len(w.State.Outbox) == 0 {
		return entries
	}
	return list.Without(entries, func(e model.Entry) bool {
		return Declined(w, agent.Name, e) || world.SpeechWaits(w, agent.Name, e)
	})
}

// BacklogEntry returns the entry for a free issue.
func BacklogEntry(w *world.World, item model.Item) model.Entry {
	entry := model.Entry{Item: item.Ref, Kind: model.KindBacklog, Title: item.Title}
	if rejected := w.State.Work[entry.Lock()].Rejected; !rejected.IsZero() {
		entry.Why = "its earlier pull request " + rejected.String() + " was closed unmerged; read why before you start"
	}
	return entry
}

// WorkSince returns when an entry became work, as far as GitHub's times tell.
func WorkSince(w *world.World, entry model.Entry) time.Time {
	if entry.Kind == model.KindBacklog {
		card, _ := world.CardOf(w, entry.Item)
		return times.Latest(card.StatusAt, w.State.Work[entry.Lock()].EndedAt)
	}
	if claim := w.State.Work[entry.Lock()].Claim; claim != nil {
		return claim.TakenAt
	}
	return entry.Since
}

// TooManyPulls says why no new item starts.
func TooManyPulls(w *world.World) string {
	return fmt.Sprintf(
		"no new item starts while %d of the agents' pull requests wait for review or are under way (limits.open-prs)",
		max(world.WaitingPulls(w), w.Config.Limits.OpenPRs))
}
