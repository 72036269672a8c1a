package bridge

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// bench is one machine with a bridge. It is the bridge's runner and observer, and its turns last
// until the test ends them. The test holds the lock of its GitHub, except while it waits.
type bench struct {
	*github
	bareRunner
	t       *testing.T
	machine config.Machine
	repo    *memoryRepository
	slotDir string

	startsAfter time.Duration // how long a harness takes to report its start
	endsAfter   time.Duration // how long a stopped turn takes to save its work

	turns    []*benchTurn
	warnings []string
	cancel   context.CancelFunc
	returned chan error
}

type benchTurn struct {
	model.Turn
	link    turn.Link
	finish  chan wake.Finish
	stopped string // the cause, if the bridge has stopped it
}

// onBench runs a test on a virtual clock, with some free issues and the agents that have joined the machine.
func onBench(t *testing.T, issues int, agents []model.Name, test func(*bench)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		hub := newGitHub()
		b := &bench{
			github: hub, bareRunner: bareRunner{&memoryJournal{hub: hub}}, t: t,
			machine: config.Machine{Turns: 4}, repo: newRepository(hub, 1), startsAfter: time.Second,
		}
		for n := range issues {
			b.openIssue(n + 1)
		}
		for _, agent := range agents {
			b.machine.Put(subscriptionOf(agent))
		}
		b.Lock()
		defer b.Unlock()
		defer func() {
			if b.returned != nil {
				_ = b.shutDown() // the test has made its point
			}
		}()
		test(b)
	})
}

var ada, adaAndBo = []model.Name{"ada"}, []model.Name{"ada", "bo"}

func (b *bench) launch(opts Options, run func(*bridge, context.Context) error) {
	opts.Observer = b
	real := inMemory(opts, "laptop", &b.machine, b.repo, b, b.journal)
	real.slots.dir = b.slotDir
	ctx, cancel := context.WithCancel(context.Background())
	returned := make(chan error, 1)
	b.cancel, b.returned = cancel, returned
	go func() { returned <- run(real, ctx) }()
	b.wait(20 * time.Second)
}

// serve starts the bridge, and gives it time to start its first turns.
func (b *bench) serve(opts Options) { b.launch(opts, (*bridge).serve) }

func (b *bench) wait(span time.Duration) {
	b.Unlock()
	time.Sleep(span)
	synctest.Wait()
	b.Lock()
}

// result returns what the bridge has returned by itself.
func (b *bench) result() error {
	b.t.Helper()
	if len(b.returned) == 0 {
		b.t.Fatal("the bridge still runs")
	}
	return b.shutDown()
}

func (b *bench) shutDown() error {
	b.cancel()
	b.Unlock()
	defer func() { b.Lock(); b.returned = nil }()
	return <-b.returned
}

// crash ends the bridge so that neither GitHub nor the journal hears of it.
func (b *bench) crash() {
	found := b.journal.afterCrash()
	b.repo.err = errOffline
	_ = b.shutDown() // it cannot commit
	b.journal, b.repo, b.turns, b.warnings = found, newRepository(b.github, 2), nil, nil
}

