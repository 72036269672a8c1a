package ledger

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// SetStage changes a stage, and logs that.
func SetStage(l *Ledger, p model.Place, stage model.Stage, why string) {
	SetStageFor(l, p, stage, model.StageReason{Text: why})
}

// SetStageFor is [SetStage] with a reason that later decisions can recognise.
func SetStageFor(l *Ledger, p model.Place, stage model.Stage, why model.StageReason) {
	node := p.Node()
	node.Explain(why)
	if node.Stage == stage {
		return
	}
	node.Stage, node.Since = stage, l.Now
	event := model.Event{Type: model.EventChain, Item: node.Item, Outcome: string(stage), Detail: p.String()}
	switch {
	case p.Task != nil:
		event.Type, event.Agent = model.EventTask, l.Record(node.Item).Owner
		p.Task.Waiting = false
	case p.Wave != nil:
		event.Type = model.EventWave
	default:
		l.ForgetChains()
	}
	if node.Why != "" {
		event.Detail += ": " + node.Why
	}
	l.Log(event)
	l.Forget()
}

// BeginTask notes that an agent has the claim on a task.
func BeginTask(l *Ledger, ref model.Ref, name model.Name) {
	if p, is := world.TaskOf(l.World, ref); is && !p.Task.Stage.Done() {
		if p.Task.Stage == model.StageRetry || p.Task.Attempts == 0 {
			p.Task.Attempts++
		}
		SetStage(l, p, model.StageRunning, string(name)+" has it")
		if p.Wave.Stage == model.StagePending {
			SetStage(l, model.Place{Chain: p.Chain, Wave: p.Wave}, model.StageRunning, p.Wave.ToGo())
		}
	}
}
