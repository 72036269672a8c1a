package bridge

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// turnsAtOnce is a machine's default.
const turnsAtOnce = 4

// withWake runs a bridge on each machine, and the Action on its cron.
func withWake(s *night) { runBridges(s, "") }

// withTeamTargets has each bridge wake the whole team, so that they take turns at reading GitHub.
func withTeamTargets(s *night) { runBridges(s, model.TargetTeam) }

func runBridges(s *night, targets model.TargetSource) {
	s.config.Reviews, s.config.Targets.Source = model.ReviewsCrossFamily, targets
	// The baselines have no such limits, and an agent at one would count as idle.
	s.config.Limits.OpenPRs, s.config.Limits.TurnsPerDay = len(s.issues), 1000
	s.config.Limits.Stack = 1 // so that all wakers have the same work
	for _, a := range s.agents {
		s.config.Agents = append(s.config.Agents, a.Agent)
	}
	for _, m := range s.machines {
		settings, disk := &config.Machine{Turns: turnsAtOnce}, &memoryJournal{hub: s.github}
		for _, a := range m.agents {
			settings.Put(subscriptionOf(a.Name))
		}
		m.start = func() {
			repo := newRepository(s.github, s.jitter.Uint64())
			runner := &nightRunner{bareRunner: bareRunner{disk}, night: s, repo: repo}
			b := inMemory(Options{Observer: runner}, m.name, settings, repo, runner, disk)
			ctx, cancel := context.WithCancel(context.Background())
			// The bridge goes on to shut down, but nothing that it does leaves the machine.
			m.halt = func() { repo.err, disk = errOffline, disk.afterCrash(); cancel() }
			s.processes.Go(func() {
				if err := b.serve(ctx); err != nil && !errors.Is(err, errOffline) {
					runner.Warn(err.Error())
				}
			})
		}
	}
	for _, at := range s.crons {
		s.at(at, func() {
			repo := newRepository(s.github, s.jitter.Uint64())
			s.processes.Go(func() {
				if _, err := repo.Do(context.Background(), wake.Tick{Hosted: true}); err != nil {
					s.t.Errorf("the Action: %v", err)
				}
			})
		})
	}
}

// nightRunner runs one bridge's turns in the simulated night, and observes that bridge.
type nightRunner struct {
	bareRunner
	*night
	repo *memoryRepository
}

var stageOf = map[model.Kind]stage{
	model.KindFix: broken, model.KindReview: unreviewed, model.KindContinue: unwritten, model.KindBacklog: unwritten,
}

// Run makes a workspace, looks at the work once more, and prompts the agent.
func (r *nightRunner) Run(
	ctx context.Context, taken model.Turn, _ config.Subscription, link turn.Link,
) (journal.Record, error) {
	r.Lock()
	defer r.Unlock()
	fork, state, record := r.repo.takeFork(link), r.state, recordOf(taken)
	r.journal.put(record)
	_ = fork.spend(worktreeTime) // a fork never fails
	plan, err := fork.decide(state, time.Now(), wake.Compose{Turn: taken})
	if err != nil {
		panic(err)
	}
	switch gone := wake.ReportOf[*material.Material](plan).NoSend; {
	case r.repo.err != nil:
		return r.journal.finish(record, wake.Finish{Outcome: model.Lost})
	case ctx.Err() != nil:
		return r.journal.finish(record, stoppedBy(ctx))
	case gone != "":
		return r.journal.finish(record, wake.Finish{Outcome: model.NoSend, Detail: gone, Stopped: true})
	}
	a := r.agents[slices.IndexFunc(r.agents, func(a *agent) bool { return a.Name == record.Agent })]
	endings := make(chan ending, 1)
	r.prompt(a, r.ticket(taken.Entry.Item.Number%pullOffset), stageOf[taken.Entry.Kind], func(how ending) {
		endings <- how
	})
	own, starting := a.turn, time.After(harnessTime.draw(fork.dice))
	for stop := ctx.Done(); ; {
		r.Unlock()
		select {
		case <-starting:
			r.Lock()
			record.Started = true
			r.journal.put(record)
			link.Started()
		case <-stop:
			r.Lock()
			if stop = nil; a.turn == own {
				r.end(own, endsStopped)
			}
		case how := <-endings:
			r.Lock()
			return r.journal.finish(record, r.receiptOf(ctx, a, how))
		}
	}
}

func (r *nightRunner) receiptOf(ctx context.Context, a *agent, how ending) wake.Finish {
	switch how {
	case endsStopped:
		return stoppedBy(ctx)
	case endsCrashed, endsWithMachine:
		return wake.Finish{Outcome: model.TurnFailed}
	case endsLimited:
		limit := &model.Envelope{UsageLimit: true, ExpiresAt: r.dusk.Add(a.quota.resetAt)}
		return wake.Finish{Outcome: model.Limited, Envelope: limit}
	}
	return wake.Finish{Outcome: model.Finished, Committed: how == endsCommitted}
}

func (*nightRunner) Ticked(*deal.TickReport) {}
func (*nightRunner) Took(model.Turn)         {}
func (*nightRunner) Ended(journal.Record)    {}
func (*nightRunner) Recorded([]model.Event)  {}

// Warn fails the test, since nothing but a power cut befalls a bridge.
func (r *nightRunner) Warn(message string) {
	if message != errOffline.Error() {
		r.t.Errorf("seed %d at %s: %s", r.seed, r.elapsed(), message)
	}
}
