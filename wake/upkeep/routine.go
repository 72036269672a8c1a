package upkeep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// GitHub refuses a longer title. The text leaves room for gh-wake's own lines.
const maxTitleBytes, maxTextBytes = 256, 64_000

// RunRoutines opens the issues that are due. The commit that decides one also moves its routine on, so it is
// opened once however many machines tick. Until one is due, nothing is read.
func RunRoutines(l *ledger.Ledger) {
	forgetRemoved(l)
	zone := cmp.Or(l.State.ZoneOf(""), time.UTC)
	for _, routine := range l.Config.Routines {
		next := func(after time.Time) time.Time { return routine.Schedule.Times.Next(after.In(zone)) }
		run := ledger.RoutineRun(l, routine.Name)
		if run.Schedule != routine.Schedule.Text {
			run.Schedule, run.Since, run.Problem = routine.Schedule.Text, l.Now, ""
			ledger.PutRoutineRun(l, run)
			l.Log(model.Event{
				Type: model.EventRoutine, Outcome: "scheduled",
				Detail: string(run.Name) + " is not due " + times.Until(next(l.Now)),
			})
		}
		if due := next(run.Since); !l.Now.Before(due) {
			runRoutine(l, routine, run, l.Now.In(due.Location()))
		}
		l.Recheck(next(l.Now).UTC())
	}
}

// forgetRemoved keeps a removed routine only while its issue is open, and without its schedule.
func forgetRemoved(l *ledger.Ledger) {
	for _, run := range l.State.Team.Routines {
		switch {
		case slices.ContainsFunc(l.Config.Routines, func(r model.Routine) bool { return r.Name == run.Name }):
		case !l.Record(run.Issue).Opened:
			l.State.Team.Routines, l.Changed = list.Without(l.State.Team.Routines,
				func(other model.RoutineRun) bool { return other.Name == run.Name }), true
		case run.Schedule != "":
			ledger.PutRoutineRun(l, model.RoutineRun{Name: run.Name, Since: run.Since, Issue: run.Issue})
		}
	}
}

// runRoutine deals with all the times that have passed at once. A failed read leaves the routine due.
func runRoutine(l *ledger.Ledger, routine model.Routine, run model.RoutineRun, today time.Time) {
	open, known := lastIsOpen(l.World, run)
	template := model.IssueTemplate{}
	if known && !open && routine.Template != "" {
		template, known = world.Ask(l.World, model.TemplateAt{Path: routine.Template}, l.Began.Add(-world.FeedMaxAge))
	}
	switch problem := prose.Scrub(template.Problem); {
	case !known, problem != "" && problem == run.Problem:
		return
	case problem != "":
		run.Problem = problem
		ledger.PutRoutineRun(l, run)
		l.Log(waits.Announcement(run.Wait()))
		return
	case open:
		l.Log(model.Event{
			Type: model.EventRoutine, Item: run.Issue, Outcome: "skipped",
			Detail: string(run.Name) + ": its last issue is still open",
		})
	default:
		l.Enqueue(model.Ref{}, "", issueOf(routine, template, today))
	}
	run.Since, run.Problem = l.Now, ""
	ledger.PutRoutineRun(l, run)
}

func lastIsOpen(w *world.World, run model.RoutineRun) (open, known bool) {
	if world.WaitsInOutbox(w, func(_ model.Write, issue model.RoutineIssue) bool { return issue.Routine == run.Name }) {
		return true, true
	} else if run.Issue.IsZero() {
		return false, true
	}
	item, known := w.ItemSince(run.Issue, w.Began)
	return item.State == model.Open, known
}

func issueOf(routine model.Routine, template model.IssueTemplate, today time.Time) model.RoutineIssue {
	fill := strings.NewReplacer("{date}", today.Format(time.DateOnly)).Replace
	title := prose.OneLine(fill(cmp.Or(routine.Title, template.Title, string(routine.Name))))
	return model.RoutineIssue{
		Routine: routine.Name, Title: prose.Cut(title, maxTitleBytes),
		Text:   prose.Cut(fill(strings.TrimSpace(template.Body+"\n\n"+routine.Body)), maxTextBytes),
		Labels: list.SortedSet(slices.Concat(template.Labels, routine.Labels)),
	}
}
