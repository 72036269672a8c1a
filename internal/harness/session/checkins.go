package session

import (
	"errors"
	"path/filepath"
	"slices"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
)

// HasUnsent reports whether the team has yet to hear of a turn that a person prompted.
func (b Binding) HasUnsent() bool { return len(b.read().Unsent) > 0 }

// Send hands on the check-ins that wait, in their order. If another process is
// doing so, it leaves them to that one. What fails waits for the next call.
func (b Binding) Send(agent model.Name, send func(...wake.Command) error) error {
	lock := flock.New(filepath.Join(b.Dir, "send.lock"))
	for b.HasUnsent() {
		if locked, err := lock.TryLock(); !locked {
			return err
		}
		if err := errors.Join(b.sendOnce(agent, send), lock.Unlock()); err != nil {
			return err
		}
	}
	return nil
}

func (b Binding) sendOnce(agent model.Name, send func(...wake.Command) error) error {
	edges := b.read().Unsent
	if len(edges) == 0 {
		return nil
	}
	checkins := list.Map(edges, func(edge model.TurnEdge) wake.Command {
		return wake.Checkin{Agent: agent, Turn: edge, Prompted: true}
	})
	if err := send(checkins...); err != nil {
		return err
	}
	return b.edit(func(s *state) {
		// If many have come meanwhile, one may be said twice, which does no harm.
		if slices.Equal(list.Head(s.Unsent, len(edges)), edges) {
			s.Unsent = s.Unsent[len(edges):]
		}
	})
}
