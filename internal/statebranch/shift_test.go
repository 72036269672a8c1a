package statebranch

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

const (
	shiftAgents    = 10
	shiftOpenItems = 40
	turnsPerSunset = 10
)

// shift makes up what a busy team writes: turn after turn, each with its events,
// its spend and a new digest, and now and then a hold and a handoff.
type shift struct {
	random *rand.Rand
	now    time.Time
	state  model.State
	events []model.Event
	steps  int
	item   int
}

func newShift() *shift {
	return &shift{random: rand.New(rand.NewPCG(1, 2)), now: noon, state: model.State{
		Agents: map[model.Name]model.AgentState{}, Work: map[model.Lock]model.Work{}, Handoffs: map[model.Name][]model.Handoff{},
	}}
}

// prose draws from 2,000 words, so that it compresses no better than English.
func (s *shift) prose(words int) string {
	var text []string
	for range words {
		text = append(text, fmt.Sprintf("%x", uint32(s.random.IntN(2000)+1)*2654435761>>8))
	}
	return strings.Join(text, " ")
}

func (s *shift) log(event model.Event) {
	s.state.Team.Seq++
	event.Seq, event.At = s.state.Team.Seq, s.now
	s.events = append(s.events, event)
}

func lastOf[T any](count int, list []T, item T) []T {
	return append(slices.Clone(list[max(0, len(list)+1-count):]), item)
}

// step is one commit of a bridge: a turn has started, or one ends and the next is taken.
func (s *shift) step() {
	s.now = s.now.Add(time.Duration(s.random.Int64N(int64(3 * time.Minute))))
	name := model.Name(fmt.Sprint("agent-", s.steps/2%shiftAgents))
	agent := s.state.Agents[name]
	agent.Routes, agent.SeenAt = []model.Route{{Machine: "m7k2q9x4", Adapter: "claude", Account: "max-1", Family: "claude"}}, s.now
	if s.steps++; s.steps%2 == 0 {
		pulse := *agent.Pulse
		pulse.StartedAt, agent.Pulse = s.now, &pulse
		s.log(model.Event{Type: model.EventPulseStarted, Agent: name, Item: pulse.Claimed.Item, Pulse: pulse.ID})
	} else {
		if agent.Pulse != nil {
			s.endTurn(&agent)
		}
		s.takeTurn(name, &agent)
	}
	s.state.Agents[name] = agent
}

func (s *shift) endTurn(agent *model.AgentState) {
	pulse, name, item := agent.Pulse, agent.Pulse.Agent, agent.Pulse.Claimed.Item
	spend := model.Spend{Input: s.random.Int64N(3e6), Output: s.random.Int64N(5e4), Context: s.random.Int64N(2e5), Window: 2e5, Cost: model.Dollars(5 * s.random.Float64())}
	s.log(model.Event{Type: model.EventPulseEnded, Agent: name, Item: item, Pulse: pulse.ID, Outcome: string(model.Finished), Spend: spend})
	s.log(model.Event{Type: model.EventClaimEnded, Agent: name, Item: item, Outcome: "delivered", Detail: fmt.Sprint("as acme/app#", item.Number+1)})
	agent.Charges, agent.LastEndedAt = lastOf(50, agent.Charges, model.Charge{Pulse: pulse.ID, At: s.now, Cost: spend.Cost}), s.now
	work := s.state.Work[model.Lock{Item: item}]
	work.Claim, work.EndedAt, work.Pull = nil, s.now, model.Ref{Repo: item.Repo, Number: item.Number + 1}
	work.Spans = []model.Span{{Agent: name, Login: "owner", Start: model.Moment{At: pulse.TakenAt}, End: &model.Moment{At: s.now}}}
	s.state.Work[work.Lock()] = work
	if s.random.IntN(turnsPerSunset) > 0 {
		return
	}
	s.log(model.Event{Type: model.EventHoldSet, Agent: name, Outcome: string(model.CauseUsageLimit), Detail: s.prose(15), Until: s.now.Add(time.Hour), Account: "max-1"})
	s.log(model.Event{Type: model.EventSunset, Agent: name, Item: item, Outcome: string(model.SunsetContext), Detail: s.prose(10)})
	handoff := model.Handoff{
		ID: s.state.Team.Seq, Agent: name, At: s.now, Cause: model.SunsetContext, Work: []model.Standing{{Item: item, Title: s.prose(8), Branch: work.Branch}},
		Notes: model.Notes{Summary: s.prose(200), Decisions: []string{s.prose(25), s.prose(25)}, Questions: []string{s.prose(20)}},
	}
	for _, entry := range pulse.Queue {
		handoff.Pickup = append(handoff.Pickup, model.Pickup{Item: entry.Item, Kind: entry.Kind, Scope: s.prose(8), Effort: "medium"})
	}
	s.state.Handoffs[name] = lastOf(3, s.state.Handoffs[name], handoff)
}

