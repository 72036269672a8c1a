package wake_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

const (
	minute = time.Minute
	hour   = time.Hour
	day    = 24 * hour

	adaBot model.Login = "ada-bot"
	// A small world needs few rounds of reading.
	maxRounds = 12
)

// Ada has a login of her own; Bo and Cy work under their person's.
var (
	ada = model.Agent{Name: "ada", Login: adaBot, Family: "claude"}
	bo  = model.Agent{Name: "bo", Family: "codex"}
	cy  = model.Agent{Name: "cy", Family: "gemini"}
)

// scenario plays the engine's part: it reads what a decision needs, keeps the
// state and applies the effects.
type scenario struct {
	accounts model.SharedAccounts
	github
	t         testing.TB
	config    model.Config
	state     model.State
	events    []model.Event
	readOnly  bool            // the token may apply no effect
	cache     *model.Snapshot // if set, facts outlive an operation
	keepScan  bool
	configErr error
	ended     []model.Process

	summonses []model.Summons
	summonErr error // GitHub's answer to each
}

// step is what happens in one row of a table.
type step = func(s *scenario)

func nothing(*scenario) {}

// listed returns a team that no bridge runs and that was never seen.
func listed(t testing.TB, agents ...model.Agent) *scenario {
	s := &scenario{t: t, config: model.DefaultConfig()}
	s.now = time.Date(2030, 1, 7, 9, 0, 0, 600e6, time.UTC)
	s.home = model.Home{Repo: home, DefaultBranch: "main", Viewer: writer}
	s.items, s.kin = map[model.Ref]*model.Item{}, map[model.Ref][]model.Ref{}
	s.config.Agents, s.config.Targets.Source = slices.Clone(agents), model.TargetTeam
	return s
}

// team returns agents that have a bridge and are active, idle and ready.
func team(t testing.TB, agents ...model.Agent) *scenario {
	s := listed(t, agents...)
	for _, agent := range agents {
		s.join(agent.Name)
		s.do(wake.Checkin{Agent: agent.Name})
	}
	s.wait(20 * minute)
	return s
}

// input reads facts until a decision lacks none.
func (s *scenario) input(commands ...wake.Command) (wake.Input, wake.Plan) {
	s.t.Helper()
	in := wake.Input{Now: s.now, Began: s.now, Nonce: s.newID(), Machine: "laptop", Config: s.config, State: s.state, Snapshot: s.cache, KeepScan: s.keepScan}
	in.WordAnswer, in.Ended, in.ConfigError = s.word, s.ended, s.configErr
	in.Accounts = s.accounts
	if in.Snapshot == nil {
		in.Snapshot = model.NewSnapshot(s.home)
	}
	for range maxRounds + len(s.cards)/40 {
		plan := wake.Decide(in, commands...)
		if plan.Needs.Empty() {
			return in, plan
		}
		s.fill(in.Snapshot, plan.Needs)
	}
	s.t.Fatalf("%+v still needs %+v", commands, wake.Decide(in, commands...).Needs)
	return in, wake.Plan{}
}

// preview decides and stores nothing.
func (s *scenario) preview(commands ...wake.Command) wake.Plan {
	s.t.Helper()
	_, plan := s.input(commands...)
	return plan
}

func (s *scenario) commit(plan wake.Plan) wake.Plan {
	s.t.Helper()
	s.state, s.events = plan.State, append(s.events, plan.Events...)
	var summonses []model.Summons // last, as a receipt of theirs may undo the others
	for _, effect := range plan.Effects {
		switch effect := effect.(type) {
		case model.Summons:
			summonses = append(summonses, effect)
		case model.TickRequest:
		case model.BuildOrder:
			if !s.readOnly {
				s.do(s.build(effect))
			}
		default:
			if !s.readOnly {
				s.do(s.apply(effect))
			}
		}
	}
	for _, summons := range summonses {
		if !s.readOnly {
			s.summon(summons)
		}
	}
	return plan
}

func (s *scenario) do(commands ...wake.Command) wake.Plan {
	s.t.Helper()
	plan := s.preview(commands...)
	if plan.Refusal != nil {
		s.t.Fatalf("%+v was refused: %v", commands, plan.Refusal)
	}
	return s.commit(plan)
}

func (s *scenario) join(name model.Name) {
	s.do(wake.Join{Agent: name, Route: model.Route{Machine: "laptop", Adapter: "exec"}})
}

func (s *scenario) tick() wake.Plan { return s.do(wake.Tick{}) }

func (s *scenario) claim(name model.Name, number int) {
	s.t.Helper()
	s.do(wake.Claim{Agent: name, Item: ref(number)})
}

func take(name model.Name) wake.Take { return wake.Take{Agent: name, Machine: "laptop", Slots: 4} }

// start wakes one agent and starts its turn.
func (s *scenario) start(name model.Name) model.Turn {
	s.t.Helper()
	plan := s.do(wake.Tick{Targets: []model.Name{name}}, take(name))
	if len(plan.Turns) != 1 {
		s.t.Fatalf("%s got no turn: %s", name, tickIn(plan).Agents[0].Reason)
	}
	s.do(wake.Started{Agent: name, Pulse: plan.Turns[0].Pulse.ID})
	return plan.Turns[0]
}

