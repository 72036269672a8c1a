package join

import (
	"fmt"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake/model"
)

// Advice lists what a person should know of an agent that has just joined.
func Advice(sub config.Subscription, billed bool, limits model.Limits) (lines []string) {
	if sub.HasWorkspaces() {
		lines = append(lines, fmt.Sprintf("%s may (%s): %s.", sub.Agent, sub.Permissions, permits[sub.Permissions]))
	}
	if sub.HasGrants() && sub.Confined() {
		lines = append(lines, "It is granted: "+Grants(sub)+".")
	} else if sub.HasGrants() {
		lines = append(lines, "Only its proofs are confined, and those are granted: "+Grants(sub)+".")
	}
	tellsCost := !sub.Session && catalog.Of(sub).TellsCost
	if len(sub.BillingEnv) > 0 {
		lines = append(lines, fmt.Sprintf("Its turns are billed through %s.", strings.Join(sub.BillingEnv, ", ")))
	}
	switch money := limits.MoneyFor(model.Member{Billed: billed}); {
	case money == 0:
	case tellsCost:
		lines = append(lines, fmt.Sprintf("It may spend %s a day (limits.money-per-day).", money))
	case billed:
		lines = append(lines, fmt.Sprintf(
			"It may spend %s a day (limits.money-per-day), by an estimate, as its harness reports no cost.", money))
	default:
		lines = append(lines,
			"Its harness reports no cost, so limits.money-per-day does not bound it; limits.turns-per-day does.")
	}
	if sub.Session {
		lines = append(lines, fmt.Sprintf("The first session of %s that is opened or prompted in %s becomes %s.",
			sub.Adapter, sub.Checkout, sub.Agent))
	}
	return lines
}

// permits says in words what a profile lets a harness do.
var permits = map[config.Profile]string{
	config.ProfileBypass:    "anything that you can, unconfined and without asking",
	config.ProfileSettings:  "what the harness's own settings allow, unconfined",
	config.ProfileWorkspace: "run anything in its workspace, confined and without your credentials",
}

// Grants says in words what a confined agent gets beyond its workspace.
func Grants(sub config.Subscription) string {
	var parts []string
	list := func(what string, values []string) {
		if len(values) > 0 {
			parts = append(parts, what+" "+strings.Join(values, ", "))
		}
	}
	list("reading", sub.Read)
	list("writing", sub.Write)
	list("the variables", sub.Env)
	list("the hosts", sub.Hosts)
	if sub.Network == config.NetworkListed {
		parts = append(parts, "no other host but its model's")
	}
	return strings.Join(parts, "; ")
}
