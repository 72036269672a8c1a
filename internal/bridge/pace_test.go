package bridge

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// keepBusy has another machine commit every 20 seconds, and returns how many commits the bridge has made meanwhile.
func (b *bench) keepBusy(span time.Duration) (own int) {
	before := b.head
	for began := time.Now(); time.Since(began) < span; own-- {
		b.elsewhere(wake.Join{Agent: "cy", Route: model.Route{Machine: b.newID(), Adapter: "exec"}})
		b.wait(20 * time.Second)
	}
	return own + b.head - before
}

// startOnBusyBranch lets ada end a turn and start its next.
func (b *bench) startOnBusyBranch() {
	b.config.Agents = []model.Agent{{Name: "cy", Status: model.Benched}}
	b.serve(Options{})
	b.keepBusy(8 * minute)
	b.closeIssue(1)
	b.turns[0].finish <- wake.Finish{Outcome: model.Finished}
	b.wait(20 * time.Second)
	equal(b.t, "turns", len(b.turns), 2)
}

func (b *bench) startIsRecorded() bool { return !b.state.Agents["ada"].Pulse.StartedAt.IsZero() }

func TestOnABusyBranchAStartWaitsButIsRecordedInTime(t *testing.T) {
	onBench(t, 2, ada, func(b *bench) {
		b.startOnBusyBranch()
		equal(t, "commits in two minutes", b.keepBusy(2*minute), 0)
		equal(t, "the start is recorded", b.startIsRecorded(), false)
		equal(t, "commits in the next", b.keepBusy(minute), 1)
		equal(t, "the start is recorded then", b.startIsRecorded(), true)
	})
}

func TestOnABusyBranchAPersonIsStillHeard(t *testing.T) {
	for name, speak := range map[string]func(*bench){
		"a command": func(b *bench) { b.elsewhere(wake.Stop{}) },
		"a comment": func(b *bench) { b.comment(ref(2), writer, "/wake stop") },
		"a card that is moved back": func(b *bench) {
			b.card(ref(2)).Status, b.card(ref(2)).StatusAt = columns[0], b.stamp()
			b.touch()
			b.elsewhere(wake.Tick{Hosted: true}) // it knows nothing of the first move
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, 2, ada, func(b *bench) {
				b.startOnBusyBranch()
				speak(b)
				b.keepBusy(70 * time.Second)
				equal(t, "the turn was stopped", b.turns[1].stopped != "", true)
			})
		})
	}
}

func TestTheLastTurnsReceiptsDoNotWait(t *testing.T) {
	onBench(t, 2, ada, func(b *bench) {
		b.startOnBusyBranch()
		var sent int
		b.receive = func(w model.Write) wake.Sent { sent++; return wake.Sent{Write: w, At: b.stamp()} }
		b.turns[1].finish <- wake.Finish{Outcome: model.Finished, Submission: &model.Submission{Declared: true, Body: "An answer."}}
		b.wait(30 * time.Second)
		equal(t, "something was posted", sent > 0, true)
		equal(t, "posts that are still in the outbox", len(b.state.Outbox), 0)
	})
}
