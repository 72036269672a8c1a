package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// How long a mirror's write that failed is left alone by this process. It is not in the outbox:
// it must be decided anew from what GitHub shows, and a token that may not write it is no fault.
const (
	failedMirrorPause  = time.Minute
	refusedMirrorPause = 30 * time.Minute
)

// Do decides, commits and applies the effects. An error is a refusal or a
// failure; failed reads that left only a part undone are in the plan's Problems.
func (e *Engine) Do(ctx context.Context, commands ...wake.Command) (Result, error) {
	result, err := e.Commit(ctx, commands...)
	if err != nil {
		return result, err
	}
	// A receipt may have effects of its own: a pull request is announced, and a refused summons is undone.
	effects := result.Effects
	for round := 0; round < effectRounds || slices.ContainsFunc(effects, endsByItself); round++ {
		receipts, sent, warnings := e.apply(ctx, effects)
		result.Sent = append(result.Sent,
			list.Only(sent, func(s wake.Sent) bool { return slices.Contains(result.Queued, s.Write.Key) })...)
		if result.Warnings = append(result.Warnings, warnings...); len(receipts) == 0 {
			break
		}
		recorded, err := e.Commit(ctx, receipts...)
		if err != nil {
			result.Warnings = append(result.Warnings,
				"the next tick will record what was written to GitHub: "+err.Error())
			break
		}
		result.Committed = result.Committed || recorded.Committed
		result.Problems = append(result.Problems, recorded.Problems...)
		// Only the commit that meets a loss on the state branch tells of it.
		told := func(warning string) bool { return slices.Contains(result.Warnings, warning) }
		result.Warnings = append(result.Warnings, slices.DeleteFunc(recorded.Warnings, told)...)
		result.Events, effects = append(result.Events, recorded.Events...), recorded.Effects
		result.State, result.Head, result.Recent = recorded.State, recorded.Head, recorded.Recent
	}
	return result, nil
}

// endsByItself reports whether an effect may be followed for any number of rounds. A mirror that fails would not end.
func endsByItself(effect model.Effect) bool {
	switch effect.(type) {
	case model.Merging, model.BuildOrder, model.Write:
		return true
	}
	return false
}

// Flush commits the receipts that a [Engine.Patient] engine or a fork has kept. Call it before the process ends.
func (e *Engine) Flush(ctx context.Context) error {
	if len(e.process.kept(false)) == 0 {
		return nil
	}
	defer func(patient bool) { e.Patient = patient }(e.Patient)
	e.Patient = false
	_, err := e.Do(ctx)
	return err
}

// Apply writes effects to GitHub, one at a time. It returns the commands that record them, which may
// have effects of their own. A failure is only a warning, since later ticks try again.
func (e *Engine) Apply(ctx context.Context, effects []model.Effect) (receipts []wake.Command, warnings []string) {
	receipts, _, warnings = e.apply(ctx, effects)
	return receipts, warnings
}

func (e *Engine) apply(
	ctx context.Context, effects []model.Effect,
) (receipts []wake.Command, sent []wake.Sent, warnings []string) {
	for _, effect := range effects {
		var receipt wake.Command
		var warning string
		switch effect := effect.(type) {
		case model.Write:
			s := e.send(ctx, effect)
			if sent = append(sent, s); s.Err != nil {
				warning = unsent(s)
			}
			if e.Patient && s.CanWait() {
				e.process.keep(s)
			} else {
				receipt = s
			}
		case model.BuildOrder:
			receipt = e.build(ctx, effect)
		case model.Merging:
			_, err := e.source.Merge(ctx, effect)
			receipt = wake.Merged{Merging: effect, Err: err}
		case model.Summons:
			receipt, warning = e.summon(ctx, effect)
		case model.TickRequest:
			if err := e.source.RequestTick(ctx, effect); err != nil {
				warning = err.Error() + "; you are notified by its next run"
			}
		case model.Assigning:
			receipt, warning = e.mirror(effect, effect.Item, func() error { return e.source.Assign(ctx, effect) })
		case model.Moving:
			receipt, warning = e.move(ctx, effect)
		}
		if receipt != nil {
			receipts = append(receipts, receipt)
		}
		if warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return receipts, sent, warnings
}

// summon leaves a failure to its receipt, but for a passing one of Copilot's assignment, which is a mirror too.
func (e *Engine) summon(ctx context.Context, summons model.Summons) (receipt wake.Command, warning string) {
	if summons.Workflow != "" {
		return wake.Summoned{Summons: summons, Err: e.source.Summon(ctx, summons)}, ""
	}
	var refusal error
	receipt, warning = e.mirror(summons, summons.Item, func() error {
		err := e.source.Summon(ctx, summons)
		if fault.Of(err) != fault.Failed {
			refusal = err
		}
		return err
	})
	if refusal != nil {
		return wake.Summoned{Summons: summons, Err: refusal}, ""
	}
	return receipt, warning
}

func (e *Engine) mirror(
	effect model.Effect, item model.Ref, write func() error,
) (receipt wake.Command, warning string) {
	at := e.Now()
	maps.DeleteFunc(e.mirrorPauses, func(_ model.Effect, until time.Time) bool { return !at.Before(until) })
	if _, paused := e.mirrorPauses[effect]; paused {
		return nil, ""
	}
	err := write()
	// What was read of the item is out of date now, whatever the answer.
	delete(e.snapshot.Items, item)
	if err == nil {
		return wake.Mirrored{Effect: effect, At: at}, ""
	}
	pause := failedMirrorPause
	if fault.Of(err) == fault.Denied {
		pause = refusedMirrorPause
	}
	e.mirrorPauses[effect] = at.Add(pause)
	return nil, err.Error() + "; the claim does not depend on it, and later ticks try again"
}

// move also keeps a remembered scan from contradicting our own write.
func (e *Engine) move(ctx context.Context, moving model.Moving) (receipt wake.Command, warning string) {
	at, column := e.Now(), moving.Move.To
	if moving.Undo {
		column = moving.Move.From
	}
	receipt, warning = e.mirror(moving, moving.Item, func() error { return e.source.Move(ctx, moving) })
	backlog, _ := e.snapshot.Backlog.Get()
	if backlog.Next != nil && backlog.Project != moving.Move.Project {
		backlog = *backlog.Next
	}
	status, found := list.Find(backlog.Statuses, func(o model.Option) bool { return o.ID == column })
	if found && receipt != nil {
		e.snapshot.Cards[moving.Move.Card] = model.Read(model.Card{
			ID: moving.Move.Card, Status: status, StatusAt: at,
		}, nil, at)
	}
	return receipt, warning
}
