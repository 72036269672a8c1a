package wake_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func TestAnUnknownFactEndsNoClaim(t *testing.T) {
	for _, down := range sources {
		t.Run(string(down), func(t *testing.T) {
			s := withItems(1, ada, bo)(t)
			s.claim("bo", 1)
			s.offBoard(9)
			s.comment(9, coworker, "@ada-bot?")
			s.claim("ada", 9)
			s.wait(2 * hour)
			s.comment(8, adaBot, "still here")
			s.comment(8, writer, markdown.Tag("bo", ""))
			s.wait(minute)
			s.down = down
			s.wantWakes("")
			equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "")
		})
	}
}

func TestAnUnknownFactWakesNobodyWrongly(t *testing.T) {
	for name, then := range map[string]step{
		"it is working":            func(s *scenario) { s.comment(9, writer, markdown.Tag("ada", "")) },
		"a writer holds it":        func(s *scenario) { s.comment(9, coworker, s.block(hour, aboutAda)) },
		"the item is delivered":    func(s *scenario) { s.pull(100, coworker, 1) },
		"the item is a stranger's": func(s *scenario) { s.items[ref(1)].Author = stranger },
		"its claim was withdrawn": func(s *scenario) {
			s.turn("ada", wake.Finish{Committed: true})
			s.change(1, writer, model.Unassigned, "ada-bot")
		},
	} {
		for _, down := range sources {
			t.Run(name+"/"+string(down), func(t *testing.T) {
				s := withItems(1, ada)(t)
				s.items[ref(1)].Author = adaBot // needs no role to be trusted
				then(s)
				s.down = down
				s.wantWakes("")
				s.down = ""
				s.wantWakes("")
			})
		}
	}
}

func TestAnUnreadableBacklogIsNotEmpty(t *testing.T) {
	s := claimed(t)
	s.wait(day)
	s.down = backlogSource
	plan := s.tick()
	equal(t, "problems", len(plan.Problems), 1)
	equal(t, "count", tickIn(plan).Tally.Unassigned, nil)
	equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "")
	s.wantRefusal(wake.Next{Agent: "bo"}, fault.Failed, "could not read backlog")
}

func TestATurnIsNotFruitlessOnMissingData(t *testing.T) {
	for _, down := range []source{itemSource, pullSource, activitySource, roleSource} {
		t.Run(string(down), func(t *testing.T) {
			s := crossFamily(t)
			s.start("cy")
			s.comment(100, coworker, markdown.Tag("cy", model.Approve))
			s.down = down
			s.finish("cy", wake.Finish{})
			equal(t, "holds set", s.outcomes(model.EventHoldSet), "")
		})
	}
}

// conclusions lists what a plan has ended, set aside or started.
func conclusions(plan wake.Plan) (all []string) {
	for _, event := range plan.Events {
		switch event.Type {
		case model.EventParked, model.EventUnparked, model.EventUnreachable, model.EventTask, model.EventLanding,
			model.EventBase, model.EventReverted, model.EventDropped:
			all = append(all, fmt.Sprint(event.Type, " ", event.Item, " ", event.Outcome))
		case model.EventClaimEnded: // a command may end one that would else have gone stale just before
			all = append(all, fmt.Sprint(event.Type, " ", event.Item))
		case model.EventPulseEnded:
			all = append(all, fmt.Sprint(event.Type, " ", event.Agent))
		}
	}
	for _, effect := range plan.Effects {
		if merging, is := effect.(model.Merging); is {
			all = append(all, fmt.Sprint("merge ", merging.Pull))
		}
	}
	if job := wake.ReportOf[*model.Job](plan); job != nil {
		all = append(all, fmt.Sprint(job, job.Cars, job.Order.Footing))
	}
	return all
}

func landingCommands(item model.Ref) []wake.Command {
	word := wake.Judgement{Pull: item, Note: "Hm"}
	return []wake.Command{
		landAll, land(item.Number), wake.Approve(word), wake.SendBack(word), wake.Drop(word), wake.Train{}, wake.Settle{},
		wake.TakeJob{Machine: "laptop"}, wake.Merged{Merging: model.Merging{Pull: item}},
		wake.JobDone{Job: model.Job{Kind: model.JobTrain}, Result: &model.JobResult{}},
	}
}

// everyCommand has one of each command that settles the state or changes an item, for one agent and item.
func everyCommand(name model.Name, item model.Ref) []wake.Command {
	return append(slices.Concat(verbs(name, item, "", "Hm"), landingCommands(item)),
		wake.Tick{}, take(name), wake.Nudge{Agent: name}, wake.Claim{Agent: name, Item: item}, wake.Next{Agent: name},
		wake.Unclaim{Item: item, As: name}, wake.Retry{Item: item}, wake.Allow{Item: item}, wake.Takeover{Item: item},
		wake.SetHold{Agent: name}, wake.Resume{}, wake.Stop{}, wake.Checkin{Agent: name}, wake.Leave{Agent: name},
		wake.Sunset{Agent: name}, wake.Sunset{Agent: name, Release: true}, wake.Brake{},
		wake.SteerChain{Verb: chain.ChainEvaluate}, wake.SteerChain{Verb: chain.ChainReap}, wake.Chains{},
		wake.StartChain{Issue: item}, wake.Publish{Agent: name, Item: item, Submission: &model.Submission{Head: "h1"}},
		wake.Overview{}, wake.Queue{Agent: name}, wake.Why{Item: item}, wake.Why{Agent: name}, wake.PreviewBrief{Agent: name},
		wake.Handoffs{Item: item}, wake.ReadItem{Item: item}, wake.Who{}, wake.Traces{}, wake.Status{Pulls: true})
}

// checkConclusions fails if a failed read lets a command conclude what it would not have concluded from all the facts.
func checkConclusions(s *scenario, commands []wake.Command) {
	s.t.Helper()
	defer func(before source) { s.down = before }(s.down)
	for _, command := range commands {
		s.down = ""
		informed := s.preview(command)
		if informed.Refusal != nil {
			informed = s.preview(wake.Tick{}) // a refusal keeps quiet about what it has settled
		}
		for _, s.down = range sources {
			for _, conclusion := range conclusions(s.preview(command)) {
				if !slices.Contains(conclusions(informed), conclusion) {
					s.t.Fatalf("without %s, %T concludes %q, and with it only %q", s.down, command, conclusion, conclusions(informed))
				}
			}
		}
	}
}

func TestNoCommandEndsADutyOnAFailedRead(t *testing.T) {
	s := team(t, ada, bo)
	s.offBoard(9)
	s.comment(9, coworker, "@bo?")
	s.claim("bo", 9)
	s.requestReview(s.pull(100, coworker), coworker, adaBot)
	s.claim("ada", 100)
	s.wait(minute)
	checkConclusions(s, everyCommand("ada", ref(100)))
	checkConclusions(s, everyCommand("bo", ref(9)))
}

func TestNoCommandConcludesMoreFromAFailedRead(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := chaos{withItems(randomIssues, ada, bo, cy)(t), rand.New(rand.NewPCG(seed, 1))}
			c.config.Reviews = model.ReviewsCrossFamily
			for step := range 60 {
				if c.disturb(); step%6 == 5 {
					checkConclusions(c.scenario, everyCommand(c.agent(), ref(c.number())))
				}
				c.commit(c.preview(c.commands()...))
			}
		})
	}
}
