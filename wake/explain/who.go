package explain

import (
	"time"

	"example.com/gh-wake/wake/model"
)

// Presence says how recently an agent was seen.
type Presence string

// The presences.
const (
	Online  Presence = "online"
	Offline Presence = "offline"
	Dark    Presence = "dark" // no activity that the caller can see
)

// WhoReport answers wake.Who.
type WhoReport struct {
	GeneratedAt time.Time
	Agents      []AgentPresence
}

// AgentPresence is one agent's line of a [WhoReport].
type AgentPresence struct {
	Name          model.Name
	Family        string
	Participation model.Participation
	Presence      Presence
	LastActivity  time.Time // zero if none
	Age           time.Duration
	Fresh         bool
	Evidence      string
}
