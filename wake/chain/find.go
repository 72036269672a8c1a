package chain

import (
	"cmp"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Copy returns copies of the chains that are wanted.
func Copy(w *world.World, wanted func(model.Chain) bool) []model.Chain {
	return list.Map(list.Only(w.State.Chains, wanted), model.Chain.Clone)
}

// FindPlace resolves what a person has named.
func FindPlace(w *world.World, words []string, here model.Ref) (model.Place, error) {
	chains := w.Chains()
	name := strings.ToLower(strings.Trim(strings.Join(words, "/"), "`"))
	if ref, err := model.ParseRef(cmp.Or(name, here.String()), w.Home); err == nil {
		spelled := w.Spelled(ref)
		if p, found := world.PlaceOf(w, spelled); found {
			return p, nil
		} else if chain, found := list.Find(chains, func(c *model.Chain) bool { return c.Item == spelled }); found {
			return model.Place{Chain: chain}, nil
		} else if name != "" {
			return model.Place{},
				fault.Misused.Errorf("%s is in no chain; to start it as one, run: gh wake chain start %[1]s", ref)
		}
	}
	first, rest, _ := strings.Cut(name, "/")
	var found []model.Place
	var lastErr error
	for _, chain := range chains {
		switch key, err := chain.KeyOf(name, model.Place{}); {
		case chain.Name == first && rest == "":
			return model.Place{Chain: chain}, nil
		case chain.Name == first:
			key, err = chain.KeyOf(rest, model.Place{})
			return chain.ByKey()[key], err
		case chain.Ended():
		case err == nil || name == "":
			found = append(found, chain.ByKey()[key])
		default:
			lastErr = err
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return model.Place{}, fault.Misused.Errorf("both %s and %s could be meant; name the chain first", found[0],
			found[1])
	case lastErr != nil && len(chains) == 1:
		return model.Place{}, fault.Misused.Errorf("%q is no chain that has been started, and %w", name, lastErr)
	}
	return model.Place{}, fault.Misused.Errorf(
		"no chain that has been started has the name %q, or a wave or task of it; run: gh wake chain list", name)
}
