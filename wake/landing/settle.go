package landing

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	// The first of a plan may keep the others waiting for this long. Then it is left out for as long.
	stallsAfter = time.Hour
	// After a failure that may pass, a merge is tried again after this time.
	retryAfter = time.Minute
	// The base's checks are watched for this long after a landing.
	watchedFor = 3 * time.Hour
)

// CarryOn brings the landing up to date, and asks for its next merge if that is due.
func CarryOn(l *ledger.Ledger) Step {
	state := &l.State.Landing
	if !state.Active(l.Config.Land) {
		return Step{}
	} else if _, known := l.Pulls(l.Home); !known {
		return Step{}
	}
	// After a lost race, the state knows of a merge that is newer than what was read.
	if plan := l.Stored.Landing.Plan; plan != nil && !plan.MovedAt.After(l.Now) {
		l.PullsSince(l.Home, plan.MovedAt)
		baseSince(l.World, plan.MovedAt)
	}
	followMerges(l)
	followLeft(l)
	followConsents(l)
	step := Next(l.World)
	if plan := state.Plan; plan != nil && l.AllRead(l.Home) {
		members, first := step.members, plan.Stops[0]
		switch queued, _ := stateOf(l.World, first.Pull, l.Began); {
		case queued.Queued:
		case queued.State == model.Open && readsLag(l.World, *plan):
			step = Step{Waits: notShownYet, Soon: true, Held: step.Held}
		case !mayStillLand(plan, members) || step.Plan != nil:
			state.Left = &model.Plan{Commit: plan.Commit, Tree: plan.Tree, Stops: plan.Stops[:1], MovedAt: l.Now}
			state.Plan, l.Changed = nil, true
		case plan.Queued && queued.State == model.Open:
			refuse(l, first, "the merge queue has put it out")
		case step.needless:
			pull, _ := l.OpenPull(first.Pull)
			Withdraw(l, first.Pull)
			refuse(l, first, step.Waits+", so it was closed")
			ledger.CloseAsLanded(l, pull, "All the changes of "+pull.Ref.String()+" are on "+pull.Base+" already.")
		case step.Merge == nil && len(members) > 1 && l.Age(plan.MovedAt) > stallsAfter &&
			l.Snapshot.Home.Viewer != model.ActionsBot:
			refuse(l, first, step.Waits)
		}
		if state.Plan == nil {
			step = Next(l.World)
		}
	}
	if ledger.DropEffects(l, func(model.Merging) bool { return true }); step.Merge != nil {
		l.Effects = append(l.Effects, *step.Merge)
	}
	return step
}

// readsLag reports whether GitHub's answers about a plan differ in age. Giving the plan up would then leave a merge
// unrecorded.
func readsLag(w *world.World, plan model.Plan) bool {
	first, age := plan.Stops[0], w.Age(plan.MovedAt)
	base, _ := baseSince(w, w.Began)
	_, open := w.OpenPull(first.Pull)
	seemsMerged := !open || base.Tree == first.Tree && base.Tree != plan.Tree
	// After a lost race, the base was read before a merge that the state already has. Another machine may be making
	// the next just now.
	baseLags := base.Commit != plan.Commit &&
		slices.ContainsFunc(w.State.Landing.Landed, func(l model.Landed) bool { return l.Before == base.Commit })
	return seemsMerged && age <= stallsAfter || baseLags && age < retryAfter
}

// refuse leaves a pull request out for a while. The rest is proven anew without it.
func refuse(l *ledger.Ledger, stop model.Stop, why string) {
	state, why := &l.State.Landing, prose.Scrub(why)
	state.Refusals = list.With(state.Refusals,
		model.Refusal{Pull: stop.Pull, Change: stop.Change, Why: why, Until: l.Now.Add(stallsAfter)})
	state.Plan = nil
	l.Log(model.Event{Type: model.EventLanding, Item: stop.Pull, Outcome: "refused", Detail: why})
}

// followMerges takes what was merged off the plan, whoever has merged it.
func followMerges(l *ledger.Ledger) {
	state := &l.State.Landing
	for state.Plan != nil {
		merged, _ := stateOf(l.World, state.Plan.Stops[0].Pull, l.Began)
		if merged.State != model.Merged {
			return
		}
		state.Plan = recordLanded(l, *state.Plan, merged)
	}
}

