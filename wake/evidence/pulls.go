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

// GitHub may show a pull request's earlier head for a moment after a push.
const pushLag = 2 * time.Minute

// StoppedAt returns when a person has stopped the whole team, which also ends its proofs. It is zero if nobody has.
func StoppedAt(state model.State) (at time.Time) {
	for _, hold := range state.Team.Holds {
		if hold.Account == "" && len(hold.Except) == 0 && hold.ExpiresAt.IsZero() {
			at = times.Latest(at, hold.SetAt)
		}
	}
	return at
}

// Settled lists the agents' pull requests in home that nobody is changing, and whose head GitHub shows.
func Settled(w *world.World) []model.Pull { return SettledIn(w, w.Home) }

// SettledIn is [Settled] for any repository.
func SettledIn(w *world.World, repo model.Repo) []model.Pull {
	pulls, _ := w.Pulls(repo)
	return list.Only(pulls, func(pull model.Pull) bool {
		issue, _ := world.IssueWork(w, pull)
		record := w.Record(pull.Ref)
		if world.Owner(w, pull) == "" || pull.FromFork || record.Claim != nil || issue.Claim != nil {
			return false
		}
		if pushed := record.Evidence; pushed != nil && pushed.Head != pull.Commit {
			w.PullsSince(repo, times.Earliest(pushed.At, w.Began))
			turn, _ := record.LastSpan()
			return turn.Head != pull.Commit || slices.Contains(pushed.Former, pull.Commit) || w.Age(pushed.At) > pushLag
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
	issue, repair := state.Work[model.Lock{Item: red.Issue}], RepairOf(state)
	order.Red, order.IsRepair = red.Run, !item.IsZero() && (item == red.Issue || item == repair)
	pull := state.Work[model.Lock{Item: repair}]
	if last := cmp.Or(pull.Evidence, issue.Evidence); !order.IsRepair && !repair.IsZero() && last != nil {
		if proof := last.Proof; proof != nil && proof.Outcome == model.ProofPassed &&
			len(NotAllowed(*proof, slices.Concat(issue.Allowed, pull.Allowed))) == 0 {
			order.Repair = model.Repair{Pull: repair, Head: proof.Head}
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
