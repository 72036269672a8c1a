package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/times"
)

// The detail of a hold.cleared event is a stored format, and no prose: logs that
// exist have nothing else to say who lifted the holds.
const (
	ClearedByPrefix = "by "
	ClearedByJoin   = "joined again"
)

// Cause says why an agent is held.
type Cause string

// The causes of a hold.
const (
	CauseOperator   Cause = "operator"
	CauseSelf       Cause = "self"
	CauseUsageLimit Cause = "usage-limit"
	CauseBackoff    Cause = "backoff"
	CauseSetup      Cause = "setup"
	CauseLostState  Cause = "lost-state"
)

// Author is who set a hold: an agent's name, or a person's @login.
type Author string

// ByWake is the author of the holds that gh-wake sets by itself.
const ByWake Author = "gh-wake"

// Person returns the author that stands for a person.
func Person(login Login) Author { return Author("@" + login) }

// IsPerson reports whether it is neither an agent nor gh-wake.
func (a Author) IsPerson() bool { return strings.HasPrefix(string(a), "@") }

// Hold keeps agents from being woken. Among the team's holds it covers an
// account, or else everybody.
type Hold struct {
	Author    Author    `json:"author"`
	Cause     Cause     `json:"cause"`
	Reason    string    `json:"reason,omitempty"`
	SetAt     time.Time `json:"setAt"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"` // zero until resumed
	Account   Account   `json:"account,omitempty"`
	Except    []Name    `json:"except,omitempty"` // resumed one by one
	// Doubted is the end that an agent or its vendor named, if that was too far off to be believed.
	Doubted time.Time `json:"doubted,omitzero"`
}

func (h Hold) String() string {
	until := "until resumed"
	if !h.ExpiresAt.IsZero() {
		until = times.Until(h.ExpiresAt)
	}
	text := fmt.Sprintf("held %s (%s, by %s)", until, h.Cause, h.Author)
	if h.Reason != "" {
		text += ": " + h.Reason
	}
	if !h.Doubted.IsZero() {
		text += "; it asked for one " + times.Until(h.Doubted) + ", which is too far off to be believed"
	}
	return text
}

// LongestOwnHold is how far off the end of a usage limit, or of an agent's own hold, may be.
// Vendors' limits last a week.
const LongestOwnHold = 8 * times.OneDay

// Replaces reports whether a new hold takes an old one's place. Only resuming ends one that lasts until then.
func (h Hold) Replaces(old Hold) bool {
	return old.Author == h.Author && (h.ExpiresAt.IsZero() || !old.ExpiresAt.IsZero())
}

// OutlastsANight reports whether a hold that no person has set is long enough for one to be told.
func (h Hold) OutlastsANight() bool {
	return !h.Author.IsPerson() && h.Cause != CauseBackoff &&
		times.Latest(h.ExpiresAt, h.Doubted).Sub(h.SetAt) > times.OneDay
}

// Covers reports whether a hold of the team applies to an agent.
func (h Hold) Covers(agent Member) bool {
	return (h.Account == "" || h.Account == agent.Account) && !slices.Contains(h.Except, agent.Name)
}

// Backoff keeps an agent asleep after pulses that came to nothing.
type Backoff struct {
	Strikes int       `json:"strikes"`
	Until   time.Time `json:"until"`
	After   Outcome   `json:"after"`
	Why     string    `json:"why,omitempty"` // where After does not say enough
}

// Valid reports whether stored values can be a backoff at all.
func (b Backoff) Valid() bool { return b.Strikes > 0 && !b.Until.IsZero() }

// Hold returns the backoff as the hold that people see.
func (b Backoff) Hold() Hold {
	reason := "its last turn " + string(b.After)
	switch b.After {
	case Expired:
		reason = "its last pulse went unread"
	case Lost:
		reason = "its last turns were lost"
	case NoSend:
		reason = "its bridge had nothing to send"
	case Finished:
		reason = "its last turn made no progress"
	}
	return Hold{Author: ByWake, Cause: CauseBackoff, Reason: cmp.Or(b.Why, reason), ExpiresAt: b.Until}
}

// Recall tracks the recall pulses that an agent has not answered.
type Recall struct {
	Since  time.Time `json:"since"`
	Count  int       `json:"count"`
	NextAt time.Time `json:"nextAt"`
	GaveUp bool      `json:"gaveUp,omitempty"`
}

// Cancelled takes the latest recall back, so that the next need not wait for it.
func (r *Recall) Cancelled(now time.Time) *Recall {
	if r == nil || r.Count <= 1 {
		return nil
	}
	return &Recall{Since: r.Since, Count: r.Count - 1, NextAt: now}
}

// AwaitsResume reports whether a person holds anybody until further notice.
func (s State) AwaitsResume() bool {
	holds := slices.Clone(s.Team.Holds)
	for _, agent := range s.Agents {
		holds = append(holds, agent.Holds...)
	}
	return slices.ContainsFunc(holds, func(h Hold) bool { return h.Author.IsPerson() && h.ExpiresAt.IsZero() })
}
