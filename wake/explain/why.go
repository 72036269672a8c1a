package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// WhyReport answers wake.Why. One of its fields is set.
type WhyReport struct {
	Now   time.Time
	Agent *signals.AgentVerdict
	Item  *ItemVerdict
}

// ItemVerdict says whether an item can be picked up, and why.
type ItemVerdict struct {
	Item     model.Ref
	Title    string
	Queued   bool            // it is in the backlog or in some agent's queue
	LeftOut  world.Exclusion // otherwise
	Reason   string          // continues a sentence that starts with the item
	Evidence []string
	Change   signals.Outlook
}

// VerdictOn says whether an item can be picked up, and why.
func VerdictOn(w *world.World, ref model.Ref) *ItemVerdict {
	item, known := w.Item(ref)
	verdict := &ItemVerdict{Item: ref}
	if !known {
		verdict.LeftOut, verdict.Reason = world.ExcludedUnreadable, "could not be read"
		return verdict
	}
	var duties []string
	for _, agent := range w.Roster().Members {
		for _, entry := range work.Duties(w, agent) {
			if entry.Item == ref && w.State.Work[entry.Lock()].Claim == nil {
				duties = append(duties,
					fmt.Sprintf("is in the queue of %s as %s: %s", agent.Name, entry.Kind, entry.Why))
			}
		}
	}
	found := backlog.Obstacle(w, item)
	if pull, open := w.OpenPull(ref); open && found.Kind == world.ExcludedPull {
		found.Why = pullStanding(w, pull)
	}
	switch {
	case found.Kind == "" && (len(duties) == 0 || work.RoutineOf(w, ref) == ""):
		verdict.Queued, verdict.Reason, verdict.Change.When = true, placeInBacklog(w, item), "an idle agent picks it up"
		takes := func(agent model.Member) bool { return work.Unfit(w, agent, item) == "" }
		if agents := w.Roster().Members; len(agents) > 0 && !slices.ContainsFunc(agents, takes) {
			verdict.Reason += ", but no agent may take it"
			verdict.Change.When = "a writer gives it to an agent, or .github/wake.yml lets one have it"
		} else if world.RoomForItems(w) <= 0 {
			verdict.Evidence, verdict.Change.When = append(verdict.Evidence, work.TooManyPulls(w)), deal.PullsLeave
		}
	case len(duties) > 0 && found.Kind != world.ExcludedClaimed:
		verdict.Queued, verdict.Reason, verdict.Change.When = true, duties[0], "that agent is woken for it"
		duties = duties[1:]
	default:
		verdict.LeftOut, verdict.Reason, verdict.Change = found.Kind, found.Why, itemOutlook(w, ref, found.Kind)
	}
	if backlog.NotOpen(w, item).Kind != world.ExcludedPrivate {
		verdict.Title = item.Title
		verdict.Evidence = append(itemEvidence(w, item, verdict.Reason), verdict.Evidence...)
	}
	for _, duty := range duties {
		verdict.Evidence = append(verdict.Evidence, "it "+duty)
	}
	if verdict.Queued {
		explainExposure(w, verdict)
	}
	return verdict
}

func placeInBacklog(w *world.World, item model.Item) string {
	free := backlog.FreeItems(w, backlog.MaxExamined, func(model.Item) bool { return true })
	if i := slices.IndexFunc(free, func(other model.Item) bool { return other.Ref == item.Ref }); i >= 0 {
		return fmt.Sprintf("is free, and number %d in the backlog", i+1)
	}
	return "is free, and far down the backlog"
}

func pullStanding(w *world.World, pull model.Pull) string {
	switch claim := w.State.Work[model.Lock{Item: pull.Ref, Duty: model.DutyReview}].Claim; {
	case claim != nil:
		return "is being reviewed by " + string(claim.Agent)
	case world.Owner(w, pull) == "":
		return "is a pull request that no agent owns or was asked to review"
	case pull.Draft:
		return "is a draft of " + string(world.Owner(w, pull))
	}
	return "waits for a person: " + waits.OfPull(w, pull).Why
}

