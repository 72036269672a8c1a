package wake

import (
	"cmp"
	"maps"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// A team that has gone keeps its parked items from the others for this long.
const sharedParkingLasts = 7 * times.OneDay

// Sharing works out the [model.SharedClaims] that follow from a plan.
//
// Those of home's own items change in the same push as the state. For another repository's item, the claim is
// shared before it is stored and withdrawn after its end is stored. So whatever crashes, a stored claim is shared.
type Sharing struct {
	Input  // with the state before
	After  model.State
	Events []model.Event
}

// held returns what a state has of a repository's items. A turn keeps its lock after the claim has ended.
func (s Sharing) held(state model.State, repo model.Repo) map[model.Lock]model.SharedClaim {
	held, home := map[model.Lock]model.SharedClaim{}, s.Snapshot.Home
	add := func(lock model.Lock, agent model.Name) {
		if lock.Item.Repo != repo {
			return
		}
		claim := model.SharedClaim{
			Number: lock.Item.Number, Duty: lock.Duty, Team: home.TeamIn(repo), Agent: agent, Parked: agent == "",
		}
		if claim.Parked {
			claim.Until = s.Now.Add(sharedParkingLasts)
		} else { // long enough for a turn, and then for the claim to go stale
			claim.Branch, claim.Until = state.Work[lock].Branch, s.Now.Add(s.Config.Limits.Turn+s.Config.Windows.Stale)
		}
		if repo != home.Repo {
			if item, _ := s.Snapshot.Items[lock.Item].Get(); !home.Private || item.Private {
				claim.Home = home.Repo
			}
			claim.Seq = state.Team.Seq - 1 // a process with an older state must leave it alone
		}
		held[lock] = claim
	}
	for lock, work := range state.Work {
		if work.Claim != nil {
			add(lock, work.Claim.Agent)
		} else if work.Parked != nil {
			add(lock, "")
		}
	}
	for name, agent := range state.Agents {
		if agent.Pulse.Live() {
			add(agent.Pulse.Claimed.Lock(), name)
		}
	}
	return held
}

func sameHolder(a, b model.SharedClaim) bool {
	return a.Agent == b.Agent && a.Parked == b.Parked && a.Branch == b.Branch
}

// Changes reports whether the plan takes or gives up anything in a repository.
func (s Sharing) Changes(repo model.Repo) bool {
	return !maps.EqualFunc(s.held(s.State, repo), s.held(s.After, repo), sameHolder)
}

// Starting returns the locks of a repository under which the plan takes a claim or begins a turn.
func (s Sharing) Starting(repo model.Repo) (locks []model.Lock) {
	for _, event := range s.Events {
		if event.Item.Repo == repo && (event.Type == model.EventClaimTaken || event.Type == model.EventPulseTaken) {
			locks = append(locks, list.Only(model.LocksOf(event.Item), func(lock model.Lock) bool {
				claim := s.After.Work[lock].Claim
				return claim != nil && claim.Agent == event.Agent
			})...)
		}
	}
	return locks
}

// split returns this team's claims by their locks, and the others' that have not run out.
func (s Sharing) split(
	repo model.Repo, all []model.SharedClaim,
) (own map[model.Lock]model.SharedClaim, others []model.SharedClaim) {
	own = map[model.Lock]model.SharedClaim{}
	for _, claim := range all {
		if claim.Team == s.Snapshot.Home.TeamIn(repo) {
			own[model.Lock{Item: model.Ref{Repo: repo, Number: claim.Number}, Duty: claim.Duty}] = claim
		} else if claim.Stands(s.Now) {
			others = append(others, claim)
		}
	}
	return own, others
}

func joined(own map[model.Lock]model.SharedClaim, others []model.SharedClaim) []model.SharedClaim {
	return slices.SortedFunc(slices.Values(slices.AppendSeq(others, maps.Values(own))),
		func(a, b model.SharedClaim) int {
			return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Duty, b.Duty), cmp.Compare(a.Team, b.Team))
		})
}

// Reserved returns another repository's shared claims with those that the plan is [Sharing.Starting].
func (s Sharing) Reserved(repo model.Repo, all []model.SharedClaim) []model.SharedClaim {
	own, others := s.split(repo, all)
	held := s.held(s.After, repo)
	for _, lock := range s.Starting(repo) {
		claim := held[lock]
		claim.Seq = max(own[lock].Seq, s.State.Team.Seq)
		own[lock] = claim
	}
	return joined(own, others)
}

// Settled returns a repository's shared claims as the state after the plan has them, and whether those of this team
// differ. It renews a claim well before a new turn could outlast it.
func (s Sharing) Settled(repo model.Repo, all []model.SharedClaim) (next []model.SharedClaim, changed bool) {
	own, others := s.split(repo, all)
	held := s.held(s.After, repo)
	maps.DeleteFunc(held, func(lock model.Lock, claim model.SharedClaim) bool {
		return !claim.Parked && slices.ContainsFunc(others, func(other model.SharedClaim) bool {
			return other.Number == claim.Number && other.Duty == lock.Duty && !other.Parked
		})
	})
	for lock, old := range own {
		claim, stays := held[lock]
		renewAt := claim.Until.Add(-s.Config.Windows.Stale / 2)
		if claim.Parked {
			renewAt = claim.Until.Add(-sharedParkingLasts / 2)
		}
		onItsWay := old.Team != "" && old.Seq >= s.After.Team.Seq && old.Stands(s.Now)
		if onItsWay || stays && sameHolder(old, claim) && old.Until.After(renewAt) {
			held[lock] = old
		}
	}
	return joined(held, others), !maps.Equal(held, own)
}

// RunningOut reports whether a claim on one of home's items must be renewed now, if need be by a commit of its own.
func (s Sharing) RunningOut(all []model.SharedClaim) bool {
	return slices.ContainsFunc(all, func(claim model.SharedClaim) bool {
		return claim.Team == "" && !claim.Parked && claim.Until.Sub(s.Now) < s.Config.Windows.Stale/2
	})
}
