package engine_test

import (
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const commentPath = "POST /repos/acme/app/issues/1/comments"

var hello = wake.Say{Agent: "ada", Text: "Hello"}

// onMachine returns a watched engine that shares a machine's folder with others.
func (s *stage) onMachine(folder string) *engine.Engine {
	e, err := openAt(s.front, s.TempDir(), folder)
	s.ok(err)
	return e
}

func TestNobodySendsWhatALivingProcessIsSending(t *testing.T) {
	s := newStage(t)
	machine := s.TempDir()
	e := s.onMachine(machine)
	s.do(e, wake.Claim{Agent: "ada", Item: first})
	s.before(commentPath, func() {
		s.do(s.onMachine(machine), wake.Tick{})
		s.do(s.watched(), wake.Tick{})
	})
	said := s.do(e, hello)
	s.want("comments", s.count(commentPath), 1)
	s.wantIn(said.Sent[0].URL, "/issues/1#issuecomment-")
	s.want("left in the outbox", len(said.State.Outbox), 0)
}

func TestASenderThatOversleptLeavesTheWriteToTheNext(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	s.do(e, wake.Claim{Agent: "ada", Item: first})
	decided, err := e.Commit(s.Context(), hello)
	s.ok(err)
	s.server.Advance(6 * time.Minute)
	s.do(s.watched(), wake.Tick{})
	_, err = e.Head(s.Context()) // it learns the time
	s.ok(err)
	receipts, _ := e.Apply(s.Context(), decided.Effects)
	s.want("comments", s.count(commentPath), 1)
	s.want("its receipt commits", s.do(e, receipts...).Committed, false)
}

func TestAFailedWriteIsToldAndKept(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	s.do(e, wake.Claim{Agent: "ada", Item: first})
	s.fault(`{"match":"issues/1/comments", "status":403, "count":1}`)
	said := s.do(e, hello)
	s.want("its fault", fault.Of(said.Sent[0].Err), fault.Denied)
	s.wantIn(said.Warnings, "a comment of ada stays in the outbox")
	git := e.Git(s.TempDir())
	_, err := git.Run(s.Context(), nil, "clone", "--branch", "wake-state", s.front+"/acme/app.git", ".")
	s.ok(err)
	digest, err := git.Run(s.Context(), nil, "show", "HEAD:README.md")
	s.ok(err)
	s.wantIn(string(digest), "| a comment of ada has not reached GitHub: commenting in acme/app#1")

	s.want("left after a retry", len(s.do(e, wake.Retry{Item: first}).State.Outbox), 0)
}

func TestAForksReceiptsRideAlong(t *testing.T) {
	s := newStage(t)
	e := s.onMachine(s.TempDir())
	e.Patient = true
	s.do(e, wake.Claim{Agent: "ada", Item: first})
	before := s.count(pushPath)
	s.do(e.Fork(), hello)
	s.do(e, wake.Tick{Targets: []model.Name{"ada"}})
	s.want("pushes for a comment and a quiet tick", s.count(pushPath)-before, 1)

	var speakers sync.WaitGroup
	for range 3 {
		fork := e.Fork()
		speakers.Go(func() {
			if _, err := fork.Do(s.Context(), hello); err != nil {
				s.Error(err)
			}
		})
	}
	speakers.Wait()
	s.ok(e.Flush(s.Context()))
	s.want("comments", s.count(commentPath), 4)
	s.want("left in the outbox", len(s.do(s.rival, wake.Status{}).State.Outbox), 0)
}
