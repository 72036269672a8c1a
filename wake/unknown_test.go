package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func TestAnUnknownFactEndsNoClaim(t *testing.T) {
	for _, down := range sources {
		t.Run(string(down), func(t *testing.T) {
			s := withItems(1, ada, bo)(t)
			s.claim("bo", 1)
			s.offBoard(9)
			s.comment(9, coworker, "@ada-bot?")
			s.claim("ada", 9)
			s.wait(2 * hour)
			s.comment(8, adaBot, "still here")
			s.comment(8, writer, markdown.Tag("bo", ""))
			s.wait(minute)
			s.down = down
			s.wantWakes("")
			equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "")
		})
	}
}

func TestAnUnknownFactWakesNobodyWrongly(t *testing.T) {
	for name, then := range map[string]step{
		"it is working":            func(s *scenario) { s.comment(9, writer, markdown.Tag("ada", "")) },
		"a writer holds it":        func(s *scenario) { s.comment(9, coworker, s.block(hour, aboutAda)) },
		"the item is delivered":    func(s *scenario) { s.pull(100, coworker, 1) },
		"the item is a stranger's": func(s *scenario) { s.items[ref(1)].Author = stranger },
		"its claim was withdrawn": func(s *scenario) {
			s.turn("ada", wake.Finish{Committed: true})
			s.change(1, writer, model.Unassigned, "ada-bot")
		},
	} {
		for _, down := range sources {
			t.Run(name+"/"+string(down), func(t *testing.T) {
				s := withItems(1, ada)(t)
				s.items[ref(1)].Author = adaBot // needs no role to be trusted
				then(s)
				s.down = down
				s.wantWakes("")
				s.down = ""
				s.wantWakes("")
			})
		}
	}
}

func TestAnUnreadableBacklogIsNotEmpty(t *testing.T) {
	s := claimed(t)
	s.wait(day)
	s.down = backlogSource
	plan := s.tick()
	equal(t, "problems", len(plan.Problems), 1)
	equal(t, "count", tickIn(plan).Tally.Unassigned, nil)
	equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "")
	s.wantRefusal(wake.Next{Agent: "bo"}, fault.Failed, "could not read backlog")
}

func TestATurnIsNotFruitlessOnMissingData(t *testing.T) {
	for _, down := range []source{itemSource, pullSource, activitySource, roleSource} {
		t.Run(string(down), func(t *testing.T) {
			s := crossFamily(t)
			s.start("cy")
			s.comment(100, coworker, markdown.Tag("cy", model.Approve))
			s.down = down
			s.finish("cy", wake.Finish{})
			equal(t, "holds set", s.outcomes(model.EventHoldSet), "")
		})
	}
}
