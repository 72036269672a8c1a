package wake

import "time"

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
	EventJoined       EventType = "agent.joined"
	EventLeft         EventType = "agent.left"
	EventCheckin      EventType = "agent.checkin"
	EventUnreachable  EventType = "agent.unreachable"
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
}

// log appends an event and returns its sequence number.
func (d *decision) log(event Event) int64 {
	d.state.Team.Seq++
	event.Seq, event.At = d.state.Team.Seq, d.Now
	d.plan.Events = append(d.plan.Events, event)
	d.plan.Changed = true
	return event.Seq
}
