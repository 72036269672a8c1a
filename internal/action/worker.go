package action

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// work runs a hosted agent's turn, and then ticks, as nothing else would start its next.
func (r *run) work(ctx context.Context) (err error) {
	e, worker, log := r.engine, *r.worker, &workerLog{runner: r.runner, pulse: r.worker.Pulse}
	worker.Subscription.Host, worker.Subscription.Repo = e.Site.Host, e.Site.Repo
	restore := func() {}
	if !worker.Subscription.Confined() {
		if restore, err = equipAgent(ctx, e.Site.Host, r.token); err != nil {
			return r.report(err)
		}
	}
	ran, err := bridge.Work(ctx, bridge.Options{Engine: e, Observer: log, Verbs: verbs.Serve}, worker)
	restore()
	if !ran && err == nil && log.proved {
		return r.summary("This run proved pull requests, and had no turn. `gh wake train` shows the results.\n")
	} else if !ran && err == nil {
		if log.ended.Outcome == "" { // or it has just said why it ended the pulse
			log.say("Nothing to do: no pulse %s waits for %s. Another run has taken it, or it has ended.",
				worker.Pulse, worker.Subscription.Agent)
		}
		return r.summary("Nothing to do: this run's pulse no longer waits.\n")
	}
	failed := log.record.Receipt != nil && log.ended.Outcome == string(model.TurnFailed) && !log.record.Receipt.Stopped
	if failed {
		err = errors.Join(err,
			fmt.Errorf("the turn of %s on %s failed: %s", log.ended.Agent, log.ended.Item, log.ended.Detail))
	}
	if ran {
		err = errors.Join(err, r.output("outcome", log.ended.Outcome), r.output("item", log.record.Entry.Item.String()))
	}
	if ran && ctx.Err() == nil { // who cancels a run does not want the next at once
		e.Refresh()
		err = errors.Join(err, r.runTick(ctx))
	}
	if failed && r.ticked.Home.Private {
		log.say("The end of the agent's error output:\n%s", journal.Of(e).Draft(log.record).Errors)
	}
	return r.report(err)
}

// workerLog says of a turn only what the state branch says too, since anybody
// can read the log of a public repository.
type workerLog struct {
	runner
	pulse  model.PulseID
	record journal.Record
	ended  model.Event
	title  string // of its item, as on the state branch
	proved bool
}

func (l *workerLog) say(format string, args ...any) {
	_ = l.verbatim(func(log io.Writer) error { // a log that cannot be written cannot be told so
		_, err := fmt.Fprintf(log, format+"\n", args...)
		return err
	})
}

func (l *workerLog) Ticked(*deal.TickReport)     {}
func (l *workerLog) Ended(record journal.Record) { l.record = record }
func (l *workerLog) Warn(message string)         { l.warn(message) }

func (l *workerLog) Took(turn model.Turn) {
	l.say("%s starts %s %s", turn.Pulse.Agent, turn.Entry.Kind, model.WithTitle(turn.Entry.Item, l.title))
}

func (l *workerLog) Recorded(events []model.Event) {
	for _, event := range events {
		if event.Type == model.EventPulseTaken && event.Pulse == l.pulse {
			l.title = event.Title
		}
		if event.Type == model.EventProof {
			l.proved = true
			l.say("the work on %s is %s", model.WithTitle(event.Item, event.Title), event.Detail)
		}
		if event.Type != model.EventPulseEnded || event.Pulse != l.pulse {
			continue
		}
		text := event.Outcome
		l.ended = event
		if event.Detail != "" {
			text += ", " + event.Detail
		}
		l.say("%s ends %s: %s", event.Agent, model.WithTitle(event.Item, l.title), times.Clock(times.UTC).Reword(text))
	}
}
