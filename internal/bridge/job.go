package bridge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/model"
)

// jobRunner follows the job that runs beside the turns, with no model. There is one at a time.
type jobRunner struct {
	stop context.CancelFunc // nil while none runs
	done chan wake.JobDone
	// takenAt lets a person's stop end the job, unless that came before it.
	takenAt time.Time
	// A failure of the job itself, such as a fetch, pauses the next.
	notBefore time.Time
	// looks counts the steps in a row that found a landing waiting a moment for GitHub.
	looks int
}

// A bridge that is to run once looks at most this many times whether GitHub has caught up.
const maxLooks = 4

// jobWanted returns the command that asks for a job, unless this bridge has no use for one now.
func (b *bridge) jobWanted(ctx context.Context) []wake.Command {
	if b.job.stop != nil || len(b.agents) == 0 || b.repo.Now().Before(b.job.notBefore) {
		return nil
	}
	take := wake.TakeJob{Machine: b.machineID}
	if (len(b.last.Config.Verify) > 0 || b.last.Head == "") && !b.runner.CanConfine(ctx) {
		take.Only = turn.UnconfinedOf(b.agents)
	}
	return []wake.Command{take}
}

// followJobs starts the job that a commit has taken, and ends the running one if a person has stopped the team.
func (b *bridge) followJobs(ctx context.Context, result engine.Result) {
	if b.job.stop != nil && evidence.StoppedAt(result.State).After(b.job.takenAt) {
		b.job.stop()
	}
	b.job.looks++
	if !wake.ReportOf[landing.Step](result.Plan).Soon {
		b.job.looks = 0
	}
	job := wake.ReportOf[*model.Job](result.Plan)
	if job == nil {
		return
	}
	sub, joined := b.subscription(job.Agent)
	if !joined {
		sub = b.agents[0]
	}
	ctx, b.job.stop = context.WithCancel(ctx)
	b.job.takenAt = b.repo.Now()
	link := b.link()
	go func() { b.job.done <- b.runner.Work(ctx, *job, sub, link) }()
}

// receiveJob keeps a job's receipt for the next commit.
func (b *bridge) receiveJob(done wake.JobDone) {
	b.job.stop()
	b.job.stop, b.pending = nil, append(b.pending, done)
	if done.Failure != "" {
		b.Observer.Warn(fmt.Sprintf("%s has failed, and is tried again: %s", done.Job, done.Failure))
		if !b.Once {
			b.job.notBefore = b.repo.Now().Add(4 * b.Poll)
		}
	}
}

// mustStepAgain reports whether a step is due at once: a merge waits for its receipt. A bridge that is to run once must
// also see what follows from all that it has written.
func (b *bridge) mustStepAgain() bool {
	merged := slices.ContainsFunc(b.pending, is[wake.Merged])
	hasJobs := len(b.last.Config.Verify) > 0 || b.last.Config.Land != model.LandOff ||
		len(b.last.State.Landing.Consents)+len(b.last.State.Landing.Landed) > 0
	return b.watch.failures == 0 && (merged || b.Once && len(b.turns) == 0 &&
		(hasJobs && len(b.pending) > 0 || b.job.stop == nil && b.job.looks > 0 && b.job.looks < maxLooks))
}
