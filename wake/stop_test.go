package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

var stoppedTurn = wake.Finish{Outcome: model.TurnFailed, Stopped: true, Ran: true}

func twoRunning(t testing.TB) *scenario {
	s := withItems(3, ada, bo, cy)(t)
	s.start("ada")
	s.start("bo")
	return s
}

func TestWhichTurnsAreToldToEnd(t *testing.T) {
	told := func(s *scenario, want string) {
		s.tick()
		equal(s.t, "the stops", fmt.Sprint(s.state.Agents["ada"].Pulse.Stop, "|", s.state.Agents["bo"].Pulse.Stop), want)
	}
	does := func(command wake.Command) step { return func(s *scenario) { s.do(command) } }
	play(t, twoRunning, told, []story[string]{
		{"all", does(wake.Stop{}), "stopped by @alice|stopped by @alice"},
		{"one", does(wake.Stop{Agent: "bo"}), "|stopped by @alice"},
		{"one named by its login", does(wake.Stop{Agent: "ada-bot"}), "stopped by @alice|"},
		{"an agent's own", does(wake.Stop{Agent: "bo", As: "bo"}), "|stopped by bo"},
		{"none by a hold on all", does(wake.SetHold{}), "|"},
	})
}

func TestAStopHoldsUntilResumedAndBlamesNobody(t *testing.T) {
	s := withItems(1, ada)(t)
	for range 4 { // more than would park the item
		s.start("ada")
		s.do(wake.Stop{Reason: "wrong branch"})
		s.finish("ada", stoppedTurn)
		s.wait(hour)
		s.wantWakes("")
		contains(t, s.verdict("ada").Reason, "held until resumed (operator, by @alice): wrong branch")
		s.do(wake.Resume{})
		s.wantWakes("ada continue 1")
	}
	equal(t, "counts", s.work(1).Counts, model.Counts{})
	equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "")
	equal(t, "holds", s.outcomes(model.EventHoldSet), "operator, operator, operator, operator")
	equal(t, "the next turn's stop", s.start("ada").Pulse.Stop, "")
}

func TestWhoIsWokenAfterAStop(t *testing.T) {
	play(t, twoRunning, wakes, []story[string]{
		{"nobody, not even an agent that was idle", func(s *scenario) { s.do(wake.Stop{}) }, ""},
		{"the others, if one was named", func(s *scenario) { s.do(wake.Stop{Agent: "ada"}); s.finish("ada", stoppedTurn) }, "cy backlog 3"},
		{"the one that is resumed", func(s *scenario) {
			s.do(wake.Stop{})
			s.finish("bo", stoppedTurn)
			s.do(wake.Resume{Agent: "bo"})
		}, "bo continue 2"},
	})
}

func TestAStopCancelsAForcedPulse(t *testing.T) {
	s := withItems(1, ada)(t)
	s.do(wake.Nudge{Agent: "ada", Force: true})
	s.do(wake.Stop{})
	equal(t, "turns taken", len(s.do(take("ada")).Turns), 0)
	equal(t, "the pulse's end", s.outcomes(model.EventPulseEnded), "no-send")
}

func TestAStopSaysWhatItCannotEnd(t *testing.T) {
	s := team(t, ada)
	s.do(wake.Checkin{Agent: "ada", Turn: model.TurnStart})
	contains(t, strings.Join(s.do(wake.Stop{}).Warnings, "\n"), "ada is in a turn that no bridge runs")
}

func TestAStopIsRefused(t *testing.T) {
	s := twoRunning(t)
	s.wantRefusal(wake.Stop{As: "ada"}, fault.Denied, "only itself")
	s.wantRefusal(wake.Stop{Agent: "bo", As: "ada"}, fault.Denied, "only itself")
	s.wantRefusal(wake.Stop{Agent: "eve"}, fault.Misused, "unknown agent")
}

func TestOnlyResumingEndsAStop(t *testing.T) {
	ready := `{"type":"wake-readiness","ready":true,"agent":"ada"}`
	for _, stop := range []wake.Stop{{}, {Agent: "ada"}} {
		stopped := func(t testing.TB) *scenario {
			s := withItems(1, ada)(t)
			s.do(stop)
			s.wait(minute)
			return s
		}
		later := func(s *scenario, want string) { s.tick(); s.wait(2 * hour); s.wantWakes(want) }
		play(t, stopped, later, []story[string]{
			{"not a shorter hold on all", func(s *scenario) { s.do(wake.SetHold{For: hour}) }, ""},
			{"not a shorter hold on it", func(s *scenario) { s.do(wake.SetHold{Agent: "ada", For: hour}) }, ""},
			{"not the same person's block", func(s *scenario) { s.comment(9, writer, s.block(hour, aboutAda)) }, ""},
			{"not the same person's grant", func(s *scenario) { s.comment(9, writer, ready) }, ""},
			{"a resume", func(s *scenario) { s.do(wake.SetHold{For: hour}, wake.Resume{}, wake.SetHold{For: hour}) }, "ada backlog 1"},
		})
	}
	s := withItems(1, ada)(t)
	s.do(wake.Stop{})
	contains(t, s.do(wake.SetHold{For: hour}).Notes[0], "held until resumed")
}

