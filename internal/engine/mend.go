package engine

import (
	"os"
	"slices"
	"strings"

	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// mend returns the commands that go first if the branch has lost something.
func (e *Engine) mend(version *statebranch.Version) (commands []wake.Command) {
	restored := wake.Restored{What: version.Restored}
	if version.StoppedOn != "" {
		restored.Lost = "state-branch has changed, and a person's stop stood on " + version.StoppedOn
	}
	if lost := version.Lacks; lost != nil {
		joined, id := e.runsAnAgentOf(lost.State), lost.State.Team.Home.ID
		switch same := id == "" || id == e.snapshot.Home.ID; {
		case same && (joined || !lost.MayBeUninstalled):
			commands = append(commands, wake.Reinstate{Earlier: lost.State, Log: version.Recent()})
			version.Adopt()
		case joined:
			restored.Lost = string(e.Site.Repo) + " is not the repository that this machine joined under that name; " +
				"if that one was renamed, leave this one and join it under its new name"
		}
	}
	if restored != (wake.Restored{}) || slices.ContainsFunc(version.State.Damaged, model.Damage.MayHaveHeld) {
		commands = append(commands, restored)
	}
	return commands
}

// runsAnAgentOf reports whether this machine has a route in a state, which it has not after an uninstall.
func (e *Engine) runsAnAgentOf(state model.State) bool {
	id, _ := os.ReadFile(e.Dirs.MachineIDPath()) // a machine without one has never joined
	here := func(r model.Route) bool { return r.Machine == strings.TrimSpace(string(id)) }
	for _, agent := range state.Agents {
		if slices.ContainsFunc(agent.Routes, here) {
			return true
		}
	}
	return false
}
