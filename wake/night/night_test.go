package night

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

// Times in these tests are minutes after dusk.
func nightMinute(m int) time.Time { return time.Date(2026, 3, 1, 20, m, 0, 0, time.UTC) }

func nightEvent(minute int, kind model.EventType, event model.Event) []model.Event {
	event.At, event.Type = nightMinute(minute), kind
	return []model.Event{event}
}

func nightTurn(sent, taken, ended int, end model.Event) []model.Event {
	ada := model.Event{Agent: "ada", Since: end.Since}
	end.Agent = "ada"
	return slices.Concat(nightEvent(sent, model.EventPulseSent, ada), nightEvent(taken, model.EventPulseTaken, ada),
		nightEvent(taken, model.EventPulseStarted, ada), nightEvent(ended, model.EventPulseEnded, end))
}

func nightOf(from int, events ...[]model.Event) Night {
	return Log{
		Events: slices.Concat(nightEvent(0, model.EventJoined, model.Event{Agent: "ada"}), slices.Concat(events...)),
		Roster: []model.Agent{{Name: "ada", Account: "max"}, {Name: "bo", Account: "max"}, {Name: "cy", Account: "pro"}},
		Limits: model.Limits{Turn: 30 * time.Minute}, From: nightMinute(from), To: nightMinute(100),
	}.Night()
}

