package join

import (
	"fmt"
	"strings"

	"example.com/gh-wake/internal/config"
)

// Advice lists what a person should know of an agent that has just joined.
func Advice(sub config.Subscription) (lines []string) {
	if sub.HasWorkspaces() {
		lines = append(lines, fmt.Sprintf("%s may (%s): %s.", sub.Agent, sub.Permissions, permits[sub.Permissions]))
	}
	if sub.HasGrants() && sub.Confined() {
		lines = append(lines, "It is granted: "+Grants(sub)+".")
	} else if sub.HasGrants() {
		lines = append(lines, "Only its proofs are confined, and those are granted: "+Grants(sub)+".")
	}
	if len(sub.BillingEnv) > 0 {
		lines = append(lines, fmt.Sprintf("Its turns are billed through %s.", strings.Join(sub.BillingEnv, ", ")))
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
