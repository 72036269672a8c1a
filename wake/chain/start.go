package chain

import (
	"cmp"
	"errors"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	keptChains = 50 // that have ended
	// Every task's brief has this much of the chain's own text.
	maxGoalBytes = 2000
)

// GoOn repeats the start of a chain, which only makes the issues that are still missing.
func GoOn(l *ledger.Ledger, chain *model.Chain) {
	switch {
	case chain.Ended():
		l.Note("The chain %s is %s; to run it once more with new issues, repeat gh wake chain start with --again",
			chain.Name, chain.Stage)
	case chain.Build == nil:
		l.Note("The chain %s has been started already, as %s", chain.Name, chain.Item)
	default:
		build := *chain.Build
		if build.Failures > 0 { // whoever failed has stopped
			build.Failures, build.Machine, l.Changed = 0, l.Machine, true
		}
		chain.Build = &build
		if orderBuild(l, chain); chain.Build.Machine != l.Machine && l.Now.Before(build.Until) {
			l.Note("Another machine is making the issues of %s; if it has stopped, the others wait %s and then go on",
				chain.Name, times.Until(build.Until))
		}
	}
}

// CheckAdopted refuses what only GitHub and the roster can show to be wrong.
func CheckAdopted(w *world.World, chain *model.Chain) (err error) {
	for _, p := range chain.Places() {
		node := p.Node()
		if p.Task != nil && p.Task.Agent != "" && len(w.Config.Agents) > 0 {
			_, unknown := w.Agent(p.Task.Agent)
			err = errors.Join(err, unknown)
		}
		if err = errors.Join(err, checkGate(w, p)); node.Item.IsZero() {
			continue
		}
		item, known := w.Item(w.Spelled(node.Item))
		other, taken := world.PlaceOf(w, item.Ref)
		switch {
		case !known:
			return w.FailedReads()
		case item.State == model.Missing || item.IsPull || world.TooPrivate(w, item.Private):
			err = errors.Join(err, fault.Misused.Errorf(
				"%s adopts %s, which is no issue that a chain here can hold; check its number", p, node.Item))
		case taken && !other.Chain.Ended():
			err = errors.Join(err,
				fault.Misused.Errorf("%s is part of %s already; abort that chain first", item.Ref, other))
		default:
			node.Item, node.Title = item.Ref, cmp.Or(node.Title, world.TitleOf(w, item))
		}
	}
	return err
}

// checkGate refuses one that could never open. Another token may see what is missing elsewhere.
func checkGate(w *world.World, p model.Place) (err error) {
	gate := p.Node().Gate
	for _, ref := range slices.Concat(gate.Closed, gate.Merged) {
		switch item, known := w.Item(w.Spelled(ref)); {
		case !known:
		case item.State == model.Missing && ref.Repo.Is(w.Home):
			err = errors.Join(err,
				fault.Misused.Errorf("%s waits for %s, which does not exist; check its number", p, ref))
		case item.State != model.Missing && !item.IsPull && slices.Contains(gate.Merged, ref):
			err = errors.Join(err,
				fault.Misused.Errorf("%s waits for the merge of %s, which is an issue; put it under closed", p, ref))
		}
	}
	return err
}

// Begin stores a new chain, and orders its issues to be made.
func Begin(l *ledger.Ledger, chain model.Chain) *model.Chain {
	chain.Run, chain.StartedAt, chain.Stage = model.ShortHash(l.Nonce, chain.Name), l.Now, ""
	for _, p := range chain.Places()[1:] {
		node := p.Node()
		if node.Stage, node.Since = model.StageGated, l.Now; p.Task != nil {
			node.Stage = model.StagePending
		}
	}
	all := list.Without(l.State.Chains, func(old model.Chain) bool { return old.Name == chain.Name })
	for range len(list.Only(all, model.Chain.Ended)) - keptChains {
		oldest := slices.IndexFunc(all, model.Chain.Ended)
		all = slices.Delete(all, oldest, oldest+1)
	}
	l.State.Chains = append(all, chain)
	l.ForgetChains()
	started := &l.State.Chains[len(all)]
	ledger.SetStage(l, model.Place{Chain: started}, model.StageRunning, "")
	if slices.ContainsFunc(started.Places(), func(p model.Place) bool { return !p.Node().Placed }) {
		started.Build = &model.Build{}
		orderBuild(l, started)
	} else {
		settle(l, started)
	}
	return started
}

// StartLabelled starts the issues on which a writer has set chains.label.
func StartLabelled(l *ledger.Ledger) {
	label := l.Config.Chains.Label
	for _, ref := range labelled(l.World, label) {
		if _, placed := world.PlaceOf(l.World, ref); placed ||
			slices.ContainsFunc(l.State.Chains, func(c model.Chain) bool { return c.Item == ref }) {
			continue
		}
		item, _ := l.RecentItem(ref)
		labelling, found := model.LastLabelling(item, label)
		if _, byAgent := l.Roster().ByLogin[labelling.Actor]; !found || byAgent ||
			!world.Vouches(l.World, item, labelling) ||
			!world.ActedInPerson(l.World, ref, labelling.Actor, labelling.ID, labelling.At) {
			continue
		}
		chain, err := OfIssue(l.World, ref)
		if err = cmp.Or(err, CheckAdopted(l.World, &chain)); err != nil {
			l.Warn("%s has the label %q, but was not started: %v", ref, label, err)
		} else if !l.LacksFacts() {
			Begin(l, chain)
		}
	}
}

// labelled returns home's open issues that have a label of the config. If that is not set, it reads nothing.
func labelled(w *world.World, label string) (refs []model.Ref) {
	if label != "" {
		refs, _ = world.Ask(w, model.LabelledIssues{Label: label}, w.Began.Add(-world.FeedMaxAge))
	}
	return refs
}
