package model

import (
	"slices"
	"time"
)

// Errand is a writer's comment that asks an agent to do an issue. It is stored, as the feeds show only a few days.
type Errand struct {
	Agent   Name      `json:"agent"`
	By      Login     `json:"by"`
	At      time.Time `json:"at"`
	URL     string    `json:"url"`
	Comment string    `json:"comment"`
}

// ReleaseID tells a release from the others, whatever its milestone or board is called.
type ReleaseID struct {
	Source BacklogSource `json:"source"`
	Number int           `json:"number,omitempty"` // of the milestone or the Project
	Field  string        `json:"field,omitempty"`  // backlog.release-field
	Value  string        `json:"value,omitempty"`  // a hash of that field's value, as the board may be private
}

// ReleaseMark is the release that a tick saw last, and what has been said about it.
type ReleaseMark struct {
	ReleaseID
	Title string    `json:"title"`
	Since time.Time `json:"since"`
	// Next is the title of the release that is on offer while this one has nothing for an agent.
	Next    string     `json:"next,omitempty"`
	Offered bool       `json:"offered,omitempty"` // that has been announced
	Left    LeftBehind `json:"left,omitzero"`
}

// LeftBehind is what the release before had open when the next one began.
type LeftBehind struct {
	Title string `json:"title"`
	Items []Ref  `json:"items"`
	More  int    `json:"more,omitempty"` // too many, or too private, to be named
}

// LeftIn asks for the open issues of a release that is not the current one.
type LeftIn struct {
	gives[[]Card]
	Release ReleaseID
}

// The waits that come of how a backlog is kept.
const (
	WaitDroppedBlocker WaitKind = "dropped blocker" // it was closed without being done
	WaitCircle         WaitKind = "circle"          // issues block each other
	WaitLeftBehind     WaitKind = "left behind"     // by a release that is over
	WaitNextRelease    WaitKind = "next release"    // the current one has nothing for an agent
)

// The steps that end those waits.
const (
	LeftBehindCure  = "move them into the current release, or close them"
	NextReleaseCure = "add next-release: on under backlog in .github/wake.yml"
)

// WithNext returns the cards of the release, and then those that only the next one has.
func (b Backlog) WithNext() []Card {
	if b.Next == nil || len(b.Next.Cards) == 0 {
		return b.Cards
	}
	cards, current := slices.Clone(b.Cards), map[Ref]bool{}
	for _, card := range cards {
		current[card.Item] = true
	}
	for _, card := range b.Next.Cards {
		if card.Type == CardIssue && !current[card.Item] {
			card.Ahead = true
			cards = append(cards, card)
		}
	}
	return cards
}

// Of returns the release that one of those cards belongs to.
func (b Backlog) Of(card Card) Backlog {
	if card.Ahead {
		return *b.Next
	}
	return b
}
