package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

func (s *scenario) handoff(name model.Name) model.Handoff {
	s.t.Helper()
	all := handoffsIn(s.preview(wake.Handoffs{Agent: name}))
	if len(all) == 0 {
		s.t.Fatalf("%s has no handoff", name)
	}
	return all[len(all)-1]
}

func (s *scenario) material(turn model.Turn) *material.Material {
	s.t.Helper()
	return materialIn(s.preview(wake.Compose{Turn: turn}))
}

func sunset(summary string) wake.Sunset {
	return wake.Sunset{Agent: "ada", As: "ada", Notes: model.Notes{Summary: summary}}
}

func (s *scenario) limit(span string) wake.Finish {
	duration, _ := times.ParseDuration(span)
	return wake.Finish{Outcome: model.Limited, Envelope: &model.Envelope{UsageLimit: true, ExpiresAt: s.now.Add(duration)}}
}

func TestEachEndingMakesOneHandoff(t *testing.T) {
	crash := wake.Finish{Outcome: model.TurnFailed}
	goStale := func(s *scenario) { s.wait(3 * hour); s.do(wake.Tick{Targets: []model.Name{"bo"}}) }
	play(t, withItems(1, ada, bo), func(s *scenario, want string) { equal(s.t, "the sunsets", s.outcomes(model.EventSunset), want) }, []story[string]{
		{"a finished turn", func(s *scenario) { s.turn("ada", wake.Finish{}) }, ""},
		{"a crash", func(s *scenario) { s.turn("ada", crash) }, "died"},
		{"a crash, and then its claim goes stale", func(s *scenario) { s.turn("ada", crash); goStale(s) }, "died"},
		{"two crashes", func(s *scenario) { s.turn("ada", crash); s.wait(10 * minute); s.turn("ada", crash) }, "died, died"},
		{"a bridge that vanishes", func(s *scenario) { s.start("ada"); s.wait(100 * minute); s.tick(); goStale(s) }, "died"},
		{"both seen by one late tick", func(s *scenario) { s.start("ada"); goStale(s) }, "died"},
		{"a stale claim", func(s *scenario) { s.claim("ada", 1); goStale(s) }, "stale"},
		{"silence alone", goStale, ""},
		{"a stop", func(s *scenario) { s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Stopped: true}) }, ""},
		{"a crash after the item was closed", func(s *scenario) { s.start("ada"); s.end(1, model.Closed); s.finish("ada", crash) }, ""},
		{"a short limit", func(s *scenario) { s.turn("ada", s.limit("40m")) }, ""},
		{"a long limit, past the stale time", func(s *scenario) { s.turn("ada", s.limit("5h")); goStale(s) }, "limit"},
		{"a full context", func(s *scenario) { s.turn("ada", wake.Finish{Sunset: &model.Notes{}}) }, "context"},
		{"declared in a turn that then crashes", func(s *scenario) { s.start("ada"); s.do(sunset("a")); s.finish("ada", crash) }, "declared"},
		{"declared twice alike", func(s *scenario) { s.do(sunset("a")); s.wait(minute); s.do(sunset("a")) }, "declared"},
		{"declared by two sessions", func(s *scenario) { s.do(sunset("a")); s.wait(minute); s.do(sunset("b")) }, "declared, declared"},
		{"declared in a comment", func(s *scenario) { s.comment(1, writer, "/wake sunset ada all done"); s.tick(); s.tick() }, "declared"},
		{"a stranger's comment", func(s *scenario) { s.comment(1, "passer-by", "/wake sunset ada"); s.tick() }, ""},
	})
}

