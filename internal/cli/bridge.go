package cli

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/spf13/cobra"
)

const minPoll = 50 * time.Millisecond

func pollTooShort(poll time.Duration) error {
	return fault.Misused.Errorf("--poll is %s; use at least %s", poll, minPoll)
}

type bridgeOptions struct {
	once, all bool
	poll      time.Duration
	targets   []string
	log       string
}

func (a *app) bridgeCommand() *cobra.Command {
	var opts bridgeOptions
	cmd := &cobra.Command{
		Use:   "bridge",
		Short: "Run this machine's agents whenever they have work",
		Long: `Polls the state branch, takes its agents' pulses and runs their turns. It also ticks, so it needs
no workflow. Ctrl-C ends the running turns and records them. To keep it running: gh wake service install`,
		Example: `  gh wake bridge
  gh wake bridge --all
  gh wake bridge --once`,
		RunE: runWith(a.bridge, &opts),
	}
	cmd.Flags().BoolVar(&opts.once, "once", false, "tick, run at most one turn for each agent, and exit")
	cmd.Flags().BoolVar(&opts.all, "all", false, "serve every repository that this machine has joined")
	cmd.Flags().DurationVar(&opts.poll, "poll", bridge.DefaultPoll, "how often to look at the state branch")
	cmd.Flags().StringVar(&opts.log, "log", "", "write to this `file` instead; at 5 MB it becomes FILE.1")
	targetFlag(cmd, &opts.targets)
	return a.withFormats(cmd)
}

// bridgeRun is one run of the command, over one repository or several.
type bridgeRun struct {
	Turns []endedTurn `json:"turns"`

	bridgeOptions
	targets []model.Name
	voice   bridgeVoice
	mu      sync.Mutex
}

func (a *app) bridge(ctx context.Context, opts bridgeOptions) error {
	switch {
	case opts.poll < minPoll:
		return pollTooShort(opts.poll)
	case a.format.wanted() && !opts.once:
		return fault.Misused.Errorf("a bridge has a result to format only with --once; for its events, run: " +
			"gh wake log --json")
	case opts.all && (a.repo != "" || len(opts.targets) > 0):
		return fault.Misused.Errorf("--all goes with neither --repo nor --target")
	}
	targets, err := parseTargets(opts.targets)
	if err != nil {
		return err
	}
	voice, err := a.bridgeVoice(opts.log)
	if err != nil {
		return err
	}
	run := &bridgeRun{Turns: []endedTurn{}, bridgeOptions: opts, targets: targets, voice: voice}
	if opts.all {
		err = run.serveAll(ctx)
	} else {
		err = run.serve(ctx, a.repo)
	}
	if err != nil && opts.log != "" {
		voice.line("error: %s", prose.OneLine(err.Error()))
	}
	if !opts.once || fault.Of(err) == fault.Misused {
		return err
	}
	return errors.Join(err, a.print(run, func() error { return nil }))
}

func (r *bridgeRun) serveAll(ctx context.Context) error {
	dirs, err := config.FindDirs()
	if err != nil {
		return err
	}
	return bridge.Fleet{
		Dirs: dirs, Poll: r.poll, Once: r.once, Serve: r.serve, Warn: newBridgeLog(r.voice).Warn,
	}.Run(ctx)
}

func (r *bridgeRun) serve(ctx context.Context, site string) error {
	log := newBridgeLog(r.voice)
	e, err := openEngine(site, log.Warn)
	if err != nil {
		return err
	}
	if log.journal = journal.Of(e); r.all {
		log.prefix = string(e.Site.Repo) + ": "
	}
	err = bridge.Run(ctx, bridge.Options{
		Engine: e, Observer: log, Verbs: verbs.Serve, Targets: r.targets, Poll: r.poll, Once: r.once,
		UntilAllLeave: r.all,
	})
	if errors.Is(err, bridge.ErrRunning) && r.once {
		r.voice.remark("Nothing to do: %v.", err)
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Turns = last(append(r.Turns, log.turns...), keptTurns)
	return err
}
