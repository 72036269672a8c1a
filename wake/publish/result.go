package publish

import (
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

const taskResultBytes = 2000

// KeepResult keeps what an agent publishes about a task for the briefs of later ones. Unlike a report it is on
// GitHub anyway, so a public state branch may have it.
func KeepResult(l *ledger.Ledger, lock model.Lock, text string) {
	if p, is := world.TaskOf(l.World, lock.Item); is && lock.Duty == model.DutyWork && text != "" {
		p.Task.Result, l.Changed = prose.Cut(masked(prose.Cut(text, 2*taskResultBytes)), taskResultBytes), true
	}
}

// completeTask lets a chain go on after a task whose result is an answer, and reports whether it did. An issue
// that the chain has only adopted is somebody's, who decides whether the answer settles it.
func completeTask(l *ledger.Ledger, issue model.Ref) bool {
	p, is := world.TaskOf(l.World, issue)
	if is = is && p.Task.Made; is {
		ledger.SetStageFor(l, p, model.StageComplete,
			model.StageReason{Text: "its result is an answer", Code: model.CodeAnswered})
	}
	return is
}