func TestAnItemIsFreeOnlyOnceItsTurnHasEnded(t *testing.T) {
	for name, takeAway := range map[string]step{
		"a person's unclaim":    func(s *scenario) { s.do(wake.Unclaim{Item: ref(1)}) },
		"a sunset that lets go": func(s *scenario) { s.do(wake.Sunset{Agent: "ada", Release: true}) },
		"a withdrawal and a retry": func(s *scenario) {
			s.change(1, coworker, model.Unassigned, string(adaBot))
			s.tick()
			s.do(wake.Retry{Item: ref(1)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withItems(1, ada, bo)(t)
			s.start("ada")
			s.wait(minute)
			takeAway(s)
			s.wantWakes("")
			s.wantRefusal(wake.Claim{Agent: "bo", Item: ref(1)}, fault.Failed, "only once the turn of ada on it has ended")
			s.finish("ada", stoppedTurn)
			s.wantWakes("bo backlog 1")
		})
	}
}

func TestAStopPromisesOnlyWhatABridgeCanDo(t *testing.T) {
	s := twoRunning(t)
	s.do(wake.Join{Agent: "bo", Route: model.Route{Machine: s.state.Agents["bo"].Pulse.Machine, OutOfReach: true}, Serving: true})
	plan := s.do(wake.Stop{})
	contains(t, strings.Join(plan.Warnings, "\n"), "bo works on acme/app#2 in a session that no bridge can end")
	equal(t, "promises", strings.Count(strings.Join(plan.Notes, "\n"), "ends when its bridge next looks"), 1)
}

func TestTheLogSaysWhatKeptATurnsWorkBack(t *testing.T) {
	stopped := func(receipt wake.Finish) step {
		return func(s *scenario) { s.start("bo"); s.do(wake.Stop{}); s.finish("bo", receipt) }
	}
	saved := &model.Leftovers{Saved: "refs/wake/saved/wake_issue-1/a"}
	play(t, withItems(1, bo), func(s *scenario, want string) {
		end, _ := list.Newest(s.events, func(e model.Event) bool { return e.Type == model.EventPulseEnded })
		equal(s.t, "its end", fmt.Sprint(end.Outcome, "|", end.Stopped, "|", end.Detail), want)
	}, []story[string]{
		{"a stop cuts it short", stopped(stoppedTurn), "failed|true|"},
		{"it ends just after a stop", stopped(wake.Finish{Outcome: model.Finished, Ran: true, Committed: true, Leftovers: saved}),
			"finished|true|stopped by @alice, so its work is saved and not published"},
		{"it asks", func(s *scenario) { asksWhichStore(s) }, "finished|false|it asked a question: Which store?"},
		{"it fails by itself", func(s *scenario) { s.turn("bo", wake.Finish{Outcome: model.TurnFailed}) }, "failed|false|"},
	})
}

func TestAStopNamesTheItemsWithTheirTitles(t *testing.T) {
	s := withItems(1, ada)(t)
	s.items[ref(1)].Title = "Paint"
	s.start("ada")
	contains(t, strings.Join(s.do(wake.Stop{}).Notes, "\n"), "ada on acme/app#1 (Paint) ends")
}

func TestAStopHoldsEverybodyItNames(t *testing.T) {
	for comment, want := range map[string]string{
		"/wake stop @ada @bo":           "cy backlog 1",
		"/wake stop ada, bo and freeze": "cy backlog 1",
		"/wake hold ada,bo 2h":          "cy backlog 1",
		"/wake stop ada and @boo":       "",
		"/wake: stop":                   "",
		"/wake stop ada because of bo":  "bo backlog 1, cy backlog 2",
	} {
		t.Run(comment, func(t *testing.T) {
			s := withItems(3, ada, bo, cy)(t)
			s.comment(1, coworker, comment)
			s.wantWakes(want)
		})
	}
}