// itemEvidence does not repeat a review that the reason names.
func itemEvidence(w *world.World, item model.Item, reason string) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if card, onBoard := world.CardOf(w, item.Ref); onBoard && !world.BoardIsSecret(w) {
		line := "in " + w.Board.Of(card).Release.Title
		if card.Ahead {
			line += " (the next release)"
		}
		if !card.Epic.IsZero() {
			line += " as a sub-issue of " + card.Epic.String()
		}
		if w.Board.Project == "" {
			card.Priority, _ = world.PriorityLabel(card.Labels)
		}
		if card.Status.Name != "" {
			line += ", Status " + card.Status.Name
		}
		if card.Priority != "" {
			line += ", Priority " + card.Priority
		}
		add("%s", line)
		if card.Unblocks > 0 {
			add("it blocks %s", prose.Plural(card.Unblocks, "issue"))
		}
	}
	if left := w.State.Team.Release.Left; slices.Contains(left.Items, item.Ref) {
		add("%s left it behind", left.Title)
	}
	if named := list.Without(item.NamedBlockers, func(ref model.Ref) bool {
		return world.SecretKin(w, item, ref) || item.HiddenBlockers
	}); len(named) > 0 {
		add("its text says that it depends on %s", strings.Join(list.Map(named, model.Ref.String), ", "))
	}
	if routine := work.RoutineOf(w, item.Ref); routine != "" {
		add("the routine %s opens no other issue while this is open", routine)
	}
	record := w.Record(item.Ref)
	if errand := record.Errand; errand != nil {
		add("%s asked %s to do it", model.Person(errand.By), errand.Agent)
	}
	if item.Author != "" {
		add("opened by %s", model.Person(item.Author))
	}
	if len(item.Labels) > 0 {
		add("labelled %s", strings.Join(item.Labels, ", "))
	}
	if claim := record.Claim; claim != nil {
		add("%s claimed it %s ago", claim.Agent, times.Short(w.Age(claim.TakenAt)))
	} else if record.Owner != "" {
		add("%s had it last", record.Owner)
	}
	for _, login := range item.Assignees {
		add("assigned to %s", model.Person(login))
	}
	for _, closer := range item.Closers {
		if closer.State == model.Open && closer.Ref.Repo == item.Ref.Repo {
			add("the open pull request %s would close it", closer.Ref)
		}
	}
	for _, lock := range model.LocksOf(item.Ref) {
		asking := w.Work(lock)
		for _, q := range list.Only(asking.Questions, asking.Waits) {
			add("%s", waits.OfQuestion(item.Ref, q).Why)
		}
	}
	for _, call := range list.Only(w.State.Team.Calls, func(c model.Call) bool { return c.Item == item.Ref }) {
		add("GitHub has not notified %s, under whose login that was posted; a run of the workflow %s does",
			model.Person(call.Login), model.TickWorkflow)
	}
	if counts := record.Counts; counts.Fruitless > 0 {
		add("%s since a person touched it, the last %d without progress", prose.Plural(counts.Turns, "turn"),
			counts.Fruitless)
	} else if counts.Turns > 0 {
		add("%s since a person touched it", prose.Plural(counts.Turns, "turn"))
	}
	for _, write := range w.State.Outbox {
		if write.Item == item.Ref {
			add("%s", strings.TrimSuffix(write.String()+" is in the outbox: "+write.Failure, ": "))
		}
	}
	proof := proofEvidence(w, record, reason)
	lines = append(lines, routingEvidence(w, item, reason+"\n"+strings.Join(proof, "\n"))...)
	return slices.Concat(lines, proof, record.Leftovers.Evidence(), work.DeclinesOf(w, item.Ref))
}

// proofEvidence says what is proven of an agent's pull request, or of an issue's.
func proofEvidence(w *world.World, record model.Work, reason string) []string {
	pull, open := w.OpenPull(record.Item)
	if !open {
		pull, open = world.PullOf(w, record)
	}
	if !open || world.Owner(w, pull) == "" {
		return nil
	}
	a := assessmentOf(w, pull.Ref)
	var way string
	if a.Landing != "" {
		way = "it is to land, and " + a.Landing
	} else if a.Caveat() != "" && !strings.Contains(reason, a.Caveat()) {
		way = "no merge is advised: " + a.Caveat()
	}
	a.Reviews = list.Without(a.Reviews, func(review string) bool {
		verdict, _, _ := strings.Cut(review, ",")
		return strings.Contains(reason+"\n"+way, verdict)
	})
	lines := append([]string{fmt.Sprintf("%s at %.12s is %s", pull.Ref, pull.Commit, a.Headline())}, a.Findings()...)
	if len(a.StandsOn) > 0 {
		lines = append(lines, "it stands on "+model.NameAll(a.StandsOn))
	}
	if way != "" {
		lines = append(lines, way)
	}
	return lines
}

