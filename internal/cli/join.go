package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

var joinCommand = command{
	Group: verbs.RunAgents, Run: joinOptions{},
	Use:   "join AGENT [--adapter NAME] [-- COMMAND...]",
	Short: "Let this machine run an agent",
	Long: `Finds the harness, asks what it may do, proves its confinement, and lets it sign in there. Joining again
changes only what is named: --read, --write, --env, --host, --copy and --billing-env add to their lists,
and '' empties one.

After -- comes the harness's program, or only options for it. With the adapter exec it is any command,
which gets the prompt on standard input and WAKE_AGENT, WAKE_ITEM, WAKE_KIND and WAKE_PULSE_ID.
All of this stays on this machine. It ends with what will happen tonight, the most that this can cost, and what you
must still do.`,
	Example: `  gh wake join ada
  gh wake join ada --adapter claude --copy .env --setup 'npm ci'
  gh wake join ada --read ~/.npmrc --env DATABASE_URL --host localhost:5432
  gh wake join bo --adapter codex -- --model gpt-5
  gh wake join cy --adapter claude --session
  gh wake join di --adapter exec -- ./run-agent.sh`,
	Adjust: func(_ *app, cmd *cobra.Command) {
		cmd.Flag("adapter").Usage = "its `name`: " + strings.Join(catalog.Names(), ", ") +
			" (default exec with a command, else what is installed)"
		cmd.Args = func(_ *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash != -1 || len(args) != 1) {
				return errors.New(
					"name one agent, and put its command after --, as in: gh wake join ada --adapter exec -- my-agent")
			}
			return nil
		}
	},
}

type joinOptions struct {
	Agent model.Name `arg:"AGENT"`
	join.Options
	Notify  []string `flag:"notify" help:"a {command} of this machine that is told what waits for a person"`
	NoCheck bool     `flag:"no-check" help:"do not start the harness, or let it sign in"`
	Yes     bool     `flag:"yes,y" help:"ask nothing, and take the defaults"`
}

func (opts joinOptions) run(a *app) error {
	e, agent := a.Engine, opts.Agent
	machine, err := e.Dirs.Machine()
	if err != nil {
		return err // before the state branch hears of it
	}
	notify, err := opts.notifyCommand(machine.Notify)
	if err != nil {
		return err
	}
	earlier, _ := machine.Find(e.Site.Host, e.Site.Repo, agent)
	asker := a.asker(opts.Yes)
	wizard := join.Wizard{Options: opts.Options, Given: a.given, Asker: asker, Dirs: e.Dirs}
	sub, err := wizard.Subscription(a.Ctx, earlier)
	if err == nil {
		err = a.prove(sub)
	}
	var steps []view.Step
	if err == nil && !opts.NoCheck {
		steps, err = a.examine(sub, asker.Present())
	}
	if err != nil {
		return err
	}
	if len(earlier.Command) > 0 && !slices.Equal(earlier.Command, sub.Command) {
		a.Screen.Remark("This replaces the command of %s, which was %q.", agent, earlier.Command)
	}
	machineID, err := e.Dirs.MachineID()
	if err != nil {
		return err
	}
	route := home.Of(e.Dirs, sub).Route(machineID)
	result, err := a.Do(wake.Join{Agent: agent, Route: route})
	if err != nil {
		return err
	}
	if err := e.Dirs.EditMachine(func(m *config.Machine) { m.Notify = notify; m.Put(sub) }); err != nil {
		return err
	}
	forSecrets, err := setup.AskCISecrets(a.Ctx, e, a.Screen, asker)
	if err != nil {
		return err
	}
	joined := fmt.Sprintf("%s has joined %s on this machine; to run it: gh wake bridge", agent, result.Home.Repo)
	if err := a.PrintDone(result, append(join.Advice(sub), joined)...); err != nil {
		return err
	}
	if sub.Session {
		open := fmt.Sprintf("Keep a session of %s open in %s", sub.Adapter, sub.Checkout)
		steps = append(steps, view.Step{Note: open})
	}
	steps = append(steps, forSecrets...)
	if a.format.wanted() {
		a.Screen.Tonight(nil, steps) // a script is spared the reads
	} else {
		a.tonight(steps)
	}
	return nil
}

// tonight ends join. Steps are those that are known already.
func (a *app) tonight(steps []view.Step) {
	here := a.machineHere()
	report := here.Tonight(a.Ctx, a.Engine.Preview, a.Screen)
	if report != nil && !report.Proves {
		forProof := setup.ProofSteps(a.Ctx, a.Engine)
		steps = append(list.Without(steps, func(s view.Step) bool { return slices.Contains(forProof, s) }), forProof...)
	}
	a.Screen.Tonight(report, append(steps, here.Steps()...))
}

func (opts joinOptions) notifyCommand(earlier []string) ([]string, error) {
	switch {
	case len(opts.Notify) == 0:
		return earlier, nil
	case len(opts.Notify) > 1:
		return nil, fault.Misused.Errorf("a machine has one notify command; give --notify once")
	case opts.Notify[0] == "":
		return nil, nil
	}
	command, err := join.ParseLocalCommand(opts.Notify[0])
	if err != nil {
		return nil, fault.Misused.Errorf("--notify: %w", err)
	}
	return command, nil
}
