package wake_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
)

func cloud(slots int) model.Agent {
	return model.Agent{Name: "cloud", Route: &model.HostedRoute{Adapter: model.HostedWorkflow, Workflow: "worker.yml"}, Slots: slots}
}

// hosted sets up agents that no bridge runs, and a backlog.
func hosted(items int, agents ...model.Agent) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := listed(t, agents...)
		s.issues(items)
		return s
	}
}

// summon plays GitHub's answer to a summons.
func (s *scenario) summon(summons model.Summons) {
	s.summonses = append(s.summonses, summons)
	if s.summonErr != nil || summons.Workflow != "" {
		s.do(wake.Summoned{Summons: summons, Err: s.summonErr})
		return
	}
	s.do(s.apply(summons))
}

// run plays the run that the latest dispatch for an agent started, and returns its turns.
func (s *scenario) run(name model.Name) []model.Turn {
	var pulse model.PulseID
	for _, summons := range s.summonses {
		if summons.Agent == name {
			pulse = summons.Pulse
		}
	}
	return s.do(wake.Take{Agent: name, Machine: s.newID(), Slots: 1, Pulse: pulse}, wake.Started{Agent: name, Pulse: pulse}).Turns
}

func (s *scenario) status() *explain.StatusReport {
	return statusIn(s.preview(wake.Status{Pulls: true}))
}

func TestSlots(t *testing.T) {
	const all = "cloud backlog 1, cloud.2 backlog 2, cloud.3 backlog 3, cloud.4 backlog 4"
	play(t, hosted(5, cloud(4)), wakes, []story[string]{
		{"each gets an item, past the default limit of an account", nothing, all},
		{"a list of targets names them all", func(s *scenario) { s.config.Targets.Names = []model.Name{"cloud"} }, all},
		{"without slots there is one", func(s *scenario) { s.config.Agents[0].Slots = 0 }, "cloud backlog 1"},
		{"a named account keeps its limit", func(s *scenario) {
			s.config.Agents[0].Account, s.config.Limits.AccountTurns = "shared", 2
		}, "cloud backlog 1, cloud.2 backlog 2"},
		{"holding the agent holds them all", func(s *scenario) { s.do(wake.SetHold{Agent: "cloud"}) }, ""},
		{"one can be held alone", func(s *scenario) { s.do(wake.SetHold{Agent: "cloud.2"}) }, "cloud backlog 1, cloud.3 backlog 2, cloud.4 backlog 3"},
		{"resuming the agent resumes them all", func(s *scenario) {
			s.do(wake.SetHold{Agent: "cloud.2"}, wake.Resume{Agent: "cloud"})
		}, all},
		{"one's usage limit holds them all", func(s *scenario) { s.turn("cloud.3", wake.Finish{Outcome: model.Limited}) }, ""},
		{"one's logged-out harness holds them all", func(s *scenario) { s.turn("cloud.3", loggedOut) }, ""},
		{"they share the day's turns", func(s *scenario) {
			s.config.Limits.TurnsPerDay = 2
			s.turn("cloud.2", wake.Finish{Committed: true})
			s.turn("cloud.3", wake.Finish{Committed: true})
		}, ""},
		{"they share the day's money", func(s *scenario) {
			s.config.Limits.MoneyPerDay = 5
			s.turn("cloud.2", wake.Finish{Committed: true, Spend: model.Spend{Cost: 5}})
		}, ""},
	})
}

func TestStopEndsTheTurnsOfAllSlots(t *testing.T) {
	s := hosted(2, cloud(2))(t)
	s.tick()
	equal(t, "turns at once", len(s.run("cloud"))+len(s.run("cloud.2")), 2)
	s.do(wake.Stop{Agent: "cloud"})
	for _, name := range []model.Name{"cloud", "cloud.2"} {
		contains(t, s.state.Agents[name].Pulse.Stop, "stopped by")
	}
}

