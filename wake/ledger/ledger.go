package ledger

import (
	"fmt"
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// Ledger is a [world.World] whose state may be changed. It records what must be stored and done.
type Ledger struct {
	*world.World
	Changes
	Nonce   string // unique to the operation; new ids derive from it
	Machine string // who decides; without it, no chain's issues are made
	// Process takes the leases on the outbox. Ended are those of its machine that hold one and have died.
	Process model.Process
	Ended   []model.Process
}

// Changes are what a decision has come to so far, beside its state.
type Changes struct {
	Changed bool // the state must be stored
	Events  []model.Event
	Effects []model.Effect
	Notes   []string // for the person who gave the command
	Queued  []string // the keys of the writes that were put into the outbox
	Due     []string // the keys of the writes to be tried again
}

// ImagineChanges runs a step on a copy of the state, and then takes back all that it changed.
// What it needed to read stays needed.
func (l *Ledger) ImagineChanges(step func()) {
	state, changes := l.State, l.Changes
	l.State = l.State.Clone()
	l.ForgetChains()
	step()
	l.State, l.Changes = state, changes
	l.ForgetChains()
	l.ForgetRoster()
}

// Note tells the person who gave the command what was done.
func (l *Ledger) Note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// PutAgent stores an agent's state.
func (l *Ledger) PutAgent(name model.Name, state model.AgentState) {
	l.State.Agents[name] = state
	l.Changed = true
}

// PutWork stores an item's record.
func (l *Ledger) PutWork(work model.Work) {
	l.State.Work[work.Lock()] = work
	l.Forget()
	l.Changed = true
}

// Log appends an event and returns its sequence number.
func (l *Ledger) Log(event model.Event) int64 {
	l.State.Team.Seq++
	event.Seq, event.At = l.State.Team.Seq, l.Now
	if !event.Item.IsZero() && !event.Follows() {
		event.Title = storedTitle(l, event.Item)
	}
	l.Events = append(l.Events, event)
	l.Changed = true
	return event.Seq
}

// storedTitle is kept so that the log and the digest can give a title without reading its item.
func storedTitle(l *Ledger, item model.Ref) string {
	return prose.Scrub(world.KnownTitle(l.World, item))
}

// DropEffects takes back the effects of one type that match.
func DropEffects[E model.Effect](l *Ledger, matches func(E) bool) {
	l.Effects = slices.DeleteFunc(slices.Clone(l.Effects), func(effect model.Effect) bool {
		e, is := effect.(E)
		return is && matches(e)
	})
}
