package ledger

import (
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	firstBackoff = time.Minute
	maxBackoff   = 4 * time.Hour
	// A strike this long after the last backoff ended starts the doubling anew.
	backoffMemory = 24 * time.Hour
)

// BackOff keeps an agent asleep after a pulse that came to nothing, each time for twice as long.
func BackOff(l *Ledger, name model.Name, after model.Outcome) {
	BackOffSince(l, l.Now, name, after, "")
}

// BackOffSince counts the wait from a failure that is noticed only now. A hosted
// agent's next tick may be an hour away, and would be lost to a wait of a minute.
func BackOffSince(l *Ledger, failed time.Time, name model.Name, after model.Outcome, why string) {
	backoff := model.Backoff{Strikes: strikes(l.World, name) + 1, After: after, Why: prose.Scrub(why)}
	backoff.Until = times.Earliest(failed, l.Now).Add(times.Doubled(firstBackoff, maxBackoff, backoff.Strikes))
	l.State.Backoffs[name], l.Changed = backoff, true
	if !signals.Expired(l.World, backoff.Hold()) {
		l.Log(model.Event{
			Type: model.EventHoldSet, Agent: name, Outcome: string(model.CauseBackoff),
			Detail: backoff.Hold().String(), Until: backoff.Until,
		})
	}
}

// BackOffAfterCrash lets a first strike pass without a wait if the turn ran longer
// than the wait would last. Such a harness works, and the tries are far enough apart.
func BackOffAfterCrash(l *Ledger, name model.Name, ran time.Duration) {
	if ran > firstBackoff && strikes(l.World, name) == 0 {
		l.State.Backoffs[name] = model.Backoff{Strikes: 1, Until: l.Now, After: model.TurnFailed}
		return
	}
	BackOff(l, name, model.TurnFailed)
}

func strikes(w *world.World, name model.Name) int {
	if backoff := w.State.Backoffs[name]; w.Age(backoff.Until) <= backoffMemory {
		return backoff.Strikes
	}
	return 0
}

// ClearBackoff ends an agent's backoff, and starts the doubling anew.
func ClearBackoff(l *Ledger, name model.Name) {
	if _, ok := l.State.Backoffs[name]; ok {
		delete(l.State.Backoffs, name)
		l.Changed = true
	}
}
