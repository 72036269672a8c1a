package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/jobs"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

var landVerbs = []Description{{
	Verb: Approve{}, Group: Steer,
	Use:   "approve PULL",
	Short: "Approve an agent's pull request, as it is now",
	Long: `For a person who shares the agent's login, and so cannot review on GitHub. The approval is kept in the state,
and lasts through gh-wake's own clean rebase. With land: approved in the config, the pull request then lands.`,
	Example: `  gh wake approve 12`,
}, {
	Verb: Drop{}, Group: Steer,
	Use:     "drop PULL",
	Short:   "Close an agent's pull request, and rebuild the train without it",
	Long:    `Its issue is parked. What needs it waits, and what had only given way to it is tried without it.`,
	Example: `  gh wake drop 12 --reason "We do this upstream"`,
}}

// Approve approves a pull request.
type Approve struct {
	Pull model.Ref `arg:"PULL"`
}

// Run implements [Verb].
func (v Approve) Run(c *Call) error {
	return c.steer(wake.Approve{Pull: v.Pull, As: c.As})
}

// Drop closes a pull request.
type Drop struct {
	Pull   model.Ref `arg:"PULL"`
	Reason string    `flag:"reason" help:"a {text} that says why"`
}

// Run implements [Verb].
func (v Drop) Run(c *Call) error {
	result, err := c.Do(wake.Drop{Pull: v.Pull, Note: v.Reason, As: c.As})
	if err != nil {
		return err
	}
	stop := c.Screen.Busy("Rebuilding the train")
	err = RebuildTrain(c.Ctx, c.Engine)
	stop()
	if err != nil {
		c.Screen.Warn("%v", err)
	}
	return c.PrintDone(result, result.Notes...)
}

// RebuildTrain does the work that a drop leaves. The drop stands whether or not it fails.
func RebuildTrain(ctx context.Context, e *engine.Engine) error {
	if _, err := turn.Drain(ctx, e, jobs.Taker{Present: true}, func(string) {}); err != nil {
		return fmt.Errorf("a bridge will rebuild the train, as that failed here: %w", err)
	}
	return nil
}

// Landed is the JSON of land.
type Landed struct {
	Landed  []model.Ref  `json:"landed"`
	Waiting []model.Held `json:"waiting"`
	Titles  model.Titles `json:"-"`
	// Stored means that some of what waits will land without another word.
	Stored bool `json:"-"`
}

// Land asks for a landing, and carries it on as far as it goes now. Say is told of each step that takes time.
func Land(ctx context.Context, e *engine.Engine, request wake.Land, say func(string)) (Landed, error) {
	outcome := Landed{Landed: []model.Ref{}, Waiting: []model.Held{}}
	result, err := e.Do(ctx, wake.Settle{}, request)
	if err != nil {
		return outcome, err
	}
	report := wake.ReportOf[wake.LandReport](result.Plan)
	outcome.Titles = report.Titles
	// One that is named may have no proof yet. The train itself can wait for a bridge.
	by := jobs.Taker{Present: true, Kinds: jobs.ForLanding}
	if report.NeedsProof {
		by.Kinds = list.With(by.Kinds, model.JobProof)
	}
	step, err := turn.Drain(ctx, e, by, say)
	e.Forget()
	settled, settleErr := e.Do(ctx, wake.Settle{})
	before, after := result.State.Landing, settled.State.Landing
	for _, landed := range after.Landed {
		isNew := !slices.ContainsFunc(before.Landed, func(l model.Landed) bool { return l.Pull == landed.Pull })
		if isNew || slices.Contains(report.Asked, landed.Pull) {
			outcome.Landed = append(outcome.Landed, landed.Pull)
		}
	}
	waiting := slices.Concat(step.Held, report.Left)
	for _, pull := range report.Asked {
		refusal, _ := list.Find(after.Refusals, func(r model.Refusal) bool { return r.Pull == pull })
		why := "it has changed, or was closed, since this was said"
		if slices.ContainsFunc(after.Consents, func(c model.Consent) bool { return c.Pull == pull }) {
			why = "its landing is stored; gh wake land, a bridge or a tick carries it on"
		}
		waiting = append(waiting, model.Held{Pull: pull, Reason: cmp.Or(refusal.Why, why)})
	}
	for _, held := range waiting { // the first reason for each is the best
		if !slices.Contains(outcome.Landed, held.Pull) &&
			!slices.ContainsFunc(outcome.Waiting, func(h model.Held) bool { return h.Pull == held.Pull }) {
			outcome.Waiting = append(outcome.Waiting, held)
		}
	}
	outcome.Stored = len(after.Consents) > 0
	return outcome, errors.Join(err, settleErr)
}
