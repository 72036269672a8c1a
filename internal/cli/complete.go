package cli

import (
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// addCompletions completes agents' names wherever a command takes one, and file names nowhere else by accident.
func (a *app) addCompletions(root *cobra.Command) {
	agents := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return a.localAgents(), cobra.ShellCompDirectiveNoFileComp
	}
	arguments := func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		switch {
		case len(args) == 0 && strings.Contains(cmd.Use, "AGENT"):
			return agents(cmd, args, typed)
		case strings.Contains(cmd.Use, "COMMAND"):
			return nil, cobra.ShellCompDirectiveDefault
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	_ = root.RegisterFlagCompletionFunc("as", agents) // it fails only for a flag that is missing
	choices := map[string][]string{
		"source": {"project", "milestone", "issues"}, "turn": {"start", "end"},
		"adapter": texts(config.Adapters()), "event": texts(model.EventTypes()),
	}
	for _, cmd := range root.Commands() {
		for flag, values := range choices {
			_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
		}
		for _, flag := range []string{"target", "agent"} {
			_ = cmd.RegisterFlagCompletionFunc(flag, agents)
		}
		cmd.ValidArgsFunction = arguments
	}
}

// localAgents asks nothing of GitHub, since a shell waits for it. What cannot be read offers nothing.
func (a *app) localAgents() []string {
	names, _ := a.self()
	if data, err := config.ReadFile(config.RepoPath); err == nil {
		settings, _ := config.ParseRepo(data)
		for _, agent := range settings.Agents {
			names = append(names, agent.Name)
		}
	}
	slices.Sort(names)
	return texts(slices.Compact(slices.DeleteFunc(names, func(name model.Name) bool { return name == "" })))
}

func texts[T ~string](names []T) []string {
	return list.Map(names, func(name T) string { return string(name) })
}
