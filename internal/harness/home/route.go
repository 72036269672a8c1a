package home

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

// Route returns what the team is told of the agent on this machine.
func (h Home) Route(machineID string) model.Route {
	route := h.sub.Route(machineID)
	route.Billed = len(h.sub.BillingEnv) > 0 || h.signsInWithKey()
	return route
}

// signsInWithKey reports whether the harness's ordinary login is an API key, which pays by the token.
func (h Home) signsInWithKey() bool {
	settings, _ := h.Settings() // no turn starts on settings that cannot be read
	return settings.StoredKey || slices.ContainsFunc(h.passable(h.logins(settings)), func(name string) bool {
		return strings.HasSuffix(name, "_KEY") // a subscription's login is a _TOKEN
	})
}
