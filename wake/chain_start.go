package wake

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// StartChain starts a chain: the one that is given, the one whose definition has a
// name, or the one that an issue is. Repeating it only goes on making what is
// missing. It reports a [ChainsReport].
type StartChain struct {
	Chain *model.Chain
	Name  string
	Issue model.Ref
	Again bool           // although it has ended
	Zone  *time.Location // of the person who starts it, if that is known
	As    model.Name     // the agent that speaks; empty for a person
}

func (c StartChain) apply(d *decision) error {
	if err := world.OnlyPerson(d.World, c.As, "start a chain"); err != nil {
		return err
	}
	if c.Chain != nil {
		c.Name, c.Issue = c.Chain.Name, c.Chain.Item
	}
	c.Name, c.Issue = strings.ToLower(c.Name), d.Spelled(c.Issue)
	i := slices.IndexFunc(d.State.Chains, func(chain model.Chain) bool {
		return chain.Name == c.Name || !c.Issue.IsZero() && chain.Item == c.Issue
	})
	if i >= 0 && (!c.Again || !d.State.Chains[i].Ended()) {
		chain.GoOn(d.Ledger, &d.State.Chains[i])
		d.report(ChainsReport{Chains: []model.Chain{d.State.Chains[i].Clone()}})
		return nil
	}
	target, err := chainToStart(d.World, c)
	if err = cmp.Or(err, chain.CheckAdopted(d.World, &target)); err != nil || d.LacksFacts() {
		return err
	}
	if err := chain.FixTimes(d.Ledger, &target, c.Zone); err != nil {
		return err
	}
	d.report(ChainsReport{Chains: []model.Chain{chain.Begin(d.Ledger, target).Clone()}})
	return nil
}

func chainToStart(w *world.World, c StartChain) (model.Chain, error) {
	switch {
	case c.Chain != nil:
		return c.Chain.Clone(), nil
	case !c.Issue.IsZero():
		return chain.OfIssue(w, c.Issue)
	}
	all, known := w.Definitions()
	var names []string
	for _, definition := range all {
		if names = append(names, definition.Name); definition.Name == c.Name {
			return definition.Chain.Clone(), definition.Err
		}
	}
	if !known {
		return model.Chain{}, w.Unreadable("the chains")
	}
	return model.Chain{}, fault.Misused.Errorf("the default branch has no .github/wake/chains/%s.yml; "+
		"push it, or name one of: %s", c.Name, cmp.Or(strings.Join(names, ", "), "none so far"))
}
