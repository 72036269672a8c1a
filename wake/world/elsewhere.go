package world

import (
	"cmp"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// othersClaims has, by repository, the live claims of other teams.
type othersClaims = map[model.Repo]model.Fact[[]model.SharedClaim]

// Elsewhere returns what another team has of a lock, preferring a claim to a parking, and whether that is known. The
// zero claim is none. A pull request's branch counts as claimed with the issue that it is for.
func Elsewhere(w *World, lock model.Lock) (found model.SharedClaim, known bool) {
	repo := lock.Item.Repo
	others, known := Remember(MemoOf[othersClaims](w), repo,
		func() model.Fact[[]model.SharedClaim] { return othersIn(w, repo) }).Get()
	for _, claim := range others {
		same := claim.Number == lock.Item.Number
		if !same && claim.Branch != "" {
			pull, open := w.OpenPull(lock.Item)
			same = open && !pull.FromFork && pull.Head == claim.Branch
		}
		if same && claim.Duty == lock.Duty && (found.Number == 0 || found.Parked) {
			found = claim
		}
	}
	return found, known
}

func othersIn(w *World, repo model.Repo) (fact model.Fact[[]model.SharedClaim]) {
	query := model.ClaimsIn{Repo: repo}
	shared, _ := model.FactOf(w.Snapshot, query).Get()
	if repo != w.Home {
		// An old reading will do, since a claim is taken only if they have not changed since.
		var known bool
		if shared, known = Ask(w, query, w.ago(ScanMaxAge)); !known {
			return fact
		}
	}
	return model.Read(list.Only(shared.All, func(claim model.SharedClaim) bool {
		return claim.Team != w.Snapshot.Home.TeamIn(repo) && claim.Stands(w.Now)
	}), nil, w.Now)
}

// TakenElsewhere objects to a lock that another team has, or may have.
func TakenElsewhere(w *World, lock model.Lock) Obstacle {
	claim, known := Elsewhere(w, lock)
	switch {
	case !known:
		return Because(ExcludedUnreadable, "cannot be judged, as the claims of other teams are unreadable")
	case claim.Number == 0:
		return Obstacle{}
	}
	home := cmp.Or(string(claim.Home), "a private repository")
	if claim.Team == "" {
		home = string(lock.Item.Repo)
	}
	if claim.Parked {
		return Because(ExcludedParked, "is parked by the team of %s; run gh wake why on it there", home)
	}
	return Because(ExcludedClaimed, "is claimed by %s of %s", cmp.Or(claim.Agent, "an agent"), home)
}
