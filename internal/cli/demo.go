package cli

import (
	"os"

	"example.com/gh-wake/internal/cli/demo"
	"example.com/gh-wake/internal/verbs"
)

var demoCommand = command{
	Group: verbs.TryOut, Run: demoOptions{}, NoRepo: true, NoJSON: true, InTurn: true,
	Use:   "demo",
	Short: "Watch a short night of scripted agents, and its landing",
	Long: "Needs only git: no token and no network. GitHub and the agents are stand-ins; " +
		"the rest is the real thing.",
	Example: `  gh wake demo
  gh wake join ada -- gh-wake demo --act-as owner`,
}

type demoOptions struct {
	ActAs string `flag:"act-as" help:"play one turn of a scripted agent that commits under this {name}, as an agent's command in the sandbox"`
}

func (opts demoOptions) run(a *app) error {
	if opts.ActAs != "" {
		return demo.Act(a.Ctx, opts.ActAs, os.Stdin, a.Screen.Out)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return demo.Run(a.Ctx, a.Screen, []string{self, "demo", "--act-as"})
}
