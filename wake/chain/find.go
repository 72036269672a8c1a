package chain

import (
	"cmp"
	"slices"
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
		if p, found := world.PlaceOf(w, w.Spelled(ref)); found {
			return p, nil
		} else if i := slices.IndexFunc(chains, func(c *model.Chain) bool { return c.Item == w.Spelled(ref) }); i >= 0 {
			return model.Place{Chain: chains[i]}, nil
		} else if name != "" {
			return model.Place{},
				fault.Misused.Errorf("%s is in no chain; to start it as one, run: gh wake chain start %[1]s", ref)
		}
	}
	first, rest, _ := strings.Cut(name, "/")
	var found []model.Place
	var lastErr error
	for _, chain := range chains {
		if chain.Name == first && rest == "" {
			return model.Place{Chain: chain}, nil
		} else if chain.Name == first {
			key, err := chain.KeyOf(rest, model.Place{})
			return chain.ByKey()[key], err
		}
		if key, err := chain.KeyOf(name, model.Place{}); !chain.Ended() && (err == nil || name == "") {
			found = append(found, chain.ByKey()[key])
		} else if !chain.Ended() {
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
