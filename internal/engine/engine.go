// Package engine is the one loop behind every command: read the state, then
// GitHub; decide; commit; apply the effects. Begin with [Open] and [Engine.Do].
package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	// Losing races for this long means that something else is wrong.
	raceTimeout   = 2 * time.Minute
	unclearPushes = 4
	maxReadRounds = 200
	effectRounds  = 2
)

// Engine works on one repository. It keeps what it has read between calls, and
// must be used by one goroutine at a time.
type Engine struct {
	Site ghsource.Site
	Dirs config.Dirs
	// NewName, if set, is what the site's repository is known to be called now.
	NewName model.Repo
	// Progress, if set, is told how many of a chain's issues are there.
	Progress func(done, all int)
	// Taking, if set, is told of each turn just before the push that takes it. That may yet lose its race.
	Taking func(model.Turn)
	// KeepScan is as in [wake.Input].
	KeepScan bool
	// Patient keeps the receipts that nothing depends on for the next commit, to save a push. See [Engine.Flush].
	Patient bool

	source   *ghsource.Client
	git      git.Repo
	branch   *statebranch.Branch
	config   config.Repo
	snapshot *model.Snapshot

	configReadAt, homeReadAt time.Time
	seen                     seenHead
	pinned                   bool // the config and home are not read again
	machineID                string
	process                  *process
	beforeBooking            *accountsFile // set while turns are booked that are not committed yet
	mirrorPauses             map[model.Effect]time.Time
}

// Result is a plan that stands, and what became of it.
type Result struct {
	wake.Plan
	Committed bool
	Head      string // the branch's commit, whose state is Plan.State
	Config    model.Config
	Home      model.Home
	Recent    []model.Event // the latest that are stored, oldest first
	// Sent has a receipt for each write that the commands of [Engine.Do] put into the
	// outbox, in their order. One with an Err still waits there.
	Sent []wake.Sent
}

// Failure joins the result's failed reads with more errors. It is nil if there are none of either.
func (r Result) Failure(more ...error) error { return errors.Join(slices.Concat(r.Problems, more)...) }

// Open returns an engine. It sends no request.
func Open(opts ghsource.Options, dirs config.Dirs) (*Engine, error) {
	source, err := ghsource.New(opts)
	if err != nil {
		return nil, err
	}
	return &Engine{
		Site: opts.Site, Dirs: dirs, source: source, process: newProcess(dirs.State),
		mirrorPauses: map[model.Effect]time.Time{},
		git:          git.Repo{Server: opts.Site.Server, Token: opts.Token.Value},
	}, nil
}

// Now returns the time by GitHub's clock. Any goroutine may call it.
func (e *Engine) Now() time.Time { return e.source.Now() }

// Git returns a git that acts with the engine's token in a folder.
func (e *Engine) Git(dir string) git.Repo { return e.git.In(dir) }

// Folder returns the folder under base that belongs to a repository of this site.
func (e *Engine) Folder(base string, repo model.Repo) string {
	return filepath.Join(base, strings.ReplaceAll(e.Site.Host, ":", "_"), strings.ToLower(repo.Owner()),
		strings.ToLower(repo.Name()))
}

func isTick(command wake.Command) bool {
	_, is := command.(wake.Tick)
	return is
}

// Preview decides, and changes nothing.
func (e *Engine) Preview(ctx context.Context, commands ...wake.Command) (Result, error) {
	return e.run(ctx, false, commands)
}

// Commit is Do without the effects, for a caller that has something more
// urgent to do before it calls [Engine.Apply].
func (e *Engine) Commit(ctx context.Context, commands ...wake.Command) (Result, error) {
	return e.run(ctx, true, commands)
}

func (e *Engine) run(ctx context.Context, commit bool, commands []wake.Command) (Result, error) {
	configErr := e.prepare(ctx)
	if configErr != nil && !IsBrokenConfig(configErr) {
		return Result{}, configErr
	}
	if configErr != nil && commit && slices.ContainsFunc(commands, isTick) {
		_, _ = e.Do(ctx, wake.Brake{}) // the refusal that follows is the greater news
	}
	var kept []wake.Command
	if commit {
		kept = e.process.kept(e.Patient)
	}
	result, err := e.race(ctx, commit, configErr, kept, commands)
	if err == nil && result.Committed {
		e.process.forget(kept)
	}
	if commit {
		e.shareAccounts(ctx, &result, err)
	}
	return result, err
}

func (e *Engine) input(state model.State, commits bool) wake.Input {
	machine := e.machine(commits)
	return wake.Input{
		Machine: machine, Config: e.config.Config, State: state, Snapshot: e.snapshot, KeepScan: e.KeepScan,
		Process: e.process.name(machine), Ended: e.process.ended(machine, state.Outbox), WordAnswer: e.Page().Reply,
		Called: e.Site.Repo, Accounts: e.Accounts(),
	}
}

