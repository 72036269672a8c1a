package chain

import (
	"cmp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

const (
	planWave      = "plan"
	keptPlanNotes = 5
)

// proposed returns the chain of an issue's plan, if that waits for approval.
func proposed(w *world.World, issue model.Ref) (*model.Chain, bool) {
	return list.Find(w.Chains(), func(c *model.Chain) bool { return c.Item == issue && c.AwaitsApproval() })
}

func logPlan(l *ledger.Ledger, issue model.Ref, outcome string, by model.Login) {
	l.Log(model.Event{Type: model.EventPlan, Item: issue, Outcome: outcome, Detail: "by " + string(model.Person(by))})
}

func withNote(notes []string, note string) []string {
	if note == "" {
		return notes
	}
	return list.Tail(list.With(notes, note), keptPlanNotes)
}

// RequestPlan asks for an agent to split an issue.
func RequestPlan(l *ledger.Ledger, issue model.Ref, by model.Login, note string) error {
	work := l.Record(issue)
	if _, waiting := proposed(l.World, issue); waiting {
		return fault.Failed.Errorf("a plan for %s waits for approval; approve it, send it back or drop it, "+
			"as its comment says", issue)
	} else if work.Planning.UnderWay() {
		return addNote(l, work, note)
	} else if err := checkPlannable(l.World, issue); err != nil {
		return err
	}
	setPlanning(l, issue, "requested", model.Planning{Stage: model.PlanWanted, By: by, Notes: withNote(nil, note)})
	l.Note("The next free agent plans %s, and nothing is built before you approve", issue)
	return nil
}

// addNote takes a repeated request.
func addNote(l *ledger.Ledger, work model.Work, note string) error {
	if note != "" && (world.InLiveTurn(l.World, work) || work.Planning.Stage == model.PlanDrafted) {
		return fault.Failed.Errorf("%s is planning %s just now, and would not see this note; "+
			"give it when you approve the plan or send it back", work.Owner, work.Item)
	}
	if work.Parked != nil {
		ledger.Unpark(l, work.Lock(), "a plan was asked for again")
	}
	if note != "" {
		publish.ChangePlan(l, work.Item, func(plan *model.Planning) { plan.Notes = withNote(plan.Notes, note) })
	}
	l.Note("A plan for %s is wanted already, and its agent gets every note", work.Item)
	return nil
}

// setPlanning replaces an issue's planning, forgets what earlier turns have held against it, and logs the outcome.
func setPlanning(l *ledger.Ledger, issue model.Ref, outcome string, plan model.Planning) {
	work := l.Record(issue)
	plan.At, work.Planning = l.Now, &plan
	work.Parked, work.Counts, work.Declines, work.WasParked = nil, model.Counts{}, nil, ""
	work.Mirror, work.Escalation = work.Mirror.Undone(), nil
	l.PutWork(work)
	ledger.PushMirror(l, work.Lock())
	logPlan(l, issue, outcome, plan.By)
}

func checkPlannable(w *world.World, issue model.Ref) error {
	item, known := w.ItemSince(issue, w.Began)
	if !known {
		return w.Unreadable(issue.String())
	}
	found := backlog.FirstObstacle(w, item, backlog.NotOpen, world.Untrusted, backlog.Delivered)
	switch p, placed := world.PlaceOf(w, issue); {
	case item.IsPull:
		return fault.Misused.Errorf("%s is a pull request; name an issue", issue)
	case found.Kind != "":
		return fault.Failed.Errorf("%s cannot be planned: it %s", issue, found.Why)
	case !strings.EqualFold(issue.Repo.Owner(), w.Home.Owner()):
		return fault.Misused.Errorf("%s has another owner than %s, and so can be no chain here", issue, w.Home)
	case placed:
		return fault.Failed.Errorf("%s is part of %s; to split it, open a new issue and plan that", issue, p)
	case item.OpenSubIssues > 0:
		return fault.Failed.Errorf("%s has sub-issues already; to run those, use: gh wake chain start %[1]s", issue)
	case w.Record(issue).Claim != nil || world.Records(w).Turns[model.Lock{Item: issue}] != "":
		return fault.Failed.Errorf("%s is working on %s; to end that first, run: gh wake unclaim %[2]s",
			w.Record(issue).Owner, issue)
	}
	return nil
}

// PlanLabelled asks for plans of the issues on which a writer has set chains.plan-label.
func PlanLabelled(l *ledger.Ledger) {
	label := l.Config.Chains.PlanLabel
	for _, ref := range labelled(l.World, label) {
		plan := l.Record(ref).Planning
		if _, placed := world.PlaceOf(l.World, ref); placed || plan.UnderWay() {
			continue
		}
		item, _ := l.RecentItem(ref)
		labelling, found := model.LastLabelling(item, label)
		if !found || plan != nil && !model.ClearlyBefore(plan.At, labelling.At) ||
			!world.ActedInPerson(l.World, ref, labelling.Actor, labelling.ID, labelling.At) {
			continue
		}
		notes := l.Notes
		if err := RequestPlan(l, ref, labelling.Actor, ""); err != nil && !l.LacksFacts() {
			l.Warn("%s has the label %q, but is not planned: %v", ref, label, err)
		}
		l.Notes = notes
	}
}

// ProposePlans makes a chain of each plan whose issues are all there, and shows it to the people who can approve it.
func ProposePlans(l *ledger.Ledger) {
	for _, lock := range model.SortedLocks(world.Records(l.World).Plans) {
		work := l.Work(lock)
		plan := work.Planning
		switch {
		case plan.Stage != model.PlanDrafted || publish.TasksOnTheirWay(l.World, lock.Item) > 0:
		case len(plan.Tasks) == 0:
			publish.ChangePlan(l, lock.Item, func(plan *model.Planning) { plan.Stage = model.PlanWanted })
			ledger.Park(l, lock, "GitHub took none of the sub-issues of its plan")
		default:
			publish.ChangePlan(l, lock.Item, func(plan *model.Planning) {
				plan.Stage, plan.SentBack = model.PlanProposed, model.PlanDraft{}
			})
			for _, task := range plan.Tasks { // the chain holds them from here on
				if record := l.Record(task.Item); record.Parked != nil && record.Parked.PlanOf == lock.Item {
					record.Parked = nil
					l.PutWork(record)
				}
			}
			wait := waits.OfPlan(l.World, *Begin(l, chainOfPlan(l.World, lock.Item, plan.PlanDraft)))
			l.Log(waits.Announcement(wait))
			to := ledger.MentionOrDefer(l, lock.Item, model.WaitPlan, ledger.PeopleFor(l.World, work, plan.By))
			l.Enqueue(lock.Item, "", model.PlanNote{PlanDraft: plan.PlanDraft, Agent: work.Owner, To: to})
		}
	}
}

// chainOfPlan is one wave, in which each task waits for its own blockers. Those were filed before it, so there is
// no cycle.
func chainOfPlan(w *world.World, issue model.Ref, plan model.PlanDraft) model.Chain {
	chain := model.Chain{Node: nodeFor(w, issue, nameWithRepo(w, issue)), Planned: true}
	chain.Body = prose.Cut(plan.Summary, maxGoalBytes)
	wave := model.Wave{Node: nodeFor(w, issue, planWave)}
	wave.Gate.Approval, wave.Asked = true, true
	for _, task := range plan.Tasks {
		node := model.Node{Name: issueName(task.Item), Title: task.Title, Item: task.Item, Made: true, Placed: true}
		for _, blocker := range task.BlockedBy {
			if slices.ContainsFunc(wave.Tasks, func(t model.Task) bool { return t.Item == blocker }) {
				node.Gate.After = append(node.Gate.After, planWave+"/"+issueName(blocker))
			}
		}
		wave.Tasks = append(wave.Tasks, model.Task{Node: node})
	}
	chain.Waves = []model.Wave{wave}
	return chain
}

// toDecide is [proposed] for a person's decision, and says why there is none to make.
func toDecide(w *world.World, issue model.Ref) (*model.Chain, error) {
	switch chain, waiting := proposed(w, issue); {
	case waiting:
		return chain, nil
	case !w.Record(issue).Planning.UnderWay():
		return nil, fault.Failed.Errorf("no plan for %s waits for approval; to see what waits, run: gh wake status",
			issue)
	case w.Record(issue).Parked == nil:
		return nil, fault.Failed.Errorf("the plan for %s is not finished; wait for its comment", issue)
	}
	return nil, fault.Failed.Errorf("%s has no plan to approve: %s; for another try, run: gh wake plan %[1]s", issue,
		w.Record(issue).Parked.Reason)
}

// ApprovePlan lets the tasks of a plan start.
func ApprovePlan(l *ledger.Ledger, issue model.Ref, note string) error {
	chain, err := toDecide(l.World, issue)
	if err != nil {
		return err
	}
	if err := Steer(l, ChainApprove, model.Place{Chain: chain, Wave: &chain.Waves[0]}); err != nil {
		return err
	}
	chain.Note = note
	logPlan(l, issue, "approved", l.Actor())
	l.Note("The plan for %s is approved; to follow it, run: gh wake chain status %s", issue, chain.Name)
	return nil
}

// SendPlanBack closes the sub-issues of a plan, and asks for another.
func SendPlanBack(l *ledger.Ledger, issue model.Ref, note string) error {
	chain, err := toDecide(l.World, issue)
	if err != nil {
		return err
	}
	old := cmp.Or(l.Record(issue).Planning, &model.Planning{})
	discard(l, issue, chain, old.Tasks)
	setPlanning(l, issue, "sent back", model.Planning{
		Stage: model.PlanWanted, By: l.Actor(), Notes: withNote(old.Notes, note), SentBack: old.PlanDraft,
	})
	l.Note("The sub-issues of that plan are closed, and the next free agent plans %s anew", issue)
	return nil
}

// DropPlan closes the sub-issues of a plan that has not started, and leaves its issue as it was before.
func DropPlan(l *ledger.Ledger, issue model.Ref) error {
	chain, waiting := proposed(l.World, issue)
	old := cmp.Or(l.Record(issue).Planning, &model.Planning{})
	if !waiting && !old.UnderWay() {
		return fault.Failed.Errorf("no plan for %s is wanted or waits; to end one that runs, use: gh wake chain abort",
			issue)
	}
	ledger.StopTurn(l, model.Lock{Item: issue}, "its plan was dropped")
	ledger.EndClaim(l, model.Lock{Item: issue}, model.EndUnclaimed, "its plan was dropped")
	discard(l, issue, chain, old.Tasks)
	setPlanning(l, issue, "dropped", model.Planning{Stage: model.PlanDropped, By: l.Actor()})
	l.Note("The plan for %s is dropped and its sub-issues are closed, so it is an ordinary issue again", issue)
	return nil
}

// discard forgets a plan's chain, if it has one, and keeps its sub-issues from every queue until they are closed.
func discard(l *ledger.Ledger, issue model.Ref, chain *model.Chain, tasks []model.PlannedTask) {
	if chain != nil {
		run := chain.Run
		l.State.Chains = list.Without(l.State.Chains, func(c model.Chain) bool { return c.Run == run })
		l.ForgetChains()
	}
	for _, task := range tasks {
		record := l.Record(task.Item)
		record.Parked = &model.Parking{
			Reason: "the plan that it was filed for was not approved", Since: model.Moment{At: l.Now, Blind: true},
			Awaits: model.WaitFiled, PlanOf: issue,
		}
		l.PutWork(record)
		l.Enqueue(task.Item, "", model.Discard{})
	}
}