// followLeft records a merge that was under way when its plan was given up.
func followLeft(l *ledger.Ledger) {
	state := &l.State.Landing
	if state.Left == nil {
		return
	}
	left, pull := *state.Left, state.Left.Stops[0].Pull
	recorded := slices.ContainsFunc(state.Landed, func(landed model.Landed) bool { return landed.Pull == pull })
	switch merged, known := stateOf(l.World, pull, l.Began); {
	case !recorded && merged.State == model.Merged:
		recordLanded(l, left, merged)
		state.Unproven = len(l.Config.Verify) > 0 // only the whole plan was proven
	case !recorded && (!known || l.Age(left.MovedAt) < retryAfter):
		return
	}
	state.Left, l.Changed = nil, true
}

// recordLanded takes in the first merge of a plan, and returns the rest of that.
func recordLanded(l *ledger.Ledger, plan model.Plan, merged model.MergeState) (rest *model.Plan) {
	state, stop := &l.State.Landing, plan.Stops[0]
	l.PullsSince(l.Home, l.Began)
	today := list.Without(state.Landed, func(old model.Landed) bool { return l.Age(old.At) > times.OneDay })
	state.Landed = list.With(today,
		model.Landed{Stop: stop, Before: plan.Commit, Commit: merged.Commit, Head: merged.Head, At: l.Now})
	if state.Unproven = len(l.Config.Verify) > 0; len(plan.Stops) > 1 {
		rest = &model.Plan{Commit: merged.Commit, Tree: stop.Tree, Stops: plan.Stops[1:], MovedAt: l.Now}
	} else if base, _ := baseSince(l.World, l.Began); base.Tree == stop.Tree {
		state.Unproven = false
	}
	Withdraw(l, stop.Pull)
	l.Log(model.Event{
		Type: model.EventLanding, Agent: stop.Agent, Item: stop.Pull, Outcome: Merged, Detail: merged.Commit,
	})
	l.ItemSince(stop.Pull, l.Began)
	if !stop.Issue.IsZero() {
		if issue, known := l.ItemSince(stop.Issue, l.Began); !known || issue.State == model.Open {
			l.Enqueue(stop.Issue, "", model.Closing{Why: stop.Pull.String() + " has landed."})
		}
	}
	return rest
}

// Merged is the outcome of the [model.EventLanding] that records gh-wake's own merge.
const Merged = "merged"

func followConsents(l *ledger.Ledger) {
	state := &l.State.Landing
	for _, consent := range state.Consents {
		pull, open := l.OpenPull(consent.Pull)
		if !open {
			l.PullsSince(l.Home, times.Earliest(consent.At, l.Began))
			Withdraw(l, consent.Pull)
		} else if why := lapse(l.World, consent, pull); why != "" {
			l.PullsSince(l.Home, l.Began)
			Withdraw(l, consent.Pull)
			l.Log(model.Event{Type: model.EventLanding, Item: consent.Pull, Outcome: "lapsed", Detail: why})
		}
	}
	state.Refusals = list.Without(state.Refusals, func(r model.Refusal) bool { return !l.Now.Before(r.Until) })
}

// RecordMerge takes in GitHub's answer to a merge. That it has happened is only believed when GitHub shows it.
func RecordMerge(l *ledger.Ledger, merging model.Merging, err error) {
	state := &l.State.Landing
	if state.Plan == nil || state.Plan.Stops[0].Pull != merging.Pull {
		return
	}
	plan, stop := *state.Plan, state.Plan.Stops[0]
	if now, _ := stateOf(l.World, stop.Pull, l.Began); now.State == model.Merged {
		return
	}
	pause := model.Refusal{
		Pull: stop.Pull, Change: stop.Change, Login: l.Snapshot.Home.Viewer, Until: l.Now.Add(retryAfter),
	}
	switch {
	case err == nil && merging.Queue:
		plan.Queued, state.Plan, l.Changed = true, &plan, true
		return
	case err == nil, errors.Is(err, model.ErrMoved):
		base, _ := baseSince(l.World, l.Began)
		if base.Commit != merging.At {
			return
		}
		pause.Why, pause.Until = notShownYet, l.Now.Add(5*time.Second)
	case fault.Of(err) == fault.Misused:
		refuse(l, stop, "GitHub has refused to merge it: "+err.Error())
		return
	case fault.Of(err) == fault.Denied:
		pause.Why, pause.Until = prose.Scrub(err.Error()), l.Now.Add(stallsAfter)
	default:
		pause.Why = prose.Scrub(err.Error())
	}
	state.Refusals, l.Changed = list.With(state.Refusals, pause), true
}

