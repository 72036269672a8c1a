package landing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/world"
)

const notShownYet = "GitHub does not show its newest state yet"

// Step is what a landing needs next. At most one of its first three fields is set.
type Step struct {
	Plan    []model.Car // these must be proven together
	Prepare *model.Pull // this may need a rebase
	Merge   *model.Merging

	Rules model.MergeRules
	Base  string // its commit
	Fresh bool   // the first of the plan must be up to date
	// Waits says what the first of a plan waits for. Soon means that GitHub only needs a moment.
	Waits string
	Soon  bool
	Held  []model.Held // all that is wanted, and what each waits for

	members  []model.Consent // as [Select] returns them
	needless bool            // the base has all that the first of the plan would bring
}

// Next works out the step from the state and from GitHub. With nothing wanted, it reads nothing.
func Next(w *world.World) Step {
	members, held := Select(w)
	if len(members) == 0 {
		return Step{Held: held}
	}
	step, first := next(w, members)
	for _, member := range members {
		why := step.Waits
		if !first.IsZero() && member.Pull != first {
			why = "it lands after " + first.String()
		}
		step.Held = append(step.Held, model.Held{Pull: member.Pull, Reason: why})
	}
	step.Held = append(step.Held, held...)
	return step
}

func next(w *world.World, members []model.Consent) (step Step, first model.Ref) {
	branch, plan := evidence.BaseOf(w), w.State.Landing.Plan
	rules, sawRules := world.Ask(w, model.MergeRulesOf{Branch: branch}, w.Began.Add(-world.FeedMaxAge))
	base, sawBase := baseSince(w, w.Began)
	step = Step{Rules: rules, Base: base.Commit, members: members}
	switch {
	case w.Snapshot.Home.Viewer == model.ActionsBot:
		step.Waits = "a workflow's own token does not merge, as that would start no workflow; run gh wake land " +
			"or a bridge, or give the Action an App's token"
	case !sawRules || !sawBase:
		step.Waits = "the base or its rules could not be read"
	case rules.Forbidden != "":
		step.Waits = "a rule of " + branch + " forbids merging, and gh-wake bypasses none: " + rules.Forbidden
	case rules.Method == "" && !rules.Queue:
		step.Waits = "the repository allows this token no method of merging"
	case !mayStillLand(plan, members) || plan.Tree != base.Tree && !plan.Queued:
		step.Waits = withFailure("it must first be proven with the others on the newest base", w.State.Landing.Lease)
		for _, member := range members {
			pull, _ := w.OpenPull(member.Pull)
			step.Plan = append(step.Plan, train.CarOf(w, pull))
		}
	default:
		first = plan.Stops[0].Pull
		consent, _ := list.Find(members, func(c model.Consent) bool { return c.Pull == first })
		towardsMerge(w, consent, &step)
	}
	return step, first
}

func withFailure(why string, lease model.Lease) string {
	return strings.TrimSuffix(why+"; the last try failed: "+lease.Failure, "; the last try failed: ")
}

// mayStillLand reports whether all of a plan is still wanted. What has become so since waits for the next one.
func mayStillLand(plan *model.Plan, members []model.Consent) bool {
	return plan != nil && !slices.ContainsFunc(plan.Stops, func(stop model.Stop) bool {
		return !slices.ContainsFunc(members, func(c model.Consent) bool {
			return c.Pull == stop.Pull && c.Change == stop.Change
		})
	})
}

