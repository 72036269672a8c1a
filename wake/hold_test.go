package wake_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
)

const (
	grant      = `{"type":"wake-readiness","ready":true}`
	aboutAda   = `,"agent":"@Ada"`
	usageLimit = `,"cause":"usage-limit"`
)

func TestALookAlikeEnvelopeDoesNothing(t *testing.T) {
	wrapped := func(format string) step {
		return func(s *scenario) { s.comment(1, adaBot, fmt.Sprintf(format, s.block(hour, ""))) }
	}
	play(t, withItems(1, ada, bo), heldFor("ada"), []story[time.Duration]{
		{"the real thing", wrapped("\n%s\r\n"), hour},
		{"after prose", wrapped("I would send %s"), 0},
		{"before prose", wrapped("%s\n\nis the format"), 0},
		{"in a code fence", wrapped("```json\n%s\n```"), 0},
		{"in indented code", wrapped("    %s"), 0},
		{"in a code span", wrapped("`%s`"), 0},
		{"in a quote", wrapped("> %s"), 0},
		{"as a new issue's title or body", func(s *scenario) { s.comment(9, adaBot, s.block(hour, "")).Kind = model.Opening }, 0},
		{"edited", func(s *scenario) { s.comment(1, adaBot, s.block(hour, "")).Edited = true }, 0},
		{"of another type", func(s *scenario) { s.comment(1, adaBot, `{"type":"readiness","ready":false}`) }, 0},
		{"a stranger's", func(s *scenario) { s.comment(1, stranger, s.block(hour, aboutAda)) }, 0},
		{"a stranger's with a tag", func(s *scenario) { s.comment(1, stranger, s.block(hour, "")+"\n"+markdown.Tag("ada", "")) }, 0},
		{"a writer's that names nobody", func(s *scenario) { s.comment(1, writer, s.block(hour, "")) }, 0},
		{"another agent's", func(s *scenario) { s.comment(1, writer, s.block(hour, aboutAda)+"\n"+markdown.Tag("bo", "")) }, 0},
	})
}

func TestHolds(t *testing.T) {
	own := func(s *scenario, span time.Duration) { s.comment(1, adaBot, s.block(span, "")) }
	operator := wake.SetHold{Agent: "ada", For: hour}
	play(t, withItems(1, ada, bo), heldFor("ada"), []story[time.Duration]{
		{"a writer's envelope names the agent", func(s *scenario) { s.comment(1, writer, s.block(hour, aboutAda)) }, hour},
		{"the latest-expiring block wins", func(s *scenario) { own(s, 2*hour); s.comment(1, writer, s.block(hour, aboutAda)) }, 2 * hour},
		{"a block beats another's grant", func(s *scenario) { s.do(operator); s.comment(1, adaBot, grant) }, hour},
		{"a newer envelope replaces the author's older", func(s *scenario) { own(s, 2*hour); s.tick(); own(s, hour) }, hour},
		{"also within one sweep and one second", func(s *scenario) { own(s, hour); s.comment(1, adaBot, grant) }, 0},
		{"an older envelope does not replace a newer hold", func(s *scenario) {
			s.comment(1, adaBot, grant)
			s.wait(minute)
			s.do(wake.SetHold{Agent: "ada", As: "ada", For: hour})
		}, hour},
		{"a span counts from the comment", func(s *scenario) {
			s.comment(1, adaBot, `{"type":"wake-readiness","ready":false}`)
			s.wait(10 * minute)
		}, 20 * minute},
		{"a turn's last line", func(s *scenario) { s.turn("ada", wake.Finish{Envelope: model.ParseEnvelope(s.block(hour, ""))}) }, 59 * minute},
		{"an agent lifts only its own", func(s *scenario) { own(s, 2*hour); s.do(operator, wake.Resume{Agent: "ada", As: "ada"}) }, hour},
		{"a person lifts all", func(s *scenario) { own(s, 2*hour); s.do(operator, wake.Resume{Agent: "ada"}) }, 0},
		{"a hold on everybody", func(s *scenario) { s.do(wake.SetHold{For: hour}) }, hour},
		{"resuming another leaves it on", func(s *scenario) { s.do(wake.SetHold{For: hour}, wake.Resume{Agent: "bo"}) }, hour},
		{"resuming one lifts it for that one", func(s *scenario) { s.do(wake.SetHold{}, wake.Resume{Agent: "ada"}) }, 0},
		{"resuming everybody", func(s *scenario) { s.do(operator, wake.SetHold{}, wake.Resume{}) }, 0},
	})
}