func TestARunTakesExactlyItsPulse(t *testing.T) {
	s := hosted(2, cloud(1))(t)
	first := tickIn(s.tick()).Pulses[0].ID
	equal(t, "the dispatch", s.summonses[0], model.Summons{Item: ref(1), Agent: "cloud", Pulse: first, Workflow: "worker.yml", Branch: "main"})
	equal(t, "phase after the dispatch", s.status().Agents[0].Phase, signals.PhaseWaking)
	equal(t, "the first run's turn is hosted", s.run("cloud")[0].Hosted, true)
	equal(t, "turns of a second run", len(s.run("cloud")), 0)

	s.finish("cloud", wake.Finish{Committed: true})
	s.wantWakes("cloud continue 1")
	equal(t, "a late run changes something", s.do(wake.Take{Agent: "cloud", Machine: "late", Slots: 1, Pulse: first}).Changed, false)
}

func TestDispatchesAreBounded(t *testing.T) {
	tickFor := func(span time.Duration) step {
		return func(s *scenario) {
			for end := s.now.Add(span); s.now.Before(end); s.wait(minute) {
				s.tick()
			}
		}
	}
	failing := func(err error, span time.Duration) step {
		return func(s *scenario) { s.summonErr = err; tickFor(span)(s) }
	}
	play(t, hosted(1, cloud(2)), func(s *scenario, want int) { equal(s.t, "dispatches", len(s.summonses), want) }, []story[int]{
		{"a runner has ten minutes before another slot gets the item", tickFor(10 * minute), 1},
		{"runs that never take their pulse", tickFor(8 * hour), 8},
		{"a refusal", failing(fault.Denied.Errorf("no"), 8*hour), 5},
		{"an outage", failing(errors.New("502"), hour), 12},
		{"one that was never sent is made up for", func(s *scenario) {
			s.readOnly = true
			s.tick()
			s.readOnly = false
			tickFor(9 * minute)(s)
		}, 1},
		{"none where a bridge takes the pulse at once", func(s *scenario) { s.join("cloud"); s.do(wake.Tick{}, take("cloud")) }, 0},
	})
}

func TestAnUndeliveredPulseSaysWhy(t *testing.T) {
	for _, row := range []struct {
		name           string
		err            error
		wait           time.Duration
		outcome, words string
		waits          model.WaitKind
	}{
		{"refused", fault.Misused.Errorf("no such file; push it"), 0, "failed", "(setup, by gh-wake): no such file; push it", model.WaitSetup},
		{"an outage", errors.New("HTTP 502"), 0, "failed", "(backoff, by gh-wake): HTTP 502", ""},
		{"accepted, and no run came", nil, 30 * minute, "expired", "gh run list --workflow worker.yml", model.WaitBridge},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := hosted(1, cloud(1))(t)
			s.summonErr = row.err
			s.tick()
			s.wait(row.wait)
			s.wantWakes("")
			equal(t, "outcomes", s.outcomes(model.EventPulseEnded), row.outcome)
			contains(t, s.verdict("cloud").Reason, row.words)
			var waits model.WaitKind
			for _, wait := range s.status().Waiting {
				waits += wait.Kind
			}
			equal(t, "what waits", waits, row.waits)
			equal(t, "the item's claim", s.work(1).Claim, nil)
		})
	}
}

// Only the hourly schedule may tick, so a backoff that began when the failure is noticed would cost an hour.
func TestALateTickStartsTheNextRunAtOnce(t *testing.T) {
	play(t, hosted(1, cloud(1)), wakes, []story[string]{
		{"after a run that never came", func(s *scenario) { s.tick(); s.wait(hour) }, "cloud backlog 1"},
		{"after one that was killed", func(s *scenario) { s.tick(); s.run("cloud"); s.wait(110 * minute) }, "cloud continue 1"},
	})
}

