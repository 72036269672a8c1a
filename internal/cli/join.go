package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

type joinOptions struct {
	join.Options
	notify                []string
	compose               string
	session, yes, noCheck bool
}

func (a *app) joinCommand() *cobra.Command {
	var opts joinOptions
	cmd := &cobra.Command{
		Use:   "join AGENT [--adapter NAME] [-- COMMAND...]",
		Short: "Let this machine run an agent",
		Long: `Finds the harness, asks what it may do, proves its confinement, and lets it sign in there. Joining again
changes only what is named: --read, --write, --env, --host, --copy and --billing-env add to their lists,
and '' empties one.

After -- comes the harness's program, or only options for it. With the adapter exec it is any command,
which gets the prompt on standard input and WAKE_AGENT, WAKE_ITEM, WAKE_KIND and WAKE_PULSE_ID.
All of this stays on this machine.`,
		Example: `  gh wake join ada
  gh wake join ada --adapter claude --copy .env --setup 'npm ci'
  gh wake join ada --read ~/.npmrc --env DATABASE_URL --host localhost:5432
  gh wake join bo --adapter codex -- --model gpt-5
  gh wake join cy --adapter claude --session
  gh wake join di --adapter exec -- ./run-agent.sh`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash != -1 || len(args) != 1) {
				return errors.New(
					"name one agent, and put its command after --, as in: gh wake join ada --adapter exec -- my-agent")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Command = args[1:]; cmd.Flags().Changed("session") {
				opts.Session = &opts.session
			}
			if cmd.Flags().Changed("compose") {
				opts.Compose = &opts.compose
			}
			return a.join(cmd.Context(), args[0], opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Adapter, "adapter", "", "its `name`: "+strings.Join(catalog.Names(), ", ")+
		" (default exec with a command, else what is installed)")
	flags.StringVar(&opts.Family, "family", "", "its model `family`, unless .github/wake.yml names one")
	flags.StringVar(&opts.Account, "account", "",
		"the `name` of the vendor quota that it shares (default one for each harness on this machine)")
	flags.StringVar(&opts.Permissions, "permissions", "",
		"what it may do, as a `profile`: workspace (confined, the default), settings or bypass")
	flags.StringArrayVar(&opts.Read, "read", nil, "a `path` that it may read besides its workspace")
	flags.StringArrayVar(&opts.Write, "write", nil, "a `path` or socket that it may write besides its workspace")
	flags.StringArrayVar(&opts.Env, "env", nil, "the `name` of a variable that it gets")
	flags.StringArrayVar(&opts.Hosts, "host", nil, "a local, private or listed `host[:port]` that it may reach")
	flags.StringVar(&opts.Network, "network", "",
		"which `hosts` it may reach: open (the default), or listed for only its model and each --host")
	flags.StringArrayVar(&opts.BillingEnv, "billing-env", nil, "let it have this `variable`, which changes who pays")
	flags.StringArrayVar(&opts.Copy, "copy", nil, "a `path` or pattern to copy from this checkout into each workspace")
	flags.StringArrayVar(&opts.Setup, "setup", nil, "a `command` to run once in each workspace; no shell reads it")
	flags.StringVar(&opts.compose, "compose", "", "a `command` that may reword each draft, or answer NO_SEND")
	flags.BoolVar(&opts.session, "session", false,
		"wake the session that you have open in this checkout, and start none")
	flags.StringVar(&opts.URL, "url", "", "the `address` of a webhook")
	flags.StringVar(&opts.SecretFile, "secret-file", "", "the `file` with the secret that signs a webhook")
	flags.StringVar(&opts.App, "app", "", "the bundle `id` of the app that osascript pastes into")
	flags.StringArrayVar(&opts.notify, "notify", nil,
		"a `command` of this machine that is told what waits for a person")
	flags.BoolVar(&opts.noCheck, "no-check", false, "do not start the harness, or let it sign in")
	flags.BoolVarP(&opts.yes, "yes", "y", false, "ask nothing, and take the defaults")
	return a.withFormats(cmd)
}

func (a *app) join(ctx context.Context, name string, opts joinOptions) error {
	agent, err := model.ParseName(name)
	if err != nil {
		return err
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	machine, err := e.Dirs.Machine()
	if err != nil {
		return err // before the state branch hears of it
	}
	notify, err := opts.notifyCommand(machine.Notify)
	if err != nil {
		return err
	}
	earlier, _ := machine.Find(e.Site.Host, e.Site.Repo, agent)
	asker := a.asker(opts.yes)
	sub, err := join.Wizard{Options: opts.Options, Asker: asker, Dirs: e.Dirs}.Subscription(ctx, earlier)
	if err == nil {
		err = a.prove(ctx, e.Dirs, sub)
	}
	if err == nil && !opts.noCheck {
		err = a.examine(ctx, e.Dirs, sub, asker.Present())
	}
	if err != nil {
		return err
	}
	if len(earlier.Command) > 0 && !slices.Equal(earlier.Command, sub.Command) {
		a.screen.Remark("This replaces the command of %s, which was %q.", agent, earlier.Command)
	}
	machineID, err := e.Dirs.MachineID()
	if err != nil {
		return err
	}
	result, err := a.do(ctx, wake.Join{Agent: agent, Route: sub.Route(machineID)})
	if err != nil {
		return err
	}
	if err := e.Dirs.EditMachine(func(m *config.Machine) { m.Notify = notify; m.Put(sub) }); err != nil {
		return err
	}
	if err := setup.AskCISecrets(ctx, e, a.screen, asker); err != nil {
		return err
	}
	joined := fmt.Sprintf("%s has joined %s on this machine; to run it: gh wake bridge", agent, result.Home.Repo)
	return a.say(result, append(join.Advice(sub, result.Config.Limits), joined)...)
}

func (o joinOptions) notifyCommand(earlier []string) ([]string, error) {
	switch {
	case len(o.notify) == 0:
		return earlier, nil
	case len(o.notify) > 1:
		return nil, fault.Misused.Errorf("a machine has one notify command; give --notify once")
	case o.notify[0] == "":
		return nil, nil
	}
	command, err := join.ParseLocalCommand(o.notify[0])
	if err != nil {
		return nil, fault.Misused.Errorf("--notify: %w", err)
	}
	return command, nil
}
