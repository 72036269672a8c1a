package wake

import (
	"slices"
	"time"
)

// Counts are the turns spent on an item since a person last touched it.
type Counts struct {
	Turns     int `json:"turns,omitempty"`
	Fruitless int `json:"fruitless,omitempty"` // in a row
	FixRounds int `json:"fixRounds,omitempty"`
}

func (c Counts) unattended() string { return plural(c.Turns, "turn") + " without a word from a person" }

// Parking sets an item aside until a person looks at it.
type Parking struct {
	Reason string `json:"reason"`
	Since  Moment `json:"since"`
	Column string `json:"column,omitempty"` // where a person moved its card; moving it on unparks it
	// Awaits is set where nothing has gone wrong, and says what a person is asked for.
	Awaits WaitKind `json:"awaits,omitempty"`
}

func (d *decision) park(lock Lock, reason string) {
	d.parkQuietly(lock, reason)
	d.announce(Notice{Kind: WaitParked, Item: lock.Item, Agent: d.work(lock).Owner, Why: scrub(reason)})
}

func (d *decision) parkQuietly(lock Lock, reason string) {
	d.endClaim(lock, endParked, "")
	work := d.work(lock)
	work.Parked = &Parking{Reason: scrub(reason), Since: d.moment(d.Now, lock.Item)}
	d.putWork(work)
	d.log(Event{Type: EventParked, Agent: work.Owner, Item: work.Item, Detail: work.Parked.Reason})
}

func (d *decision) unpark(lock Lock, why string) {
	work := d.work(lock)
	goesOn := work.Parked != nil && (work.Parked.Awaits == WaitQuestion || work.Parked.Awaits == WaitProtected)
	work.Parked, work.Counts, work.Declines = nil, Counts{}, nil
	d.putWork(work)
	d.log(Event{Type: EventUnparked, Item: work.Item, Detail: why})
	if goesOn {
		d.handBack(lock)
	}
}

func (d *decision) settleParking(work Work) {
	card, _ := d.cardOf(work.Item)
	movedOn := work.Parked.Column != "" && card.Status.ID != work.Parked.Column && d.board.ready[card.Status.ID] &&
		!card.StatusAt.Before(work.Parked.Since.At.Add(-clockSlack))
	if movedOn || d.touched(work.Item, work.Parked.Since) {
		d.unpark(work.Lock(), "a writer touched it")
	}
}

// touched reports whether a writer, in person, has done something to an item since a moment.
func (d *decision) touched(ref Ref, since Moment) bool {
	work := d.state.Work[Lock{Item: ref}]
	if pull, opened := d.pullOf(work); d.spokenTo(ref, since) || opened && d.spokenTo(pull.Ref, since) {
		return true
	}
	item, _ := d.item(ref)
	return slices.ContainsFunc(item.Changes, func(change Change) bool {
		// Mirrors assign and unassign under a person's token.
		mirrored := change.Kind == Unassigned || change.Kind == Assigned && (work.Parked == nil || work.Mirror.assigns(change.Assignee))
		return !mirrored && since.precedes(change.ID, change.At) && d.actedInPerson(ref, change.Actor, change.ID, change.At)
	})
}

// spokenTo reports whether a writer, in person, has written on an item or asked for its review.
func (d *decision) spokenTo(ref Ref, since Moment) bool {
	pull, _ := d.openPull(ref)
	return slices.ContainsFunc(d.thread(ref), func(remark Remark) bool {
		return remark.Kind != Opening && since.precedes(remark.ID, remark.At) && d.byPerson(remark)
	}) || slices.ContainsFunc(pull.Requests, func(request ReviewRequest) bool {
		return since.precedes("", request.At) && d.actedInPerson(ref, request.By, "", request.At)
	})
}

func (d *decision) actedInPerson(ref Ref, actor Login, id string, at time.Time) bool {
	_, byAgent := d.roster().byLogin[actor]
	return !byAgent && d.inTurn(ref, actor, id, at) == "" && d.trusted(ref.Repo, actor)
}

func (d *decision) touchedSinceLastTurn(work Work) bool {
	return len(work.Spans) > 0 && d.touched(work.Item, work.Spans[len(work.Spans)-1].Start)
}
