package cli

import (
	"cmp"
	"errors"
	"os"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/cli/go-gh/v2/pkg/term"
)

// app is one run of the program. Its Engine is nil until it is opened.
type app struct {
	verbs.Call
	repo, as string
	format   format
	given    func(flag string) bool
	parsed   bool // the command line was understood
	// confined means that this runs in a confined turn, which has no login and only the verbs.
	confined bool
}

func (a *app) open() (err error) {
	if a.Engine == nil {
		a.Engine, err = openEngine(a.repo, a.warn)
	}
	return err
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
	e, err := engine.Open(opts, dirs)
	if err != nil {
		return nil, err
	}
	var renamed bool
	if opts.Site.Repo, renamed = joinedName(e); renamed {
		if e, err = engine.Open(opts, dirs); err == nil {
			e.NewName = site.Repo
		}
	}
	return e, err
}

func (a *app) warn(message string) { a.Screen.Warn("%s", message) }

// caller says who uses a verb in this process.
func (a *app) caller() (verbs.Caller, error) {
	if err := a.open(); err != nil {
		return verbs.Caller{}, err
	}
	as, err := a.declared()
	item, _ := model.ParseRef(os.Getenv("WAKE_ITEM"), "") // outside a turn there is none
	return verbs.Caller{
		Engine: a.Engine, As: as, Tick: func() (wake.Tick, error) { return a.ownTick() }, Checkout: setup.CheckoutOf,
		Item: item, Pulse: model.PulseID(os.Getenv("WAKE_PULSE_ID")),
	}, err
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
	if err := a.open(); err != nil {
		return nil, err
	}
	joined, err := join.Joined(a.Engine)
	return list.Map(joined, func(sub config.Subscription) model.Name { return sub.Agent }), err
}

// ownTick returns the tick that this machine would run, given the values of --target.
func (a *app) ownTick(flags ...string) (wake.Tick, error) {
	targets, targetsErr := parseTargets(flags)
	self, err := a.self()
	return wake.Tick{Targets: targets, Self: self}, errors.Join(targetsErr, err)
}

// subscription names an agent of this repository, without its settings.
func (a *app) subscription(agent model.Name) config.Subscription {
	return config.Subscription{Host: a.Engine.Site.Host, Repo: a.Engine.Site.Repo, Agent: agent}
}

// asker asks only on a terminal, and not after --yes.
func (a *app) asker(yes bool) setup.Asker {
	if yes || !a.Screen.Terminal || !term.IsTerminal(os.Stdin) || os.Getenv("GH_PROMPT_DISABLED") != "" {
		return setup.Asker{}
	}
	return setup.NewAsker(os.Stdin, a.Screen.Err)
}
