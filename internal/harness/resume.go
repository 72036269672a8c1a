package harness

import (
	"regexp"

	"example.com/gh-wake/wake/model"
)

// SessionID is a harness's own name for a conversation.
type SessionID string

var sessionID = regexp.MustCompile(`^[^-\x00-\x1f*?][^\x00-\x1f*?]*$`)

// Usable reports whether the id can be an argument, and part of a pattern of files.
func (id SessionID) Usable() bool { return len(id) <= 1000 && sessionID.MatchString(string(id)) }

// Session is a conversation that a later turn can resume.
type Session struct {
	ID SessionID `json:"id"`
	// Total is what the harness has counted so far, where it counts by session.
	Total model.Spend `json:"total,omitzero"`
}

// SetSession sets the session, and the turn's share of the totals that a harness counts by session.
func (r *Report) SetSession(id SessionID, total model.Spend, before Session) {
	r.Session, r.resumed = Session{ID: id, Total: total}, id != "" && id == before.ID
	if !r.resumed {
		return
	}
	if total == (model.Spend{}) {
		r.Session.Total = before.Total // the turn ended before it told
	}
	r.Spend.Input, r.Spend.Output = since(r.Spend.Input, before.Total.Input), since(r.Spend.Output, before.Total.Output)
	r.Spend.Cost = since(r.Spend.Cost, before.Total.Cost)
}

// since allows for a total that has started again from nothing.
func since[N int64 | model.Dollars](total, before N) N {
	if total < before {
		return total
	}
	return total - before
}
