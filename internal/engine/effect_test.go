package engine_test

import (
	"testing"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

func TestEffectsThatFailAreRetriedByALaterTick(t *testing.T) {
	for name, later := range map[string]func(*stage, *engine.Engine) *engine.Engine{
		"on another machine": func(s *stage, _ *engine.Engine) *engine.Engine { return s.watched() },
		"after a rest": func(s *stage, e *engine.Engine) *engine.Engine {
			s.do(e, wake.Tick{})
			s.want("assignments during the rest", s.count("POST /repos"), 1)
			s.server.Advance(2 * time.Minute)
			return e
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			e := s.watched()
			s.fault(`{"match":"/assignees|updateProjectV2ItemFieldValue", "status":422, "count":2}`)
			claimed := s.do(e, wake.Claim{Agent: "ada", Item: first})
			s.wantIn(claimed.Warnings, "changing the assignees of acme/app#1")
			s.wantIn(claimed.Warnings, "moving the card of acme/app#1")
			s.want("claims", s.events(model.EventClaimTaken), "[ada]")

			retried := s.do(later(s, e), wake.Tick{})
			s.want("effects and warnings", []int{len(retried.Effects), len(retried.Warnings)}, "[2 0]")
			settled := s.do(s.other(), wake.Tick{})
			s.want("effects once applied", len(settled.Effects), 0)
			mirror := settled.State.Work[model.Lock{Item: first}].Mirror
			s.want("still wanted", []bool{mirror.Assign.AppliedAt.IsZero(), mirror.Move.AppliedAt.IsZero()}, "[false false]")
		})
	}
}

func TestOurOwnWritesAreNotTakenForAPersons(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	s.do(e, wake.Claim{Agent: "ada", Item: first})
	s.do(e, wake.Tick{}) // with the scan from before the card moved
	s.want("ended claims", s.events(model.EventClaimEnded), "[]")

	s.do(e, wake.Unclaim{Item: first})
	for _, reader := range []*engine.Engine{e, s.other()} {
		s.want("the head of the queue", wake.ReportOf[*explain.QueueReport](s.do(reader, wake.Queue{}).Plan).Entries[0].Item, first)
	}
}
