package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// A larger change is of high risk.
const maxLowRiskLines = 400

// Of assesses the head of an agent's pull request.
func Of(w *world.World, pull model.Pull) model.Assessment {
	return world.Remember(world.MemoOf[map[model.Tip]model.Assessment](w), model.Tip{Pull: pull.Ref, Head: pull.Commit},
		func() model.Assessment { return withReviews(w, pull, assess(w, pull, true)) })
}

// OfChange assesses a pull request's own diff as it was last proven, wherever it must stand now. It leaves out
// the reviews and the obstacle, which a landing judges by its consent.
func OfChange(w *world.World, pull model.Pull) model.Assessment { return assess(w, pull, false) }

func assess(w *world.World, pull model.Pull, whereItStands bool) model.Assessment {
	issue, _ := world.IssueWork(w, pull)
	record := w.Record(pull.Ref)
	a := model.Assessment{
		Pull: pull.Ref, Issue: cmp.Or(issue.Item, record.Issue), Agent: world.Owner(w, pull), Title: pull.Title,
		Evidence: world.EvidenceOn(w, pull), Cost: issue.Cost + record.Cost, SentBack: record.SentBack,
		Moved: stack.Moved(w, pull),
	}
	known := true
	if pull.FromFork {
		judge(w, pull.Ref, &a, slices.Concat(issue.Allowed, record.Allowed))
	} else {
		known = judgeIn(w, pull.Ref, &a, issue, record)
	}
	place := stack.StandingOf(w, pull.Ref)
	for _, support := range place.Supports {
		a.StandsOn = append(a.StandsOn, support.Pull)
	}
	if stack.Of(w, pull.Ref).Draft && !pull.Draft {
		a.Draft = new(len(place.Supports) > 0 || a.Moved)
	}
	collision, collides := CollisionOf(w, pull)
	waits := stack.WhyWaiting(w, pull.Ref)
	switch {
	case record.Closing:
		a.State, a.Why, a.Pending = model.PullUnproven, "it is being closed", false
	case waits != "":
		a.State, a.Why, a.Pending = model.PullUnproven, waits, false
	case collides:
		a.State, a.Why = model.PullColliding, collision.String()
	default:
		judgeByGitHub(w, pull, &a, known)
		if a.Moved && (place.Lost() || whereItStands && (a.State != model.PullProven || !stack.OnlyLanded(w, pull))) {
			if place.Lost() || a.Evidence.Placed || !a.Pending { // or else it is its own head that is new
				a.Why = "what it stands on has changed, and it is not rebased yet"
			}
			a.State, a.Pending = model.PullUnproven, true
		}
	}
	if a.Pending && record.Lease.Failure != "" {
		a.Why += "; the last try failed: " + record.Lease.Failure
	}
	return a
}

// withReviews adds what reviewers have said, and why no merge is advised.
func withReviews(w *world.World, pull model.Pull, a model.Assessment) model.Assessment {
	verdicts := Verdicts(w, pull)
	a.Reviews = list.Map(verdicts, func(r model.Remark) string { return DescribeVerdict(w, r) })
	for _, word := range Approvals(w, pull) {
		a.Reviews = append(a.Reviews, string(model.Person(word.By))+" approved it")
	}
	a.Obstacle = obstacle(w, pull, a, verdicts)
	return a
}

// judgeByGitHub adds what GitHub shows to a proof. Known says whether the commands are.
func judgeByGitHub(w *world.World, pull model.Pull, a *model.Assessment, known bool) {
	switch failing := OwnFailures(w, pull); {
	case a.State == model.PullFailing || a.State == model.PullColliding:
	case ConflictsAlone(w, pull):
		a.State, a.Why = model.PullColliding, "it conflicts with "+pull.Base
	case a.Evidence.Proof != nil && a.Evidence.Proof.Outcome == model.ProofBlocked:
	case failing:
		a.State, a.Why = model.PullFailing, "its checks failed"
	case len(a.Commands.Verify) == 0 && known:
		a.State, a.Why = byChecks(w, pull)
	}
}

// OfWork assesses the work that is handed in under a claim, before it has a pull request or checks.
func OfWork(w *world.World, work model.Work) model.Assessment {
	issue := w.Record(work.Issue)
	a := model.Assessment{Agent: work.Owner, Evidence: *work.Evidence, Cost: work.Cost + issue.Cost}
	judgeIn(w, work.Item, &a, issue, work)
	if a.StandsOn = append(a.StandsOn, model.PullsOf(work.Evidence.On)...); len(work.Evidence.On) > 0 {
		a.Draft = new(true)
	}
	return a
}

// judge fills in what follows from the proof alone.
func judge(w *world.World, item model.Ref, a *model.Assessment, allowed []model.Content) {
	a.State, a.Why = model.PullUnproven, "gh-wake ran no tests, as .github/wake.yml has no verify"
	verifies := len(a.Commands.Verify) > 0
	if proof := a.Evidence.Proof; !verifies && proof != nil && proof.Run.Commands == a.Commands.Sum() {
		a.State, a.Why = stateOf(*proof, allowed) // a rebase has met a conflict
		return
	}
	if !verifies || !stands(w, a.Evidence.Proof, a.Commands) {
		if a.Evidence.Proof, a.Pending = nil, verifies; verifies {
			a.Why = "no machine has proven this commit yet"
		}
		if a.Risks = risksOfWork(a.Evidence, allowed); !a.Evidence.Size.OnlyDocs {
			a.Risks = append(a.Risks, "nothing shows that a test fails without it")
		}
		return
	}
	proof := *a.Evidence.Proof
	a.State, a.Why = stateOf(proof, allowed)
	a.Notes, a.Risks = notesOn(proof), append(risksOfWork(a.Evidence, allowed), risksOfProof(proof)...)
	if red := w.State.Proofs.Red; red != nil && red.Culprit != nil && red.Issue == item {
		a.Notes, a.Risks = nil, nil // a revert only takes the base back, its tests too
	}
	if _, open := w.OpenPull(proof.Repair.Pull); open {
		a.StandsOn = []model.Ref{proof.Repair.Pull}
	}
}

