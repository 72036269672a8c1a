package wake_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

const workflowBot model.Login = "github-actions[bot]"

// saying returns a scenario in which bo holds item 1 by hand.
func saying(t testing.TB) *scenario {
	s := withItems(1, bo)(t)
	s.claim("bo", 1)
	return s
}

var hello = wake.Say{Agent: "bo", Text: "Hello"}

// dying runs a step whose process dies right after each commit.
func dying(first step) step {
	return func(s *scenario) {
		s.readOnly = true
		first(s)
		s.readOnly = false
	}
}

func doing(commands ...wake.Command) step {
	return func(s *scenario) { s.t.Helper(); s.do(commands...) }
}

// as runs a step under another token.
func (s *scenario) as(login model.Login, then step) {
	viewer := s.home.Viewer
	s.home.Viewer = login
	then(s)
	s.home.Viewer = viewer
}

// wantWaits checks what heads status, written as "question 1, write 2".
func (s *scenario) wantWaits(want string) []model.Wait {
	s.t.Helper()
	waits := statusIn(s.preview(wake.Status{})).Waiting
	var got []string
	for _, wait := range waits {
		got = append(got, fmt.Sprint(wait.Kind, " ", wait.Item.Number))
	}
	equal(s.t, "what waits", strings.Join(got, ", "), want)
	return waits
}

// lastSent returns the latest message of a type that GitHub got.
func lastSent[M model.Message](s *scenario) (last M) {
	s.t.Helper()
	found := false
	for _, w := range s.sent {
		if message, is := w.Message.(M); is {
			last, found = message, true
		}
	}
	if !found {
		s.t.Fatalf("no %T was sent", last)
	}
	return last
}

func TestAWriteWaitsForItsSendersLease(t *testing.T) {
	play(t, saying, func(s *scenario, sent int) {
		s.tick()
		equal(s.t, "sent", len(s.sent), sent)
		equal(s.t, "left in the outbox", len(s.state.Outbox), 1-sent)
	}, []story[int]{
		{"while its sender may live", func(s *scenario) { dying(doing(hello))(s); s.wait(5*minute - 1) }, 0},
		{"until the lease is over", func(s *scenario) { dying(doing(hello))(s); s.wait(5 * minute) }, 1},
		{"or its sender is known to be dead", func(s *scenario) {
			dying(doing(hello))(s)
			s.ended = []model.Process{s.state.Outbox[0].Sending.Process}
		}, 1},
	})
}

func TestOnlyARepeatLooksForItsKey(t *testing.T) {
	s := saying(t)
	s.do(hello)
	failing(doing(hello))(s)
	s.wait(minute)
	s.tick()
	equal(t, "repeats", fmt.Sprint(s.sent[0].Repeats(), s.sent[1].Repeats()), "false true")
	equal(t, "the keys differ", s.sent[0].Key != s.sent[1].Key, true)
}

func TestAWriteThatKeepsFailingHeadsStatusAndIsGivenUpInTheEnd(t *testing.T) {
	s := saying(t)
	s.writeErr = errOutage
	s.do(hello)
	for _, gap := range []time.Duration{minute, 2 * minute} {
		s.wantWaits("")
		equal(t, "next due", schedule.NextDue(s.state, s.config, s.now), s.now.Add(gap))
		s.wait(gap - 1)
		equal(t, "tried early", s.tick().Changed, false)
		s.wait(1)
		s.tick()
	}
	wait := s.wantWaits("write 1")[0]
	equal(t, "why", wait.Why+"; "+wait.Cure, "a comment of bo has not reached GitHub: GitHub did not answer; gh wake retry acme/app#1")

	equal(t, "announced", s.outcomes(model.EventAnnounced), "write")

	s.do(wake.Leave{Agent: "bo", Machine: "laptop"})
	attempts := 0
	for range 8 * 24 {
		s.wait(hour)
		if s.do(wake.Tick{}); len(s.state.Outbox) > 0 {
			attempts = max(attempts, s.state.Outbox[0].Attempts)
		}
	}
	equal(t, "attempts in a week of hourly ticks", attempts, 35)
	equal(t, "dropped", s.outcomes(model.EventWriteDropped), "comment")
}

