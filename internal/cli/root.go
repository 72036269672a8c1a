// Package cli is the command line: one file for each command, each a thin
// front of the engine.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/fault"
	"github.com/cli/go-gh/v2/pkg/term"
	"github.com/spf13/cobra"
)

// exitStatus ends the program with a code, when all has been said already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const exitInterrupted = 130

// Main runs the program and returns its exit code.
func Main() int {
	confine.Main()
	workspace.Main()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	terminal := term.FromEnv()
	screen := view.Screen{
		Out: terminal.Out(), Err: terminal.ErrOut(), Terminal: terminal.IsTerminalOutput(),
		Color: terminal.IsColorEnabled(),
	}
	if screen.Terminal {
		screen.Width, _, _ = terminal.Size() // unknown leaves titles whole
	}
	client, _ := channel.Open() // a verb reports one that has closed
	a := &app{screen: screen, confined: client.Confined()}
	if screen.Terminal && term.IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" &&
		os.Getenv("GH_SPINNER_DISABLED") == "" {
		a.spinner = &view.Spinner{Out: screen.Err}
		a.screen.Err = a.spinner
	}
	cmd, err := a.root().ExecuteContextC(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimSpace(line); line != "" {
			screen.Remark("%s", line)
		}
	}
	if !a.parsed {
		screen.Remark("For usage, run: %s --help", cmd.CommandPath())
		return int(fault.Misused)
	}
	return int(fault.Of(err))
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "gh-wake",
		Short: "Keep AI coding agents working on a repository's backlog",
		Long: `gh-wake wakes an idle coding agent when the backlog has work for it, and tells it which.
Its state is a branch of the repository, so there is no server.

Exit codes: 0 done, 1 failed, 2 bad usage or config, 3 another agent has the claim, 4 not permitted.`,
		Example: `  gh wake demo
  gh wake init --commit
  gh wake join ada
  gh wake bridge`,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "gh wake"},
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			a.parsed = true
			return a.checkTurn(cmd)
		},
	}
	root.Version = thisVersion().String()
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetOut(a.screen.Out)
	root.SetErr(a.screen.Err)
	root.PersistentFlags().StringVarP(&a.repo, "repo", "R", "", "the repository, as `[HOST/]OWNER/REPO`")
	root.PersistentFlags().StringVar(&a.as, "as", "", "the `agent` that is speaking (default WAKE_AGENT)")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{
			"Set up:", []*cobra.Command{
				a.initCommand(), a.doctorCommand(), a.hooksCommand(), a.serviceCommand(), a.uninstallCommand(),
				a.versionCommand(),
			},
		},
		{
			"Look:", []*cobra.Command{
				a.statusCommand(), a.whyCommand(), a.queueCommand(), a.whoCommand(), a.watchCommand(),
				a.reportCommand(), a.logCommand(), a.handoffCommand(), a.briefCommand(),
			},
		},
		{
			"Run agents:", []*cobra.Command{
				a.joinCommand(), a.leaveCommand(), a.bridgeCommand(), a.tickCommand(), a.actionCommand(),
			},
		},
		{
			"Steer:", []*cobra.Command{
				a.holdCommand(), a.stopCommand(), a.resumeCommand(), a.pulseCommand(), a.retryCommand(),
				a.allowCommand(), a.chainCommand(),
			},
		},
		{"As an agent:", []*cobra.Command{
			a.readCommand(), a.sayCommand(), a.askCommand(), a.reviewCommand(), a.fileCommand(), a.verifyCommand(),
			a.submitCommand(),
			a.nextCommand(), a.claimCommand(), a.unclaimCommand(), a.checkinCommand(), a.sunsetCommand(),
			a.mcpCommand(), a.hookCommand(),
		}},
		{"Try it out:", []*cobra.Command{a.demoCommand(), a.sandboxCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(withDefaults(cmd))
		}
	}
	a.addCompletions(root)
	return root
}

// withDefaults gives a command the arguments that its Use names, unless it checks them itself.
// One that only holds other commands shows its help.
func withDefaults(cmd *cobra.Command) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = arguments(strings.Fields(cmd.Use)[1:]...)
	}
	if cmd.RunE == nil {
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, below := range cmd.Commands() {
		withDefaults(below)
	}
	return cmd
}

// runFunc is what cobra calls to run a command.
type runFunc = func(*cobra.Command, []string) error

// runWith runs a command that takes only flags, with the options as those have set them.
func runWith[T any](run func(context.Context, T) error, options *T) runFunc {
	return func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), *options) }
}

// arguments checks their number against their names, of which those in brackets are optional.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > len(names) && cmd.Flags().Changed("json"):
			return fmt.Errorf("--json takes no fields and prints them all; to pick one, pass --jq .%s",
				strings.Split(args[len(args)-1], ",")[0])
		case len(args) > len(names):
			return fmt.Errorf("%s does not take the argument %q", cmd.CommandPath(), args[len(names)])
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return fmt.Errorf("%s needs %s", cmd.CommandPath(), names[len(args)])
		}
		return nil
	}
}
