package cli

import (
	"context"
	"runtime"
	"slices"

	"example.com/gh-wake/internal/bridge/service"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
)

var serviceCommand = command{
	Group: verbs.SetUp, NoRepo: true,
	Use:   "service",
	Short: "Keep the bridge running in the background",
	Long: `Runs gh wake bridge --all from login on, and again after a crash: as a systemd user unit, a LaunchAgent
or a Scheduled Task. It never needs root.`,
	Example: `  gh wake service install
  gh wake service logs --follow`,
	Below: []command{
		{
			Run:   serviceInstall{},
			Use:   "install",
			Short: "Start the service, or update it",
			Long: `The service gets this shell's PATH, folders and proxy, and never a token or key. Run this again when those
change, and after an upgrade. An update restarts the bridge, which ends and records its running turns.`,
		},
		{Run: serviceStatus{}, Use: "status", Short: "Say whether the service runs, and what it lacks"},
		{Run: serviceLogs{Lines: 50}, NoJSON: true, Use: "logs", Short: "Show what the service's bridge has said"},
		{
			Run:   serviceUninstall{},
			Use:   "uninstall",
			Short: "Stop the service and remove it",
			Long:  "Its running turns end and are recorded. The agents stay joined, and the log stays.",
		},
		{Run: serviceHost{}, NoJSON: true, Hidden: true, Use: "run FOLDER", Short: "What the Scheduled Task runs"},
	},
}

func openService() (*service.Service, config.Dirs, error) {
	dirs, err := config.FindDirs()
	if err != nil {
		return nil, dirs, err
	}
	background, err := service.Open(dirs)
	return background, dirs, err
}

type serviceHost struct {
	Folder string `arg:"FOLDER"`
}

func (opts serviceHost) run(a *app) error {
	return service.Host(a.Ctx, opts.Folder, func(ctx context.Context, args []string) error {
		root := a.root()
		root.SetArgs(args)
		return root.ExecuteContext(ctx)
	})
}

type serviceInstall struct{}

func (serviceInstall) run(a *app) error {
	background, dirs, err := openService()
	if err != nil {
		return err
	}
	machine, err := dirs.Machine()
	if err != nil {
		return err
	}
	spec, warnings, err := background.Describe(dirs, machine)
	if err != nil {
		return err
	}
	update := background.Installed()
	stop := a.Screen.Busy("Starting the service")
	started, err := background.Install(a.Ctx, spec)
	stop()
	if err != nil {
		return err
	}
	status := background.Status(a.Ctx, machine)
	view.Each(a.Screen.Warn, slices.Concat(warnings, service.LoginWarnings(a.Ctx, machine), status.Problems))
	if runtime.GOOS == "linux" && !update {
		a.Screen.Remark("It stops when you log out. To keep it running, also from boot on, run: loginctl enable-linger")
	}
	const watch = "the service; to watch it: gh wake service logs --follow"
	switch {
	case !started:
		return a.PrintLines(status, "The service is up to date and running.")
	case update:
		return a.PrintLines(status, "Updated "+status.File+" and restarted "+watch)
	}
	return a.PrintLines(status, "Installed "+status.File+" and started "+watch)
}

type serviceStatus struct{}

func (serviceStatus) run(a *app) error {
	background, dirs, err := openService()
	if err != nil {
		return err
	}
	machine, err := dirs.Machine()
	status := background.Status(a.Ctx, machine)
	if err != nil {
		status.Problems = append(status.Problems, err.Error())
	}
	return a.Print(status, func() error {
		switch {
		case !status.Installed:
			a.Screen.Line("The service is not installed; run: gh wake service install")
		case status.Running == nil:
			a.Screen.Line("The service is installed; whether it runs is unknown.")
		case status.Runs():
			a.Screen.Line("The service is installed and running.")
		default:
			a.Screen.Line("The service is installed, but not running; to see why, run: gh wake service logs")
		}
		if status.Installed {
			a.Screen.Line("%s: %s", status.Manager, status.File)
			a.Screen.Line("log: %s", status.Log)
		}
		for _, problem := range status.Problems {
			a.Screen.Line("problem: %s", problem)
		}
		return nil
	})
}

type serviceUninstall struct{}

func (serviceUninstall) run(a *app) error {
	background, _, err := openService()
	if err != nil {
		return err
	}
	message := "The service is stopped and removed."
	if !background.Installed() {
		message = "The service is not installed."
	}
	stop := a.Screen.Busy("Waiting for the bridge to record its turns")
	err = background.Uninstall(a.Ctx)
	stop()
	if err != nil {
		return err
	}
	return a.PrintLines(background.Status(a.Ctx, config.Machine{}), message)
}

type serviceLogs struct {
	Lines  int  `flag:"lines,n" help:"show the last {N} lines, or with 0 all"`
	Follow bool `flag:"follow,f" help:"go on showing new lines"`
}

func (opts serviceLogs) run(a *app) error {
	background, _, err := openService()
	if err != nil {
		return err
	} else if opts.Lines < 0 {
		return fault.Misused.Errorf("--lines is %d; use a positive number, or 0 for all", opts.Lines)
	}
	log := background.Log()
	all, err := log.Read()
	if err != nil {
		return err
	}
	show := func(lines []string) { view.Each(a.Screen.Line, lines) }
	show(last(all, opts.Lines))
	a.ifNone(len(all), "The service has logged nothing; see gh wake service status.")
	if opts.Follow {
		return log.Follow(a.Ctx, show)
	}
	return nil
}