func TestSlotsCannotSpendTheSameMoney(t *testing.T) {
	budgets := func(s *scenario, want string) {
		var got []string
		for _, pulse := range tickIn(s.tick()).Pulses {
			for _, turn := range s.run(pulse.Agent) {
				got = append(got, turn.Budget.String())
			}
		}
		equal(s.t, "the new turns' budgets", strings.Join(got, " "), want)
	}
	limit := func(money model.Dollars) step { return func(s *scenario) { s.config.Limits.MoneyPerDay = money } }
	play(t, hosted(5, cloud(3)), budgets, []story[string]{
		{"each gets a share", limit(6), "$2.00 $2.00 $2.00"},
		{"little goes to fewer", limit(1.5), "$1.00 $0.50"},
		{"and the others get no run", func(s *scenario) { limit(1.5)(s); budgets(s, "$1.00 $0.50"); s.wantWakes("") }, ""},
		{"a turn leaves what it has not spent", func(s *scenario) {
			limit(6)(s)
			budgets(s, "$2.00 $2.00 $2.00")
			s.finish("cloud.2", wake.Finish{Committed: true, Spend: model.Spend{Cost: 0.5}})
		}, "$1.50"},
		{"no limit", limit(model.NoMoneyLimit), "$0.00 $0.00 $0.00"},
		{"the default", nothing, "$6.67 $6.67 $6.67"},
	})
}

func TestResumeSaysWhyNothingStartsNow(t *testing.T) {
	says := func(s *scenario, want string) {
		contains(s.t, strings.Join(s.do(wake.Resume{Agent: "cloud"}).Notes, "\n"), want)
	}
	play(t, hosted(1, cloud(1)), says, []story[string]{
		{"no tick runs by itself", func(s *scenario) { s.do(wake.SetHold{Agent: "cloud"}) }, "run: gh wake tick"},
		{"a limit is no hold", func(s *scenario) { s.config.Limits.TurnsPerDay = 0 }, "cloud stays asleep: resting"},
	})
}

func TestARunForAnUnknownAgentFails(t *testing.T) {
	s := hosted(1, cloud(1))(t)
	pulse := tickIn(s.tick()).Pulses[0].ID
	contains(t, fmt.Sprint(s.preview(wake.Take{Agent: "clod", Machine: "run", Slots: 1, Pulse: pulse}).Refusal), "cloud")
}

func TestSlotsThatAreRefusedTogetherAreOneStrike(t *testing.T) {
	s := hosted(3, cloud(3))(t)
	s.summonErr = fault.Denied.Errorf("no")
	s.tick()
	equal(t, "notices", len(s.notices), 1)
	equal(t, "waits", len(s.status().Waiting), 1)
	s.wantHeldFor("cloud.3", 30*minute)
}

func TestAKilledRunBlamesNoItem(t *testing.T) {
	s := hosted(1, cloud(1))(t)
	for range 4 {
		s.tick()
		equal(t, "turns", len(s.run("cloud")), 1)
		s.wait(95*minute + time.Second)
		s.wantWakes("")
		contains(t, s.verdict("cloud").Reason, "killed or timed out")
		s.wait(10 * minute)
	}
	equal(t, "outcomes", s.outcomes(model.EventPulseEnded), "lost, lost, lost, lost")
	equal(t, "the item's counts", s.work(1).Counts, model.Counts{})
}

var copilot = model.Agent{Name: "copilot", Family: "gpt", Route: &model.HostedRoute{Adapter: model.HostedCopilot}}

func (s *scenario) copilotDrafts(closes ...int) *model.Pull {
	s.wait(minute)
	pull := s.pull(100, model.Copilot, closes...)
	pull.Draft = true
	return pull
}

