// Package cli is the command line. It makes a command of each verb, and has a file
// for each command that needs more than the engine, such as this machine's files.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/times"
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
		Color: terminal.IsColorEnabled(), Clock: times.In(time.Local, time.Now()),
	}
	if screen.Terminal {
		screen.Width, _, _ = terminal.Size() // unknown leaves titles whole
	}
	client, _ := channel.Open() // a verb reports one that has closed
	if screen.Terminal && term.IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" &&
		os.Getenv("GH_SPINNER_DISABLED") == "" {
		screen.Err = &view.Spinner{Out: screen.Err}
	}
	a := &app{confined: client.Confined()}
	a.Screen, a.Print = screen, a.print
	cmd, err := a.root().ExecuteContextC(ctx)
	switch status, said := errors.AsType[exitStatus](err); {
	case said:
		return int(status)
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
	}
	root.Version = thisVersion().String()
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetOut(a.Screen.Out)
	root.SetErr(a.Screen.Err)
	root.PersistentFlags().StringVarP(&a.repo, "repo", "R", "", "the repository, as `[HOST/]OWNER/REPO`")
	root.PersistentFlags().StringVar(&a.as, "as", "", "the `agent` that is speaking (default WAKE_AGENT)")
	for _, group := range verbs.Groups {
		root.AddGroup(&cobra.Group{ID: string(group), Title: string(group)})
	}
	inTurn := map[string]bool{"help": true}
	for _, c := range commands() {
		cmd := a.build(c)
		inTurn[cmd.Name()] = c.InTurn
		root.AddCommand(cmd)
	}
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		for cmd.HasParent() && cmd.Parent() != root {
			cmd = cmd.Parent()
		}
		a.parsed = true
		return a.checkTurn(inTurn[cmd.Name()])
	}
	a.addCompletions(root)
	return root
}

// commands lists those of this package, and one for each verb.
func commands() []command {
	all := []command{
		initCommand, doctorCommand, hooksCommand, serviceCommand, uninstallCommand, versionCommand,
		watchCommand, reportCommand, logCommand, handoffCommand, briefCommand,
		joinCommand, leaveCommand, bridgeCommand, tickCommand, actionCommand, landCommand,
		chainCommand, mcpCommand, hookCommand, demoCommand, sandboxCommand,
	}
	below := map[string][]command{"train": {trainCheckoutCommand}}
	for _, row := range verbs.All() {
		if row.Group != "" {
			all = append(all, command{
				Group: row.Group, Use: row.Use, Short: row.Short, Long: row.Long, Example: row.Example,
				Verb: row.Verb, InTurn: row.InTurn(), Below: below[row.Use],
			})
		}
	}
	return all
}

// checkTurn gives a confined agent the reason for a refusal. It guards nothing: the bridge does that.
func (a *app) checkTurn(allowed bool) error {
	as, _ := a.declared() // a bad name is not the turn's either
	home := strings.ToLower(os.Getenv("WAKE_REPO"))
	switch {
	case !a.confined:
	case !allowed:
		return verbs.ErrNotInTurn
	case string(as) != os.Getenv("WAKE_AGENT"):
		return fault.Denied.Errorf("a confined turn speaks only as its own agent; leave out --as")
	case !strings.HasSuffix("/"+home, "/"+strings.ToLower(cmp.Or(a.repo, home))):
		return fault.Denied.Errorf("a confined turn works only on %s; leave out --repo", home)
	}
	return nil
}
