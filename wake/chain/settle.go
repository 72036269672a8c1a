package chain

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// SettleAll brings every chain up to date, so that a wave's end opens the next in the same tick.
func SettleAll(l *ledger.Ledger) {
	ProposePlans(l)
	for _, chain := range l.Chains() {
		switch {
		case chain.Ended():
		case chain.Build != nil:
			orderBuild(l, chain)
		default:
			settle(l, chain)
		}
	}
}

// settle moves one chain on as far as its issues and gates allow.
func settle(l *ledger.Ledger, chain *model.Chain) {
	// Nothing may complete while a task that was added by hand could be unseen.
	if !adoptAdditions(l, chain) {
		if chain.Stage != model.StagePaused {
			chain.Why = "its issues cannot be read"
		}
		return
	}
	if followRoot(l, chain); chain.Ended() {
		return
	}
	for _, p := range chain.Tasks() {
		followTask(l, p)
	}
	places := chain.ByKey()
	// A gate may name a later wave, so this goes on until nothing moves.
	for moved, rounds := true, 0; moved && rounds <= len(places); rounds++ {
		before := len(l.Events)
		for i := range chain.Waves {
			settleWave(l, model.Place{Chain: chain, Wave: &chain.Waves[i]}, places)
		}
		moved = len(l.Events) > before
	}
	complete := !slices.ContainsFunc(chain.Waves, func(w model.Wave) bool { return w.Stage != model.StageComplete })
	goesOn := slices.ContainsFunc(chain.Waves, func(w model.Wave) bool {
		return w.Stage != model.StageComplete && w.Stage != model.StagePartialFail && !doomed(places[w.Name], places)
	})
	switch p := (model.Place{Chain: chain}); {
	case complete:
		ledger.SetStage(l, p, model.StageComplete, "")
	case chain.Stage == model.StagePaused:
	case goesOn:
		ledger.SetStage(l, p, model.StageRunning, "")
	default:
		ledger.SetStage(l, p, model.StagePartialFail, "")
	}
}

// followRoot only pauses a chain whose issue was closed as completed, as a pull request can do that by accident.
func followRoot(l *ledger.Ledger, chain *model.Chain) {
	switch root, known := l.RecentItem(chain.Item); {
	case !known:
	case root.State == model.Closed && root.NotPlanned:
		abort(l, chain, "its issue was closed as not planned")
	case root.State == model.Closed && chain.Stage != model.StagePaused:
		ledger.SetStageFor(l, model.Place{Chain: chain}, model.StagePaused, rootClosed)
	case root.State == model.Open && chain.Code == model.CodeRootClosed:
		ledger.SetStage(l, model.Place{Chain: chain}, model.StageRunning, "")
	}
}

func settleWave(l *ledger.Ledger, p model.Place, places map[string]model.Place) {
	wave := p.Wave
	if shut := tryGate(l, p, places); shut.Text != "" {
		ledger.SetStageFor(l, p, model.StageGated, shut)
		return
	}
	if wave.Stage == model.StageGated {
		ledger.SetStage(l, p, model.StagePending, "")
	}
	var open, begun, failed int
	for i := range wave.Tasks {
		task := model.Place{Chain: p.Chain, Wave: wave, Task: &wave.Tasks[i]}
		switch stage := task.Task.Stage; {
		case stage == model.StageFailed:
			failed++
		case stage == model.StagePending || stage == model.StageRetry:
			explainTask(l, task, tryGate(l, task, places))
			if !doomed(task, places) {
				open++
			}
		case !stage.Done():
			open++
		}
		if task.Task.Attempts > 0 || task.Task.Stage != model.StagePending {
			begun++
		}
	}
	stage, why := model.StageRunning, wave.ToGo()
	switch undone := wave.Undone(); {
	case undone == 0:
		stage, why = model.StageComplete, ""
	case open == 0 && failed == 0:
		stage, why = model.StagePartialFail, "waits for a task that has failed"
	case open == 0:
		stage, why = model.StagePartialFail, "has "+prose.Plural(failed, "failed task")
	case begun == 0:
		stage, why = model.StagePending, "has "+prose.Plural(undone, "task")+" to start"
	}
	ledger.SetStage(l, p, stage, why)
}

var rootClosed = model.StageReason{
	Text: "its issue is closed; reopen that, or abort the chain", Code: model.CodeRootClosed,
}
