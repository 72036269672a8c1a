package cli

import (
	"context"
	"runtime"

	"example.com/gh-wake/internal/bridge/service"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"github.com/spf13/cobra"
)

func (a *app) serviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Keep the bridge running in the background",
		Long: `Runs gh wake bridge --all from login on, and again after a crash: as a systemd user unit, a LaunchAgent
or a Scheduled Task. It never needs root.`,
		Example: `  gh wake service install
  gh wake service logs --follow`,
	}
	cmd.AddCommand(
		a.withFormats(&cobra.Command{
			Use:   "install",
			Short: "Start the service, or update it",
			Long: `The service gets this shell's PATH, folders and proxy, and never a token or key. Run this again when those
change, and after an upgrade. An update restarts the bridge, which ends and records its running turns.`,
			RunE: withService(a.installService),
		}),
		a.withFormats(&cobra.Command{
			Use: "status", Short: "Say whether the service runs, and what it lacks", RunE: withService(a.serviceStatus),
		}),
		a.serviceLogsCommand(),
		a.withFormats(&cobra.Command{
			Use:   "uninstall",
			Short: "Stop the service and remove it",
			Long:  "Its running turns end and are recorded. The agents stay joined, and the log stays.",
			RunE:  withService(a.uninstallService),
		}),
		&cobra.Command{
			Use:    "run FOLDER",
			Short:  "What the Scheduled Task runs",
			Hidden: true,
			RunE: func(cmd *cobra.Command, args []string) error {
				return service.Host(cmd.Context(), args[0], a.execute)
			},
		},
	)
	return cmd
}

// execute runs another command in this process.
func (a *app) execute(ctx context.Context, args []string) error {
	root := a.root()
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func withService(run func(context.Context, config.Dirs, *service.Service) error) runFunc {
	return func(cmd *cobra.Command, _ []string) error {
		dirs, err := config.FindDirs()
		if err != nil {
			return err
		}
		background, err := service.Open(dirs)
		if err != nil {
			return err
		}
		return run(cmd.Context(), dirs, background)
	}
}

func (a *app) installService(ctx context.Context, dirs config.Dirs, background *service.Service) error {
	machine, err := dirs.Machine()
	if err != nil {
		return err
	}
	spec, warnings, err := background.Describe(dirs, machine)
	if err != nil {
		return err
	}
	update := background.Installed()
	stop := a.busy("Starting the service")
	started, err := background.Install(ctx, spec)
	stop()
	if err != nil {
		return err
	}
	status := background.Status(ctx, machine)
	for _, warning := range append(append(warnings, service.LoginWarnings(ctx, machine)...), status.Problems...) {
		a.warn(warning)
	}
	if runtime.GOOS == "linux" && !update {
		a.screen.Remark("It stops when you log out. To keep it running, also from boot on, run: loginctl enable-linger")
	}
	return a.print(status, func() error {
		switch {
		case !started:
			a.screen.Line("The service is up to date and running.")
		case update:
			a.screen.Line("Updated %s and restarted the service; to watch it: gh wake service logs --follow",
				status.File)
		default:
			a.screen.Line("Installed %s and started the service; to watch it: gh wake service logs --follow",
				status.File)
		}
		return nil
	})
}

func (a *app) serviceStatus(ctx context.Context, dirs config.Dirs, background *service.Service) error {
	machine, err := dirs.Machine()
	status := background.Status(ctx, machine)
	if err != nil {
		status.Problems = append(status.Problems, err.Error())
	}
	return a.print(status, func() error {
		switch {
		case !status.Installed:
			a.screen.Line("The service is not installed; run: gh wake service install")
		case status.Running == nil:
			a.screen.Line("The service is installed; whether it runs is unknown.")
		case status.Runs():
			a.screen.Line("The service is installed and running.")
		default:
			a.screen.Line("The service is installed, but not running; to see why, run: gh wake service logs")
		}
		if status.Installed {
			a.screen.Line("%s: %s", status.Manager, status.File)
			a.screen.Line("log: %s", status.Log)
		}
		for _, problem := range status.Problems {
			a.screen.Line("problem: %s", problem)
		}
		return nil
	})
}

func (a *app) uninstallService(ctx context.Context, _ config.Dirs, background *service.Service) error {
	message := "The service is stopped and removed."
	if !background.Installed() {
		message = "The service is not installed."
	}
	stop := a.busy("Waiting for the bridge to record its turns")
	err := background.Uninstall(ctx)
	stop()
	if err != nil {
		return err
	}
	return a.print(background.Status(ctx, config.Machine{}), func() error {
		a.screen.Line("%s", message)
		return nil
	})
}

func (a *app) serviceLogsCommand() *cobra.Command {
	var lines int
	var follow bool
	show := func(lines []string) {
		for _, line := range lines {
			a.screen.Line("%s", line)
		}
	}
	cmd := &cobra.Command{
		Use:   "logs",
		Short: "Show what the service's bridge has said",
		RunE: withService(func(ctx context.Context, _ config.Dirs, background *service.Service) error {
			if lines < 0 {
				return fault.Misused.Errorf("--lines is %d; use a positive number, or 0 for all", lines)
			}
			log := background.Log()
			all, err := log.Read()
			if err != nil {
				return err
			}
			if show(last(all, lines)); len(all) == 0 {
				a.screen.Remark("The service has logged nothing; see gh wake service status.")
			}
			if follow {
				return log.Follow(ctx, show)
			}
			return nil
		}),
	}
	cmd.Flags().IntVarP(&lines, "lines", "n", 50, "show the last `N` lines, or with 0 all")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on showing new lines")
	return cmd
}
