package wake_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestWhyAnAgent(t *testing.T) {
	play(t, withItems(1, ada, bo), func(s *scenario, want string) {
		tick, overview := s.preview(wake.Tick{}), s.preview(wake.Overview{})
		why := s.preview(wake.Why{Agent: "bo"})
		if got := *whyIn(why).Agent; !reflect.DeepEqual(got, tickIn(tick).Agents[1]) || !reflect.DeepEqual(got, overviewIn(overview).Verdicts[1]) {
			s.t.Errorf("why says %+v, the tick %+v and the overview %+v", got, tickIn(tick).Agents[1], overviewIn(overview).Verdicts[1])
		}
		contains(s.t, whyIn(why).Agent.Change.Describe(s.now, nil), want)
		equal(s.t, "pulses that explaining sent", why.State.Agents["ada"].Pulse, s.state.Agents["ada"].Pulse)
	}, []story[string]{
		{"its work was dealt", nothing, "when there is more work"},
		{"it is woken", func(s *scenario) { s.issue(2) }, "when a tick sends its pulse and a bridge takes it"},
		{"it is held", func(s *scenario) { s.do(wake.SetHold{Agent: "bo", For: 2 * hour}) }, "(in 2h)"},
		{"everybody is held", func(s *scenario) { s.do(wake.SetHold{}) }, "when a person resumes it"},
		{"it has just acted", func(s *scenario) { s.do(wake.Checkin{Agent: "bo"}); s.wait(5 * minute) }, "(in 10m)"},
		{"it is working", func(s *scenario) { s.start("bo") }, "when its turn ends"},
		{"there is no work", func(s *scenario) { s.end(1, model.Closed) }, "when there is work for it"},
	})
}

func TestWhyAnItem(t *testing.T) {
	play(t, withItems(2, ada, bo), func(s *scenario, want string) {
		verdict := whyIn(s.preview(wake.Why{Item: ref(2)})).Item
		contains(s.t, verdict.Reason+" | "+verdict.Change.Describe(s.now, nil), want)
		// What claim refuses, why explains in the same words.
		if refusal := s.preview(wake.Claim{Agent: "bo", Item: ref(2)}).Refusal; !verdict.Queued {
			contains(s.t, refusal.Error(), verdict.Reason)
		}
	}, []story[string]{
		{"free", nothing, "is free, and number 2 in the backlog | when an idle agent picks it up"},
		{"claimed", func(s *scenario) { s.claim("ada", 2); s.wait(30 * minute) }, "is claimed by ada | at 2030-01-07T11:20:00Z (in 1h30m), when the claim goes stale"},
		{"labelled", func(s *scenario) { s.change(2, writer, model.Labeled, "epic") }, `"epic" | when the label is removed`},
		{"not ready", func(s *scenario) { s.move(2, icebox) }, `"Icebox", which is not among backlog.statuses | when its card is moved`},
		{"assigned to an agent", func(s *scenario) { s.change(2, writer, model.Assigned, string(adaBot)) }, "is in the queue of ada as continue"},
		{"closed", func(s *scenario) { s.end(2, model.Closed) }, "is closed | when it is reopened"},
	})
}

// What a wait says of a pull request's proof has tests of its own.
var ofProof = regexp.MustCompile(`; (un)?proven.*`)

func TestWhatWaitsForAPerson(t *testing.T) {
	play(t, withItems(0, ada, bo), func(s *scenario, want string) {
		var got []string
		for _, wait := range overviewIn(s.preview(wake.Overview{})).Status.Waiting {
			got = append(got, wait.Subject()+": "+ofProof.ReplaceAllString(wait.Why, ""))
		}
		equal(s.t, "waiting", strings.Join(got, "; "), want)
	}, []story[string]{
		{"nothing", nothing, ""},
		{"a pull request without a reviewer", func(s *scenario) { s.deliver("ada", adaBot) }, "acme/app#100: it has no reviewer"},
		{"one that a person is to review", func(s *scenario) { s.requestReview(s.deliver("ada", adaBot), writer, coworker) }, "acme/app#100: it waits for the review of @carol"},
		{"an approved one", func(s *scenario) { s.review(s.deliver("ada", adaBot), coworker, model.Approve) }, "acme/app#100: @carol approved it"},
		{"not one that an agent will fix", func(s *scenario) { s.deliver("ada", adaBot).Checks = model.ChecksFailed }, ""},
		{"not one that an agent will review", func(s *scenario) { s.config.Reviews = model.ReviewsCrossFamily; s.deliver("ada", adaBot) }, ""},
		{"not a person's", func(s *scenario) { s.pull(100, coworker) }, ""},
		{"a parked item", func(s *scenario) { s.config.Escalate = false; s.issue(1); turns(3, wake.Finish{})(s) }, "acme/app#1: 3 turns in a row made no progress"},
		{"a broken set-up", func(s *scenario) {
			s.issue(1)
			s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Setup: true, Detail: "no such program"})
		}, "ada: no such program"},
		{"a dead bridge", func(s *scenario) { s.issue(1); s.tick(); s.wait(31 * minute) }, "ada: no bridge answered its last pulse"},
		{"a hold without an end", func(s *scenario) { s.do(wake.SetHold{}) }, "everybody: held until resumed (operator, by @alice)"},
	})
}

func TestAnOwnerWhoIsWokenKeepsItsFixInEveryView(t *testing.T) {
	s := team(t, ada, bo)
	s.deliver("ada", adaBot).Checks = model.ChecksFailed
	s.wait(150 * minute)
	s.wantQueue("bo", "")
	s.wantWakes("ada fix 100")
	s.wantQueue("bo", "")
	equal(t, "what next claims", claimedIn(s.do(wake.Next{Agent: "bo"})).Entry.Kind, "")
	equal(t, "the word", whyIn(s.preview(wake.Why{Agent: "ada"})).Agent.Word(), "waking")
	s.wait(3 * minute)
	s.wantQueue("bo", "fix 100")
}

func TestAPublicRepositoryNamesNoPrivateKin(t *testing.T) {
	s, secret := withItems(0, ada)(t), model.Ref{Repo: "acme/secret", Number: 4}
	item := s.issue(1)
	item.Blockers, item.PrivateKin = []model.Ref{secret}, []model.Ref{secret}
	equal(t, "in public", whyIn(s.preview(wake.Why{Item: ref(1)})).Item.Reason, "is blocked by (in a private repository)")

	item.Blockers = nil
	s.claim("ada", 1)
	item.Closers = []model.Closer{{Ref: secret, State: model.Merged, Author: adaBot, ClosedAt: s.now}}
	s.tick()
	equal(t, "the stored pull request", s.work(1).Pull, model.Ref{})

	s.home.Private = true
	s.tick()
	equal(t, "the one stored in private", s.work(1).Pull, secret)
}
