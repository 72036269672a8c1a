package publish

import (
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// With these, the largest plan fits one comment.
const (
	shownTaskBytes   = 1500
	planSummaryBytes = 6000
)

// Plans reports whether an agent holds the claim to plan an issue.
func Plans(w *world.World, name model.Name, lock model.Lock) bool {
	work := w.Work(lock)
	return world.HoldsClaim(w, name, lock) && work.Claim.Kind == model.KindPlan && work.Planning.UnderWay()
}

// TasksOnTheirWay counts the sub-issues of a plan that are still in the outbox.
func TasksOnTheirWay(w *world.World, issue model.Ref) int {
	return len(list.Only(w.State.Outbox, func(write model.Write) bool {
		message, _ := write.Message.(model.NewIssue)
		return message.Planned && message.Parent == issue
	}))
}

func tasksFiled(w *world.World, issue model.Ref) int {
	return len(w.Record(issue).Planning.Tasks) + TasksOnTheirWay(w, issue)
}

// PlanFull is the refusal of one sub-issue too many.
func PlanFull(w *world.World, issue model.Ref) error {
	if tasksFiled(w, issue) < model.MaxPlanTasks {
		return nil
	}
	return fault.Denied.Errorf("a plan has at most %d sub-issues; name what is left in the body of gh wake submit",
		model.MaxPlanTasks)
}

// ChangePlan stores a changed copy of an issue's planning.
func ChangePlan(l *ledger.Ledger, issue model.Ref, change func(*model.Planning)) {
	work := l.Record(issue)
	plan := *work.Planning
	change(&plan)
	work.Planning = &plan
	l.PutWork(work)
}

// addToPlan follows the arrival of a plan's sub-issue.
func addToPlan(l *ledger.Ledger, issue model.NewIssue, made model.Ref) {
	if !l.Record(issue.Parent).Planning.UnderWay() {
		l.Enqueue(made, "", model.Discard{})
		return
	}
	ChangePlan(l, issue.Parent, func(plan *model.Planning) {
		plan.Tasks = list.With(plan.Tasks, model.PlannedTask{
			Item: made, Title: issue.Title, Text: FitToPost(l.World, issue.Text, shownTaskBytes),
			BlockedBy: issue.BlockedBy,
		})
	})
	work := l.Record(made)
	parked := *work.Parked
	parked.PlanOf, work.Parked = issue.Parent, &parked
	l.PutWork(work)
}

// SumUpPlan keeps what an agent says of its plan as a whole.
func SumUpPlan(l *ledger.Ledger, issue model.Ref, words model.Submission) error {
	if words.Body == "" && tasksFiled(l.World, issue) == 0 {
		return fault.Misused.Errorf("the plan has no sub-issue; open each with gh wake file --sub-issue, " +
			"or say with --body why none is needed")
	}
	ChangePlan(l, issue, func(plan *model.Planning) { plan.Summary = FitToPost(l.World, words.Body, planSummaryBytes) })
	return nil
}

// HandInPlan ends the claim of an agent that has planned, and reports whether it has anything to show.
// Words without a sub-issue are posted as an answer.
func HandInPlan(l *ledger.Ledger, issue model.Ref) bool {
	work := l.Record(issue)
	name, summary := work.Claim.Agent, work.Planning.Summary
	switch {
	case tasksFiled(l.World, issue) > 0:
		ChangePlan(l, issue, func(plan *model.Planning) { plan.Stage = model.PlanDrafted })
		ledger.NoteAsked(l, work.Lock())
		ledger.EndClaim(l, work.Lock(), model.EndDone, "")
	case summary != "":
		ChangePlan(l, issue, func(plan *model.Planning) { plan.Summary = "" })
		ledger.ParkForPerson(l, work.Lock(), model.WaitAnswer, string(name)+" has split nothing off: "+summary)
		l.Enqueue(issue, name, model.AgentComment{Result: true, Text: summary + "\n\n" +
			"_There are no sub-issues. To have this built as it is, comment `/wake plan drop`._"})
	default:
		return false
	}
	return true
}
