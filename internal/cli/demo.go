package cli

import (
	"os"

	"example.com/gh-wake/internal/cli/demo"
	"github.com/spf13/cobra"
)

func (a *app) demoCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch scripted agents clear a small board",
		Long: "Needs only git: no token and no network. GitHub and the agents are stand-ins; " +
			"the rest is the real thing.",
		Example: `  gh wake demo
  gh wake join ada -- gh-wake demo --act-as owner`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if name != "" {
				return demo.Act(cmd.Context(), name, os.Stdin, a.screen.Out)
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			return demo.Run(cmd.Context(), a.screen, []string{self, "demo", "--act-as"})
		},
	}
	cmd.Flags().StringVar(&name, "act-as", "",
		"play one turn of a scripted agent that commits under this `name`, as an agent's command in the sandbox")
	return cmd
}
