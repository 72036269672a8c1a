package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

type joinOptions struct {
	adapter, family, account string
}

func (a *app) joinCommand() *cobra.Command {
	var opts joinOptions
	cmd := &cobra.Command{
		Use:   "join AGENT --adapter exec -- COMMAND...",
		Short: "Let this machine run an agent",
		Long: `The bridge runs COMMAND in the item's worktree, with the prompt on standard input and with
WAKE_AGENT, WAKE_ITEM, WAKE_KIND and WAKE_PULSE_ID set. The command stays on this machine.`,
		Example: `  gh wake join ada --adapter exec -- my-agent --quiet
  gh wake join bo --adapter exec --family codex -- ./run-agent.sh`,
		Args: func(cmd *cobra.Command, args []string) error {
			if !strings.EqualFold(opts.adapter, string(config.AdapterExec)) {
				return fmt.Errorf("unknown adapter %q; use exec, and put the agent's command after --", opts.adapter)
			}
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return errors.New("name one agent, and put its command after --, as in: gh wake join ada --adapter exec -- my-agent")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.join(cmd.Context(), args[0], args[1:], opts) },
	}
	cmd.Flags().StringVar(&opts.adapter, "adapter", string(config.AdapterExec), "how the agent is run; the only `adapter` is exec")
	cmd.Flags().StringVar(&opts.family, "family", "", "its model `family`, unless .github/wake.yml names one")
	cmd.Flags().StringVar(&opts.account, "account", "", "the `name` of the vendor quota that it shares (default one for each command)")
	return a.withFormats(cmd)
}

func (a *app) join(ctx context.Context, name string, command []string, opts joinOptions) error {
	sub, err := a.subscription(name, command, opts)
	if err != nil {
		return err
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	sub.Host, sub.Repo = e.Site.Host, e.Site.Repo
	machine, err := e.Dirs.Machine()
	if err != nil {
		return err // before the state branch hears of it
	}
	for _, earlier := range machine.For(sub.Host, sub.Repo) {
		if earlier.Agent == sub.Agent && !slices.Equal(earlier.Command, sub.Command) {
			a.screen.Remark("This replaces the command of %s, which was %q.", sub.Agent, earlier.Command)
		}
	}
	machineID, err := e.Dirs.MachineID()
	if err != nil {
		return err
	}
	result, err := a.do(ctx, wake.Join{Agent: sub.Agent, Route: sub.Route(machineID)})
	if err != nil {
		return err
	}
	if err := e.Dirs.EditMachine(func(m *config.Machine) { m.Put(sub) }); err != nil {
		return err
	}
	return a.say(result, fmt.Sprintf("%s has joined %s on this machine; to run it: gh wake bridge", sub.Agent, result.Home.Repo))
}

func (a *app) subscription(name string, command []string, opts joinOptions) (config.Subscription, error) {
	sub := config.Subscription{Adapter: config.Adapter(strings.ToLower(opts.adapter)), Command: command}
	var errs [3]error
	sub.Agent, errs[0] = wake.ParseName(name)
	sub.Family, errs[1] = config.ParseWord[string](opts.family)
	sub.Account, errs[2] = config.ParseWord[wake.Account](opts.account)
	if err := errors.Join(errs[:]...); err != nil {
		return sub, err
	}
	// The command runs in a worktree, where a relative path would mean something else.
	for i, argument := range command {
		if i == 0 && filepath.Base(argument) != argument || i > 0 && isScript(argument) {
			absolute, err := filepath.Abs(argument)
			if err != nil {
				return sub, err
			}
			command[i] = absolute
		}
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		a.warn(fmt.Sprintf("%v; the bridge will hold %s unless it can run that", err, sub.Agent))
	}
	return sub, nil
}

// isScript reports whether an argument names a script here, as in "sh agent.sh".
func isScript(argument string) bool {
	switch filepath.Ext(argument) {
	case ".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1":
		info, err := os.Stat(argument)
		return err == nil && info.Mode().IsRegular()
	}
	return false
}

func (a *app) leaveCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:     "leave AGENT",
		Short:   "Stop running an agent on this machine",
		Long:    "A running turn goes on to its end.",
		Example: `  gh wake leave ada`,
		Args:    arguments("AGENT"),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.leave(cmd.Context(), args[0]) },
	})
}

func (a *app) leave(ctx context.Context, name string) error {
	agent, err := wake.ParseName(name)
	if err != nil {
		return err
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	// The machine comes first, so that leaving works while GitHub is down.
	joined := false
	if err := e.Dirs.EditMachine(func(m *config.Machine) { joined = m.Remove(e.Site.Host, e.Site.Repo, agent) }); err != nil {
		return err
	}
	machineID, err := e.Dirs.MachineID()
	if err != nil {
		return err
	}
	result, err := a.do(ctx, wake.Leave{Agent: agent, Machine: machineID})
	switch {
	case err != nil:
		return fmt.Errorf("this machine no longer runs %s, but the team was not told; run this again later: %w", agent, err)
	case !joined && !result.Committed:
		return a.say(result, fmt.Sprintf("%s has not joined on this machine", agent))
	}
	return a.say(result, fmt.Sprintf("%s has left this machine", agent))
}