func (s *shift) takeTurn(name model.Name, agent *model.AgentState) {
	s.item += 2
	pulse := model.Pulse{
		ID: model.PulseID(fmt.Sprintf("p%012x", s.random.Int64N(1<<48))), Agent: name, Type: model.PulseIdleOut, ExpectedAction: s.prose(8),
		Lifecycle: model.LifecycleIdle, SentAt: s.now, ExpiresAt: s.now.Add(30 * time.Minute), Machine: "m7k2q9x4", TakenAt: s.now,
	}
	for i := range 5 {
		pulse.Queue = append(pulse.Queue, model.Entry{Item: model.Ref{Repo: "acme/app", Number: s.item + 2*i}, Kind: model.KindBacklog})
	}
	item := pulse.Queue[0].Item
	pulse.Claimed, agent.Pulse, agent.TurnsToday = pulse.Queue[0], &pulse, lastOf(50, agent.TurnsToday, s.now)
	s.log(model.Event{Type: model.EventPulseSent, Agent: name, Item: item, Pulse: pulse.ID, Detail: string(pulse.Type), Since: s.now.Add(-time.Duration(s.random.IntN(1e5)) * time.Second).Truncate(time.Second)})
	s.log(model.Event{Type: model.EventClaimTaken, Agent: name, Item: item, Detail: string(model.KindBacklog)})
	s.log(model.Event{Type: model.EventPulseTaken, Agent: name, Item: item, Pulse: pulse.ID, Detail: string(model.KindBacklog)})
	s.state.Work[model.Lock{Item: item}] = model.Work{
		Item: item, Owner: name, Login: "owner", Branch: fmt.Sprint("wake/issue-", item.Number),
		Claim: &model.Claim{Agent: name, Generation: s.state.Team.Seq, Kind: model.KindBacklog, TakenAt: s.now},
	}
	delete(s.state.Work, model.Lock{Item: model.Ref{Repo: item.Repo, Number: s.item - 2*shiftOpenItems}})
}

// change returns all that has happened since the last one.
func (s *shift) change() Change {
	var digest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.state.Agents)) {
		pulse := s.state.Agents[name].Pulse
		fmt.Fprintf(&digest, "| %s | working since %s | [%s](https://github.com/acme/app/issues/%d) %s |\n", name, pulse.TakenAt.Format(time.DateTime), pulse.Claimed.Item, pulse.Claimed.Item.Number, pulse.ExpectedAction)
		for _, entry := range pulse.Queue {
			fmt.Fprintf(&digest, "- [%s](https://github.com/acme/app/issues/%d) %s\n", entry.Item, entry.Item.Number, entry.Kind)
		}
	}
	change := Change{Op: fmt.Sprintf("%016x", s.random.Uint64()), At: s.now, State: s.state, Events: s.events, Digest: digest.String()}
	s.events = nil
	return change
}