// finish ends an agent's turn with a receipt, which is "finished" unless it says otherwise.
func (s *scenario) finish(name model.Name, receipt wake.Finish) {
	s.t.Helper()
	receipt.Agent, receipt.Pulse = name, s.state.Agents[name].Pulse.ID
	if receipt.Outcome == "" {
		receipt.Outcome = model.Finished
	}
	s.do(receipt)
}

// turn runs a whole turn in which nothing happens on GitHub.
func (s *scenario) turn(name model.Name, receipt wake.Finish) {
	s.t.Helper()
	s.start(name)
	s.wait(minute)
	s.finish(name, receipt)
}

// deliver lets an agent turn the only backlog item, 1, into pull request 100.
func (s *scenario) deliver(name model.Name, author model.Login) *model.Pull {
	s.t.Helper()
	s.issue(1)
	turn := s.start(name)
	s.wait(minute)
	pull := s.pull(100, author, 1)
	pull.Head = turn.Branch
	s.finish(name, wake.Finish{Committed: true})
	s.wait(minute)
	return pull
}

func (s *scenario) verdict(name model.Name) signals.AgentVerdict {
	s.t.Helper()
	return tickIn(s.preview(wake.Tick{Targets: []model.Name{name}})).Agents[0]
}

// wantWakes ticks and checks the new pulses, written as "ada backlog 1, bo fix 100".
func (s *scenario) wantWakes(want string) wake.Plan {
	s.t.Helper()
	plan := s.tick()
	var got, reasons []string
	for _, pulse := range tickIn(plan).Pulses {
		got = append(got, fmt.Sprint(pulse.Agent, " ", describe(pulse.Queue[:1])))
	}
	for _, verdict := range tickIn(plan).Agents {
		reasons = append(reasons, verdict.Reason)
	}
	if got := strings.Join(got, ", "); got != want {
		s.t.Fatalf("woke %q, want %q; the reasons are %q", got, want, reasons)
	}
	return plan
}

// wantQueue checks a pickup queue, written as "fix 100, backlog 1".
func (s *scenario) wantQueue(name model.Name, want string) {
	s.t.Helper()
	equal(s.t, "the queue", describe(queueIn(s.preview(wake.Queue{Agent: name})).Entries), want)
}

func describe(entries []model.Entry) string {
	var parts []string
	for _, entry := range entries {
		parts = append(parts, fmt.Sprint(entry.Kind, " ", entry.Item.Number))
	}
	return strings.Join(parts, ", ")
}

// wantHeldFor checks how long it is until an agent is ready again.
func (s *scenario) wantHeldFor(name model.Name, want time.Duration) {
	s.t.Helper()
	now := s.now
	defer func() { s.now = now }()
	if s.wait(want - time.Second); want > 0 && s.verdict(name).Signals.Ready.On {
		s.t.Fatalf("%s is ready before %s", name, want)
	}
	s.wait(time.Second)
	if ready := s.verdict(name).Signals.Ready; !ready.On {
		s.t.Fatalf("after %s, %s is still %s", want, name, ready.Evidence)
	}
}

func (s *scenario) wantRefusal(command wake.Command, kind fault.Kind, words string) {
	s.t.Helper()
	err := s.preview(command).Refusal
	if err == nil || fault.Of(err) != kind || !strings.Contains(err.Error(), words) {
		s.t.Fatalf("%+v gave %v, want fault %d with %q", command, err, kind, words)
	}
}

// outcomes lists the outcomes that were logged with one type of event.
func (s *scenario) outcomes(eventType model.EventType) string {
	var outcomes []string
	for _, event := range s.events {
		if event.Type == eventType {
			outcomes = append(outcomes, event.Outcome)
		}
	}
	return strings.Join(outcomes, ", ")
}

func (s *scenario) work(number int) model.Work { return s.state.Work[model.Lock{Item: ref(number)}] }

func (s *scenario) wantParked(number int, want bool) {
	s.t.Helper()
	equal(s.t, "parked", s.work(number).Parked != nil, want)
}

// block returns an envelope that holds for a span. Extra is more JSON members.
func (s *scenario) block(span time.Duration, extra string) string {
	return fmt.Sprintf(`{"type":"wake-readiness","ready":false,"reason":"busy","expiresAt":%q%s}`, s.now.Add(span).Format(time.RFC3339Nano), extra)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text, words string) {
	t.Helper()
	if !strings.Contains(text, words) {
		t.Fatalf("%q lacks %q", text, words)
	}
}

// story is a row of a table: what happens, and what should come of it.
type story[T any] struct {
	name string
	then step
	want T
}

// play runs each story on a scenario of its own.
func play[T any](t *testing.T, setUp func(testing.TB) *scenario, check func(*scenario, T), stories []story[T]) {
	t.Helper()
	for _, row := range stories {
		t.Run(row.name, func(t *testing.T) {
			s := setUp(t)
			row.then(s)
			check(s, row.want)
		})
	}
}

// withItems sets up a team and a backlog.
func withItems(count int, agents ...model.Agent) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := team(t, agents...)
		s.issues(count)
		return s
	}
}

func wakes(s *scenario, want string) { s.t.Helper(); s.wantWakes(want) }

func queueOf(name model.Name) func(*scenario, string) {
	return func(s *scenario, want string) { s.t.Helper(); s.wantQueue(name, want) }
}

func heldFor(name model.Name) func(*scenario, time.Duration) {
	return func(s *scenario, want time.Duration) { s.t.Helper(); s.wantHeldFor(name, want) }
}
