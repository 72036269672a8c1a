package backlog

import (
	"regexp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// An edit starts a new issue's wait again, until the issue is this many waits old.
const waitsForEdits = 5

var (
	talkLabel = regexp.MustCompile(`(?i)^(?::\w+:|\W)*(?:(?:type|kind|category|status|needs?|under|t|c)\W+)?` +
		`(?:questions?|discussions?|discuss|rfc)(?::\w+:|\W)*$`)
	talkTitle = regexp.MustCompile(`(?i)^\W*(?:question|discussion|rfc)\s*[]):]|` +
		`^(?:how|what|why|where|when|which|is|are|does|do|can|could|should)\b.*\?$`)
	workLabel = regexp.MustCompile(`(?i)\b(?:bug|enhancement|feature)\b`)
)

func unlabelled(w *world.World, item model.Item) world.Obstacle {
	return world.Unlabelled(w, item.Labels)
}

// onlyTalk objects to a question or a discussion. Whoever puts one into a board's ready column, or gives it a label
// that is meant for agents, has said that it is work.
func onlyTalk(w *world.World, item model.Item) world.Obstacle {
	config := w.Config.Backlog
	_, forAgents := prose.FirstShared(item.Labels, list.With(config.OnlyLabels, config.TrustLabel))
	if config.Source == model.SourceProject || forAgents {
		return world.Obstacle{}
	}
	if label, has := list.Find(item.Labels, talkLabel.MatchString); has {
		return world.Because(world.ExcludedQuestion, "is no work, as it has the label %q", label)
	}
	if priority, _ := world.PriorityLabel(item.Labels); talkTitle.MatchString(item.Title) && priority == "" &&
		config.Source == model.SourceIssues && !slices.ContainsFunc(item.Labels, workLabel.MatchString) {
		return world.Because(world.ExcludedQuestion, "is no work, as its title is that of a question or a discussion")
	}
	return world.Obstacle{}
}

// FinishedAt returns when the author of a new issue is taken to be done with it.
func FinishedAt(w *world.World, item model.Item) time.Time {
	wait := w.Config.Backlog.NewIssueWait
	edit, _ := model.LastChange(item, func(c model.Change) bool {
		return c.Kind == model.Edited && c.At.Sub(item.CreatedAt) < waitsForEdits*wait
	})
	return times.Latest(item.CreatedAt, edit.At).Add(wait)
}

// stillWritten leaves a new issue to its author, where opening one is all that it takes to make it work.
// One that somebody has vouched for, or that gh-wake has a record of, is past that.
func stillWritten(w *world.World, item model.Item) world.Obstacle {
	_, recorded := w.State.Work[model.Lock{Item: item.Ref}]
	until := FinishedAt(w, item)
	if config := w.Config.Backlog; config.Source != model.SourceIssues || config.NewIssueWait == 0 || recorded ||
		!w.Now.Before(until) || !world.Trusted(w, item.Ref.Repo, item.Author) {
		return world.Obstacle{}
	}
	w.Recheck(until)
	return world.Because(world.ExcludedNew, "was just opened, and is left to its author %s "+
		"(backlog.new-issue-wait)", times.Until(until))
}

// onErrand keeps an issue for the agent that was asked to do it, but no longer than a claim would last.
func onErrand(w *world.World, item model.Item) world.Obstacle {
	if e := w.Record(item.Ref).Errand; e != nil && w.Age(e.At) < w.Config.Windows.Stale {
		return world.Because(world.ExcludedErrand, "was given to %s by %s", e.Agent, model.Person(e.By))
	}
	return world.Obstacle{}
}

// DroppedBlockers returns the blockers of an issue and its parent that were closed undone, of which nobody was told.
func DroppedBlockers(w *world.World, item model.Item) (dropped []model.Ref, why string) {
	for _, holder := range withBlockedParent(w, item) {
		for _, blocker := range holder.DroppedBlockers {
			if !slices.Contains(w.Record(item.Ref).Dropped, blocker) {
				dropped = append(dropped, blocker)
				why = "its blocker " + world.NameKin(w, holder, blocker) + " was closed without being done"
			}
		}
	}
	return dropped, why
}

// HasDroppedBlocker reports whether an issue or its parent has such a blocker, whoever was told.
func HasDroppedBlocker(w *world.World, item model.Item) bool {
	return slices.ContainsFunc(withBlockedParent(w, item), func(holder model.Item) bool {
		return len(holder.DroppedBlockers) > 0 || holder.State == "" // unknown is not empty
	})
}

func withBlockedParent(w *world.World, item model.Item) []model.Item {
	if item.BlockedParent.IsZero() {
		return []model.Item{item}
	}
	parent, _ := w.Item(item.BlockedParent)
	return []model.Item{item, parent}
}

// Stranded objects to an issue whose blocker was closed undone, until a tick has left it to a person.
func Stranded(w *world.World, item model.Item) world.Obstacle {
	if len(item.DroppedBlockers) == 0 && item.BlockedParent.IsZero() {
		return world.Obstacle{}
	}
	if _, why := DroppedBlockers(w, item); why != "" {
		return world.Because(world.ExcludedWaiting, "waits for a person: %s", why)
	}
	return world.Obstacle{}
}