// elsewhere commits a command from another machine.
func (b *bench) elsewhere(command wake.Command) engine.Result {
	b.t.Helper()
	other := newRepository(b.github, 3)
	b.Unlock()
	result, err := other.Do(b.t.Context(), command)
	b.Lock()
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func (b *bench) Run(
	ctx context.Context, taken model.Turn, _ config.Subscription, link turn.Link,
) (journal.Record, error) {
	b.Lock()
	defer b.Unlock()
	own, record := &benchTurn{Turn: taken, link: link, finish: make(chan wake.Finish, 1)}, recordOf(taken)
	b.turns = append(b.turns, own)
	for starting := time.After(b.startsAfter); ; {
		b.journal.put(record)
		b.Unlock()
		select {
		case <-starting:
			b.Lock()
			record.Started = true
			link.Started()
		case receipt := <-own.finish:
			b.Lock()
			return b.journal.finish(record, receipt)
		case <-ctx.Done():
			time.Sleep(b.endsAfter)
			b.Lock()
			own.stopped = context.Cause(ctx).Error()
			return b.journal.finish(record, stoppedBy(ctx))
		}
	}
}

func (*bench) Ticked(*deal.TickReport) {}
func (*bench) Took(model.Turn)         {}
func (*bench) Ended(journal.Record)    {}
func (*bench) Recorded([]model.Event)  {}

func (b *bench) Warn(message string) {
	b.Lock()
	defer b.Unlock()
	b.warnings = append(b.warnings, message)
}

var committed = wake.Finish{Outcome: model.Finished, Committed: true}

// wantTurns checks whose turns have begun, and returns the last of them.
func (b *bench) wantTurns(agents string) (last *benchTurn) {
	b.t.Helper()
	var got []string
	for _, last = range b.turns {
		got = append(got, string(last.Pulse.Agent))
	}
	if slices.Sort(got); strings.Join(got, " ") != agents {
		b.t.Fatalf("turns: got %q, want %q; warnings: %q", got, agents, b.warnings)
	}
	return last
}

// outcomeOf returns how the state branch says that a pulse has ended.
func (b *bench) outcomeOf(pulse model.PulseID) model.Outcome {
	for _, event := range b.events {
		if event.Type == model.EventPulseEnded && event.Pulse == pulse {
			return model.Outcome(event.Outcome)
		}
	}
	return ""
}

func (b *bench) record(pulse model.PulseID) journal.Record {
	return b.journal.records[slices.IndexFunc(b.journal.records, func(r journal.Record) bool {
		return r.Pulse == pulse
	})]
}

func TestTurnsThatStartTogetherTakeTwoPushes(t *testing.T) {
	onBench(t, 2, adaAndBo, func(b *bench) {
		b.serve(Options{})
		b.wantTurns("ada bo")
		equal(t, "the same item", b.turns[0].Entry.Item == b.turns[1].Entry.Item, false)
		for _, agent := range adaAndBo {
			equal(t, "its start is unknown", b.state.Agents[agent].Pulse.StartedAt.IsZero(), false)
		}
		equal(t, "pushes: one to take, one for the starts and the cards", b.head, 2)
	})
}

func TestReceiptAndNextTakeShareAPush(t *testing.T) {
	onBench(t, 2, ada, func(b *bench) {
		b.serve(Options{})
		first, before := b.wantTurns("ada"), b.head
		b.startsAfter = hour
		first.finish <- committed
		b.wait(6 * time.Second)
		b.wantTurns("ada ada")
		equal(t, "outcome", b.outcomeOf(first.Pulse.ID), model.Finished)
		equal(t, "pushes", b.head-before, 1)
		equal(t, "landed, by the journal", b.record(first.Pulse.ID).Landed, true)
	})
}

func TestIdleBridgePushesNothingAndSeesNewsWithinAProbe(t *testing.T) {
	onBench(t, 0, ada, func(b *bench) {
		b.serve(Options{})
		before := b.head
		b.wait(hour + 2*minute)
		equal(t, "pushes in an idle hour", b.head-before, 0)
		b.openIssue(1)
		b.wait(minute + 15*time.Second)
		b.wantTurns("ada")
	})
}

func TestAgentsTakeTurnsAtASingleSlot(t *testing.T) {
	onBench(t, 2, adaAndBo, func(b *bench) {
		b.machine.Turns = 1
		b.serve(Options{})
		b.wantTurns("ada").finish <- committed
		b.wait(20 * time.Second)
		b.wantTurns("ada bo")
	})
}

func TestSlotThatAnotherBridgeGivesBackIsUsed(t *testing.T) {
	dir := t.TempDir()
	onBench(t, 1, ada, func(b *bench) {
		other := slots{dir: dir}
		b.machine.Turns, b.slotDir = other.reserve(1, 1), dir
		b.serve(Options{})
		b.wantTurns("")
		other.keep(0)
		b.wait(2 * DefaultPoll)
		b.wantTurns("ada")
		equal(t, "slots left for the other", other.reserve(1, 1), 0)
	})
}

func TestJoiningAndLeavingNeedNoRestart(t *testing.T) {
	onBench(t, 0, ada, func(b *bench) {
		b.serve(Options{UntilAllLeave: true})
		b.machine.Subscriptions = []config.Subscription{subscriptionOf("bo")}
		b.wait(2 * DefaultPoll)
		equal(t, "routes of ada", len(b.state.Agents["ada"].Routes), 0)
		equal(t, "routes of bo", len(b.state.Agents["bo"].Routes), 1)
		b.machine.Subscriptions = nil
		b.wait(2 * DefaultPoll)
		equal(t, "error", b.result(), nil)
		equal(t, "routes of bo at the end", len(b.state.Agents["bo"].Routes), 0)
	})
}

func TestStopFromElsewhereEndsTheTurn(t *testing.T) {
	for name, refusal := range map[string]error{
		"as usual": nil, "while commits are refused": fault.Denied.Errorf("no"),
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, 1, ada, func(b *bench) {
				b.serve(Options{})
				b.repo.refusal = refusal
				b.elsewhere(wake.Stop{Agent: "ada"})
				b.wait(2 * DefaultPoll)
				equal(t, "cause", b.wantTurns("ada").stopped, "stopped by @alice")
			})
		})
	}
}

