package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// How much of the log is searched for what a receipt said.
const recentEvents = 500

func (x *exam) routes(ctx context.Context) {
	local, err := join.Joined(x.engine)
	if err != nil {
		x.fail(err)
		local = nil // they were only half read
	}
	for _, sub := range local {
		x.localRoute(ctx, sub)
	}
	if len(local) > 0 && !journal.Of(x.engine).Served() {
		x.warn("gh wake bridge, or gh wake service install",
			"no bridge runs on this machine, so its agents get no turn")
	}
	if x.state == nil {
		x.note(Skipped, "", "the receipts are on the state branch, which could not be read")
		return
	}
	routed := map[model.Name]bool{}
	for name, agent := range x.state.Agents {
		if len(agent.Routes) > 0 {
			routed[name] = true
		}
	}
	for _, agent := range x.settings.Agents {
		if agent.Route != nil {
			routed[agent.Name] = true
		} else if !routed[agent.Name] && agent.Status == model.Active {
			x.warn(joinLine(agent.Name), "%s has no route, so nothing delivers its pulses", agent.Name)
		}
	}
	if len(routed)+len(local)+len(x.settings.Agents) == 0 {
		x.warn(joinLine("ada"), "no agent has joined")
	}
	events, err := x.dryRun.Log(ctx, recentEvents)
	if err != nil {
		x.noteError(Warning, err)
	}
	for _, name := range slices.Sorted(maps.Keys(routed)) {
		x.lastReceipt(name, events)
	}
}

func joinLine(name model.Name) string { return "gh wake join " + string(name) }

func (x *exam) localRoute(ctx context.Context, sub config.Subscription) {
	result, err := join.Examine(ctx, x.engine.Dirs, sub)
	if _, unconfinable := errors.AsType[confine.Unavailable](err); unconfinable {
		x.note(Skipped, "", "the harness of %s was not started, as it cannot be confined", sub.Agent)
		return
	} else if err != nil {
		cure := "install it, or name another: " + joinLine(sub.Agent)
		if errors.Is(err, fs.ErrPermission) {
			cure = "make it executable with chmod +x, and run: gh wake resume " + string(sub.Agent)
		}
		x.broken(fault.Failed, cure, "%s cannot run on this machine: %v", sub.Agent, err)
		return
	}
	x.pass("%s runs %s on this machine", sub.Agent, result.Runs)
	if result.SignIn {
		x.warn("run this in a terminal: "+joinLine(sub.Agent),
			"the harness of %s is not logged in inside its confinement", sub.Agent)
	}
	for _, doubt := range result.Doubts {
		x.warn(doubt.Cure, "%s", doubt.What)
	}
}

func (x *exam) lastReceipt(name model.Name, events []model.Event) {
	agent := x.state.Agents[name]
	for _, route := range agent.Routes {
		if route.Away != "" {
			x.warn("see to that on its machine", "%s cannot be woken: %s", name, route.Away)
		}
	}
	// Other views send a person here for such a hold, and its last turn may have finished all the same.
	for _, hold := range agent.Holds {
		if hold.Cause == model.CauseSetup && (hold.ExpiresAt.IsZero() || x.engine.Now().Before(hold.ExpiresAt)) {
			x.warn("mend that, and run: gh wake resume "+string(name), "%s is %s", name, hold)
		}
	}
	if agent.LastOutcome == "" {
		x.pass("%s has no receipt yet", name)
		return
	}
	receipt := fmt.Sprintf("the last receipt of %s, %s, is %s", name, x.ago(agent.LastEndedAt), agent.LastOutcome)
	ended, _ := list.Newest(events, func(e model.Event) bool {
		return e.Type == model.EventPulseEnded && e.Agent == name
	})
	if ended.Detail != "" && ended.Outcome == string(agent.LastOutcome) {
		receipt += ": " + ended.Detail
	}
	failed := agent.LastOutcome == model.TurnFailed
	switch missed := agent.LastOutcome == model.Expired || agent.LastOutcome == model.Lost; {
	case len(agent.Routes) == 0 && (missed || failed):
		x.warn("look at its runs with gh run list, and see: gh wake why "+string(name), "%s", receipt)
	case missed:
		x.warn("keep gh wake bridge running on its machine", "%s", receipt)
	case failed:
		x.warn("read its output in gh wake bridge, and see: gh wake why "+string(name), "%s", receipt)
	default:
		x.pass("%s", receipt)
	}
}