func TestCopilot(t *testing.T) {
	assigned := func(t testing.TB) *scenario {
		s := hosted(1, copilot)(t)
		equal(t, "turns for a bridge", len(s.tick().Turns), 0)
		return s
	}
	// The phase, what the log has of the pulse, the issue's assignees and column, and what waits for a person.
	summary := func(s *scenario, want string) {
		s.tick()
		status := s.status()
		parts := []string{string(status.Agents[0].Phase)}
		for _, event := range s.events {
			if event.Type == model.EventPulseStarted {
				parts = append(parts, "started")
			}
		}
		parts = append(parts, s.outcomes(model.EventPulseEnded), fmt.Sprint(s.items[ref(1)].Assignees), s.cards[0].Status.ID)
		for _, wait := range status.Waiting {
			parts = append(parts, wait.Why)
		}
		contains(s.t, prose.OneLine(strings.Join(parts, " ")), want)
	}
	const its = "[copilot-swe-agent[bot]] doing"
	play(t, assigned, summary, []story[string]{
		{"an assignment is no start", func(s *scenario) { s.wait(14 * minute) }, "waking " + its},
		{"its pull request is", func(s *scenario) { s.copilotDrafts(1) }, "working started " + its},
		{"also when it is seen late", func(s *scenario) { s.copilotDrafts(1); s.wait(hour) }, "working started " + its},
		{"a stranger's is not", func(s *scenario) { s.pull(100, stranger, 1) }, "waking " + its},
		{"into another base it names no issue", func(s *scenario) { s.config.Base = "dev"; s.copilotDrafts().Base = "dev" }, "working started"},
		{"into the default branch it must", func(s *scenario) { s.copilotDrafts() }, "waking"},
		{"a finished pull request ends the turn", func(s *scenario) { s.copilotDrafts(1).Draft = false }, "asleep started finished " + its},
		{"so does one merged between two ticks", func(s *scenario) {
			s.copilotDrafts(1)
			s.end(100, model.Merged)
			s.end(1, model.Closed)
		}, "asleep started finished"},
		{"silence is undone", func(s *scenario) { s.wait(16 * minute) }, "held failed [] todo Copilot was assigned acme/app#1, but opened no pull request within 15m"},
		{"not while pull requests are unreadable", func(s *scenario) { s.wait(hour); s.down = pullSource }, "waking " + its},
		{"an endless draft is parked", func(s *scenario) {
			s.copilotDrafts(1)
			s.tick()
			s.wait(2 * hour)
		}, "started failed [] todo Copilot did not finish acme/app#100"},
		{"so is a closed one", func(s *scenario) {
			s.copilotDrafts(1)
			s.tick()
			s.end(100, model.Closed)
		}, "started failed [] todo the pull request of Copilot was closed"},
		{"not a merged one, whose issue closes a moment later", func(s *scenario) {
			s.copilotDrafts(1)
			s.tick()
			s.end(100, model.Merged)
		}, "working started " + its},
		{"stop unassigns it", func(s *scenario) { s.do(wake.Stop{Agent: "copilot"}) }, "held failed [] todo"},
		{"a person unassigns it", func(s *scenario) {
			s.wait(minute)
			s.change(1, coworker, model.Unassigned, string(model.Copilot))
			s.tick()
		}, "asleep failed [] doing withdrawn by a person"},
		{"failed checks wait for a person", func(s *scenario) {
			pull := s.copilotDrafts(1)
			pull.Draft, pull.Checks = false, model.ChecksFailed
		}, "finished " + its + " its checks failed, and Copilot mends it only when a person asks"},
	})
}

func TestARefusedAssignmentFreesTheItem(t *testing.T) {
	s := hosted(1, copilot)(t)
	s.summonErr = fault.Denied.Errorf("not offered")
	s.tick()
	contains(t, s.verdict("copilot").Reason, "(setup, by gh-wake): not offered")
	s.wantQueue("", "backlog 1")
	equal(t, "its column", s.cards[0].Status, todo)
}

func TestCopilotGetsOnlyWhatAnAssignmentDelivers(t *testing.T) {
	play(t, hosted(0, copilot, ada), func(s *scenario, want int) { s.tick(); equal(s.t, "assignments", len(s.summonses), want) }, []story[int]{
		{"a backlog item", func(s *scenario) { s.issue(1) }, 1},
		{"an item claimed in its name", func(s *scenario) { s.issue(1); s.claim("copilot", 1); s.wait(20 * minute) }, 1},
		{"nothing with an App's token", func(s *scenario) { s.issue(1); s.home.OnlyAppToken = true }, 0},
		{"no issue that it has begun late", func(s *scenario) { s.issue(1); s.copilotDrafts(1) }, 0},
		{"no mention", func(s *scenario) { s.offBoard(1); s.comment(1, writer, "@copilot why?") }, 0},
		{"no review", func(s *scenario) { s.config.Reviews = model.ReviewsCrossFamily; s.pull(100, adaBot) }, 0},
	})
}
