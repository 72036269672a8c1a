package turn

import (
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/wake/model"
)

// NoteEvent gives a hook's event to the agent whose session it is, or else to the
// first that has none open in that checkout. A named agent is the only one asked.
func NoteEvent(
	dirs config.Dirs, adapter config.Adapter, named model.Name, event session.Event,
) (*config.Subscription, session.Answer) {
	machine, err := dirs.Machine()
	if err != nil {
		return nil, session.Answer{}
	}
	candidates := slices.DeleteFunc(machine.Subscriptions, func(sub config.Subscription) bool {
		return !sub.Session || sub.Adapter != adapter
	})
	owns := func(sub config.Subscription) bool { return BindingOf(dirs, sub).Holds(event) }
	if i := slices.IndexFunc(candidates, owns); i >= 0 {
		candidates = candidates[i : i+1]
	} else {
		candidates = slices.DeleteFunc(candidates, func(sub config.Subscription) bool {
			return named != "" && sub.Agent != named || !harness.Within(sub.Checkout, event.Dir)
		})
	}
	for _, sub := range candidates {
		if answer, bound, err := BindingOf(dirs, sub).Note(event); err != nil {
			return nil, session.Answer{}
		} else if bound {
			return &sub, answer
		}
	}
	return nil, event.Unbound()
}
