package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/times"
)

const (
	// Losing races for this long means that something else is wrong.
	raceTimeout   = 2 * time.Minute
	unclearPushes = 4
	// The window doubles with each loss, and after so many starts small again, or who has waited longest would try
	// least.
	raceRounds    = 4
	maxRaceWindow = 20 * time.Second
)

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
			if version.HasOp(op) {
				return landed, nil
			}
		}
		if len(unclear) == unclearPushes {
			return Result{}, fmt.Errorf("writing the state: %w; try again later", pushErr)
		}
		if refused != nil && (refused.Head == version.Commit || time.Now().After(deadline)) {
			return *refused, refused.Refusal
		}
		op := randomID(16)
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
		if !plan.Changed && (!slices.ContainsFunc(commands, isTick) ||
			!sharing.RunningOut(version.Shared.All) && !advisesInVain(in, version.Digest)) {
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

// raceWindow is the time over which the losers of a race spread out. It goes by
// what an attempt takes: on a slow line, a fixed pause would let them all collide again.
func raceWindow(attempt int, took time.Duration) time.Duration {
	return min(max(took, 40*time.Millisecond)*(1<<(attempt%raceRounds)), maxRaceWindow)
}

func giveWay(ctx context.Context, attempt int, took time.Duration) error {
	return pause.For(ctx, rand.N(raceWindow(attempt, took)))
}
