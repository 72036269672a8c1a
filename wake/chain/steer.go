package chain

import (
	"errors"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
)

// ChainVerb is a way of steering a chain.
type ChainVerb string

// The verbs of wake.SteerChain.
const (
	ChainEvaluate ChainVerb = "evaluate"
	ChainDispatch ChainVerb = "dispatch"
	ChainApprove  ChainVerb = "approve"
	ChainRetry    ChainVerb = "retry"
	ChainReap     ChainVerb = "reap"
	ChainPause    ChainVerb = "pause"
	ChainResume   ChainVerb = "resume"
	ChainAbort    ChainVerb = "abort"
)

// Steer applies a person's verb to a chain, a wave or a task.
func Steer(l *ledger.Ledger, verb ChainVerb, p model.Place) error {
	whole, by := model.Place{Chain: p.Chain}, "by "+string(model.Person(l.Actor()))
	switch {
	case verb == ChainEvaluate:
	case p.Chain.Ended():
		l.Note("The chain %s is %s", p.Chain.Name, p.Chain.Stage)
	case verb == ChainPause:
		ledger.SetStage(l, whole, model.StagePaused, "paused "+by)
	case verb == ChainResume && p.Chain.Stage == model.StagePaused:
		ledger.SetStage(l, whole, model.StageRunning, "")
	case verb == ChainAbort:
		abort(l, p.Chain, "aborted "+by)
	case p.Chain.Build != nil:
		return fault.Failed.Errorf("the chain %s %s; wait for that, or run: gh wake chain start %[1]s", p.Chain.Name,
			p.Chain.Why)
	case verb == ChainDispatch || verb == ChainApprove:
		return openByHand(l, p, verb, by)
	case verb == ChainRetry:
		return retryTasks(l, p)
	case verb == ChainReap && p.Task != nil:
		if l.Record(p.Task.Item).Claim == nil {
			return fault.Failed.Errorf("%s is %s, and no agent has it", p, p.Task.Stage)
		}
		reap(l, p, "it was reaped "+by)
	}
	return nil
}

func abort(l *ledger.Ledger, chain *model.Chain, why string) {
	for _, p := range chain.Tasks() {
		takeAway(l, p.Task, "its chain has ended: "+why)
	}
	for _, p := range chain.Places()[1:] {
		switch node := p.Node(); node.Stage {
		case model.StageRunning, model.StageStale, model.StageRetry:
			ledger.SetStage(l, p, model.StageAborted, "")
		case model.StagePending, model.StageGated:
			if node.Explain(model.StageReason{}); p.Task != nil {
				p.Task.Waiting = false
			}
		}
	}
	ledger.SetStage(l, model.Place{Chain: chain}, model.StageAborted, why)
}

func takeAway(l *ledger.Ledger, task *model.Task, why string) {
	lock := model.Lock{Item: task.Item}
	ledger.StopTurn(l, lock, why)
	l.Leniently(func() { ledger.EndClaim(l, lock, model.EndUnclaimed, why) })
}

// openByHand approves a gate, or forces it. Of a chain it takes the one that is next.
func openByHand(l *ledger.Ledger, p model.Place, verb ChainVerb, by string) error {
	if p.Wave == nil {
		next := list.Only(p.Chain.Places()[1:], func(part model.Place) bool {
			node := part.Node()
			return node.OpenedAt.IsZero() &&
				(verb == ChainApprove && node.Asked && !node.Approved || verb == ChainDispatch && part.Task == nil)
		})
		if len(next) == 0 || len(next) > 1 && verb == ChainApprove {
			return fault.Misused.Errorf("name the wave or task to %s; to see them, run: gh wake chain status %s",
				verb, p.Chain.Name)
		}
		p = next[0]
	}
	switch node := p.Node(); {
	case !node.OpenedAt.IsZero():
		l.Note("The gate of %s is open already", p)
	case p.Chain.Planned && model.ClearlyBefore(l.SaidAt(), p.Chain.StartedAt):
		return fault.Failed.Errorf("the plan on %s was shown only after this was said; read it, and then say so anew",
			p.Chain.Item)
	case verb == ChainApprove && !node.Gate.Approval:
		return fault.Misused.Errorf("%s needs no approval; to force its gate, run: gh wake chain dispatch %s %s", p,
			p.Chain.Name, p.Key())
	case verb == ChainDispatch && p.Task != nil && p.Wave.OpenedAt.IsZero():
		return fault.Misused.Errorf("the wave of %s is gated; to force that, run: gh wake chain dispatch %s %s", p,
			p.Chain.Name, p.Wave.Name)
	case verb == ChainDispatch:
		node.Approved, node.OpenedAt = true, l.Now
		l.Forget()
		logPlace(l, p, "forced", by)
	default:
		node.Approved = true
		logPlace(l, p, "approved", by)
	}
	return nil
}

// retryTasks sets the failed tasks of a chain or a wave going again, or one.
func retryTasks(l *ledger.Ledger, within model.Place) (err error) {
	failed := list.Only(within.Chain.Tasks(), func(p model.Place) bool {
		return p.Task.Stage == model.StageFailed &&
			(within.Wave == nil || within.Task == nil && p.Wave == within.Wave || p == within)
	})
	if len(failed) == 0 {
		l.Note("%s has no failed task", within)
	}
	notes := len(l.Notes)
	for _, p := range failed {
		err = errors.Join(err, publish.Retry(l, l.Spelled(p.Task.Item), ""))
	}
	l.Notes = l.Notes[:notes]
	return err
}
