package handover

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// ownedBy lists the records of the issues and pull requests that are an agent's.
func ownedBy(w *world.World, name model.Name) []model.Work {
	return w.WorkWhere(func(r model.Work) bool { return r.Duty == model.DutyWork && r.Owner == name })
}

// standings lists an agent's claims and open pull requests. The one about first, if any, leads.
func standings(w *world.World, name model.Name, first model.Ref) (all []model.Standing) {
	for _, work := range ownedBy(w, name) {
		standing := Standing(w, work)
		listed := slices.IndexFunc(all, func(s model.Standing) bool {
			return !s.Pull.IsZero() && s.Pull == standing.Pull
		})
		switch {
		case listed >= 0 && work.Item == standing.Pull: // a fix of an issue's pull request
			all[listed].Claimed = all[listed].Claimed || standing.Claimed
			all[listed].Leftovers = cmp.Or(standing.Leftovers, all[listed].Leftovers)
		case standing.Claimed || work.Item == first || !standing.Pull.IsZero():
			all = append(all, standing)
		}
	}
	if i := slices.IndexFunc(all,
		func(s model.Standing) bool { return s.Item == first || !first.IsZero() && s.Pull == first }); i > 0 {
		all = slices.Concat(all[i:i+1], all[:i], all[i+1:])
	}
	return all
}

// Standing says where the work on an item stands: its branch, pull request and checks.
func Standing(w *world.World, work model.Work) model.Standing {
	standing := model.Standing{
		Item: work.Item, Claimed: work.Claim != nil, Branch: work.Branch, Leftovers: work.Leftovers,
	}
	if item, ok := w.Item(work.Item); ok {
		standing.Title = world.TitleOf(w, item)
	}
	pull, open := w.OpenPull(work.Item)
	if !open {
		pull, open = world.PullOf(w, work)
	}
	if open {
		standing.Pull, standing.Draft, standing.Conflicting, standing.Checks = pull.Ref, pull.Draft,
			pull.Conflicting, pull.Checks
		for _, check := range list.Head(pull.Failing, model.MaxLeftovers) {
			standing.Failing = append(standing.Failing, model.Check{
				Name: prose.Scrub(check.Name), Says: prose.Scrub(check.Says),
			})
		}
		if !pull.FromFork {
			standing.Branch = pull.Head
		}
	}
	return standing
}
