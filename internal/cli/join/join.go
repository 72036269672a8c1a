// Package join turns the flags of gh wake join, and a person's answers, into a
// subscription that is known to work. Begin with [Wizard].
package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Options are the flags, as they were typed.
type Options struct {
	Command     []string `arg:"COMMAND"`
	Adapter     string   `flag:"adapter"` // its help lists the catalog
	Family      string   `flag:"family" help:"its model {family}, unless .github/wake.yml names one"`
	Account     string   `flag:"account" help:"the {name} of the vendor quota that it shares (default one for each harness on this machine)"`
	Permissions string   `flag:"permissions" help:"what it may do, as a {profile}: workspace (confined, the default), settings or bypass"`
	Read        []string `flag:"read" help:"a {path} that it may read besides its workspace"`
	Write       []string `flag:"write" help:"a {path} or socket that it may write besides its workspace"`
	Env         []string `flag:"env" help:"the {name} of a variable that it gets"`
	Hosts       []string `flag:"host" help:"a local, private or listed {host[:port]} that it may reach"`
	Network     string   `flag:"network" help:"which {hosts} it may reach: open (the default), or listed for only its model and each --host"`
	BillingEnv  []string `flag:"billing-env" help:"let it have this {variable}, which changes who pays"`
	Copy        []string `flag:"copy" help:"a {path} or pattern to copy from this checkout into each workspace"`
	Setup       []string `flag:"setup" help:"a {command} to run once in each workspace; no shell reads it"`
	Compose     string   `flag:"compose" help:"a {command} that may reword each draft, or answer NO_SEND"`
	Session     bool     `flag:"session" help:"wake the session that you have open in this checkout, and start none"`
	URL         string   `flag:"url" help:"the {address} of a webhook"`
	SecretFile  string   `flag:"secret-file" help:"the {file} with the secret that signs a webhook"`
	App         string   `flag:"app" help:"the bundle {id} of the app that osascript pastes into"`
}

// Joined returns the subscriptions that this machine has for an engine's repository.
func Joined(e *engine.Engine) ([]config.Subscription, error) {
	machine, err := e.Dirs.Machine()
	return machine.For(e.Site.Host, e.Site.Repo), err
}

// Wizard completes a subscription.
type Wizard struct {
	Options
	Given func(flag string) bool // tells a flag that was left out from one that was emptied
	Asker setup.Asker
	Dirs  config.Dirs
}

// Subscription changes of an agent's earlier subscription only what is named.
// For a new agent, that has only its name, host and repository.
func (w Wizard) Subscription(ctx context.Context, earlier config.Subscription) (config.Subscription, error) {
	sub, err := w.withHarness(ctx, earlier)
	if err != nil {
		return sub, err
	}
	if err := w.applyFlags(&sub); err != nil {
		return sub, fault.Misused.Errorf("%w", err)
	}
	if sub.Checkout, err = w.checkout(ctx, sub); err != nil {
		return sub, err
	}
	if err := cmp.Or(sub.Check(), checkGrants(w.Dirs, sub)); err != nil {
		return sub, fault.Misused.Errorf("%w", err)
	}
	if sub.HasWorkspaces() && sub.Permissions == "" {
		err = w.askPermissions(ctx, &sub)
	}
	return sub, err
}

// checkout returns the clone that join runs in, from which a workspace gets its git identity and hooks.
func (w Wizard) checkout(ctx context.Context, sub config.Subscription) (string, error) {
	here, err := setup.CheckoutOf(ctx, sub.Repo)
	switch {
	case w.Session || len(w.Copy) > 0:
		return here, err
	case err != nil || !sub.HasWorkspaces() || len(sub.Copy) > 0: // its copies are in the earlier one
		return sub.Checkout, ctx.Err()
	}
	return here, nil
}

func (w Wizard) applyFlags(sub *config.Subscription) error {
	if w.Given("session") {
		sub.Session = w.Session
	}
	// What this kind of agent cannot use goes, unless it is asked for again.
	if !sub.HasWorkspaces() {
		sub.Permissions, sub.Copy, sub.Setup = "", nil, nil
		sub.Read, sub.Write, sub.Env, sub.Hosts = nil, nil, nil, nil
	}
	profileErr := set("permissions", &sub.Permissions, w.Permissions, config.ParseProfile)
	if !sub.Confined() {
		sub.Network = ""
	}
	if len(w.Setup) > 0 {
		sub.Setup = nil // their order matters
	}
	errs := []error{
		set("family", &sub.Family, w.Family, config.ParseWord[string]),
		set("account", &sub.Account, w.Account, config.ParseWord[model.Account]),
		profileErr,
		set("url", &sub.URL, w.URL, config.ParseWebhook),
		set("secret-file", &sub.SecretFile, w.SecretFile, filepath.Abs),
		add("read", &sub.Read, w.Read, parsePath),
		add("write", &sub.Write, w.Write, parsePath),
		add("env", &sub.Env, w.Env, config.ParseGrantedVariable),
		add("host", &sub.Hosts, w.Hosts, config.ParseGrantedHost),
		set("network", &sub.Network, w.Network, config.ParseNetwork),
		add("billing-env", &sub.BillingEnv, w.BillingEnv, config.ParseVariable),
		add("copy", &sub.Copy, w.Copy, config.ParsePattern),
	}
	if w.Given("compose") {
		sub.Compose = nil
		errs = append(errs, set("compose", &sub.Compose, w.Compose, ParseLocalCommand))
	}
	for _, line := range w.Setup {
		var command []string
		errs = append(errs, set("setup", &command, line, config.ParseCommand))
		if command != nil {
			sub.Setup = append(sub.Setup, command)
		}
	}
	sub.App = cmp.Or(w.App, sub.App)
	return errors.Join(errs...)
}

func set[T any](flag string, target *T, text string, parse func(string) (T, error)) (err error) {
	if text == "" {
		return nil
	}
	if *target, err = parse(text); err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	return nil
}

// add extends a list. An empty text clears it.
func add(flag string, list *[]string, texts []string, parse func(string) (string, error)) error {
	for _, text := range texts {
		var entry string
		if err := set(flag, &entry, text, parse); err != nil {
			return err
		} else if entry == "" {
			*list = nil
		} else if !slices.Contains(*list, entry) {
			*list = append(slices.Clip(*list), entry)
		}
	}
	return nil
}

func (w Wizard) askPermissions(ctx context.Context, sub *config.Subscription) error {
	if sub.HasGrants() {
		sub.Permissions = config.ProfileWorkspace
		return nil
	}
	var choices []string
	for _, profile := range sub.Profiles() {
		choices = append(choices, string(profile)+": "+permits[profile])
	}
	choice, err := w.Asker.Choose(ctx, fmt.Sprintf("What may %s do while nobody watches?", sub.Agent), choices)
	sub.Permissions = sub.Profiles()[choice]
	return err
}
