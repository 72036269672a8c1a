package wake_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestMirror(t *testing.T) {
	const mirrored, restored = "[ada-bot] doing", "[] todo"
	shows := func(s *scenario, want string) {
		s.tick()
		equal(s.t, "the card", fmt.Sprint(s.items[ref(1)].Assignees, " ", s.cards[0].Status.ID), want)
		equal(s.t, "effects left", len(s.tick().Effects), 0)
	}
	claim := func(s *scenario) { s.claim("ada", 1) }
	unclaim := func(s *scenario) { s.do(wake.Unclaim{Item: ref(1)}) }
	failing := func(s *scenario, then step) { s.readOnly = true; then(s); s.readOnly = false }
	play(t, withItems(1, ada, bo), shows, []story[string]{
		{"shows a claim", claim, mirrored},
		{"assigns the person of an agent without a login", func(s *scenario) { s.claim("bo", 1) }, "[alice] doing"},
		{"is retried", func(s *scenario) { failing(s, claim) }, mirrored},
		{"is undone", func(s *scenario) { claim(s); unclaim(s) }, restored},
		{"is undone on a retry", func(s *scenario) { claim(s); failing(s, unclaim) }, restored},
		{"is undone after a lagging read of the card", func(s *scenario) {
			claim(s)
			movedAt := s.cards[0].StatusAt
			s.cards[0].Status, s.cards[0].StatusAt = todo, s.now.Add(-day)
			unclaim(s)
			s.cards[0].Status, s.cards[0].StatusAt = inProgress, movedAt
		}, restored},
		{"is undone for a stale claim", func(s *scenario) { claim(s); s.wait(3 * hour) }, restored},
		{"stays for a pull request", func(s *scenario) { claim(s); s.pull(100, adaBot, 1) }, mirrored},
		{"passes to the next claim", func(s *scenario) { claim(s); failing(s, unclaim); s.claim("bo", 1) }, "[alice] doing"},
		{"restores what was there before both", func(s *scenario) { claim(s); failing(s, unclaim); s.claim("bo", 1); unclaim(s) }, restored},
		{"leaves a card that a person moved on", func(s *scenario) { claim(s); s.move(1, inReview); unclaim(s) }, "[] review"},
		{"leaves a writer's assignment", func(s *scenario) { s.change(1, writer, model.Assigned, "ada-bot"); claim(s); unclaim(s) }, "[ada-bot] todo"},
		{"is not written to a closed item", func(s *scenario) { failing(s, claim); s.end(1, model.Closed) }, restored},
	})
}

func TestAPersonWithdrawsAnItem(t *testing.T) {
	for name, withdraw := range map[string]step{
		"by moving the card back":     func(s *scenario) { s.move(1, todo) },
		"by moving it further back":   func(s *scenario) { s.move(1, icebox) },
		"by archiving the card":       func(s *scenario) { s.cards[0].Archived = true },
		"by unassigning":              func(s *scenario) { s.change(1, writer, model.Unassigned, "ada-bot") },
		"by adding an excluded label": func(s *scenario) { s.change(1, writer, model.Labeled, "blocked") },
	} {
		t.Run(name, func(t *testing.T) {
			s := withItems(1, ada, bo)(t)
			s.start("ada")
			withdraw(s) // in the second of the claim
			equal(t, "effects", len(s.wantWakes("").Effects), 0)
			equal(t, "ending", s.outcomes(model.EventClaimEnded), "withdrawn")
			contains(t, s.state.Agents["ada"].Pulse.Stop, "withdrawn")

			s.finish("ada", wake.Finish{Outcome: model.TurnFailed, Stopped: true})
			equal(t, "effects", len(s.wantWakes("").Effects), 0)
			s.wantParked(1, true)
		})
	}
}

func TestWhatIsNoWithdrawal(t *testing.T) {
	play(t, claimed, claimEnds, []story[string]{
		{"moving the card on", func(s *scenario) { s.move(1, inReview) }, ""},
		{"another label", func(s *scenario) { s.change(1, writer, model.Labeled, "bug") }, ""},
		{"a lagging read of the card", func(s *scenario) { s.cards[0].Status, s.cards[0].StatusAt = todo, s.now.Add(-day) }, ""},
		{"a lagging read of the assignees", func(s *scenario) { s.items[ref(1)].Assignees = nil }, ""},
	})
}

// The process that ended a claim may write its undo after another has taken the item.
func TestALateUndoIsNoWithdrawal(t *testing.T) {
	for _, row := range []struct {
		name, ending string
		after        time.Duration
	}{
		{"just after the next claim", "unclaimed", 5 * time.Second},
		{"but a person may do the same later", "unclaimed, withdrawn", 2 * minute},
	} {
		for what, undo := range map[string]step{
			"the card":     func(s *scenario) { s.move(1, todo) },
			"the assignee": func(s *scenario) { s.change(1, writer, model.Unassigned, "ada-bot") },
		} {
			t.Run(what+" "+row.name, func(t *testing.T) {
				s := withItems(1, ada)(t)
				s.claim("ada", 1)
				s.readOnly = true
				s.do(wake.Unclaim{Item: ref(1)})
				s.readOnly = false
				s.claim("ada", 1)
				s.wait(row.after)
				undo(s)
				s.wait(10 * minute)
				s.tick()
				equal(t, "endings", s.outcomes(model.EventClaimEnded), row.ending)
				equal(t, "mirrored", len(s.items[ref(1)].Assignees) == 1 && s.cards[0].Status == inProgress, row.ending == "unclaimed")
			})
		}
	}
}