func TestTurnEndsWhenItsBridgeCouldNotHearAStop(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.serve(Options{})
		own := b.wantTurns("ada")
		for range 2 {
			b.repo.err = nil
			b.wait(minute)
			b.repo.err = errOffline
			b.wait(14 * minute)
			equal(t, "cause after a short outage", own.stopped, "")
		}
		b.wait(2 * minute)
		equal(t, "cause", own.stopped, "its bridge could not read the state branch for 15m")
		b.repo.err = nil
		b.wait(2 * minute)
		b.wantTurns("ada ada")
		equal(t, "counts", b.state.Work[model.Lock{Item: ref(1)}].Counts, model.Counts{})
	})
}

func TestTurnWhoseStartCannotBeRecordedIsStopped(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.startsAfter = minute
		b.serve(Options{})
		b.repo.err = errOffline
		b.wait(model.StartDeadline)
		equal(t, "cause", b.wantTurns("ada").stopped, "its start could not be recorded within 5m")
	})
}

func TestReceiptWaitsOutAnOutage(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.serve(Options{})
		own := b.wantTurns("ada")
		b.repo.refusal = errOffline
		own.finish <- committed
		b.wait(10 * minute)
		equal(t, "landed during the outage", b.record(own.Pulse.ID).Landed, false)
		if tries := len(b.warnings); tries < 10 || tries > 16 {
			t.Errorf("%d tries in ten minutes, want a few quick ones and then one a minute", tries)
		}
		b.repo.refusal = nil
		b.wait(maxRetry + 2*DefaultPoll)
		equal(t, "outcome", b.outcomeOf(own.Pulse.ID), model.Finished)
	})
}

func TestFirstStep(t *testing.T) {
	t.Run("a refusal ends the bridge", func(t *testing.T) {
		onBench(t, 1, ada, func(b *bench) {
			b.repo.refusal = fault.Denied.Errorf("the token may not push")
			b.serve(Options{})
			equal(t, "fault", fault.Of(b.result()), fault.Denied)
		})
	})
	t.Run("a failure is tried again", func(t *testing.T) {
		onBench(t, 1, ada, func(b *bench) {
			b.repo.refusal = errOffline
			b.serve(Options{})
			b.repo.refusal = nil
			b.wait(minute)
			b.wantTurns("ada")
		})
	})
}

func TestPulseWhoseTakeGotNoAnswerIsGivenUp(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.repo.loseAnswer = true
		b.serve(Options{})
		first := b.events[slices.IndexFunc(b.events, func(e model.Event) bool { return e.Pulse != "" })].Pulse
		equal(t, "outcome", b.outcomeOf(first), model.Lost)
		equal(t, "it was run", b.wantTurns("ada").Pulse.ID == first, false)
	})
}

func TestShutdownStopsAndRecordsItsTurns(t *testing.T) {
	onBench(t, 2, adaAndBo, func(b *bench) {
		b.serve(Options{})
		equal(t, "error", b.shutDown(), nil)
		b.wantTurns("ada bo")
		for _, own := range b.turns {
			equal(t, "cause", own.stopped, "its bridge was stopped")
			equal(t, "outcome", b.outcomeOf(own.Pulse.ID), model.TurnFailed)
		}
	})
}

