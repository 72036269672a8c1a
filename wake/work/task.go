package work

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

var taskKind = kind{name: model.KindTask, find: Tasks, pulse: model.PulseChainTask, action: backlogKind.action}

// Tasks lists the chains' tasks that an agent could start, in the order of their chains and waves.
func Tasks(w *world.World, agent model.Member) (entries []model.Entry) {
	for _, chain := range w.Chains() {
		for _, p := range chain.Tasks() {
			if stage := p.Task.Stage; chain.Ended() || p.Task.OpenedAt.IsZero() ||
				stage != model.StagePending && stage != model.StageRetry {
				continue
			}
			if item, known := w.Item(p.Task.Item); known && MayTake(w, agent, p.Task, item) &&
				backlog.TaskObstacle(w, item).Kind == "" {
				since := times.Latest(p.Task.OpenedAt, p.Task.Since)
				entries = append(entries, entryFor(item, model.KindTask, "it is the task "+p.String(), since))
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b model.Entry) int {
		return Preference(w, agent, b) - Preference(w, agent, a)
	})
	return entries
}

// MayTake reports whether a task is meant for an agent, by its name, family or labels.
func MayTake(w *world.World, agent model.Member, task *model.Task, item model.Item) bool {
	item.Labels = slices.Concat(item.Labels, task.Labels)
	return IsFor(w, agent, task) && (task.Agent != "" || Unfit(w, agent, item) == "")
}

// IsFor reports whether an agent has the name and the family that a task asks for.
func IsFor(w *world.World, agent model.Member, task *model.Task) bool {
	named, known := w.Roster().Find(task.Agent)
	return (task.Agent == "" || known && named.Name == agent.Leader) &&
		(task.Family == "" || prose.SameName(task.Family, agent.Family))
}
