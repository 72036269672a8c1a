package engine_test

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestAPushThatLandsButFailsItsAnswerIsNotRepeated(t *testing.T) {
	s := newStage(t)
	s.fault(`{"match":"git-receive-pack", "after":true}`)
	result := s.do(s.watched(), wake.Join{Agent: "ada", Route: model.Route{Machine: "m", Adapter: "exec"}}, wake.Tick{})
	s.want("committed", result.Committed, true)
	s.want("head", result.Head, s.head())
	s.want("pushes", s.count(pushPath), 1)
	s.want("pulses", s.events(model.EventPulseSent), "[ada]")
}

func TestEvenTheLastUnclearPushIsLookedFor(t *testing.T) {
	s := newStage(t)
	s.fault(`{"match":"git-receive-pack", "count":3}`)
	s.fault(`{"match":"git-receive-pack", "after":true}`)
	s.want("committed", s.do(s.watched(), wake.SetHold{Agent: "ada"}).Committed, true)
	s.want("holds", s.events(model.EventHoldSet), "[ada]")
}

func TestPushesThatNeverLandEndInAnErrorAndNoEffect(t *testing.T) {
	s := newStage(t)
	s.fault(`{"match":"git-receive-pack", "count":99}`)
	_, err := s.watched().Do(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.wantIn(err, "writing the state")
	s.want("pushes", s.count(pushPath), 4)
	s.want("assignments", s.count("POST /repos"), 0)
}

func TestARefusalRechecksTheRef(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	s.do(e)
	// The state is read by now, and GitHub will show only the rival's assignee.
	s.before(apiPath, func() { s.do(s.rival, wake.Claim{Agent: "bo", Item: first}) })
	_, err := e.Do(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.wantIn(err, "claimed by bo")
	s.want("fault", fault.Of(err), fault.Taken)
	s.want("pushes", s.count(pushPath), 0)
}

func TestTheLoserOfARaceForOneItemIsRefused(t *testing.T) {
	s := newStage(t)
	s.before(pushPath, func() { s.do(s.rival, wake.Claim{Agent: "bo", Item: first}) })
	_, err := s.watched().Do(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.want("fault", fault.Of(err), fault.Taken)
	s.want("claims", s.events(model.EventClaimTaken), "[bo]")
	s.want("the loser's assignments", s.count("POST /repos"), 0)
}

func TestLosingARaceDoesNotRereadGitHub(t *testing.T) {
	s := newStage(t)
	reads := func() int { return s.count(apiPath) + s.count("GET /repos") }
	atFirstPush := make(chan int, 1)
	s.before(pushPath, func() {
		atFirstPush <- reads()
		s.do(s.rival, wake.SetHold{Agent: "bo"})
	})
	result, err := s.watched().Commit(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.ok(err)
	s.want("pushes", s.count(pushPath), 2)
	s.want("reads of GitHub", reads(), <-atFirstPush)
	s.want("the winner's holds", len(result.State.Agents["bo"].Holds), 1)
	s.want("claims", s.events(model.EventClaimTaken), "[ada]")
}

func TestASlowDecisionLooksBeforeItPushes(t *testing.T) {
	s := newStage(t)
	s.do(s.rival, wake.SetHold{Agent: "bo"})
	e := s.watched()
	s.do(e)
	s.before(apiPath, func() {
		s.do(s.rival, wake.Resume{Agent: "bo"})
		time.Sleep(310 * time.Millisecond)
	})
	_, err := e.Commit(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.ok(err)
	s.want("pushes", s.count(pushPath), 1)
	s.want("claims", s.events(model.EventClaimTaken), "[ada]")
}

func TestNoChangeMakesNoCommit(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	s.want("a tick that wakes nobody committed", s.do(e, wake.Tick{}).Committed, false)
	preview, err := e.Preview(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.ok(err)
	s.want("a preview's plan and commit", []bool{preview.Changed, preview.Committed}, "[true false]")
	s.want("writes", s.count(pushPath)+s.count("POST /repos"), 0)

	s.do(e, wake.Claim{Agent: "ada", Item: first})
	head := s.head()
	s.server.Advance(time.Minute)
	s.want("a later tick committed", s.do(s.other(), wake.Tick{}).Committed, false)
	s.want("head", s.head(), head)
}

func TestAFailedReadEndsNoClaim(t *testing.T) {
	s := newStage(t)
	s.do(s.rival, wake.Claim{Agent: "ada", Item: first})
	s.server.Advance(3 * time.Hour)
	s.fault(`{"match":"projectsV2|nodes\\(|pullRequests|/activity", "status":422, "count":999}`)
	result := s.do(s.watched(), wake.Tick{})
	s.wantIn(result.Problems, "cannot read the backlog")
	s.want("ended claims", s.events(model.EventClaimEnded), "[]")
}

func TestTheConfigIsRereadFromTheDefaultBranch(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	reconfigure := func(text string) {
		s.commitByHand("main", ".github/wake.yml", text)
		s.server.Advance(time.Minute)
		_, err := e.Head(t.Context()) // brings the time
		s.ok(err)
	}
	s.want("release", wake.ReportOf[*explain.QueueReport](s.do(e, wake.Queue{}).Plan).Release.Title, "v1.1")
	reconfigure("backlog: {source: issues}\n")
	s.want("release", wake.ReportOf[*explain.QueueReport](s.do(e, wake.Queue{}).Plan).Release.Title, "open issues")
	reconfigure("backlog: {sauce: issues}\n")
	_, err := e.Do(t.Context(), wake.Queue{})
	s.wantIn(err, ".github/wake.yml:1:11")
	s.want("fault", fault.Of(err), fault.Misused)
}
