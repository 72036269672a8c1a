package cli

import (
	"fmt"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

var leaveCommand = command{
	Group: verbs.RunAgents, Run: leaveOptions{},
	Use:   "leave AGENT",
	Short: "Stop running an agent on this machine",
	Long: "Deletes its private home, with its caches and its harness's login. " +
		"A running turn goes on to its end.",
	Example: `  gh wake leave ada`,
}

type leaveOptions struct {
	Agent model.Name `arg:"AGENT"`
}

func (opts leaveOptions) run(a *app) error {
	e, agent := a.Engine, opts.Agent
	// The machine comes first, so that leaving works while GitHub is down.
	joined := false
	if err := e.Dirs.EditMachine(func(m *config.Machine) {
		joined = m.Remove(e.Site.Host, e.Site.Repo, agent)
	}); err != nil {
		return err
	}
	if err := removeHome(e.Dirs, a.subscription(agent)); err != nil {
		a.Screen.Warn("%v", err)
	}
	machineID, err := e.Dirs.MachineID()
	if err != nil {
		return err
	}
	result, err := a.Do(wake.Leave{Agent: agent, Machine: machineID})
	switch {
	case err != nil:
		return fmt.Errorf("this machine no longer runs %s, but the team was not told; run this again later: %w",
			agent, err)
	case !joined && !result.Committed:
		return a.PrintDone(result, fmt.Sprintf("%s has not joined on this machine", agent))
	}
	return a.PrintDone(result, fmt.Sprintf("%s has left this machine", agent))
}

func removeHome(dirs config.Dirs, sub config.Subscription) error {
	_, turns := turn.Footprint{Dirs: dirs}.Activity()
	if slices.ContainsFunc(turns, func(record journal.Record) bool { return record.Agent == sub.Agent }) {
		return fmt.Errorf("%s is in a turn, so its login and caches stay; to delete them, run this again later",
			sub.Agent)
	}
	return home.Of(dirs, sub).Remove()
}
