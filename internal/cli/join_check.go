package cli

import (
	"fmt"

	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
)

// examine makes sure that a turn of the agent can start, and lets it sign in if a person attends.
// It returns what a person must still do for that.
func (a *app) examine(sub config.Subscription, attended bool) (steps []view.Step, _ error) {
	stop := a.Screen.Busy("Starting the harness")
	result, err := join.Examine(a.Ctx, a.Engine.Dirs, sub)
	stop()
	switch {
	case err != nil && sub.Adapter == config.AdapterExec: // it may be a script that is yet to be written
		a.Screen.Warn("%v; the bridge will hold %s unless it can run that", err, sub.Agent)
		steps = append(steps, view.Step{Note: fmt.Sprintf("Make the command of %s start", sub.Agent)})
	case err != nil:
		return nil, fault.Misused.Errorf("%s has not joined, as it cannot run: %w; mend that, or pass --no-check",
			sub.Agent, err)
	case sub.Adapter != config.AdapterExec:
		a.Screen.Remark("%s runs %s.", sub.Agent, result.Runs)
	}
	view.Each(a.Screen.Warn, result.Doubts)
	if result.SignIn && !a.signIn(sub, attended) {
		steps = append(steps, view.Step{
			Note:    fmt.Sprintf("No turn of %s starts until it has signed in. Run this in a terminal", sub.Agent),
			Command: "gh wake join " + string(sub.Agent),
		})
	}
	return steps, a.Ctx.Err()
}

// prove fails closed, and names each grant that reaches far.
func (a *app) prove(sub config.Subscription) error {
	if !sub.Confined() {
		return nil
	}
	stop := a.Screen.Busy("Trying the confinement")
	report, err := join.Prove(a.Ctx, a.Engine.Dirs, sub)
	stop()
	if err != nil {
		return fault.Failed.Errorf("%s has not joined, as it cannot be confined: %w", sub.Agent, err)
	}
	remark := fmt.Sprintf("%s is confined by %s.", sub.Agent, report.Mechanism)
	if len(report.Open) > 0 {
		remark += " To see what that leaves open: gh wake doctor"
	}
	a.Screen.Remark("%s", remark)
	for _, gap := range report.Open {
		if gap.Ends {
			a.Screen.Warn("%s; %s", gap.What, gap.Cure)
		}
	}
	view.Each(a.Screen.Warn, join.GrantDoubts(sub, report.Open))
	return nil
}

// signIn never undoes a join: the agent is held until it has a login.
func (a *app) signIn(sub config.Subscription, attended bool) (done bool) {
	known, private := catalog.Of(sub), home.Of(a.Engine.Dirs, sub)
	again := fmt.Sprintf("run this in a terminal: gh wake join %s", sub.Agent)
	if variables := known.Login.Variables; len(variables) > 0 {
		again = fmt.Sprintf("set %s, or %s", variables[0], again)
	}
	if !attended {
		a.Screen.Warn("%s is not logged in inside its confinement, and never uses your own login; %s",
			sub.Agent, again)
		return false
	}
	a.Screen.Remark("%s now signs in to %s, once for this repository. %s", sub.Agent, known.Name, known.Login.Hint)
	if err := private.SignIn(a.Ctx); err != nil {
		a.Screen.Warn("the login of %s failed (%v); %s", sub.Agent, err, again)
	} else if status, err := private.Check(a.Ctx); err != nil || status.LoggedOut {
		a.Screen.Warn("%s is still not logged in; %s", sub.Agent, again)
	} else {
		return true
	}
	return false
}
