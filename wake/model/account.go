package model

import "time"

// AccountUse is what one repository's agents use of a vendor's account. It names neither the repository nor its work,
// since another repository's log may quote it.
type AccountUse struct {
	Account Account       `json:"account"`
	Agents  int           `json:"agents"`
	Running []AccountTurn `json:"running,omitempty"`
	Turns   []time.Time   `json:"turns,omitempty"`   // when those of the last day began
	Charges []Charge      `json:"charges,omitempty"` // of the last day
	Limits  []UsageLimit  `json:"limits,omitempty"`
	// Waiting means that work there waits for one of the account's turns to end.
	Waiting bool `json:"waiting,omitempty"`
	// ResumedAt is when a person last lifted the account's usage limits there.
	ResumedAt time.Time `json:"resumedAt,omitzero"`
}

// AccountTurn is a running turn.
type AccountTurn struct {
	Pulse  PulseID   `json:"pulse,omitempty"`
	Until  time.Time `json:"until"` // then it is lost, if nobody has heard of its end
	Budget Dollars   `json:"budgetUsd,omitempty"`
}

// UsageLimit is the span for which a vendor refuses an account.
type UsageLimit struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Resumed notes that a person has lifted an account's usage limits, which also ends them in other repositories.
type Resumed struct {
	Account Account   `json:"account"`
	At      time.Time `json:"at"`
}

// SharedAccounts is what the deciding machine knows of its accounts beyond this repository.
type SharedAccounts struct {
	Joined    []Name       // its agents here
	Elsewhere []AccountUse // in the other repositories that it has joined
}