// towardsMerge finds the step for the first of a plan.
func towardsMerge(w *world.World, c model.Consent, step *Step) {
	// A word that was written a moment ago, or an edit of the issue, must still stop it.
	w.PullsSince(w.Home, w.Began)
	w.ActivitySince(w.Home, w.Began)
	pull, _ := w.OpenPull(c.Pull)
	a, own := evidence.OfChange(w, pull), stack.Of(w, c.Pull)
	if !a.Issue.IsZero() {
		w.ItemSince(a.Issue, w.Began)
	}
	state, _ := stateOf(w, c.Pull, w.Began)
	refusal, refused := list.Find(w.State.Landing.Refusals, func(r model.Refusal) bool {
		return r.Pull == c.Pull && r.Login == w.Snapshot.Home.Viewer && w.Now.Before(r.Until)
	})
	// Checks that ran on an older base say nothing of the merge. A merge queue runs the required ones itself.
	plan, rules := w.State.Landing.Plan, step.Rules
	untested := restsOnChecks(w, c) && !plan.Stops[0].Whole && (!rules.Queue || !pull.NeedsChecks)
	step.Fresh = untested || state.Status == model.MergeBehind || rules.UpToDate && !rules.Queue
	mayNeedRebase := len(own.Borrowed) > 0 || a.Moved || step.Fresh || !rules.Queue && rules.Method == model.ByRebase
	switch {
	case !w.AllRead(w.Home):
		step.Waits = "GitHub could not be read"
	case state.Queued:
		step.Waits = "it is in the merge queue"
	case refused:
		step.Waits = refusal.Why
	case state.State != model.Open || state.Head != pull.Commit:
		step.Waits, step.Soon = notShownYet, true
	case plan.Stops[0].Tree == plan.Tree:
		step.Waits, step.needless = "all its changes are on "+pull.Base+" already", true
	case mayNeedRebase && (a.Moved || a.Evidence.ReadyFor != step.Base):
		step.Prepare, step.Waits = &pull, withFailure("it must first be rebased", w.Record(c.Pull).Lease)
	case pull.Withheld:
		step.Waits, step.Soon = "it is being marked as ready", true
	case whyUnchecked(w, c, pull, a) != "":
		step.Waits = whyUnchecked(w, c, pull, a)
	case state.Status == model.MergeUnknown:
		step.Waits, step.Soon = "GitHub has not yet said whether it can merge", true
	case state.Status != model.MergeReady:
		step.Waits = cmp.Or(evidence.WhyNotGreen(w, pull),
			"GitHub shows it as "+string(state.Status)+" by a rule of "+pull.Base+", and gh-wake bypasses none")
		step.Soon = world.WaitsInOutbox(w, func(write model.Write, _ model.EvidenceNote) bool {
			return write.Item == c.Pull
		})
	default:
		step.Waits, step.Merge = "it is being merged", &model.Merging{
			Pull: c.Pull, Head: pull.Commit, Base: pull.Base, At: step.Base, Method: rules.Method, Queue: rules.Queue,
		}
	}
}

// Pulls assesses the agents' open pull requests for a person: those of the train first, and in its order.
func Pulls(w *world.World) (all []model.Assessment, known bool) {
	all, known = evidence.All(w)
	order, held := train.InOrder(w), Next(w).Held
	for i := range all {
		a := &all[i]
		waits, _ := list.Find(held, func(h model.Held) bool { return h.Pull == a.Pull })
		a.Aboard, a.Landing = train.IsAboard(w, a.Pull), waits.Reason
		if pull, _ := w.OpenPull(a.Pull); a.Pull.Repo == w.Home && a.Obstacle == "" {
			a.Obstacle = train.WhyUnsettled(w, pull)
		}
	}
	rank := func(a model.Assessment) int {
		at := slices.IndexFunc(order, func(pull model.Pull) bool { return pull.Ref == a.Pull })
		if at < 0 {
			return 2 * len(order)
		} else if !a.Aboard {
			return len(order) + at
		}
		return at
	}
	slices.SortStableFunc(all, func(a, b model.Assessment) int { return rank(a) - rank(b) })
	return all, known
}

// baseSince returns the base's commit and tree, as read since a time.
func baseSince(w *world.World, since time.Time) (model.BranchHealth, bool) {
	return world.Ask(w, model.HealthOf{Repo: w.Home, Branch: evidence.BaseOf(w)}, since)
}