func TestNightTimeline(t *testing.T) {
	ada, finished := model.Event{Agent: "ada"}, model.Event{Outcome: "finished"}
	hold := func(minute int, agent model.Name, cause model.Cause, until time.Time) []model.Event {
		return nightEvent(minute, model.EventHoldSet, model.Event{Agent: agent, Outcome: string(cause), Until: until})
	}
	limit := func(agent model.Name, account model.Account) []model.Event {
		return nightEvent(10, model.EventHoldSet, model.Event{Agent: agent, Account: account, Outcome: "usage-limit", Until: nightMinute(60)})
	}
	lift := func(minute int, agent model.Name, detail string) []model.Event {
		return nightEvent(minute, model.EventHoldCleared, model.Event{Agent: agent, Detail: detail})
	}
	checkin := func(minute int, edge string) []model.Event {
		return nightEvent(minute, model.EventCheckin, model.Event{Agent: "ada", Outcome: edge})
	}
	item := model.Ref{Repo: "acme/app", Number: 1}
	expired := slices.Concat(nightEvent(10, model.EventPulseSent, model.Event{Agent: "ada", Item: item}), nightEvent(40, model.EventPulseEnded, model.Event{Agent: "ada", Outcome: "expired"}))
	var resumed time.Time
	for _, test := range []struct {
		name   string
		from   int
		events [][]model.Event
		want   string // ada's states and their minutes
	}{
		{"the night begins no earlier than the log", -500, nil, "idle 100"},
		{"a pulse waits, then works", 0, [][]model.Event{nightTurn(10, 12, 30, finished)}, "idle 10, waiting 2, working 18, idle 70"},
		{"work waits from when it became work", 0, [][]model.Event{nightTurn(10, 12, 30, model.Event{Since: nightMinute(4)})}, "idle 4, waiting 8, working 18, idle 70"},
		{"old work waits only once the agent is free", 0, [][]model.Event{nightTurn(10, 10, 30, finished), nightTurn(35, 35, 50, model.Event{Since: nightMinute(-900)})}, "idle 10, working 20, waiting 5, working 15, idle 50"},
		{"a turn is cut to the night", 20, [][]model.Event{nightTurn(10, 10, 30, finished)}, "working 10, idle 70"},
		{"a running turn lasts until now", 0, [][]model.Event{nightTurn(90, 90, 0, finished)[:3]}, "idle 90, working 10"},
		{"a lost turn lasts no longer than a turn may", 0, [][]model.Event{nightTurn(10, 10, 95, model.Event{Outcome: "lost"})}, "idle 10, working 30, idle 60"},
		{"a turn that never started is no work", 0, [][]model.Event{nightTurn(10, 10, 0, finished)[:2], nightEvent(15, model.EventPulseEnded, ada)}, "idle 10, waiting 5, idle 85"},
		{"an untaken pulse is work waiting", 0, [][]model.Event{nightEvent(80, model.EventPulseSent, ada)}, "idle 80, waiting 20"},
		{"so is the time after it has expired", 0, [][]model.Event{expired}, "idle 10, waiting 90"},
		{"until the next turn", 0, [][]model.Event{expired, nightTurn(70, 72, 80, finished)}, "idle 10, waiting 62, working 8, idle 20"},
		{"or until another agent has the item", 0, [][]model.Event{expired, nightEvent(50, model.EventClaimTaken, model.Event{Agent: "bo", Item: item})}, "idle 10, waiting 40, idle 50"},
		{"check-ins mark a turn", 0, [][]model.Event{checkin(10, "start"), checkin(12, ""), checkin(20, "end")}, "idle 10, working 10, idle 80"},
		{"a check-in without an end is cut off", 0, [][]model.Event{checkin(10, "start")}, "idle 10, working 30, idle 60"},
		{"a hold expires", 0, [][]model.Event{hold(10, "ada", model.CauseSelf, nightMinute(40))}, "idle 10, held 30, idle 60"},
		{"a newer hold replaces the older", 0, [][]model.Event{hold(10, "ada", model.CauseSelf, resumed), hold(20, "ada", model.CauseSelf, nightMinute(30))}, "idle 10, held 20, idle 70"},
		{"an old hold on everybody still counts", 50, [][]model.Event{hold(10, "", model.CauseOperator, resumed), lift(70, "", "by @owner")}, "held 20, idle 30"},
		{"a usage limit holds the account", 0, [][]model.Event{limit("bo", "max"), lift(30, "bo", "by @owner")}, "idle 10, held 20, idle 70"},
		{"another account's limit does not", 0, [][]model.Event{limit("cy", "pro")}, "idle 100"},
		{"an agent lifts only its own hold", 0, [][]model.Event{hold(10, "ada", model.CauseOperator, nightMinute(40)), hold(10, "ada", model.CauseSelf, resumed), lift(20, "ada", "by ada")}, "idle 10, held 30, idle 60"},
		{"joining again lifts a setup hold", 0, [][]model.Event{hold(10, "ada", model.CauseSetup, resumed), lift(20, "ada", "joined again")}, "idle 10, held 10, idle 80"},
		{"a pulse proves that a backoff has ended", 0, [][]model.Event{hold(10, "ada", model.CauseBackoff, nightMinute(90)), nightTurn(20, 20, 30, finished)}, "idle 10, held 10, working 10, idle 70"},
		{"a held agent that works is working", 0, [][]model.Event{nightTurn(10, 10, 0, finished)[:3], hold(15, "ada", model.CauseOperator, resumed), nightEvent(30, model.EventPulseEnded, ada)}, "idle 10, working 20, held 70"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, s := range nightOf(test.from, test.events...).Agents[0].Timeline {
				got = append(got, fmt.Sprint(s.Doing, " ", s.To.Sub(s.From).Minutes()))
			}
			if got := strings.Join(got, ", "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestNightFigures(t *testing.T) {
	delivered := func(minute int, agent model.Name, pull string) []model.Event {
		return nightEvent(minute, model.EventClaimEnded, model.Event{Agent: agent, Item: model.Ref{Repo: "acme/app", Number: 2}, Outcome: "delivered", Detail: pull})
	}
	type figures struct{ agents, turns, wasted, pulls, unanswered, median, longest int }
	for _, test := range []struct {
		name   string
		from   int
		events [][]model.Event
		want   figures
	}{
		{"failed, lost and fruitless turns are wasted, and limited ones are not", 0, [][]model.Event{
			nightTurn(1, 1, 2, model.Event{Outcome: "failed"}), nightTurn(3, 3, 4, model.Event{Outcome: "lost"}),
			nightTurn(5, 5, 6, model.Event{Outcome: "finished", Fruitless: true}), nightTurn(7, 7, 8, model.Event{Outcome: "limited", Fruitless: true}),
			nightTurn(9, 9, 10, model.Event{Outcome: "finished"}),
		}, figures{agents: 3, turns: 5, wasted: 3}},
		{"a stopped turn is not wasted", 0, [][]model.Event{nightTurn(1, 1, 2, model.Event{Outcome: "failed", Stopped: true})}, figures{agents: 3, turns: 1}},
		{"delays have a median and a longest", 0, [][]model.Event{nightTurn(1, 3, 5, model.Event{}), nightTurn(10, 14, 15, model.Event{}), nightTurn(20, 50, 55, model.Event{})},
			figures{agents: 3, turns: 3, median: 4, longest: 30}},
		{"a delay spans unanswered pulses, less the backoff", 0, [][]model.Event{
			nightEvent(10, model.EventPulseSent, model.Event{Agent: "ada"}), nightEvent(40, model.EventPulseEnded, model.Event{Agent: "ada", Outcome: "expired"}),
			nightEvent(40, model.EventHoldSet, model.Event{Agent: "ada", Until: nightMinute(45)}), nightTurn(45, 47, 60, model.Event{}),
		}, figures{agents: 3, turns: 1, unanswered: 1, median: 32, longest: 32}},
		{"what ended before the night is left out", 50, [][]model.Event{nightTurn(1, 3, 5, model.Event{Outcome: "failed"}), delivered(5, "gone", "acme/app#7")}, figures{agents: 3}},
		{"a pull request counts once, also of an agent that has left", 0, [][]model.Event{delivered(5, "gone", "acme/app#7"), delivered(6, "gone", "acme/app#7")}, figures{agents: 4, pulls: 1}},
	} {
		t.Run(test.name, func(t *testing.T) {
			n := nightOf(test.from, test.events...)
			got := figures{len(n.Agents), n.Turns, len(n.Wasted), len(n.Deliveries), n.Unanswered, int(n.ToWake.Median.Minutes()), int(n.ToWake.Longest.Minutes())}
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