func TestASuccessorGetsTheFactsAndTheNotes(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	turn := s.start("ada")
	s.wait(minute)
	s.do(sunset("the index works"))
	s.finish("ada", wake.Finish{Committed: true})
	s.wait(minute)
	next := s.start("ada")
	equal(t, "the pulse's type", next.Pulse.Type, model.PulseHandover)
	equal(t, "the ended session is not resumed", turn.Pulse.TakenAt.Before(next.SunsetAt) && !next.Pulse.TakenAt.Before(next.SunsetAt), true)

	pull := s.pull(100, adaBot, 1)
	pull.Head, pull.Draft, pull.Checks, pull.Failing = turn.Branch, true, model.ChecksFailed, []model.Check{{Name: "lint"}}
	s.finish("ada", wake.Finish{Outcome: model.TurnFailed, Leftovers: &model.Leftovers{Commits: []string{"abc Use ghp_" + strings.Repeat("x", 36)}, Edits: []string{"a.go"}}})
	s.wait(5 * hour)
	s.do(wake.Leave{Agent: "ada", Machine: "laptop"})
	got := s.material(s.start("bo")).Handoffs
	if len(got) != 2 {
		t.Fatalf("bo got %+v", got)
	}
	work := got[1].Work[0]
	equal(t, "the notes", got[0].Summary, "the index works")
	equal(t, "the facts", fmt.Sprint(work.Branch, " ", work.Pull, work.Failing, work.Leftovers.Commits, work.Leftovers.Edits), "wake/issue-1 acme/app#100 [{lint }] [abc Use ***] [a.go]")
}

func TestAnAgentsOwnHandoffIsGivenUntilATurnHasFinished(t *testing.T) {
	s := withItems(1, ada)(t)
	s.do(sunset("mind the cache"))
	for i, receipt := range []wake.Finish{s.limit("2m"), {}, {}} {
		equal(t, fmt.Sprint("handoffs in turn ", i), len(s.material(s.start("ada")).Handoffs), map[bool]int{true: 1}[i < 2])
		s.wait(minute)
		s.finish("ada", receipt)
		s.wait(10 * minute)
	}
}

func TestThePickupQueue(t *testing.T) {
	play(t, withItems(8, ada), func(s *scenario, want string) {
		command := sunset("")
		command.Notes.Avoid = []string{"#8 needs #5 first", "other/repo#4"}
		s.do(command)
		var got []string
		for _, p := range s.handoff("ada").Pickup {
			got = append(got, fmt.Sprint(p.Item.Number, map[bool]string{true: "*"}[p.Assigned], strings.TrimSuffix(":"+p.Effort, ":unknown")))
		}
		equal(s.t, "the queue", strings.Join(got, " "), want)
	}, []story[string]{
		{"nothing assigned", nothing, "1 2 3"},
		{"at most two assigned", func(s *scenario) { s.claim("ada", 1); s.claim("ada", 2); s.claim("ada", 3) }, "1* 2* 4 5 6"},
		{"more where nothing is free, and not what is to be avoided", func(s *scenario) {
			for number := 1; number <= 7; number++ {
				s.claim("ada", number)
			}
		}, "1* 2* 3*"},
		{"the board outranks a label", func(s *scenario) {
			s.cards[0].Effort, s.items[ref(1)].Labels, s.items[ref(2)].Labels, s.items[ref(3)].Labels = "XL", []string{"size/S"}, []string{"Effort: 3 days"}, []string{"sizeable"}
		}, "1:XL 2:3 days 3"},
	})
}

func TestASunsetIsMaskedBoundedAndOnlyOnesOwn(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.wantRefusal(wake.Sunset{Agent: "bo", As: "ada"}, fault.Denied, "only its own")
	s.wantRefusal(wake.Sunset{Agent: "adda"}, fault.Misused, "did you mean ada")
	s.wantRefusal(sunset(strings.Repeat("x", 4001)), fault.Misused, "the limit is 4000")
	s.claim("ada", 1)
	command := sunset("see /home/ada/notes.txt\r\npassword: hunter2hunter2hunter2\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nend")
	command.Release, s.down = true, pullSource
	s.do(command)
	equal(t, "the summary", s.handoff("ada").Summary, "see <path>\n***\n***\nend")
	equal(t, "it says that it is partial", s.handoff("ada").Partial, true)
	equal(t, "its claims", s.outcomes(model.EventClaimEnded), "unclaimed")
}

