package model

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// EventType says what an event records.
type EventType string

// The event types.
const (
	EventPulseSent    EventType = "pulse.sent"
	EventPulseTaken   EventType = "pulse.taken"
	EventPulseStarted EventType = "pulse.started"
	EventPulseEnded   EventType = "pulse.ended"
	EventClaimTaken   EventType = "claim.taken"
	EventClaimEnded   EventType = "claim.ended"
	EventHoldSet      EventType = "hold.set"
	EventHoldCleared  EventType = "hold.cleared"
	EventParked       EventType = "item.parked"
	EventUnparked     EventType = "item.unparked"
	EventEscalated    EventType = "item.escalated" // from its agent to the one in its outcome
	EventHanded       EventType = "pull.handed"
	EventFiled        EventType = "item.filed"
	EventErrand       EventType = "item.asked"
	EventRoutine      EventType = "routine.due"
	EventRelease      EventType = "release.changed"
	EventAllowed      EventType = "item.allowed"
	EventAnswered     EventType = "question.answered"
	EventPlan         EventType = "plan.moved"
	EventProof        EventType = "proof.ended"
	EventBase         EventType = "proof.base"
	EventTrain        EventType = "train.built"
	EventRebased      EventType = "pull.rebased"
	EventCollided     EventType = "pull.collided"
	EventApproved     EventType = "pull.approved"
	EventSentBack     EventType = "pull.sent-back"
	EventDropped      EventType = "pull.dropped"
	EventLanding      EventType = "pull.landing" // a person has said that it may land, or that has lapsed
	EventLanded       EventType = "pull.landed"  // by gh-wake or by hand
	EventReverted     EventType = "pull.reverted"
	EventWriteDropped EventType = "write.dropped"
	EventJoined       EventType = "agent.joined"
	EventLeft         EventType = "agent.left"
	EventCheckin      EventType = "agent.checkin"
	EventCommand      EventType = "comment.command"
	EventUnreachable  EventType = "agent.unreachable"
	EventAtLimit      EventType = "agent.limit" // a limit keeps it from work that waits
	EventAnnounced    EventType = "wait.announced"
	EventChain        EventType = "chain.state"
	EventWave         EventType = "chain.wave"
	EventTask         EventType = "chain.task"
	EventSunset       EventType = "sunset"
	EventRestored     EventType = "state.restored"
	EventMoved        EventType = "state.moved"
)

// LimitEnded is the outcome of an [EventAtLimit] that ends the one before it.
const LimitEnded = "left"

// FlakyPass is the outcome of an [EventProof] that passed at the second try.
const FlakyPass = "flaky"

// The outcomes of an [EventBase].
const (
	BaseRed    = "red"
	BaseMended = "mended"
)

// Event is a line of the log.
type Event struct {
	Seq     int64     `json:"seq"`
	At      time.Time `json:"at"`
	Type    EventType `json:"event"`
	Agent   Name      `json:"agent,omitempty"`
	Item    Ref       `json:"item,omitzero"`
	Outcome string    `json:"outcome,omitempty"` // the pulse's outcome, the claim's ending or the hold's cause
	Pulse   PulseID   `json:"pulse,omitempty"`
	Detail  string    `json:"detail,omitempty"`
	Title   string    `json:"title,omitempty"` // of its item; see [TitlesIn]

	Until     time.Time `json:"until,omitzero"`      // of a hold: its expiry
	Account   Account   `json:"account,omitempty"`   // of a usage limit: whom it holds
	Since     time.Time `json:"since,omitzero"`      // of a sent pulse: when its first entry became work, if known
	Fruitless bool      `json:"fruitless,omitempty"` // of an ended pulse: its turn made no progress
	Stopped   bool      `json:"stopped,omitempty"`   // of an ended pulse: its turn was told to end
	Spend     Spend     `json:"spend,omitzero"`      // of an ended pulse
	Rounds    int       `json:"rounds,omitempty"`    // of a proof: as in [Proof]
}

// Delivered reports whether the event is a claim's end by a pull request, which its Detail names.
func (e Event) Delivered() bool {
	return e.Type == EventClaimEnded && Ending(e.Outcome) == EndDelivered
}

// Follows reports whether an earlier event of the same turn has named its item, so that it need not repeat the title.
func (e Event) Follows() bool {
	switch e.Type {
	case EventPulseTaken, EventPulseStarted, EventPulseEnded, EventClaimEnded, EventProof, EventCheckin:
		return true
	}
	return false
}

// Titles are those of some items.
type Titles map[Ref]string

// WithTitle names an item for a person, with its title if that is known.
func WithTitle(item Ref, title string) string {
	if title == "" {
		return item.String()
	}
	return item.String() + " (" + prose.OneLine(title) + ")"
}

// Titled returns the events with the titles that the log does not repeat, as far as the state has them.
func (s State) Titled(events []Event) []Event {
	return list.Map(events, func(event Event) Event {
		for _, lock := range LocksOf(event.Item) {
			work := s.Work[lock]
			event.Title = cmp.Or(event.Title, work.Title, s.Work[Lock{Item: work.Issue}].Title)
		}
		return event
	})
}

// TitlesIn gathers the newest title that some events have for each item. A pull request without one has its issue's.
func TitlesIn(events []Event) Titles {
	titles := Titles{}
	for _, event := range events {
		if event.Title != "" {
			titles[event.Item] = event.Title
		} else if event.Delivered() {
			pull, _ := ParseRef(event.Detail, event.Item.Repo) // zero is dropped below
			titles[pull] = cmp.Or(titles[pull], titles[event.Item])
		}
	}
	delete(titles, Ref{})
	return titles
}

// EventTypes lists the types of event.
func EventTypes() []EventType { return slices.Clone(eventTypes) }

var eventTypes = []EventType{
	EventPulseSent, EventPulseTaken, EventPulseStarted, EventPulseEnded, EventClaimTaken, EventClaimEnded,
	EventHoldSet, EventHoldCleared,
	EventParked, EventUnparked, EventJoined, EventLeft, EventCheckin, EventUnreachable, EventCommand, EventAnnounced,
	EventSunset,
	EventChain, EventWave, EventTask, EventFiled, EventAllowed, EventWriteDropped, EventAtLimit,
	EventErrand, EventRelease, EventRoutine,
	EventRestored, EventMoved, EventEscalated, EventHanded,
	EventAnswered, EventPlan,
	EventProof, EventBase, EventTrain, EventRebased, EventCollided, EventApproved, EventSentBack, EventDropped,
	EventLanding, EventLanded, EventReverted,
}

// ParseEventTypes reads the names of events. The part before the dot stands for all that start so.
func ParseEventTypes(names []string) (types []EventType, err error) {
	for _, name := range names {
		name, before := strings.TrimSuffix(fold(name), ".*"), len(types)
		var known []string
		for _, candidate := range eventTypes {
			if known = append(known, string(candidate)); strings.HasPrefix(string(candidate)+".", name+".") {
				types = append(types, candidate)
			}
		}
		if len(types) == before {
			return nil, fault.Misused.Errorf("%q is no event; use %s", name, strings.Join(known, ", "))
		}
	}
	return types, nil
}

// Transition puts the event of a chain, a wave or a task into words.
func (e Event) Transition() string {
	name, why, _ := strings.Cut(e.Detail, ": ")
	return strings.TrimSuffix(name+" is "+e.Outcome+": "+why, ": ")
}

// ClearedBy reads what ledger.LogCleared wrote.
func (e Event) ClearedBy() Author {
	if by, named := strings.CutPrefix(e.Detail, ClearedByPrefix); named {
		return Author(by)
	}
	return ByWake
}
