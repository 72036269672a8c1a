package model

import (
	"time"
)

// Build is the making of a chain's issues.
type Build struct {
	Machine  string    `json:"machine"`
	Logins   []Login   `json:"logins"` // of all who have made some
	Until    time.Time `json:"until"`
	Failures int       `json:"failures,omitempty"` // in a row
}

// BuildHour counts the writes that the making of all chains has taken in one hour.
type BuildHour struct {
	Until  time.Time `json:"until"`
	Writes int       `json:"writes"`
}

// BuildOrder asks for the next issues of a chain. Each is first looked for by its
// mark, as an earlier order may have been carried out without a receipt.
type BuildOrder struct {
	Chain, Run string
	Repos      []Repo // all that the chain needs, to be checked before anything is made
	Authors    []Login
	Since      time.Time
	Until      time.Time // nothing may be made later
	Issues     []Blueprint
	Done, All  int
}

// Blueprint is one issue of a chain.
type Blueprint struct {
	Key         string // empty for the chain's own
	Adopt       Ref
	Repo        Repo
	Title, Body string
	Mark        string // a line of the body
	Labels      []string
	ParentKey   string
	Parent      Ref // zero if the parent is made in the same order
}

func (BuildOrder) effect() {}

// Definition is a file of .github/wake/chains.
type Definition struct {
	Name  string
	Chain Chain
	Err   error // why it cannot be started
}