func TestOnceRunsOneTurnForEachAgent(t *testing.T) {
	onBench(t, 5, adaAndBo, func(b *bench) {
		b.serve(Options{Once: true})
		for _, own := range b.turns {
			own.finish <- committed
		}
		b.wait(minute)
		equal(t, "error", b.result(), nil)
		equal(t, "outcome", b.outcomeOf(b.wantTurns("ada bo").Pulse.ID), model.Finished)
	})
}

func TestCheckinsReachTheTurnOnce(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.serve(Options{})
		edges := b.wantTurns("ada").link.Edges
		for _, edge := range []model.TurnEdge{model.TurnStart, model.TurnEnd} {
			b.elsewhere(wake.Checkin{Agent: "ada", Turn: edge})
			b.wait(10 * minute) // long enough for several steps
			if len(edges) != 1 || <-edges != edge {
				t.Fatalf("want just %v", edge)
			}
		}
	})
}

func TestAfterACrash(t *testing.T) {
	crashed := func(name string, test func(*testing.T, *bench, model.PulseID)) {
		t.Run(name, func(t *testing.T) {
			onBench(t, 1, ada, func(b *bench) {
				b.serve(Options{})
				pulse := b.wantTurns("ada").Pulse.ID
				b.crash()
				test(t, b, pulse)
			})
		})
	}
	crashed("a receipt in the journal lands", func(t *testing.T, b *bench, pulse model.PulseID) {
		_, _ = b.journal.finish(b.record(pulse), committed)
		b.serve(Options{})
		equal(t, "outcome", b.outcomeOf(pulse), model.Finished)
	})
	crashed("a turn that died too is lost", func(t *testing.T, b *bench, pulse model.PulseID) {
		b.serve(Options{})
		equal(t, "outcome", b.outcomeOf(pulse), model.Lost)
		equal(t, "landed, by the journal", b.record(pulse).Landed, true)
	})
	crashed("a turn without a record is lost", func(t *testing.T, b *bench, pulse model.PulseID) {
		b.journal.records = nil
		b.serve(Options{})
		equal(t, "outcome", b.outcomeOf(pulse), model.Lost)
	})
}

func TestWorker(t *testing.T) {
	// work sends ada a pulse, and starts a worker for it or for another.
	work := func(b *bench, other model.PulseID) (ran *bool) {
		b.elsewhere(wake.Join{Agent: "ada", Route: subscriptionOf("ada").Route("elsewhere")})
		b.elsewhere(wake.Tick{Targets: ada})
		worker, ran := Worker{subscriptionOf("ada"), b.state.Agents["ada"].Pulse.ID, "run-1"}, new(bool)
		if other != "" {
			worker.Pulse = other
		}
		b.launch(Options{}, func(real *bridge, ctx context.Context) (err error) {
			*ran, err = real.work(ctx, worker)
			return err
		})
		return ran
	}
	t.Run("runs its pulse, and neither joins nor ticks", func(t *testing.T) {
		onBench(t, 2, nil, func(b *bench) {
			ran := work(b, "")
			b.wantTurns("ada").finish <- committed
			b.wait(minute)
			equal(t, "error", b.result(), nil)
			equal(t, "ran", *ran, true)
			equal(t, "routes", len(b.state.Agents["ada"].Routes), 1)
			equal(t, "next pulse", b.state.Agents["ada"].Pulse, nil)
		})
	})
	t.Run("takes no other pulse", func(t *testing.T) {
		onBench(t, 1, nil, func(b *bench) {
			ran := work(b, "gone")
			equal(t, "error", b.result(), nil)
			equal(t, "ran", *ran, false)
			equal(t, "the pulse still waits", b.state.Agents["ada"].Pulse.Waiting(), true)
		})
	})
	t.Run("loses its turn when the run is cancelled", func(t *testing.T) {
		onBench(t, 1, nil, func(b *bench) {
			work(b, "")
			equal(t, "error", b.shutDown(), nil)
			equal(t, "outcome", b.outcomeOf(b.wantTurns("ada").Pulse.ID), model.Lost)
		})
	})
}
