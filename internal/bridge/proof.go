package bridge

import (
	"context"
	"fmt"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// proving is the proof of a pull request that runs beside the turns, with no model. There is one at a time.
type proving struct {
	stop context.CancelFunc // nil while none runs
	done chan wake.Proved
	// A failure of the job itself, such as a fetch, pauses the next.
	notBefore time.Time
}

// proofWanted returns the command that asks for a proof, unless this bridge has no use for one now.
func (b *bridge) proofWanted(ctx context.Context) []wake.Command {
	if b.proof.stop != nil || len(b.agents) == 0 || b.repo.Now().Before(b.proof.notBefore) ||
		len(b.last.Config.Verify) == 0 && b.last.Head != "" {
		return nil
	}
	take := wake.TakeProof{Machine: b.machineID}
	if !b.runner.CanConfine(ctx) {
		own := list.Without(b.agents, config.Subscription.Confined)
		take.Only = append([]model.Name{}, list.Map(own, func(s config.Subscription) model.Name { return s.Agent })...)
	}
	return []wake.Command{take}
}

// followProofs starts the proof that a commit has taken, and ends the running one if a person has stopped the team.
func (b *bridge) followProofs(ctx context.Context, result engine.Result) {
	if b.proof.stop != nil && evidence.Stopped(result.State, b.repo.Now()) {
		b.proof.stop()
	}
	job := wake.ReportOf[*model.ProofJob](result.Plan)
	if job == nil {
		return
	}
	sub, joined := b.subscription(job.Agent)
	if !joined {
		sub = b.agents[0]
	}
	ctx, b.proof.stop = context.WithCancel(ctx)
	link := b.link()
	go func() {
		found, err := b.runner.Prove(ctx, *job, sub, link)
		if err != nil {
			b.warn(ctx, fmt.Errorf("%s could not be proven, and is tried again later: %w", job.Pull, err))
		}
		b.proof.done <- wake.Proved{Job: *job, Result: found}
	}()
}

// receiveProof keeps a proof's result for the next commit.
func (b *bridge) receiveProof(proved wake.Proved) {
	b.proof.stop()
	if b.proof.stop, b.pending = nil, append(b.pending, proved); proved.Result == nil {
		b.proof.notBefore = b.repo.Now().Add(maxRetry)
	}
}

// hasProofsToSee reports whether a bridge that is to run once must take another step first. What it has just written to
// GitHub may be a repair that others can be proven on, or call for a pull request's evidence.
func (b *bridge) hasProofsToSee() bool {
	return b.Once && len(b.turns) == 0 && len(b.pending) > 0 && len(b.last.Config.Verify) > 0 && b.watch.failures == 0
}
