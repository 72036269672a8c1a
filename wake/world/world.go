package world

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Sources are what a [World] is made from.
type Sources struct {
	Now      time.Time
	Began    time.Time // when the caller began this operation; facts age from here
	Config   model.Config
	Stored   model.State // as it was read from the state branch
	Snapshot *model.Snapshot
	// KeepScan means that it is another bridge's turn to scan a large board.
	KeepScan bool
	Accounts model.SharedAccounts
}

// World is what one decision knows: GitHub as it was read, and the state with the changes so far.
// A rule that is given only a World changes no state.
type World struct {
	Sources
	State model.State
	Home  model.Repo
	// Board is nil until the backlog has been loaded.
	Board *Board
	// Comment is set while the commands of a comment are applied.
	Comment *CommandComment
	// Dealing has the agents that the latest tick could wake, also if it ran only to answer a question.
	Dealing map[model.Name]bool

	// RecheckAt is when the clock next makes work of something that the state does not show. Zero is never.
	RecheckAt time.Time

	// Needs are the facts that a rule has asked for and that are missing or too old.
	Needs    model.Needs
	Warnings []string

	failed   map[model.Repo]error // the failed reads, however they are reported; the board's is under ""
	problems *[]error             // the caller's, so that no rule can take an empty list for "all was read"
	asked    map[any]bool         // what Needs lists already
	reported map[string]bool      // what problems and Warnings list already
	lenient  bool                 // a failed read is only a warning
	unasking bool                 // a fact is taken as it is, and nothing is asked for

	// These are worked out when they are first needed.
	team      *Roster
	merged    map[model.Repo][]model.Remark
	threads   map[model.Repo]map[model.Ref][]model.Remark
	mentions  map[model.Repo]map[string][]*model.Remark
	indexes   map[model.Repo]*pullIndex
	undrafted map[model.Repo][]model.Pull
	traces    *AllTraces
	placed    map[model.Ref]model.Place
	closed    map[model.Ref]model.Place
	memo      memo
}

// New returns a world with a copy of the stored state. It adds the failures that fail the command to problems.
func New(from Sources, problems *[]error) *World {
	w := &World{
		Sources: from, State: from.Stored.Clone(), Home: from.Snapshot.Home.Repo, problems: problems,
		failed: map[model.Repo]error{}, asked: map[any]bool{}, reported: map[string]bool{},
	}
	for _, name := range w.StoredAgents() {
		if state := w.State.Agents[name]; state.Pulse != nil && len(state.Pulse.Queue) == 0 {
			w.Warn("the pulse of %s on the state branch is corrupt and reads as none", name)
			state.Pulse = nil
			w.State.Agents[name] = state
		}
	}
	for _, damage := range from.Stored.Damaged {
		if damage.Lock.Item.IsZero() {
			w.Warn("%s and cannot be restored; the next commit replaces it", damage)
		} else {
			w.Warn("%s, so nobody may claim %s; to clear it, run: gh wake unclaim %[2]s", damage, damage.Lock.Item)
		}
	}
	return w
}

// Warn tells a person something, once.
func (w *World) Warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !w.reported[text] {
		w.reported[text] = true
		w.Warnings = append(w.Warnings, text)
	}
}

// Recheck asks for a tick at a time.
func (w *World) Recheck(at time.Time) {
	if w.RecheckAt.IsZero() || at.Before(w.RecheckAt) {
		w.RecheckAt = at
	}
}

// LacksFacts reports whether this plan will be discarded for want of facts.
func (w *World) LacksFacts() bool { return !w.Needs.Empty() }

// Work returns the record of a lock, or a blank one.
func (w *World) Work(lock model.Lock) model.Work {
	if work, ok := w.State.Work[lock]; ok {
		return work
	}
	return model.Work{Item: lock.Item, Duty: lock.Duty}
}

// Record is [World.Work] for the work on an item itself, and not a review or a reply.
func (w *World) Record(item model.Ref) model.Work { return w.Work(model.Lock{Item: item}) }

// PulseOf returns an agent's open pulse, or nil.
func (w *World) PulseOf(name model.Name) *model.Pulse { return w.State.Agents[name].Pulse }

// StoredAgents returns the sorted names of the agents that the state knows.
func (w *World) StoredAgents() []model.Name { return slices.Sorted(maps.Keys(w.State.Agents)) }

// Locks returns the sorted keys of the items' records.
func (w *World) Locks() []model.Lock {
	return slices.SortedFunc(maps.Keys(w.State.Work), model.CompareLocks)
}

// WorkWhere returns the items' records that match, in the order of [World.Locks]. Records are large and most rules
// want few, so only those are copied and sorted.
func (w *World) WorkWhere(matches func(model.Work) bool) []model.Work {
	var locks []model.Lock
	for lock, work := range w.State.Work {
		if matches(work) {
			locks = append(locks, lock)
		}
	}
	slices.SortFunc(locks, model.CompareLocks)
	return list.Map(locks, w.Work)
}

// Age never goes below zero, although two machines' clocks may differ by a second.
func (w *World) Age(t time.Time) time.Duration { return max(0, w.Now.Sub(t)) }

// ago returns the time since which a fact must have been read, if it may be so old.
func (w *World) ago(maxAge time.Duration) time.Time { return w.Began.Add(-maxAge) }

// CommandComment is a writer's comment while its commands are applied.
type CommandComment struct {
	ID     string
	Author model.Login
	At     time.Time
}

// Actor is the login in whose name commands are applied.
func (w *World) Actor() model.Login {
	if w.Comment != nil {
		return w.Comment.Author
	}
	return w.Snapshot.Home.Viewer
}

// SaidAt is when a command was given. Durations count from then, however late the tick is.
func (w *World) SaidAt() time.Time {
	if w.Comment != nil {
		return w.Comment.At
	}
	return w.Now
}
