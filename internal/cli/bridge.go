package cli

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/bridge/awake"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const minPoll = 50 * time.Millisecond

func pollTooShort(poll time.Duration) error {
	return fault.Misused.Errorf("--poll is %s; use at least %s", poll, minPoll)
}

var bridgeCommand = command{
	Group: verbs.RunAgents, Run: bridgeOptions{Poll: bridge.DefaultPoll}, NoRepo: true,
	Use:   "bridge",
	Short: "Run this machine's agents whenever they have work",
	Long: `Polls the state branch, takes its agents' pulses and runs their turns. It also ticks, so it needs
no workflow. Ctrl-C ends the running turns and records them. To keep it running: gh wake service install`,
	Example: `  gh wake bridge
  gh wake bridge --all
  gh wake bridge --once`,
}

type bridgeOptions struct {
	Once bool          `flag:"once" help:"tick, run at most one turn for each agent, and exit"`
	All  bool          `flag:"all" help:"serve every repository that this machine has joined"`
	Poll time.Duration `flag:"poll" help:"how often to look at the state branch"`
	Log  string        `flag:"log" help:"write to this {file} instead; at 5 MB it becomes FILE.1"`
	targetFlag
}

// bridgeRun is one run of the command, over one repository or several.
type bridgeRun struct {
	Turns []endedTurn `json:"turns"`

	bridgeOptions `json:"-"`
	targets       []model.Name
	printer       stampedPrinter
	mu            sync.Mutex
}

func (opts bridgeOptions) run(a *app) error {
	switch {
	case opts.Poll < minPoll:
		return pollTooShort(opts.Poll)
	case a.format.wanted() && !opts.Once:
		return fault.Misused.Errorf("a bridge has a result to format only with --once; for its events, run: " +
			"gh wake log --json")
	case opts.All && (a.repo != "" || len(opts.Targets) > 0):
		return fault.Misused.Errorf("--all goes with neither --repo nor --target")
	}
	targets, err := parseTargets(opts.Targets)
	if err != nil {
		return err
	}
	printer, err := a.openPrinter(opts.Log)
	if err != nil {
		return err
	}
	run := &bridgeRun{Turns: []endedTurn{}, bridgeOptions: opts, targets: targets, printer: printer}
	if opts.All {
		err = run.serveAll(a.Ctx)
	} else {
		err = run.serve(a.Ctx, a.repo)
	}
	if err != nil && opts.Log != "" {
		printer.line("error: %s", prose.OneLine(err.Error()))
	}
	if !opts.Once || fault.Of(err) == fault.Misused {
		return err
	}
	return errors.Join(err, a.PrintLines(run))
}

func (r *bridgeRun) serveAll(ctx context.Context) error {
	dirs, err := config.FindDirs()
	if err != nil {
		return err
	}
	return bridge.Fleet{
		Dirs: dirs, Poll: r.Poll, Once: r.Once, Serve: r.serve, Warn: newBridgeLog(r.printer).Warn,
	}.Run(ctx)
}

func (r *bridgeRun) serve(ctx context.Context, site string) error {
	log := newBridgeLog(r.printer)
	e, err := openEngine(site, log.Warn)
	if err != nil {
		return err
	}
	log.journal = journal.Of(e)
	if r.All {
		log.prefix = string(e.Site.Repo) + ": "
	}
	err = bridge.Run(ctx, bridge.Options{
		Engine: e, Observer: log, Verbs: verbs.Serve, Targets: r.targets, Poll: r.Poll, Once: r.Once,
		UntilAllLeave: r.All, Keeper: awake.New(log.Warn),
	})
	if errors.Is(err, bridge.ErrRunning) && r.Once {
		r.printer.remark("Nothing to do: %v.", err)
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Turns = list.Tail(append(r.Turns, log.turns...), keptTurns)
	return err
}
