package cli

import (
	"context"

	"example.com/gh-wake/internal/cli/doctor"
	"github.com/spf13/cobra"
)

func (a *app) doctorCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "doctor",
		Short: "Check the setup, and say how to cure what is wrong",
		Long: `Checks the token, the quota, the config, the backlog, the state branch, the workflow, the confinement and the
agents' routes, and sends each kind of read to GitHub once. It changes nothing,
and exits with 0 unless something is broken.`,
		Example: `  gh wake doctor
  gh wake doctor --jq '.findings[] | select(.status == "broken") | .cure'`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	})
}

func (a *app) doctor(ctx context.Context) error {
	e, err := a.engine()
	if err != nil {
		return err
	}
	done := a.busy("Checking the setup")
	report := doctor.Examine(ctx, e)
	done()
	if ctx.Err() != nil {
		return ctx.Err() // what was cut off is not broken
	}
	if err := a.print(report, func() error { return report.Print(a.screen) }); err != nil || report.OK {
		return err
	}
	return exitStatus(report.Fault)
}
