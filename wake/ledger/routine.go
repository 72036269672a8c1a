package ledger

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// RoutineRun returns what is stored about a routine, or a blank record.
func RoutineRun(l *Ledger, name model.Name) model.RoutineRun {
	for _, run := range l.State.Team.Routines {
		if run.Name == name {
			return run
		}
	}
	return model.RoutineRun{Name: name}
}

// PutRoutineRun stores that.
func PutRoutineRun(l *Ledger, run model.RoutineRun) {
	runs := slices.Clone(l.State.Team.Routines)
	if at := slices.IndexFunc(runs, func(old model.RoutineRun) bool { return old.Name == run.Name }); at >= 0 {
		runs[at] = run
	} else {
		runs = append(runs, run)
	}
	l.State.Team.Routines, l.Changed = runs, true
}

// NoteRoutineIssue follows the opening of a routine's issue. Its text is the default branch's, and so is trusted.
func NoteRoutineIssue(l *Ledger, name model.Name, issue model.Ref) {
	run, record := RoutineRun(l, name), l.Record(issue)
	run.Issue, record.Opened = issue, true
	PutRoutineRun(l, run)
	l.PutWork(record)
	l.Log(model.Event{Type: model.EventRoutine, Item: issue, Outcome: "opened", Detail: string(name)})
}