func TestAnAgentSpeaksOnlyForItself(t *testing.T) {
	s := team(t, ada, bo)
	s.wantRefusal(wake.SetHold{Agent: "bo", As: "ada"}, fault.Denied, "only itself")
	s.wantRefusal(wake.Resume{As: "ada"}, fault.Denied, "only itself")

	s.home.Viewer = adaBot // its own token gives it away
	for _, command := range []wake.Command{wake.Resume{}, wake.Resume{Agent: "bo"}, wake.Retry{Item: ref(1)}, wake.Nudge{Agent: "ada", Force: true}} {
		s.wantRefusal(command, fault.Denied, "ada is an agent")
	}
}

func TestAUsageLimitHoldsTheAccount(t *testing.T) {
	s := withItems(3, model.Agent{Name: "ada", Account: "max"}, model.Agent{Name: "bo", Account: "max"}, cy)(t)
	s.start("ada")
	s.finish("ada", wake.Finish{Outcome: model.Limited, Envelope: model.ParseEnvelope(s.block(hour, usageLimit))})
	s.wantHeldFor("ada", hour)
	s.wantHeldFor("bo", hour)
	s.wantHeldFor("cy", 0)
	equal(t, "counts", s.work(1).Counts, model.Counts{})
}

func TestAUsageLimitWithoutATimeDoubles(t *testing.T) {
	s := withItems(1, ada)(t)
	for _, span := range []time.Duration{30 * minute, hour, 2 * hour} {
		s.turn("ada", wake.Finish{Outcome: model.Limited, Envelope: &model.Envelope{UsageLimit: true}})
		s.wantHeldFor("ada", span)
		s.wait(span)
	}
}

func TestEachEnvelopeAppliesOnce(t *testing.T) {
	s := team(t, ada)
	s.comment(1, adaBot, s.block(day, ""))
	s.tick()
	s.do(wake.Resume{Agent: "ada"})
	for range 10 {
		s.wait(minute)
		s.do(wake.Checkin{Agent: "ada"}, wake.Tick{})
	}
	equal(t, "holds set", s.outcomes(model.EventHoldSet), "self")
}

func TestACrowdOfStrangersDoesNotStallTheSweep(t *testing.T) {
	s := team(t, ada)
	for i := range 100 {
		s.comment(1, model.Login(fmt.Sprint("stranger", i)), s.block(day, aboutAda))
	}
	s.comment(1, adaBot, s.block(hour, ""))
	s.wantHeldFor("ada", hour)
}

func TestTheNightSeesHoldsEndAsTheCommandsLogThem(t *testing.T) {
	held := func(s *scenario, want time.Duration) {
		s.wait(10 * minute)
		past := night.Log{Events: s.events, Roster: s.config.Agents, Limits: s.config.Limits, To: s.now}.Night()
		equal(s.t, "held", past.Agents[0].Spent(night.DoingHeld), want)
	}
	lifted := func(hold wake.SetHold, resume wake.Resume) step {
		return func(s *scenario) { s.do(hold); s.wait(minute); s.do(resume) }
	}
	play(t, withItems(1, ada), held, []story[time.Duration]{
		{"by a person", lifted(wake.SetHold{Agent: "ada"}, wake.Resume{Agent: "ada"}), minute},
		{"by the agent", lifted(wake.SetHold{Agent: "ada", As: "ada"}, wake.Resume{Agent: "ada", As: "ada"}), minute},
		{"by the agent, which leaves a person's", func(s *scenario) {
			s.do(wake.SetHold{Agent: "ada"})
			lifted(wake.SetHold{Agent: "ada", As: "ada"}, wake.Resume{Agent: "ada", As: "ada"})(s)
		}, 11 * minute},
		{"by joining again", func(s *scenario) {
			s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Setup: true})
			s.wait(minute)
			s.join("ada")
		}, minute},
	})
}
