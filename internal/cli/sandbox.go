package cli

import (
	"context"
	"errors"
	"os"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/wake/fault"
	"github.com/spf13/cobra"
)

type sandboxOptions struct {
	sandbox.Options
	world, log string
}

func (a *app) sandboxCommand() *cobra.Command {
	var opts sandboxOptions
	cmd := &cobra.Command{
		Use:   "sandbox [flags] -- COMMAND...",
		Short: "Run a command against a local stand-in for GitHub",
		Long: "COMMAND runs in a fresh clone, with gh, git and gh-wake pointed at the stand-in. " +
			"A token there is a login.",
		Example: `  gh wake sandbox -- gh-wake queue
  gh wake sandbox --world world.json -- bash`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("put a command after --, as in: gh wake sandbox -- gh-wake queue")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return runSandbox(cmd.Context(), opts, args) },
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&opts.world, "world", "", "the JSON `file` that says what exists")
	cmd.Flags().StringVar(&opts.log, "log", "", "write a JSON line for each request to this `file`")
	cmd.Flags().StringVar(&opts.Schema, "schema", "", "validate every query against this GraphQL schema `file`")
	cmd.Flags().BoolVar(&opts.NoLimits, "no-limits", false, "lift the rate limits")
	cmd.Flags().DurationVar(&opts.Latency, "latency", 0, "delay every request by this `duration`, such as 50ms")
	return cmd
}

func runSandbox(ctx context.Context, opts sandboxOptions, args []string) (err error) {
	opts.World = sandbox.DefaultWorld()
	if opts.world != "" {
		data, err := os.ReadFile(opts.world)
		if err == nil {
			opts.World, err = sandbox.ParseWorld(data)
		}
		if err != nil {
			return fault.Misused.Errorf("the world %s: %w", opts.world, err)
		}
	}
	if opts.log != "" {
		// Appending lets the command empty the file between two steps.
		log, err := os.OpenFile(opts.log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
		if err != nil {
			return fault.Misused.Errorf("--log: %w", err)
		}
		defer func() { _ = log.Close() }() // nothing is buffered
		opts.Log = log
	}
	status, err := sandbox.Run(ctx, opts.Options, sandbox.Command{
		Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	})
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}
