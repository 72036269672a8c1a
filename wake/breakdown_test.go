package wake_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

var (
	exit127 = wake.Finish{Outcome: model.TurnFailed, Setup: true, Detail: "its command ended with exit status 127"}
	outage  = wake.Finish{Outcome: model.TurnFailed, Outage: true, Detail: "its vendor is overloaded"}
)

// playTurns lets the agents take turns, ten minutes apart, and returns the items that they were given.
func playTurns(s *scenario, count int, ends func(item int) wake.Finish) (items []int) {
	for waited := 0; len(items) < count && waited < 200; waited++ {
		for _, turn := range s.do(wake.Tick{}, take("ada"), take("bo")).Turns {
			s.do(wake.Started{Agent: turn.Pulse.Agent, Pulse: turn.Pulse.ID})
			items = append(items, turn.Entry.Item.Number)
		}
		s.wait(10 * minute)
		for _, name := range []model.Name{"ada", "bo"} {
			if pulse := s.state.Agents[name].Pulse; pulse.Live() {
				s.finish(name, ends(pulse.Claimed.Item.Number))
			}
		}
	}
	return items
}

func succeeds(int) wake.Finish { return wake.Finish{Submission: &model.Submission{Head: "h1"}} }

func TestOneBadItemDoesNotStallTheNight(t *testing.T) {
	for name, breakdown := range map[string]wake.Finish{"it exits 127": exit127, "its vendor refuses it": outage} {
		t.Run(name, func(t *testing.T) {
			s := withItems(20, ada, bo)(t)
			s.config.Limits.OpenPRs = 40
			items := playTurns(s, 23, func(item int) wake.Finish {
				if item == 1 {
					return breakdown
				}
				return succeeds(item)
			})
			equal(t, fmt.Sprint("the bad item has at most four of the turns ", items), len(items)-len(remove(items, 1)) <= 4, true)
			equal(t, "pull requests", len(s.pulls), 19)
			contains(t, s.work(1).Parked.Reason, " turns broke down on it, and none on other items; the last: "+breakdown.Detail)
			equal(t, "an agent was held for its set-up", strings.Contains(s.outcomes(model.EventHoldSet), "setup"), false)
		})
	}
}

func TestABrokenAgentBlamesNoItem(t *testing.T) {
	for name, breakdown := range map[string]wake.Finish{"its set-up": exit127, "its vendor": outage, "its login": loggedOut} {
		t.Run(name, func(t *testing.T) {
			s := withItems(4, ada)(t)
			playTurns(s, 6, func(int) wake.Finish { return breakdown })
			claims := len(wake.ReportOf[*explain.StatusReport](s.preview(wake.Status{})).Claims)
			equal(t, "it has gathered claims", claims > 1, false)
			playTurns(s, 4, succeeds)
			equal(t, "parked", s.outcomes(model.EventParked), "")
			equal(t, "pull requests", len(s.pulls), 4)
		})
	}
}

func TestTheSecondItemDecidesThatItIsTheSetUp(t *testing.T) {
	play(t, withItems(3, ada), heldFor("ada"), []story[time.Duration]{
		{"one breakdown", turns(1, exit127), 0},
		{"another on the next item", turns(2, exit127), 30 * minute},
		{"a missing login needs no second try", turns(1, loggedOut), 30 * minute},
		{"nor is there one without other work", func(s *scenario) {
			s.end(2, model.Closed)
			s.end(3, model.Closed)
			turns(1, exit127)(s)
		}, 30 * minute},
	})
}

func TestAnUnreadableRepositoryKeepsNobodyFromOtherWork(t *testing.T) {
	s := withItems(2, ada, bo)(t)
	secret := model.Ref{Repo: "acme/web", Number: 1}
	s.items[secret] = &model.Item{Ref: secret, State: model.Open, Author: writer}
	s.cards = append([]*model.Card{{ID: "web", Type: model.CardIssue, Item: secret, Open: true, Status: todo}}, s.cards...)
	s.hidden = secret.Repo
	equal(t, "the failure is reported", len(s.wantWakes("ada backlog 1, bo backlog 2").Problems) > 0, true)
	equal(t, "turns", len(s.do(take("ada"), take("bo")).Turns), 2)
	s.finish("ada", succeeds(1))
	s.wait(5 * minute)
	s.tick()
	equal(t, "announced", s.outcomes(model.EventAnnounced), string(model.WaitPull))

	// An agent that may be at work there by hand is still left alone.
	s = withItems(1, ada)(t)
	s.items[secret] = &model.Item{Ref: secret, State: model.Open, Author: writer}
	s.cards = append(s.cards, &model.Card{ID: "web", Type: model.CardIssue, Item: secret, Open: true, Status: todo})
	s.readOnly = true
	s.do(wake.Claim{Agent: "ada", Item: secret})
	s.hidden = secret.Repo
	s.wait(hour)
	s.wantWakes("")
	s.wait(2 * hour)
	s.wantWakes("ada backlog 1")
	equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "")
}

func TestAFarOffResetIsNotBelievedAndALongOneIsTold(t *testing.T) {
	limited := func(span time.Duration) step {
		return func(s *scenario) {
			s.turn("ada", wake.Finish{Outcome: model.Limited, Envelope: &model.Envelope{UsageLimit: true, ExpiresAt: s.now.Add(minute + span)}})
		}
	}
	type verdict struct {
		held time.Duration
		told bool
	}
	play(t, withItems(1, ada), func(s *scenario, want verdict) {
		s.wantHeldFor("ada", want.held)
		waiting := wake.ReportOf[*explain.StatusReport](s.preview(wake.Status{})).Waiting
		equal(s.t, "it waits for a person", len(waiting) == 1 && waiting[0].Kind == model.WaitHold, want.told)
		equal(s.t, "a comment says so", len(s.notices) == 1, want.told)
	}, []story[verdict]{
		{"five hours", limited(5 * hour), verdict{5 * hour, false}},
		{"a week", limited(7 * day), verdict{7 * day, true}},
		{"seventy years", limited(70 * 365 * day), verdict{30 * minute, true}},
		{"its own hold for a year", func(s *scenario) {
			s.turn("ada", wake.Finish{Committed: true, Envelope: &model.Envelope{ExpiresAt: s.now.Add(365 * day)}})
		}, verdict{30 * minute, true}},
	})
}
