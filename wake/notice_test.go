package wake_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// announced lets an hour of ticks pass, and checks the notices, written as "parked 1, setup 2".
func announced(s *scenario, want string) {
	s.t.Helper()
	for range 12 {
		s.wait(5 * minute)
		s.tick()
	}
	var got []string
	for _, notice := range s.notices {
		got = append(got, fmt.Sprint(notice.Kind, " ", notice.Item.Number))
	}
	equal(s.t, "the notices", strings.Join(got, ", "), want)
}

var (
	parkOne    = turns(3, wake.Finish{})
	breakSetup = turns(1, loggedOut)
)

func deliverOne(s *scenario) { deliverAs(s, func(*model.Pull) {}) }

// deliverAs opens pull request 100 for item 1, changed as given before the turn ends.
func deliverAs(s *scenario, change func(*model.Pull)) {
	s.start("ada")
	s.wait(minute)
	change(s.pull(100, adaBot, 1))
	s.finish("ada", wake.Finish{Committed: true})
}

func TestWhatWaitsForAPersonIsAnnouncedOnce(t *testing.T) {
	opened := func(change func(*model.Pull)) step { return func(s *scenario) { deliverAs(s, change) } }
	pending := opened(func(p *model.Pull) { p.Checks = model.ChecksPending })
	play(t, withItems(1, ada), announced, []story[string]{
		{"nothing waits", turns(2, wake.Finish{}), ""},
		{"a parked item", parkOne, "parked 1"},
		{"parked anew after a retry", func(s *scenario) { parkOne(s); s.do(wake.Retry{Item: ref(1)}, wake.Resume{Agent: "ada"}); parkOne(s) }, "parked 1, parked 1"},
		{"a setup hold", breakSetup, "setup 1"},
		{"a setup that stays broken", func(s *scenario) { breakSetup(s); s.wait(hour); breakSetup(s) }, "setup 1"},
		{"and is still broken after a resume", func(s *scenario) { breakSetup(s); s.do(wake.Resume{Agent: "ada"}); breakSetup(s) }, "setup 1, setup 1"},
		{"a pull request with no reviewer", deliverOne, "pull request 100"},
		{"not again after a push", func(s *scenario) { deliverOne(s); s.wait(minute); s.push(s.pulls[0], adaBot) }, "pull request 100"},
		{"not with a reviewer", func(s *scenario) { deliverAs(s, func(p *model.Pull) { s.requestReview(p, adaBot, coworker) }) }, ""},
		{"not a draft", opened(func(p *model.Pull) { p.Draft = true }), ""},
		{"not while it needs a fix", opened(func(p *model.Pull) { p.Conflicting = true }), ""},
		{"not while its checks run", pending, ""},
		{"when they wait for approval", opened(func(p *model.Pull) { p.Checks = model.ChecksHeld }), "pull request 100"},
		{"but once they pass", func(s *scenario) { pending(s); s.pulls[0].Checks = model.ChecksPassed }, "pull request 100"},
		{"unless it was approved meanwhile", func(s *scenario) {
			pending(s)
			s.review(s.pulls[0], coworker, model.Approve)
			s.pulls[0].Checks = model.ChecksPassed
		}, ""},
		{"not on an unreadable thread", func(s *scenario) { pending(s); s.pulls[0].Checks, s.down = model.ChecksPassed, activitySource }, ""},
		{"not if an agent will review it", func(s *scenario) {
			s.config.Agents, s.config.Reviews = append(s.config.Agents, bo), model.ReviewsCrossFamily
			s.join("bo")
			deliverOne(s)
		}, ""},
		{"not a person's", func(s *scenario) { s.pull(100, coworker, 1) }, ""},
	})
}

func TestANoticesCommentLeavesTheItemParked(t *testing.T) {
	s := withItems(1, ada)(t)
	parkOne(s)
	s.wait(minute)
	s.comment(1, writer, model.ReplyMark+"\n\nThis is parked.")
	s.wantWakes("")
	s.wantParked(1, true)
}

var errOutage = errors.New("GitHub did not answer")

// failing runs a step during which no write of the outbox gets through.
func failing(first step) step {
	return func(s *scenario) {
		s.writeErr = errOutage
		first(s)
		s.writeErr = nil
	}
}

func TestAFailedPostIsTriedAgain(t *testing.T) {
	failed := func(first step, then ...step) step {
		return func(s *scenario) {
			for _, step := range append([]step{failing(first)}, then...) {
				step(s)
			}
		}
	}
	// As format 1 kept it, after a build without keys had tried it.
	migrated := func(s *scenario) {
		notice, _ := s.state.Outbox[0].Message.(model.Notice)
		s.state.Outbox = []model.Write{model.UnpostedNotice(notice)}
	}
	play(t, withItems(1, ada), announced, []story[string]{
		{"of a parked item", failed(parkOne), "parked 1"},
		{"of a setup hold", failed(breakSetup), "setup 1"},
		{"of a pull request", failed(deliverOne), "pull request 100"},
		{"of an older build", failed(parkOne, migrated), "parked 1"},
		{"not if only its answer was lost", failed(parkOne, migrated, func(s *scenario) { s.comment(1, writer, model.ReplyMark) }), ""},
		{"not while that cannot be told", failed(parkOne, migrated, func(s *scenario) { s.down = activitySource }), ""},
		{"after an outage of the pull requests", failed(deliverOne, func(s *scenario) { s.down = pullSource; announced(s, ""); s.down = "" }), "pull request 100"},
		{"not after a retry", failed(parkOne, func(s *scenario) { s.do(wake.Retry{Item: ref(1)}) }), ""},
		{"not after a resume", failed(breakSetup, func(s *scenario) { s.do(wake.Resume{Agent: "ada"}) }), ""},
		{"not after a merge", failed(deliverOne, func(s *scenario) { s.end(100, model.Merged); s.end(1, model.Closed) }), ""},
		{"not once it has a reviewer", failed(deliverOne, func(s *scenario) { s.requestReview(s.pulls[0], writer, coworker) }), ""},
		{"once, if it was parked anew meanwhile", failed(parkOne, func(s *scenario) {
			s.config.Limits.FruitlessTurns = 1
			s.comment(1, coworker, "Try again.")
			s.remarks[0].At = s.now.Add(3 * time.Second)
			s.wait(5 * time.Second)
			s.do(wake.Resume{Agent: "ada"})
			s.turn("ada", wake.Finish{})
		}), "parked 1"},
	})
}

func TestTheLogAndStatusTellWhatWasAnnounced(t *testing.T) {
	play(t, withItems(1, ada), func(s *scenario, cure string) {
		posted := s.notices[0]
		equal(s.t, "the cure", posted.Cure(), cure)
		contains(s.t, overviewIn(s.preview(wake.Overview{})).Status.Waiting[0].Why, posted.Why)
		var logged model.Notice
		for _, event := range s.events {
			if event.Type == model.EventAnnounced {
				logged = model.NoticeOf(event)
			}
		}
		equal(s.t, "the log's notice", logged, posted)
	}, []story[string]{
		{"a parked item", parkOne, "gh wake retry acme/app#1"},
		{"a setup hold", breakSetup, "gh wake resume ada"},
		{"a pull request", deliverOne, "gh pr view 100 -R acme/app"},
	})
}