// stands reports whether a proof still counts: the commands are the same, and so is a repair that it rests on.
func stands(w *world.World, proof *model.Proof, commands model.Commands) bool {
	if proof == nil || proof.Run.Commands != commands.Sum() {
		return false
	} else if proof.Repair.Pull.IsZero() {
		return true
	} else if repair, open := w.OpenPull(proof.Repair.Pull); open {
		return repair.Commit == proof.Repair.Head
	}
	repair, _ := w.RecentItem(proof.Repair.Pull)
	return repair.State == model.Merged
}

// Alone assesses a proof by itself, as gh wake verify shows it.
func Alone(proof model.Proof, commands model.Commands, allowed []model.Content) model.Assessment {
	a := model.Assessment{
		Commands: commands, Evidence: model.Evidence{Head: proof.Head, Size: proof.Size, Proof: &proof},
		Notes: notesOn(proof),
	}
	a.State, a.Why = stateOf(proof, allowed)
	a.Risks = append(risksOfWork(a.Evidence, nil), risksOfProof(proof)...)
	return a
}

func stateOf(proof model.Proof, allowed []model.Content) (model.PullState, string) {
	failure := cmp.Or(proof.Run.Failure, &model.Failure{}).String()
	switch held := NotAllowed(proof, allowed); {
	case proof.Outcome == model.ProofFailed:
		return model.PullFailing, failure
	case proof.Outcome == model.ProofConflict:
		return model.PullColliding, failure
	case proof.Outcome == model.ProofRedBase:
		return model.PullUnproven, "the base fails by itself, so nothing is known of this change: " + failure
	case proof.Outcome == model.ProofBlocked:
		return model.PullUnproven, "what it stands on must be mended first: " + failure
	case proof.Outcome == model.ProofSetup:
		return model.PullUnproven, WhySetup(proof)
	case len(held) > 0:
		return model.PullHeld, "it changes how tests are run, in " + model.DescribePaths(model.PathsOf(held))
	case proof.Outcome == model.ProofPassed:
		return model.PullProven, "verify passes on it, merged with the base"
	}
	return model.PullUnproven, "verify found no tests to run"
}

// WhySetup says what is wrong with a machine on which nothing passes.
func WhySetup(proof model.Proof) string {
	failure := cmp.Or(proof.Run.Failure, &model.Failure{})
	if failure.Command == "" {
		return "its machine could not run verify: " + failure.How
	}
	return strings.TrimSuffix("verify passes on none of the base's recent commits, "+
		"so the base or the machine needs mending: "+failure.String()+"; "+failure.Cure, "; ")
}

// NotAllowed returns the changes to how tests are run that wait for a writer.
func NotAllowed(proof model.Proof, allowed []model.Content) []model.Content {
	return list.Without(proof.Tests.Runner, func(c model.Content) bool { return slices.Contains(allowed, c) })
}

func notesOn(proof model.Proof) []model.PullNote {
	tests, passed := proof.Tests, proof.Outcome == model.ProofPassed
	return slices.Concat(
		when(proof.Run.Flaky, model.NoteFlaky),
		when(tests.New == model.ChecksFailed, model.NoteFailWithout),
		when(tests.New == model.ChecksPassed, model.NotePassWithout),
		when(tests.BreaksOld != nil, model.NoteChangesTests),
		when(tests.Skips && tests.BreaksOld == nil, model.NoteSkipsTests),
		when(proof.Outcome == model.ProofNoTests || passed && tests.Code && tests.New == "", model.NoteNoTests),
	)
}

func risksOfProof(proof model.Proof) []string {
	tests := proof.Tests
	return slices.Concat(
		when(len(tests.Runner) > 0, "it changes how tests are run"),
		when(tests.BreaksOld != nil, "it changes what existing tests expect"),
		when(tests.Code && tests.New != model.ChecksFailed, "no test fails without its code"),
		when(tests.Removes, "it removes tests"),
		when(tests.Skips, "it switches existing tests off"),
		when(proof.Run.Flaky, "its tests were flaky"),
		when(tests.Dependencies, "it changes dependencies"),
	)
}

func risksOfWork(e model.Evidence, allowed []model.Content) []string {
	protected := slices.ContainsFunc(allowed, func(c model.Content) bool { return !c.Runner })
	return slices.Concat(
		when(protected, "it changes protected files"),
		when(e.Size.Added+e.Size.Removed > maxLowRiskLines, fmt.Sprintf("it has over %d lines", maxLowRiskLines)),
		when(e.Unsubmitted, "its agent ended without submit"),
	)
}

// when returns a list of one finding if that holds, and else an empty one.
func when[T any](holds bool, finding T) []T {
	if holds {
		return []T{finding}
	}
	return nil
}