var exclusionEnds = map[world.Exclusion]string{
	world.ExcludedClosed:     "it is reopened",
	world.ExcludedArchived:   "its card is restored",
	world.ExcludedElsewhere:  "it is added to the current release",
	world.ExcludedStatus:     "its card is moved to a ready column",
	world.ExcludedParked:     "a writer comments on it or retries it",
	world.ExcludedWaiting:    "a writer comments on it or runs that",
	world.ExcludedTakenOver:  "a person hands it back",
	world.ExcludedAssigned:   "it is unassigned",
	world.ExcludedDelivered:  "that pull request is closed",
	world.ExcludedLabel:      "the label is removed",
	world.ExcludedBlocked:    "its blockers are closed, or have proven pull requests",
	world.ExcludedParent:     "that is undone on its parent",
	world.ExcludedSubIssues:  "its sub-issues are closed",
	world.ExcludedUntrusted:  "a writer sets the label that backlog.trust-label names, or asks an agent to fix it",
	world.ExcludedUnlabelled: "it gets one of those labels",
	world.ExcludedQuestion:   "that is changed, or a writer asks an agent to do it",
	world.ExcludedErrand:     "that agent takes it, or windows.stale has passed",
	world.ExcludedChain:      "its chain moves on; see gh wake chain status",
	world.ExcludedPull:       "a check fails, it conflicts, or a writer comments on it",
	world.ExcludedEscalated:  "that agent takes it, or it is parked after all",
	world.ExcludedPlan:       "a person approves its plan, or drops that",
}

func itemOutlook(w *world.World, ref model.Ref, kind world.Exclusion) signals.Outlook {
	work := w.Record(ref)
	if kind == world.ExcludedClaimed && work.Claim != nil {
		return signals.Outlook{
			At:   world.RenewedAt(w, work).Add(w.Config.Windows.Stale),
			When: "the claim goes stale, unless its agent acts before",
		}
	}
	if again := work.DeliveredAt.Add(backlog.DeliveryGrace); kind == world.ExcludedDelivered && work.Pull.IsZero() &&
		again.After(w.Now) {
		return signals.Outlook{At: again}
	}
	if other, _ := world.Elsewhere(w, work.Lock()); other.Number != 0 && work.Parked == nil &&
		(kind == world.ExcludedClaimed || kind == world.ExcludedParked) {
		return signals.Outlook{At: other.Until, When: "that team lets it go, or has not renewed its claim"}
	}
	switch pull, open := w.OpenPull(ref); {
	case !open || kind != world.ExcludedPull:
	case world.Owner(w, pull) == "":
		return unownedOutlook(w, pull)
	case world.Cancelled(w, pull).Text != "":
		return signals.Outlook{When: "a person undoes that"}
	case evidence.Of(w, pull).State == model.PullHeld:
		return signals.Outlook{When: "a writer runs gh wake allow " + ref.String()}
	case readyToLand(w, ref):
		return signals.Outlook{
			When: "a person runs " + model.LandCommand(stack.Below(w, ref)) + ", or " + exclusionEnds[kind],
		}
	}
	if item, _ := w.Item(ref); item.State == model.Merged {
		return signals.Outlook{}
	} else if kind == world.ExcludedNew {
		return signals.Outlook{At: backlog.FinishedAt(w, item), When: "the wait is over; a claim need not wait"}
	}
	return signals.Outlook{When: exclusionEnds[kind]}
}

// explainExposure tells of an item that could be picked up, but for a workflow.
func explainExposure(w *world.World, verdict *ItemVerdict) {
	if pull, open := w.OpenPull(verdict.Item); open && !work.NeedsFix(w, pull) {
		return
	}
	if found := work.Exposure(w, model.Member{}, model.Entry{Item: verdict.Item}); found != nil {
		why := work.ExposedSignal(*found)
		verdict.Evidence, verdict.Change = append(verdict.Evidence, why.Evidence), why.Change
	}
}
