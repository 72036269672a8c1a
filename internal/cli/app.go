package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// app is what all commands share.
type app struct {
	screen view.Screen
	repo   string
	as     string
	parsed bool // the command line was understood
	format format
	// confined means that this runs in a confined turn, which has no login and only the verbs.
	confined bool

	notify  func(string)  // if set, it gets the warnings
	spinner *view.Spinner // nil off a terminal
	opened  *engine.Engine
}

func (a *app) engine() (*engine.Engine, error) {
	var err error
	if a.opened == nil {
		a.opened, err = openEngine(a.repo, a.warn)
	}
	return a.opened, err
}

func openEngine(repo string, warn func(string)) (*engine.Engine, error) {
	// In a turn, WAKE_REPO names the repository of the state, whichever the item is in.
	site, err := ghsource.Locate(cmp.Or(repo, os.Getenv("WAKE_REPO")))
	if err != nil {
		return nil, err
	}
	dirs, err := config.FindDirs()
	if err != nil {
		return nil, err
	}
	opts := ghsource.Options{Site: site, Token: ghsource.HostToken(site.Host), Notify: warn}
	if token := os.Getenv("WAKE_PROJECT_TOKEN"); token != "" {
		opts.ProjectToken = ghsource.StaticToken(token)
	}
	return engine.Open(opts, dirs)
}

func (a *app) warn(message string) {
	if a.notify != nil {
		a.notify(message)
		return
	}
	a.screen.Remark("warning: %s", message)
}

// busy shows a spinner on a terminal until stop is called.
func (a *app) busy(label string) (stop func()) {
	if a.spinner == nil {
		return func() {}
	}
	return a.spinner.Spin(label)
}

// do runs a command for real, and preview without changing anything.
func (a *app) do(ctx context.Context, command wake.Command) (engine.Result, error) {
	return a.run(ctx, (*engine.Engine).Do, command)
}

func (a *app) preview(ctx context.Context, command wake.Command) (engine.Result, error) {
	return a.run(ctx, (*engine.Engine).Preview, command)
}

func (a *app) run(
	ctx context.Context, method func(*engine.Engine, context.Context, ...wake.Command) (engine.Result, error),
	command wake.Command,
) (engine.Result, error) {
	e, err := a.engine()
	if err != nil {
		return engine.Result{}, err
	}
	stop := a.busy("Asking GitHub")
	result, err := method(e, ctx, command)
	stop()
	for _, warning := range result.Warnings {
		a.warn(warning)
	}
	return result, err
}

// steer runs a command and prints what it did.
func (a *app) steer(ctx context.Context, command wake.Command) error {
	result, err := a.do(ctx, command)
	if err != nil {
		return err
	}
	return a.say(result, result.Notes...)
}

// steerItem runs a command on the item that is its argument.
func (a *app) steerItem(command func(item model.Ref, as model.Name) wake.Command) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		as, nameErr := a.declared()
		item, err := a.item(args[0])
		if err = errors.Join(nameErr, err); err != nil {
			return err
		}
		return a.steer(cmd.Context(), command(item, as))
	}
}

func (a *app) say(result engine.Result, notes ...string) error {
	answer, err := verbs.Said(result, notes...)
	return errors.Join(a.show(answer), err)
}

// declared returns the agent named by --as or WAKE_AGENT, or nothing for a person.
func (a *app) declared() (model.Name, error) {
	if text := cmp.Or(a.as, os.Getenv("WAKE_AGENT")); text != "" {
		return model.ParseName(text)
	}
	return "", nil
}

// self returns the declared agent, or else those that have joined on this machine.
func (a *app) self() ([]model.Name, error) {
	if name, err := a.declared(); name != "" || err != nil {
		return []model.Name{name}, err
	}
	e, err := a.engine()
	if err != nil {
		return nil, err
	}
	machine, err := e.Dirs.Machine()
	var names []model.Name
	for _, sub := range machine.For(e.Site.Host, e.Site.Repo) {
		names = append(names, sub.Agent)
	}
	return names, err
}

// ownTick returns the tick that this machine would run, given no flags.
func (a *app) ownTick() (wake.Tick, error) {
	targets, targetsErr := parseTargets(nil)
	self, err := a.self()
	return wake.Tick{Targets: targets, Self: self}, errors.Join(targetsErr, err)
}

// speaker returns the one agent that a command is for.
func (a *app) speaker() (model.Name, error) {
	names, err := a.self()
	if err != nil {
		return "", err
	}
	if len(names) != 1 {
		return "", fault.Misused.Errorf("which agent is speaking? Pass --as AGENT, or set WAKE_AGENT")
	}
	return names[0], nil
}

func (a *app) item(text string) (model.Ref, error) {
	e, err := a.engine()
	if err != nil {
		return model.Ref{}, err
	}
	return model.ParseRef(text, e.Site.Repo)
}

// optionalName reads the agent that a command may be given.
func optionalName(args []string) (model.Name, error) {
	if len(args) == 0 {
		return "", nil
	}
	return model.ParseName(args[0])
}