// RecordPlan takes in the proof of what is to land.
func RecordPlan(l *ledger.Ledger, job model.Job, base string, built model.Built) {
	state, wanted := &l.State.Landing, Wanted(l.World)
	if state.Plan != nil || slices.ContainsFunc(state.Landed, func(landed model.Landed) bool {
		return slices.ContainsFunc(job.Cars, func(car model.Car) bool { return car.Pull == landed.Pull })
	}) {
		return // another machine was quicker
	}
	for _, car := range job.Cars {
		collision, collides := list.Find(built.Collisions, func(c model.Collision) bool { return c.Pull == car.Pull })
		if why := built.Unsure; collides || why != "" {
			refuse(l, model.Stop{Pull: car.Pull, Change: car.Change}, cmp.Or(why, collision.String()))
		}
	}
	plan := model.Plan{Commit: base, Tree: built.BaseTree, MovedAt: l.Now}
	for _, stop := range built.Stops {
		pull, _ := l.OpenPull(stop.Pull)
		consent, _ := list.Find(wanted, func(c model.Consent) bool { return c.Pull == stop.Pull })
		issue, _ := world.IssueWork(l.World, pull)
		stop.Issue, stop.Agent, stop.Title = issue.Item, world.Owner(l.World, pull), pull.Title
		stop.Mirror, stop.Policy, stop.Heads = issue.Mirror, consent.Policy, world.EvidenceOn(l.World, pull).Heads()
		plan.Stops = append(plan.Stops, stop)
	}
	if len(plan.Stops) > 0 {
		state.Plan = &plan
	}
	l.Changed = true
	l.Forget()
}

// Recent returns the merges after which a red base is held against a landing.
func Recent(w *world.World) []model.Landed {
	return list.Only(w.State.Landing.Landed, func(landed model.Landed) bool { return w.Age(landed.At) < watchedFor })
}

// WatchBase looks for a check that fails on the base since a landing, and for the merge that has broken it.
func WatchBase(l *ledger.Ledger) {
	recent := Recent(l.World)
	// In the middle of a landing, the base is at a tree that nobody has promised anything of.
	if plan := l.State.Landing.Plan; len(recent) == 0 || l.State.Proofs.Red != nil ||
		plan != nil && l.Age(plan.MovedAt) < retryAfter && len(l.Config.Verify) > 0 {
		return
	}
	base, _ := evidence.Health(l.World, l.Home, evidence.BaseOf(l.World))
	for _, check := range base.Checks {
		if check.State != model.ChecksFailed || evidence.OverQuota(check.Says) {
			continue
		}
		if culprit, ours := brokeCheck(l.World, recent, check.Name); ours && l.AllRead(l.Home) {
			ledger.NoteRedBase(l, recent[len(recent)-1].Pull, model.RedBase{
				Commit: base.Commit, Check: model.Check{Name: check.Name, Says: check.Says},
				Culprit: culprit, AfterLanding: true,
			})
			return
		}
	}
}

// brokeCheck reports whether a check has failed ever since one of some merges. It names that one only if the check
// shows that: it fails there, and had passed just before, or had no other merge of ours to fail on.
func brokeCheck(w *world.World, landed []model.Landed, check string) (culprit *model.Landed, ours bool) {
	stateAt := func(commit string) model.Checks {
		health, _ := evidence.Health(w, w.Home, commit)
		return health.StateOf(check)
	}
	for i, merge := range slices.Backward(landed) {
		if stateAt(merge.Commit) != model.ChecksFailed {
			return nil, false
		}
		switch before, follows := stateAt(merge.Before), i > 0 && landed[i-1].Commit == merge.Before; {
		case before == model.ChecksPending, before == model.ChecksFailed && !follows:
			return nil, false
		case before == model.ChecksPassed || !follows:
			return &merge, true
		case before != model.ChecksFailed:
			return nil, true
		}
	}
	return nil, false
}
