package work

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

var routineKind = kind{name: model.KindRoutine, find: routines, action: backlogKind.action}

// routines lists the open issues of routines. They need no card, as nobody is there to give them one.
func routines(w *world.World, agent model.Member) (entries []model.Entry) {
	for _, run := range w.State.Team.Routines {
		if !w.Record(run.Issue).Opened { // its record ends when it is closed
			continue
		}
		if item, known := w.Item(run.Issue); known && Unfit(w, agent, item) == "" &&
			w.Record(run.Issue).Errand == nil && cardlessObstacle(w, item).Kind == "" {
			why := "the routine " + string(run.Name) + " opened it"
			entries = append(entries, entryFor(item, model.KindRoutine, why, item.CreatedAt))
		}
	}
	return entries
}

// RoutineOf returns the routine whose latest issue this is, if any.
func RoutineOf(w *world.World, issue model.Ref) model.Name {
	for _, run := range w.State.Team.Routines {
		if run.Issue == issue && w.Record(issue).Opened {
			return run.Name
		}
	}
	return ""
}
