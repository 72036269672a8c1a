// Package engine is the one loop behind every command: read the state, then
// GitHub; decide; commit; apply the effects. Begin with [Open] and [Engine.Do].
package engine

import (
	"context"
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
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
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
	snapshot *model.Snapshot // its Home is zero until that has been read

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
		snapshot: model.NewSnapshot(model.Home{}), mirrorPauses: map[model.Effect]time.Time{},
		git: git.Repo{Server: opts.Site.Server, Token: opts.Token.Value},
	}, nil
}

// Now returns the time by GitHub's clock. Any goroutine may call it.
func (e *Engine) Now() time.Time { return e.source.Now() }

// Source returns the engine's client, for reads that no decision needs.
func (e *Engine) Source() *ghsource.Client { return e.source }

// KnownSecrets returns the tokens that the engine acts with. Any goroutine may call it.
func (e *Engine) KnownSecrets() (secrets []string) {
	for _, token := range []*ghsource.Token{e.source.Token, e.source.ProjectToken, e.source.CopilotToken} {
		if token == nil {
			continue
		}
		if value, err := token.Value(); err == nil {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// Git returns a git that acts with the engine's token in a folder.
func (e *Engine) Git(dir string) git.Repo { return e.git.In(dir) }

// Folder returns the folder under base that belongs to a repository of this site.
func (e *Engine) Folder(base string, repo model.Repo) string {
	return folderOf(base, e.Site.Host, repo)
}

func folderOf(base, host string, repo model.Repo) string {
	return filepath.Join(base, strings.ReplaceAll(host, ":", "_"), strings.ToLower(string(repo)))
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

// decide reads what the rules ask for until they have enough.
func (e *Engine) decide(ctx context.Context, in wake.Input, commands []wake.Command) (wake.Plan, error) {
	var unanswered []model.Query
	for range maxReadRounds {
		if in.Now = e.Now(); in.Now.Before(in.Began) {
			in.Began = in.Now // the clock was corrected
		}
		plan := wake.Decide(in, commands...)
		if plan.Needs.Empty() {
			return plan, nil
		}
		unanswered = plan.Needs.Queries
		e.fillParsed(ctx, plan.Needs.Queries)
		e.fillShared(ctx, plan.Needs.Queries...)
		e.source.Fill(ctx, e.snapshot, plan.Needs, in.Config)
		if ctx.Err() != nil {
			e.snapshot = model.NewSnapshot(e.snapshot.Home) // what was cut off is not unreadable
			return wake.Plan{}, ctx.Err()
		}
	}
	return wake.Plan{}, fmt.Errorf("no decision after %d rounds of reading, the last for %v; please report this",
		maxReadRounds, list.Map(unanswered, func(q model.Query) string { return fmt.Sprintf("%T", q) }))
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
