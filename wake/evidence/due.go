package evidence

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	// A head on which no machine gets anything to pass is tried so often, and on one machine so seldom.
	maxTries = 3
	triesGap = time.Hour
	// GitHub may show a pull request's earlier head for a moment after a push.
	pushLag = 2 * time.Minute
)

// Due lists the agents' pull requests that a machine should prove now: those that nobody handed in with a proof, and
// those whose proof has lost its meaning.
func Due(w *world.World, machine string) []model.Pull {
	if len(w.Config.Verify) == 0 || Stopped(w.State, w.Now) {
		return nil
	}
	return list.Only(Settled(w), func(pull model.Pull) bool {
		issue, _ := world.IssueWork(w, pull)
		record, a := w.Record(pull.Ref), Of(w, pull)
		last := cmp.Or(record.Proving, &model.Proving{})
		if last.Head != pull.Commit {
			last = &model.Proving{}
		}
		switch proof := a.Evidence.Proof; {
		case pull.Draft && !issue.Drafted, record.Parked != nil && record.Parked.Awaits == model.WaitTakenOver:
			return false
		case w.Now.Before(last.Until) && last.Machine != "" && last.Machine != machine:
			return false
		case a.Pending:
			return last.Tries < maxTries || last.Until.IsZero()
		case proof.Outcome == model.ProofRedBase:
			repair := OrderFor(w.Config, w.State, pull.Ref).Repair
			return baseHasMoved(w, pull, *proof) || !repair.Pull.IsZero() && repair != proof.Repair
		case proof.Outcome == model.ProofSetup:
			again := last.Machine != machine && last.Tries > 0 || w.Age(a.Evidence.At) > triesGap
			return baseHasMoved(w, pull, *proof) || last.Tries < maxTries && again
		}
		return false
	})
}

// Stopped reports whether a person has stopped the whole team, which also ends its proofs.
func Stopped(state model.State, now time.Time) bool {
	return slices.ContainsFunc(state.Team.Holds, func(h model.Hold) bool {
		return h.Account == "" && len(h.Except) == 0 && (h.ExpiresAt.IsZero() || now.Before(h.ExpiresAt))
	})
}

func baseHasMoved(w *world.World, pull model.Pull, proof model.Proof) bool {
	base, known := Health(w, pull.Ref.Repo, pull.Base)
	return known && base.Commit != proof.Base
}

// Settled lists the agents' pull requests in home that nobody is changing, and whose head GitHub shows.
func Settled(w *world.World) []model.Pull {
	pulls, _ := w.Pulls(w.Home)
	return list.Only(pulls, func(pull model.Pull) bool {
		issue, _ := world.IssueWork(w, pull)
		record := w.Record(pull.Ref)
		if world.Owner(w, pull) == "" || pull.FromFork || record.Claim != nil || issue.Claim != nil {
			return false
		}
		if pushed := record.Evidence; pushed != nil && pushed.Head != pull.Commit {
			w.PullsSince(w.Home, times.Earliest(pushed.At, w.Began))
			turn, _ := record.LastSpan()
			return turn.Head != pull.Commit || w.Age(pushed.At) > pushLag
		}
		return true
	})
}

// OrderFor returns what a machine needs to prove the work on an item of home.
func OrderFor(config model.Config, state model.State, item model.Ref) model.ProofOrder {
	order := model.ProofOrder{Tests: config.Tests, Limit: config.Limits.Verify, Passes: state.Proofs.Passes}
	order.Commands, _ = config.Commands(item.Repo, item.Repo)
	red := state.Proofs.Red
	if red == nil || red.Run == nil {
		return order
	}
	issue := state.Work[model.Lock{Item: red.Issue}]
	order.Red, order.IsRepair = red.Run, !item.IsZero() && (item == red.Issue || item == issue.Pull)
	pull := state.Work[model.Lock{Item: issue.Pull}]
	if last := cmp.Or(pull.Evidence, issue.Evidence); !order.IsRepair && !issue.Pull.IsZero() && last != nil {
		if proof := last.Proof; proof != nil && proof.Outcome == model.ProofPassed &&
			len(NotAllowed(*proof, slices.Concat(issue.Allowed, pull.Allowed))) == 0 {
			order.Repair = model.Repair{Pull: issue.Pull, Head: proof.Head}
		}
	}
	return order
}

// All assesses the agents' open pull requests, oldest first.
func All(w *world.World) (all []model.Assessment, known bool) {
	pulls, known := world.AllPulls(w)
	for _, pull := range pulls {
		if world.Owner(w, pull) != "" {
			all = append(all, Of(w, pull))
		}
	}
	return all, known
}
