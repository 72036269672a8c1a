package wake

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// targets resolves who a tick may wake. If nobody, it says why.
func targets(w *world.World, tick Tick) (members []model.Member, whyNobody string, err error) {
	if why := world.WhyInherited(w); why != "" {
		return nil, why, nil
	}
	source := w.Config.Targets.Source
	if len(tick.Targets) == 1 {
		_, isAgent := w.Roster().Find(tick.Targets[0])
		if named, err := model.ParseTargetSource(string(tick.Targets[0])); err == nil && !isAgent &&
			source != model.TargetDisabled {
			return targetsOf(w, named, tick)
		}
	}
	switch {
	case len(tick.Targets) > 0:
		members, err = resolve(w, tick.Targets, w.Agent)
		return members, "", err
	case len(w.Config.Targets.Names) > 0:
		members, err = resolve(w, list.Without(w.Config.Targets.Names,
			func(name model.Name) bool { return warnOfUnknownTarget(w, name) }), w.Agent)
		return members, "no agent under targets in .github/wake.yml is on the roster", err
	case source == "" && tick.Hosted:
		source = model.TargetTeam
	}
	return targetsOf(w, source, tick)
}

// warnOfUnknownTarget reports whether a name is nobody's. One typo, or an agent
// that has yet to join, must not stop the others.
func warnOfUnknownTarget(w *world.World, name model.Name) bool {
	_, err := w.Agent(name)
	if err != nil {
		w.Warn("targets in .github/wake.yml has an %v", err)
	}
	return err != nil
}

func targetsOf(
	w *world.World, source model.TargetSource, tick Tick,
) (members []model.Member, whyNobody string, err error) {
	switch source {
	case model.TargetDisabled:
		return nil, cmp.Or(world.WhyDisabled(w), "the target is disabled"), nil
	case "", model.TargetSelf:
		members, err = resolve(w, tick.Self,
			func(name model.Name) (model.Member, error) { return world.Speaker(w, name) })
		return members, "the target is self, but WAKE_AGENT is not set and no agent has joined on this machine; " +
			"run gh wake join, pass --target, or set targets: team in .github/wake.yml", err
	}
	for _, m := range w.Roster().Members {
		if source == model.TargetTeam ||
			source == model.TargetSubscribers && m.Routed ||
			source == model.TargetParticipants && signals.Participation(w, m) == model.Active {
			members = append(members, m)
		}
	}
	return members, "the target is " + string(source) +
		", which holds no agent; list agents in .github/wake.yml or run gh wake join", nil
}

func resolve(w *world.World, names []model.Name, find func(model.Name) (model.Member, error)) ([]model.Member, error) {
	var members []model.Member
	for _, name := range names {
		m, err := find(name)
		if err != nil {
			return nil, err
		}
		for _, slot := range world.SlotsOf(w, m) {
			if !slices.ContainsFunc(members, func(other model.Member) bool { return other.Name == slot.Name }) {
				members = append(members, slot)
			}
		}
	}
	return members, nil
}
