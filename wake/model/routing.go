package model

import (
	"fmt"
	"time"
)

// Handing is a writer's giving a pull request to an agent, which may have had no part in it.
type Handing struct {
	By    Login  `json:"by"`
	Since Moment `json:"since"`
}

// Escalation is the one further try that an item gets, by another agent, before it is parked.
type Escalation struct {
	From Name      `json:"from"`
	To   Name      `json:"to"`
	Why  string    `json:"why"` // it would have been parked
	At   time.Time `json:"at"`
	// Waiting holds until that agent claims the item. No other may have it meanwhile.
	Waiting bool `json:"waiting,omitempty"`
	// Resting holds while that agent waits for its hours or the end of a limit. Its time to
	// take the item starts again afterwards.
	Resting bool `json:"resting,omitempty"`
}

// Waits reports whether the item is kept for its new agent.
func (e *Escalation) Waits() bool { return e != nil && e.Waiting }

func (e *Escalation) String() string {
	return fmt.Sprintf("it was escalated from %s to %s, as %s", e.From, e.To, e.Why)
}

// Empty reports whether it selects nothing.
func (s Selection) Empty() bool { return len(s.Labels)+len(s.Size)+len(s.Priority) == 0 }
