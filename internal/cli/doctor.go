package cli

import (
	"example.com/gh-wake/internal/cli/doctor"
	"example.com/gh-wake/internal/verbs"
)

var doctorCommand = command{
	Group: verbs.SetUp, Run: doctorOptions{},
	Use:   "doctor",
	Short: "Check the setup, and say how to cure what is wrong",
	Long: `Checks the token, the quota, the config, the backlog, the state branch, the workflow, the confinement and the
agents' routes, and sends each kind of read to GitHub once. It changes nothing,
and exits with 0 unless something is broken.`,
	Example: `  gh wake doctor
  gh wake doctor --jq '.findings[] | select(.status == "broken") | .cure'`,
}

type doctorOptions struct{}

func (doctorOptions) run(a *app) error {
	done := a.Screen.Busy("Checking the setup")
	report := doctor.Examine(a.Ctx, a.Engine)
	done()
	if a.Ctx.Err() != nil {
		return a.Ctx.Err() // what was cut off is not broken
	}
	if err := a.Print(report, func() error { return report.Print(a.Screen) }); err != nil || report.OK {
		return err
	}
	return exitStatus(report.Fault)
}
