package bridge

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// sleep closes the machine's lid for a while.
func (b *bench) sleep(span time.Duration) { b.slept.Add(int64(span)) }

func (b *bench) lastTurn() *benchTurn { return b.turns[len(b.turns)-1] }

func TestASleepCountsAgainstNobody(t *testing.T) {
	givenUp := func(b *bench) {
		b.repo.err = errOffline
		b.sleep(100 * minute)
		b.elsewhere(wake.Tick{})
		equal(b.t, "outcome elsewhere", b.outcomeOf(b.lastTurn().Pulse.ID), model.Lost)
		b.repo.err = nil
	}
	// Each is a sleep in a turn, and what the machine finds when it wakes.
	for name, night := range map[string]func(*bench){
		"the turn is past its limit":      func(b *bench) { b.sleep(91 * minute) },
		"its claim would be stale":        func(b *bench) { b.sleep(8 * hour) },
		"another machine has given it up": givenUp,
		"that has parked its item": func(b *bench) {
			b.config.Limits.ItemTurns = 1
			givenUp(b)
			equal(b.t, "parked", b.state.Work[model.Lock{Item: ref(1)}].Parked != nil, true)
		},
		"its harness stalls": func(b *bench) {
			b.sleep(30 * minute)
			b.lastTurn().finish <- wake.Finish{Outcome: model.TurnFailed, Setup: true, Detail: "no sign of work"}
		},
		"its harness has lost its connection": func(b *bench) {
			b.sleep(5 * minute)
			b.lastTurn().finish <- wake.Finish{Outcome: model.TurnFailed, Outage: true}
		},
		"its harness exits": func(b *bench) {
			b.sleep(5 * minute)
			b.lastTurn().finish <- wake.Finish{Outcome: model.TurnFailed}
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, 1, ada, func(b *bench) {
				b.endsAfter = 10 * time.Second
				b.serve(Options{})
				sleeps := b.config.Limits.ItemTurns + 1
				for n := 1; n <= sleeps; n++ {
					slept := b.lastTurn()
					night(b)
					b.wait(50 * time.Second)
					equal(t, "outcome", b.outcomeOf(slept.Pulse.ID), model.Lost)
					if len(b.turns) != n+1 {
						t.Fatalf("no turn follows sleep %d at once; events: %+v", n, b.events[len(b.events)-5:])
					}
					if b.config.Limits.ItemTurns > 1 {
						equal(t, "kind of the next turn", b.lastTurn().Entry.Kind, model.KindContinue)
					}
				}
				agent, work := b.state.Agents["ada"], b.state.Work[model.Lock{Item: ref(1)}]
				equal(t, "counts", work.Counts, model.Counts{})
				equal(t, "marks against the agent",
					len(agent.Holds)+len(agent.Fruitless)+len(agent.FailedOn)+len(b.state.Backoffs), 0)
			})
		})
	}
}

func TestATurnGoesOnAfterAShortSleep(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.serve(Options{})
		own := b.wantTurns("ada")
		b.repo.err = errOffline // the network comes back after the machine does
		b.sleep(hour)
		b.wait(minute)
		b.repo.err = nil
		equal(t, "cause", own.stopped, "")
		own.finish <- committed
		b.wait(minute)
		equal(t, "outcome", b.outcomeOf(own.Pulse.ID), model.Finished)
	})
}

func TestATurnThatIsAwakeToItsLimitCounts(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		b.serve(Options{})
		own := b.wantTurns("ada")
		b.wait(own.TimeLimit)
		equal(t, "cause", own.stopped, "it ran past its limit of 1h30m (limits.turn)")
		equal(t, "outcome", b.outcomeOf(own.Pulse.ID), model.TurnFailed)
		equal(t, "fruitless turns", b.state.Work[model.Lock{Item: ref(1)}].Counts.Fruitless, 1)
	})
}
