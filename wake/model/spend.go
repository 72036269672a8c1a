package model

import (
	"fmt"
	"time"
)

// Dollars is a sum of money at a vendor's list price.
type Dollars float64

func (d Dollars) String() string { return fmt.Sprintf("$%.2f", float64(d)) }

// Spend is what a turn used, as far as its harness tells. Zero is unknown.
type Spend struct {
	Input   int64   `json:"inputTokens,omitempty"` // cached ones too
	Output  int64   `json:"outputTokens,omitempty"`
	Context int64   `json:"contextTokens,omitempty"` // the size of the session at the turn's end
	Window  int64   `json:"contextWindow,omitempty"` // the most that it can hold
	Cost    Dollars `json:"costUsd,omitempty"`
}

// Charge is the cost of one turn.
type Charge struct {
	Pulse PulseID   `json:"pulse"`
	At    time.Time `json:"at"`
	Cost  Dollars   `json:"costUsd"`
}