// race decides and commits until no other writer comes between.
func (e *Engine) race(
	ctx context.Context, commit bool, configErr error, kept, commands []wake.Command,
) (Result, error) {
	var began time.Time
	deadline := time.Now().Add(raceTimeout)
	unclear := map[string]Result{}
	var refused *Result
	var pushErr error
	for attempt := 0; ; attempt++ {
		reading := time.Now()
		version, err := e.branch.ReadAt(ctx, e.justSeenHead())
		took := time.Since(reading)
		if err != nil {
			return Result{}, err
		}
		if e.source.CatchUp(version.At()); attempt == 0 {
			began = e.Now()
		}
		// A push that timed out may still have landed. Look for it before
		// trying again, or the same pulse goes out twice.
		for op, landed := range unclear {
			if version.Holds(op) {
				return landed, nil
			}
		}
		if len(unclear) == unclearPushes {
			return Result{}, fmt.Errorf("writing the state: %w; try again later", pushErr)
		}
		if refused != nil && (refused.Head == version.Commit || time.Now().After(deadline)) {
			return *refused, refused.Refusal
		}
		op := strings.ToLower(rand.Text()[:16])
		in := e.input(version.State, commit)
		in.Began, in.Nonce, in.ConfigError = began, op, configErr
		plan, err := e.decideUnderItsName(ctx, &in, version.Shared, slices.Concat(e.mend(version), kept, commands))
		if err != nil {
			return Result{}, err
		}
		result := Result{
			Plan: plan, Head: version.Commit, Config: e.config.Config, Home: e.snapshot.Home,
			Recent: plan.State.Team.CalledNow(version.Recent()),
		}
		if refused = nil; plan.Refusal != nil && fault.Of(plan.Refusal) != fault.Misused {
			// What GitHub showed may be the mirror of a claim newer than this state.
			refused = &result
			continue
		}
		if plan.Refusal != nil || !commit || plan.PutOff {
			return result, plan.Refusal
		}
		in.Now = e.Now()
		sharing := wake.Sharing{Input: in, After: plan.State, Events: plan.Events}
		if !plan.Changed && (!slices.ContainsFunc(commands, isTick) || !sharing.RunningOut(version.Shared.All)) {
			result.Warnings = append(result.Warnings, e.settleShared(ctx, sharing)...)
			return result, nil
		}
		if len(plan.State.Outbox) > 0 && !e.process.showAlive(in.Process) {
			continue // its leases must not say that a lock stands for it
		}
		if !e.bookTurns(ctx, in, plan) {
			continue
		}
		warnings, err := e.reserve(ctx, sharing)
		if err != nil {
			if time.Now().After(deadline) {
				return Result{}, err
			} else if err := giveWay(ctx, attempt, took); err != nil {
				return Result{}, err
			}
			continue
		}
		for i := 0; e.Taking != nil && i < len(plan.Turns); i++ {
			e.Taking(plan.Turns[i])
		}
		result.Warnings = append(result.Warnings, warnings...)
		result.Committed, result.Recent = true, append(result.Recent, plan.Events...)
		change := statebranch.Change{
			Op: op, At: e.Now(), State: plan.State, Events: plan.Events,
			Digest: e.digest(ctx, in, result, version.Digest),
		}
		if version.WantsProject() {
			// A failure must not keep the state from being written. The next compaction asks again.
			change.Project, _ = e.source.Paths(ctx, e.snapshot.Home.DefaultBranch)
		}
		if shared, changed := sharing.Settled(result.Home.Repo, version.Shared.All); changed {
			change.Shared = &shared
		}
		if attempt == 0 && e.overtaken(ctx, version, time.Since(reading)-took) {
			continue
		}
		pushing := time.Now()
		result.Head, err = e.branch.Commit(ctx, version, change)
		took += time.Since(pushing)
		switch {
		case err == nil:
			result.Warnings = append(result.Warnings, e.settleShared(ctx, sharing)...)
			return result, nil
		case errors.Is(err, statebranch.ErrUnclear):
			unclear[op], pushErr = result, err
		case !errors.Is(err, statebranch.ErrLostRace):
			return Result{}, fmt.Errorf("writing the state: %w", err)
		case time.Now().After(deadline):
			return Result{}, fmt.Errorf("other writers kept moving %s for %s; try again", e.branch.Name,
				times.Short(raceTimeout))
		}
		if err := giveWay(ctx, attempt, took); err != nil {
			return Result{}, err
		}
	}
}

// decide reads what the rules ask for until they have enough.
func (e *Engine) decide(ctx context.Context, in wake.Input, commands []wake.Command) (wake.Plan, error) {
	for range maxReadRounds {
		if in.Now = e.Now(); in.Now.Before(in.Began) {
			in.Began = in.Now // the clock was corrected
		}
		plan := wake.Decide(in, commands...)
		if plan.Needs.Empty() {
			return plan, nil
		}
		e.fillParsed(ctx, plan.Needs.Queries)
		e.fillShared(ctx, plan.Needs.Queries...)
		e.source.Fill(ctx, e.snapshot, plan.Needs, in.Config)
		if ctx.Err() != nil {
			e.snapshot = model.NewSnapshot(e.snapshot.Home) // what was cut off is not unreadable
			return wake.Plan{}, ctx.Err()
		}
	}
	return wake.Plan{}, fmt.Errorf("no decision after %d rounds of reading; please report this", maxReadRounds)
}

// Log returns the event log, oldest first: the last n events, or all if n is zero.
func (e *Engine) Log(ctx context.Context, n int) ([]model.Event, error) {
	if err := e.prepare(ctx); err != nil && !IsBrokenConfig(err) {
		return nil, err
	}
	version, err := e.branch.Read(ctx)
	if err != nil {
		return nil, err
	}
	events, err := e.branch.Log(ctx, version, n)
	return version.State.Team.CalledNow(events), err
}
