package bridge

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// turnsAtOnce is a machine's default.
const turnsAtOnce = 4

// withWake runs a bridge on each machine, and the Action on its cron.
func withWake(s *night) { runBridges(s, "") }

// withVerify has gh-wake run the tests itself, and build a train.
func withVerify(s *night) {
	s.verifies, s.config.Verify = true, []string{"make test"}
	withWake(s)
}

// withTeamTargets has each bridge wake the whole team, so that they take turns at reading GitHub.
func withTeamTargets(s *night) { runBridges(s, model.TargetTeam) }

func runBridges(s *night, targets model.TargetSource) {
	s.config.Reviews, s.config.Targets.Source = model.ReviewsCrossFamily, targets
	// The baselines have no such limits, and an agent at one would count as idle.
	s.config.Limits.OpenPRs, s.config.Limits.TurnsPerDay = len(s.issues), 1000
	s.withWake, s.receive = true, s.arrive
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
			runner := &nightRunner{bareRunner: bareRunner{disk}, night: s, repo: repo, fetchedAt: map[model.Name]time.Time{}}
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
	repo      *memoryRepository
	fetchedAt map[model.Name]time.Time // when the fetch for an agent's next workspace ends
	spareAt   time.Time                // when the spare checkout is ready; zero while none is being made
}

var stageOf = map[model.Kind]stage{
	model.KindFix: broken, model.KindReview: unreviewed, model.KindContinue: unwritten, model.KindBacklog: unwritten,
}

// Expect is called with the lock held.
func (r *nightRunner) Expect(_ context.Context, taken model.Turn, _ config.Subscription) {
	r.fetchedAt[taken.Pulse.Agent] = time.Now().Add(fetchTime.draw(r.repo.dice))
}

// prepare waits for the fetch, and uses up the spare. The turn then makes the next.
func (r *nightRunner) prepare(fork *memoryRepository, agent model.Name) {
	length := max(time.Until(r.fetchedAt[agent]), 0) + alignTime.draw(fork.dice)
	if r.spareAt.IsZero() || time.Now().Before(r.spareAt) {
		length += checkoutTime.draw(fork.dice)
	}
	r.spareAt = time.Now().Add(length + requestTime.most + checkoutTime.most)
	_ = fork.spend(spread{length, length + 1}) // a fork never fails
}

// Run makes a workspace, looks at the work once more, and prompts the agent.
func (r *nightRunner) Run(
	ctx context.Context, taken model.Turn, _ config.Subscription, link turn.Link,
) (journal.Record, error) {
	r.Lock()
	defer r.Unlock()
	fork, state, record := r.repo.takeFork(link), r.state, recordOf(taken)
	r.journal.put(record)
	r.prepare(fork, record.Agent)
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
	own, starting, verdicts := a.turn, time.After(harnessTime.draw(fork.dice)), make(chan model.Verdict, 1)
	own.review = func(verdict model.Verdict) { verdicts <- verdict }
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
		case verdict := <-verdicts:
			// A refusal leaves the pull request unreviewed, which the score shows.
			_, _ = fork.Do(ctx, wake.PostReview{Agent: a.Name, Pulse: record.Pulse, Verdict: verdict, Body: "Read."})
			if r.Lock(); a.turn == own {
				r.end(own, endsReviewed)
			}
		case how := <-endings:
			r.Lock()
			return r.journal.finish(record, r.receiptOf(ctx, taken, own, how))
		}
	}
}

func (r *nightRunner) receiptOf(ctx context.Context, taken model.Turn, own *liveTurn, how ending) wake.Finish {
	switch how {
	case endsSubmitted:
		head := own.ticket.head
		return wake.Finish{Outcome: model.Finished, Committed: true, Proof: r.pass(head), Submission: &model.Submission{
			Declared: true, Title: "A change", Branch: taken.Branch, Base: taken.Base, Head: head, On: taken.Footing.On,
		}}
	case endsStopped:
		return stoppedBy(ctx)
	case endsCrashed, endsWithMachine:
		return wake.Finish{Outcome: model.TurnFailed}
	case endsLimited:
		limit := &model.Envelope{UsageLimit: true, ExpiresAt: r.dusk.Add(own.agent.quota.resetAt)}
		return wake.Finish{Outcome: model.Limited, Envelope: limit}
	}
	return wake.Finish{Outcome: model.Finished, Committed: how == endsCommitted}
}

func (r *nightRunner) pass(head string) *model.ProofResult {
	if !r.verifies {
		return nil
	}
	commands, _ := r.config.Commands(homeRepo, homeRepo)
	run := model.Run{Tree: "tree of " + head, Commands: commands.Sum()}
	return &model.ProofResult{Proof: model.Proof{Outcome: model.ProofPassed, Head: head, Base: "base", Run: run}}
}

// Work builds a train that passes, or rebases a pull request that then passes, with the commits of [turn.Runner.Work].
func (r *nightRunner) Work(ctx context.Context, job model.Job, _ config.Subscription, link turn.Link) wake.JobDone {
	r.Lock()
	defer r.Unlock()
	fork, result := r.repo.takeFork(link), model.JobResult{Base: "base"}
	length := fetchTime.draw(fork.dice)
	if r.verifies {
		length += checksTime.draw(fork.dice)
	}
	r.Unlock()
	err := pause.For(ctx, length)
	if r.Lock(); err != nil {
		return wake.JobDone{Job: job}
	}
	if job.Kind == model.JobTrain {
		result.Built = &model.Built{Head: r.newID(), Stops: list.Map(job.Cars, func(car model.Car) model.Stop {
			return model.Stop{Pull: car.Pull, Change: car.Change}
		})}
		r.pushedWork = append(r.pushedWork, time.Now())
		return wake.JobDone{Job: job, Result: &result}
	}
	result.Rebased = r.newID()
	result.Proof = r.pass(result.Rebased)
	r.Unlock()
	recorded, err := fork.Do(ctx, wake.JobDone{Job: job, Result: &result})
	r.Lock()
	t, evidence := r.ticket(job.Pull.Number%pullOffset), recorded.State.Work[model.Lock{Item: job.Pull}].Evidence
	if err != nil || evidence == nil || evidence.Head != result.Rebased || t.head != job.Head {
		return wake.JobDone{Job: job}
	}
	r.rebased(t, result.Rebased)
	return wake.JobDone{Job: job, Pushed: true}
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
