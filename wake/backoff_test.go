package wake_test

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestBackoffDoublesUpToFourHoursAndExpires(t *testing.T) {
	s := withItems(1, ada)(t)
	s.config.Windows.Active = 7 * day
	for _, minutes := range []time.Duration{1, 2, 4, 8, 16, 32, 64, 128, 240, 240} {
		s.wantWakes("ada backlog 1")
		s.wait(30 * minute)
		s.wantWakes("")
		s.wantHeldFor("ada", minutes*minute)
		s.wait(minutes * minute)
	}
}

func TestBackoff(t *testing.T) {
	failed := wake.Finish{Outcome: model.TurnFailed}
	twice := func(s *scenario) { s.turn("ada", failed); s.wait(minute); s.turn("ada", failed) }
	late := func(receipt wake.Finish) step {
		return func(s *scenario) { s.start("ada"); s.wait(minute + time.Second); s.finish("ada", receipt) }
	}
	play(t, withItems(2, ada, bo), heldFor("ada"), []story[time.Duration]{
		{"follows a failed turn", func(s *scenario) { s.turn("ada", failed) }, minute},
		{"follows a fruitless turn", func(s *scenario) { s.turn("ada", wake.Finish{}) }, minute},
		{"takes no check-in for progress", func(s *scenario) { s.start("ada"); s.do(wake.Checkin{Agent: "ada"}); s.finish("ada", wake.Finish{}) }, minute},
		{"doubles", twice, 2 * minute},
		{"spares the first turn that fails after more than a minute", late(failed), 0},
		{"counts that turn", func(s *scenario) { late(failed)(s); late(failed)(s) }, 2 * minute},
		{"spares one again after progress", func(s *scenario) { late(failed)(s); s.turn("ada", wake.Finish{Committed: true}); late(failed)(s) }, 0},
		{"spares no outage", late(wake.Finish{Outcome: model.TurnFailed, Outage: true}), minute},
		{"spares no long turn that was fruitless", late(wake.Finish{}), minute},
		{"spares no turn that never started", func(s *scenario) { s.do(wake.Tick{}, take("ada")); s.wait(2 * minute); s.finish("ada", failed) }, minute},
		{"is per agent", func(s *scenario) { s.turn("bo", failed) }, 0},
		{"spares a stopped turn", func(s *scenario) { s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Stopped: true}) }, 0},
		{"is lifted by a person", func(s *scenario) { twice(s); s.do(wake.Resume{Agent: "ada"}) }, 0},
		{"starts anew after progress", func(s *scenario) {
			twice(s)
			s.wait(2 * minute)
			s.turn("ada", wake.Finish{Committed: true})
			s.turn("ada", failed)
		}, minute},
	})
}
