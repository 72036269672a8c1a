package model

import (
	"time"

	"example.com/gh-wake/wake/times"
)

// SharedClaims tell the teams that share a repository's items who has which. A team is a home with its state branch.
// They are kept at one ref of the items' own repository, and change only by compare-and-swap.
type SharedClaims struct {
	Commit string // empty if there is no such ref
	All    []SharedClaim
	// Closed means that this token may not write them, or not even read them.
	Closed bool
}

// SharedClaim says that one team has an item's lock, or has parked the item.
type SharedClaim struct {
	Number int    `json:"number"`
	Duty   Duty   `json:"duty,omitempty"`
	Branch string `json:"branch,omitempty"`
	Team   NodeID `json:"team,omitempty"` // of its home; empty for the repository's own team
	Home   Repo   `json:"home,omitempty"` // left out if that would reveal a private one
	Agent  Name   `json:"agent,omitempty"`
	Parked bool   `json:"parked,omitempty"`
	// Seq is the team's last event before the claim. Until a later one is stored, the claim may be on its way.
	Seq   int64     `json:"seq,omitempty"`
	Until time.Time `json:"until"` // unless its team renews it
}

// Stands reports whether it has not run out. An end that no team would set strands nothing either.
func (c SharedClaim) Stands(now time.Time) bool {
	return now.Before(c.Until) && c.Until.Sub(now) < 30*times.OneDay
}

// TeamIn returns what [SharedClaim.Team] is for this home, among the claims of a repository.
func (h Home) TeamIn(repo Repo) NodeID {
	if repo == h.Repo {
		return ""
	}
	return h.ID
}

// SharedIn lists the repositories whose shared claims have been read, in no order.
func (s *Snapshot) SharedIn() (repos []Repo) {
	for query := range s.answers {
		if q, is := query.(ClaimsIn); is {
			repos = append(repos, q.Repo)
		}
	}
	return repos
}