func TestARefusedWriteStaysForATokenThatMay(t *testing.T) {
	refused := func(t testing.TB) *scenario {
		s := saying(t)
		s.writeErr = fault.Denied.Errorf("not permitted")
		s.as(workflowBot, doing(hello))
		s.writeErr = nil
		s.wantWaits("write 1")
		return s
	}
	play(t, refused, func(s *scenario, want string) {
		equal(s.t, "sent and waiting", fmt.Sprint(len(s.sent), len(s.state.Outbox)), want)
	}, []story[string]{
		{"the same token pauses", func(s *scenario) { s.wait(29 * minute); s.as(workflowBot, doing(wake.Tick{})) }, "0 1"},
		{"another sends it at once", doing(wake.Tick{}), "1 0"},
		{"a writer's retry ends the pause", func(s *scenario) {
			s.comment(1, writer, "/wake retry")
			s.as(workflowBot, doing(wake.Tick{}))
		}, "2 0"},
		{"an agent's does not", func(s *scenario) { s.wantRefusal(wake.Retry{Item: ref(1), As: "bo"}, fault.Denied, "only a person") }, "0 1"},
		{"closing its item dismisses it", func(s *scenario) { s.end(1, model.Closed); s.tick() }, "0 0"},
	})
}

func TestAReceiptChangesNothingTwiceAndMayWait(t *testing.T) {
	s := saying(t)
	dying(doing(hello))(s)
	receipt := s.send(s.state.Outbox[0])
	patient := receipt
	patient.Patient = true
	equal(t, "a patient receipt commits", s.do(patient).Changed, false)
	equal(t, "it rides along", len(s.preview(patient, wake.Stop{}).State.Outbox), 0)
	s.wait(3 * minute)
	equal(t, "it commits before its lease ends", s.do(patient).Changed, true)
	equal(t, "a repeat commits", s.do(receipt).Changed, false)
}

func TestALaterReportReplacesOneThatFailed(t *testing.T) {
	s := withItems(1, bo)(t)
	s.config.Reports = new(true)
	failing(turnsOf("bo", wake.Finish{Committed: true, Report: "first"}))(s)
	s.writeErr = errOutage
	s.start("bo")
	s.finish("bo", wake.Finish{Committed: true, Report: "second"})
	s.writeErr = nil
	s.wait(hour)
	s.tick()
	equal(t, "the reports", fmt.Sprint(len(s.reports), s.reports[0].Text), "1second")
}

func turnsOf(name model.Name, receipt wake.Finish) step {
	return func(s *scenario) { s.t.Helper(); s.turn(name, receipt) }
}

func TestTheOutboxIsBounded(t *testing.T) {
	s := saying(t)
	s.readOnly = true
	s.do(hello)
	for range 450 {
		s.comment(1, writer, "/wake help")
	}
	s.tick()
	equal(t, "entries", len(s.state.Outbox), 400)
	equal(t, "the oldest is the agent's", s.state.Outbox[0].Agent, "bo")
	equal(t, "dropped", strings.Count(s.outcomes(model.EventWriteDropped), "reply"), 51)
	s.wantRefusal(hello, fault.Failed, "400 writes have not reached GitHub")

	s.readOnly = false
	s.wait(5 * minute)
	for range 2 {
		s.tick()
	}
	equal(t, "sent and waiting", fmt.Sprint(len(s.sent), len(s.state.Outbox)), "400 0")
}

func TestALostStateBranchGetsItsOutboxBack(t *testing.T) {
	s := saying(t)
	dying(doing(hello))(s)
	earlier := s.state
	s.state = model.State{}
	s.do(wake.Reinstate{Earlier: earlier})
	s.wait(5 * minute)
	s.tick()
	equal(t, "it was sent as a repeat", len(s.sent) == 1 && s.sent[0].Repeats(), true)
}
