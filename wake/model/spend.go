package model

import (
	"cmp"
	"fmt"
	"time"
)

// Dollars is a sum of money at a vendor's list price.
type Dollars float64

func (d Dollars) String() string { return fmt.Sprintf("$%.2f", float64(d)) }

const (
	// NoMoneyLimit is limits.money-per-day: off. Zero means that the key is not set.
	NoMoneyLimit Dollars = -1
	// DefaultMoneyLimit is what an agent that pays by the token may spend in a day.
	DefaultMoneyLimit Dollars = 20
)

// MoneyFor returns what an agent may spend in a day, or zero if there is no limit.
func (l Limits) MoneyFor(agent Member) Dollars {
	if l.MoneyPerDay == 0 && agent.Billed {
		return DefaultMoneyLimit
	}
	return max(0, l.MoneyPerDay)
}

// What a turn is taken to cost if its harness names no sum. Most input is read from a cache, at a tenth of the price.
const (
	guessPerInputToken  Dollars = 1e-6
	guessPerOutputToken Dollars = 15e-6
	guessPerTurn        Dollars = 1
)

// CostOrGuess returns what counts toward the limit of an agent that pays by the token.
func (s Spend) CostOrGuess() Dollars {
	return cmp.Or(s.Cost, Dollars(s.Input)*guessPerInputToken+Dollars(s.Output)*guessPerOutputToken, guessPerTurn)
}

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
	// Limited means that it counts toward a limit, so that its lapse may wake the agent.
	Limited bool `json:"limited,omitempty"`
}
