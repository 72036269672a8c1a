package cli

import (
	"errors"
	"os"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
	"github.com/spf13/cobra"
)

var sandboxCommand = command{
	Group: verbs.TryOut, Run: sandboxOptions{}, NoRepo: true, NoJSON: true, InTurn: true,
	Use:   "sandbox [flags] -- COMMAND...",
	Short: "Run a command against a local stand-in for GitHub",
	Long: "COMMAND runs in a fresh clone, with gh, git and gh-wake pointed at the stand-in. " +
		"A token there is a login.",
	Example: `  gh wake sandbox -- gh-wake queue
  gh wake sandbox --world world.json -- bash`,
	Adjust: func(_ *app, cmd *cobra.Command) {
		cmd.Flags().SetInterspersed(false)
		cmd.Args = func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("put a command after --, as in: gh wake sandbox -- gh-wake queue")
			}
			return nil
		}
	},
}

type sandboxOptions struct {
	Command  []string      `arg:"COMMAND"`
	World    string        `flag:"world" help:"the JSON {file} that says what exists"`
	Log      string        `flag:"log" help:"write a JSON line for each request to this {file}"`
	Schema   string        `flag:"schema" help:"validate every query against this GraphQL schema {file}"`
	NoLimits bool          `flag:"no-limits" help:"lift the rate limits"`
	Latency  time.Duration `flag:"latency" help:"delay every request by this {duration}, such as 50ms"`
}

func (opts sandboxOptions) run(a *app) error {
	server := sandbox.Options{
		World: sandbox.DefaultWorld(), Schema: opts.Schema, NoLimits: opts.NoLimits, Latency: opts.Latency,
	}
	if opts.World != "" {
		data, err := os.ReadFile(opts.World)
		if err == nil {
			server.World, err = sandbox.ParseWorld(data)
		}
		if err != nil {
			return fault.Misused.Errorf("the world %s: %w", opts.World, err)
		}
	}
	if opts.Log != "" {
		// Appending lets the command empty the file between two steps.
		log, err := os.OpenFile(opts.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
		if err != nil {
			return fault.Misused.Errorf("--log: %w", err)
		}
		defer func() { _ = log.Close() }() // nothing is buffered
		server.Log = log
	}
	status, err := sandbox.Run(a.Ctx, server, sandbox.Command{
		Args: opts.Command, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	})
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}
