// Package session wakes an agent in a session that a person has open, and
// follows its turns through the harness's hooks. Begin with [Binding].
package session

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/claude"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// A hook gives up sooner than a person would notice.
const lockTimeout = time.Second

// Binding is what hooks have told of one agent's session. They and the bridge
// meet in its files, so that a hook needs no network.
type Binding struct {
	Dir string
}

// state is lost without harm: the session's next prompt makes it anew.
type state struct {
	Session    harness.SessionID `json:"session,omitempty"` // empty while none is open
	Since      time.Time         `json:"since,omitzero"`    // when it was bound
	Adapter    config.Adapter    `json:"kind,omitempty"`
	Transcript string            `json:"transcript,omitempty"`
	Inbox      inbox             `json:"inbox,omitzero"`
	Turn       *turn             `json:"turn,omitempty"`
	Paused     bool              `json:"paused,omitempty"`
	Wake       *pendingWake      `json:"wake,omitempty"`
	Unsent     []model.TurnEdge  `json:"unsent,omitempty"` // of the turns that a person prompted
}

type turn struct {
	ID       string    `json:"id,omitempty"`
	Since    time.Time `json:"since"`
	Prompted bool      `json:"prompted,omitempty"`
}

// pendingWake is the pulse that a bridge is waiting on.
type pendingWake struct {
	Pulse   model.PulseID   `json:"pulse"`
	Brief   string          `json:"brief"` // its path
	Started bool            `json:"started,omitempty"`
	Report  *harness.Report `json:"report,omitempty"`
	Failure claude.Error    `json:"failure,omitempty"`
}

func (b Binding) path() string { return filepath.Join(b.Dir, "session.json") }

func (b Binding) read() (s state) {
	if data, err := os.ReadFile(b.path()); err != nil || json.Unmarshal(data, &s) != nil {
		return state{}
	}
	return s
}

func (b Binding) edit(change func(*state)) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	return filelock.With(ctx, b.path(), func() error {
		s := b.read()
		change(&s)
		data, err := json.Marshal(s)
		if err != nil {
			return err
		}
		return atomicfile.Write(b.path(), data)
	})
}

func (s *state) checkIn(edge model.TurnEdge) {
	s.Unsent = append(list.Tail(s.Unsent, 1), edge) // older ones no longer matter
}

func (s *state) endTurn(report harness.Report) {
	if s.Wake != nil && s.Wake.Started && s.Wake.Report == nil {
		s.Wake.Report = &report
	}
	if s.Turn != nil && s.Turn.Prompted {
		s.checkIn(model.TurnEnd)
	}
	s.Turn = nil
}

func (s *state) close() {
	s.endTurn(closedReport)
	*s = state{Wake: s.Wake, Unsent: s.Unsent}
}

var closedReport = harness.Report{Outcome: model.TurnFailed, Detail: "its session was closed", Stopped: true}
