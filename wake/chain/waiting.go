package chain

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// explainTask says why a task has not started, and marks one that is past its deadline.
func explainTask(l *ledger.Ledger, p model.Place, shut model.StageReason) {
	task := p.Task
	if shut.Text != "" {
		task.Why, task.Code = shut.Text, shut.Code
		return
	}
	task.Explain(whyNotStarted(l.World, task))
	if !task.Waiting && p.Chain.Stage != model.StagePaused &&
		l.Age(times.Latest(task.OpenedAt, task.Since)) > l.Config.Chains.StartWithin {
		task.Waiting = true
		logPlace(l, p, "waiting", task.Why)
	}
}

func whyNotStarted(w *world.World, task *model.Task) model.StageReason {
	item, known := w.Item(task.Item)
	suited := list.Only(w.Roster().Members, func(m model.Member) bool {
		return work.MayTake(w, m, task, item) && signals.Participation(w, m) == model.Active
	})
	ready := list.Only(suited, func(m model.Member) bool {
		_, running := signals.RunningTurn(w, m.Name)
		return running || signals.Ready(w, m, false).On
	})
	reachable := list.Only(ready, func(m model.Member) bool {
		return (m.Routed || signals.Active(w, m).On) && !w.State.Agents[m.Name].Unanswered
	})
	switch found := backlog.TaskObstacle(w, item); {
	case !known:
		return because("its issue cannot be read")
	case found.Kind != "":
		return because("it %s", found.Why)
	case len(suited) == 0:
		return because("it is for %s, and the roster has no such active agent", task.Takers())
	case len(ready) == 0:
		return because("no agent for it is ready; %s: %s", suited[0].Name, signals.Ready(w, suited[0], false).Evidence)
	case len(reachable) == 0:
		return because("no bridge answers for %s or any other agent for it", ready[0].Name)
	case world.RoomForItems(w) <= 0:
		return model.StageReason{Text: work.TooManyPulls(w)}
	case !slices.ContainsFunc(reachable, func(m model.Member) bool {
		return !work.Declined(w, m.Name, model.Entry{Item: task.Item, Kind: model.KindTask})
	}):
		return model.StageReason{Text: work.LastDecline(w, reachable[0].Name)}
	}
	return allBusy
}

var allBusy = model.StageReason{Text: "it waits for a running bridge with a free agent", Code: model.CodeAllBusy}

// WarnOfMissingAgents names the tasks of a definition that are for nobody on the roster. That agent may yet join.
func WarnOfMissingAgents(w *world.World, definition model.Definition) {
	for _, wave := range definition.Chain.Waves {
		for _, task := range wave.Tasks {
			takes := func(agent model.Member) bool { return work.IsFor(w, agent, &task) }
			if agents := w.Roster().Members; len(agents) > 0 && !slices.ContainsFunc(agents, takes) {
				w.Warn("the task %s of the chain %s is for %s, and the roster has no such agent; "+
					"mend the name, or join one", task.Name, definition.Name, task.Takers())
			}
		}
	}
}
