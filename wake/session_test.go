package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestATurnOutOfTheBridgesHandsIsNotFollowedByAnother(t *testing.T) {
	stopped := wake.Finish{Outcome: model.TurnFailed, Stopped: true}
	interrupted, goesOn := stopped, stopped
	interrupted.Interrupted, goesOn.GoesOn = true, true
	elsewhere := func(s *scenario) {
		s.start("ada")
		s.do(wake.Checkin{Agent: "ada", Turn: model.TurnStart})
		s.wait(30 * minute)
		s.finish("ada", goesOn)
	}
	away := func(why string) step {
		return func(s *scenario) {
			s.do(wake.Join{Agent: "ada", Route: model.Route{Machine: "laptop", Adapter: "exec", Away: why}, Serving: true})
		}
	}
	play(t, withItems(1, ada), func(s *scenario, want string) { contains(s.t, s.verdict("ada").Reason, want) }, []story[string]{
		{"its bridge ended it", func(s *scenario) { s.turn("ada", stopped) }, "next is continue"},
		{"a person interrupted it", func(s *scenario) { s.turn("ada", interrupted) }, "a person prompted it"},
		{"and then left", func(s *scenario) { s.turn("ada", interrupted); s.wait(16 * minute) }, "next is continue"},
		{"it goes on elsewhere", elsewhere, "in a turn that it reported"},
		{"and checks out", func(s *scenario) { elsewhere(s); s.do(wake.Checkin{Agent: "ada", Turn: model.TurnEnd}) }, "next is continue"},
		{"its session is closed", away("it has no open session"), "it has no open session"},
		{"and opened", func(s *scenario) { away("closed")(s); away("")(s) }, "next is backlog"},
	})
}
