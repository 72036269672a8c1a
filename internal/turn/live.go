package turn

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Verbs returns what answers the calls on a turn's channel.
type Verbs func(*Live) channel.Handler

// Live is a running turn, as its agent's verbs see it.
type Live struct {
	Engine *engine.Engine
	Turn   model.Turn

	turn   *turn
	brief  string
	readAt atomic.Pointer[time.Time]
}

// NoteRead records that the agent was shown its item as it stood at a time.
func (l *Live) NoteRead(at time.Time) { l.readAt.Store(&at) }

// ReadAt returns when the agent last saw its item. At first, that is when its turn was taken.
func (l *Live) ReadAt() time.Time { return *cmp.Or(l.readAt.Load(), &l.Turn.Pulse.TakenAt) }

// Brief returns what the turn was told.
func (l *Live) Brief() string { return l.brief }

// Redact takes the secrets out of a text of the agent's.
func (l *Live) Redact(text string) string { return l.turn.redact(text) }

// Pause notes that the agent cannot go on for now, so that its work is only saved.
func (l *Live) Pause() { l.turn.updateRecord(func(r *journal.Record) { r.Work.Paused = true }) }

// Verify guards and proves the workspace as it is now.
func (l *Live) Verify(ctx context.Context) (Check, error) {
	work, err := l.guard(ctx)
	commands, proves := l.turn.commands()
	if err != nil || !proves || work.refused() {
		return work.check(), err
	}
	result := l.turn.prove(ctx, work)
	if result == nil {
		return Check{}, errors.New("the proof was not finished, as the turn is ending or GitHub is out of reach; " +
			"commit your work and end your turn")
	}
	return work.check().with(result, commands, l.Turn.Allowed), nil
}

func (l *Live) guard(ctx context.Context) (guarded, error) {
	if l.Turn.Branch == "" {
		return guarded{}, fault.Misused.Errorf("a %s turn publishes no commits; use gh wake say or gh wake review",
			l.Turn.Entry.Kind)
	}
	return l.turn.changes.peek(ctx)
}

// Submit keeps the pull request's title and text for the end of the turn, also where the guard refuses for now.
func (l *Live) Submit(ctx context.Context, words model.Submission) (Check, error) {
	work, err := l.guard(ctx)
	check := work.check()
	if err != nil {
		return check, err
	}
	if check.OK && check.Size.Commits == 0 && words.Body == "" {
		return check, errNothingToSubmit
	}
	l.turn.updateRecord(func(r *journal.Record) { r.Work.Words = words })
	return check, nil
}