func TestALaterHandoffHidesNothing(t *testing.T) {
	crash := func(s *scenario, name model.Name, edits ...string) {
		s.turn(name, wake.Finish{Outcome: model.TurnFailed, Committed: true, Leftovers: &model.Leftovers{Edits: edits}})
		s.wait(hour)
	}
	byPerson := says(writer, "/wake sunset ada Start over,\nplease")
	play(t, withItems(1, ada, bo), func(s *scenario, want string) {
		var got []string
		for _, h := range materialIn(s.preview(wake.PreviewBrief{Agent: "ada", Item: ref(1)})).Handoffs {
			got = append(got, string(h.Agent)+":"+h.Summary)
		}
		equal(s.t, "the handoffs", strings.Join(got, " "), want)
	}, []story[string]{
		{"unpushed work on another machine", func(s *scenario) {
			crash(s, "bo", "a.go")
			s.do(wake.Unclaim{Item: ref(1)})
			crash(s, "ada")
		}, "bo: ada:"},
		{"another machine that has none", func(s *scenario) { crash(s, "bo"); s.do(wake.Unclaim{Item: ref(1)}); crash(s, "ada") }, "ada:"},
		{"unread notes", func(s *scenario) { s.do(sunset("mine")); s.wait(minute); byPerson(s) }, "ada:mine ada:Start over,\nplease"},
		{"notes from the same turn", func(s *scenario) {
			s.start("ada")
			s.do(sunset("mine"))
			s.do(wake.Sunset{Agent: "ada", Notes: model.Notes{Summary: "theirs"}})
			s.finish("ada", wake.Finish{})
		}, "ada:mine ada:theirs"},
	})
}

func TestTheOnlyNotesOnAnItemOutlastSupersededOnes(t *testing.T) {
	s := withItems(2, ada)(t)
	s.claim("ada", 1)
	first := sunset("the only ones")
	first.Release = true
	s.do(first)
	s.claim("ada", 2)
	for i := range 15 {
		s.wait(minute)
		s.do(sunset(fmt.Sprint("take ", i)))
	}
	kept := s.state.Handoffs["ada"]
	equal(t, "what is kept", fmt.Sprint(len(kept), ", ", kept[0].Summary, ", ", kept[1].Summary), "12, the only ones, take 4")
}

func TestAStaleClaimKeepsTheTimeOfItsHandoff(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.turn("ada", wake.Finish{Outcome: model.TurnFailed})
	died := s.handoff("ada").At
	s.wait(3 * hour)
	s.do(wake.Tick{Targets: []model.Name{"bo"}})
	equal(t, "its claim", s.outcomes(model.EventClaimEnded), "stale")
	equal(t, "its time", s.handoff("ada").At, died)
}

func TestWhatAnAgentGaveUpIsKeptFromItUntilItChanges(t *testing.T) {
	giveUp := func(avoid string, then step) step {
		return func(s *scenario) {
			s.start("ada")
			s.wait(minute)
			s.do(wake.Sunset{Agent: "ada", As: "ada", Release: true, Notes: model.Notes{Avoid: []string{avoid}}})
			s.wait(minute)
			s.comment(1, adaBot, "I leave this")
			s.finish("ada", wake.Finish{})
			s.wait(hour)
			then(s)
		}
	}
	play(t, withItems(1, ada, bo), queueOf("ada"), []story[string]{
		{"others may take it", giveUp("#1 is beyond me", func(s *scenario) {
			s.wantQueue("bo", "backlog 1")
			contains(s.t, s.verdict("ada").Reason, "it gave acme/app#1 up at its sunset (#1 is beyond me)")
		}), ""},
		{"it named another", giveUp("#2 needs #1", nothing), "backlog 1"},
		{"a writer comments", giveUp("#1", func(s *scenario) { s.comment(1, writer, "try this") }), "backlog 1"},
		{"a person gives it back", giveUp("#1", says(coworker, "/wake claim ada")), "continue 1"},
		{"it is joined again", giveUp("#1", func(s *scenario) { s.do(wake.Join{Agent: "ada", Route: s.state.Agents["ada"].Routes[0]}) }), ""},
	})
}
