package morning

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// marks is the list of pull requests, with what the person has chosen so far.
type marks struct {
	train *explain.TrainReport
	pulls []model.Assessment // riskiest first
	// chosen are those that the person wants. What they stand on lands with them.
	chosen, skipped map[model.Ref]bool
}

// renew takes a newer train. It returns those that lose their mark, as they or what they stand on have changed.
func (s *marks) renew(train *explain.TrainReport) (lost []model.Ref) {
	was := *s
	s.train, s.pulls = train, slices.Clone(train.Pulls)
	s.chosen, s.skipped = map[model.Ref]bool{}, map[model.Ref]bool{}
	slices.SortStableFunc(s.pulls, func(a, b model.Assessment) int { return cmp.Compare(urgency(b), urgency(a)) })
	shown := was.tips()
	for _, a := range s.pulls {
		s.skipped[a.Pull] = was.skipped[a.Pull]
		if !was.chosen[a.Pull] {
			continue
		}
		if slices.ContainsFunc(s.withThoseBelow(a), func(b model.Assessment) bool {
			return !slices.Contains(shown, tipOf(b)) || !canLand(b)
		}) {
			lost = append(lost, a.Pull)
		} else {
			s.chosen[a.Pull] = true
		}
	}
	return lost
}

// urgency puts the riskiest first, and last what cannot land and so needs no decision.
func urgency(a model.Assessment) int {
	const aboveAnyCount = 100
	switch {
	case !canLand(a):
		return -1
	case a.NeedsNaming() || a.State == model.PullUnproven:
		return aboveAnyCount + len(a.Risks)
	}
	return len(a.Risks)
}

func canLand(a model.Assessment) bool {
	return (a.State == model.PullProven || a.State == model.PullUnproven) && a.Evidence.Head != ""
}

func tipOf(a model.Assessment) model.Tip { return model.Tip{Pull: a.Pull, Head: a.Evidence.Change()} }

func refOf(a model.Assessment) model.Ref { return a.Pull }

// withThoseBelow returns a pull request, and then all the open ones that it stands on.
func (s *marks) withThoseBelow(a model.Assessment) []model.Assessment {
	all := []model.Assessment{a}
	for i := 0; i < len(all); i++ {
		for _, b := range s.pulls {
			if slices.Contains(all[i].StandsOn, b.Pull) && !slices.Contains(list.Map(all, refOf), b.Pull) {
				all = append(all, b)
			}
		}
	}
	return all
}

// landing returns all that would land.
func (s *marks) landing() map[model.Ref]bool {
	landing := map[model.Ref]bool{}
	for _, a := range s.pulls {
		if s.chosen[a.Pull] {
			for _, b := range s.withThoseBelow(a) {
				landing[b.Pull] = true
			}
		}
	}
	return landing
}

func (s *marks) tips() []model.Tip {
	landing := s.landing()
	return list.Map(list.Only(s.pulls, func(a model.Assessment) bool { return landing[a.Pull] }), tipOf)
}

// above returns those that stand on a pull request, also through others.
func (s *marks) above(pull model.Ref) []model.Ref {
	return list.Map(list.Only(s.pulls, func(a model.Assessment) bool {
		return slices.Contains(list.Map(s.withThoseBelow(a)[1:], refOf), pull)
	}), refOf)
}

// unmark returns the others that lose their mark with it.
func (s *marks) unmark(pull model.Ref) []model.Ref {
	others := list.Only(s.above(pull), func(ref model.Ref) bool { return s.chosen[ref] })
	for _, ref := range list.With(others, pull) {
		delete(s.chosen, ref)
	}
	return others
}

// chooseAll marks what --all would land. As a mark names a pull request, and so overrules a request for changes, it
// leaves out what has any obstacle, and also what was skipped.
func (s *marks) chooseAll() (left []model.Ref) {
	landing := s.landing()
	for _, a := range s.pulls {
		if slices.ContainsFunc(s.withThoseBelow(a), func(b model.Assessment) bool {
			return !landing[b.Pull] && (!slices.Contains(s.train.All, b.Pull) || b.Obstacle != "" || s.skipped[b.Pull])
		}) {
			left = append(left, a.Pull)
		} else {
			s.chosen[a.Pull] = true
		}
	}
	return left
}
