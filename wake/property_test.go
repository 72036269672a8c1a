package wake_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

const (
	seeds        = 12
	stepsPerSeed = 120
	randomIssues = 5
)

// chaos lets people, agents and the clock act at random.
type chaos struct {
	*scenario
	random *rand.Rand
}

func pick[T any](c chaos, choices ...T) T { return choices[c.random.IntN(len(choices))] }

func (c chaos) agent() model.Name  { return pick[model.Name](c, "ada", "bo", "cy") }
func (c chaos) login() model.Login { return pick(c, writer, coworker, stranger, adaBot) }
func (c chaos) number() int        { return 1 + c.random.IntN(randomIssues) }

func (c chaos) commands() []wake.Command {
	agent, item := c.agent(), ref(c.number())
	var pulse model.PulseID
	if open := c.state.Agents[agent].Pulse; open != nil {
		pulse = open.ID
	}
	finish := wake.Finish{
		Agent: agent, Pulse: pulse, Ran: true, Committed: pick(c, true, false),
		Outcome: pick(c, model.Finished, model.Finished, model.Finished, model.TurnFailed, model.Limited, model.NoSend),
	}
	work := model.Submission{Declared: pick(c, true, false), Body: "Done.", Head: pick(c, "h1", "h2", "")}
	if finish.Outcome == model.Finished {
		finish.Submission, finish.Protected = pick(c, nil, &work), pick(c, nil, nil, nil, protectedBy(workflowFile).Protected)
	}
	verb := pick(c, append(verbs(agent, model.Ref{}, pulse, "Hm")[:3], wake.Allow{Item: item}, wake.Publish{Agent: agent, Submission: &work})...)
	other := pick[wake.Command](c,
		wake.Claim{Agent: agent, Item: item}, wake.Next{Agent: agent}, wake.Unclaim{Item: item}, wake.Retry{Item: item},
		wake.SetHold{Agent: agent, For: hour}, wake.Resume{Agent: agent}, wake.Nudge{Agent: agent, Force: true},
		wake.Checkin{Agent: agent, Turn: pick(c, "", model.TurnStart, model.TurnEnd)}, wake.Started{Agent: agent, Pulse: pulse}, wake.Status{})
	return pick(c, []wake.Command{other}, []wake.Command{verb}, []wake.Command{take(agent)}, []wake.Command{finish}, []wake.Command{finish, wake.Tick{}, take(agent)})
}

func (c chaos) disturb() {
	number, tag := c.number(), markdown.Tag(c.agent(), pick(c, "", model.Approve, model.RequestChanges))
	acts := []func(){
		func() { c.wait(pick(c, 300*time.Millisecond, minute, 20*minute, 3*hour)) },
		func() { c.wait(pick(c, time.Second, 3*minute)) },
		func() {
			c.comment(number, c.login(), pick(c, "hi", "@ada-bot @bo", tag, c.block(hour, aboutAda), grant))
		},
		func() {
			c.change(number, c.login(), pick(c, model.Assigned, model.Unassigned, model.Unassigned), "ada-bot")
		},
		func() { c.move(number, pick(c, todo, todo, icebox)) },
		func() { c.pull(100+c.lastID, c.login(), number).Draft = pick(c, true, false) },
		func() { c.down, c.readOnly = pick(c, "", "", "", pick(c, sources...)), pick(c, true, false, false) },
		func() { c.writeErr = pick(c, nil, nil, errOutage) },
	}
	if len(c.pulls) > 0 {
		pull := pick(c, c.pulls...)
		acts = append(acts,
			func() { pull.Checks = pick(c, model.ChecksFailed, model.ChecksPassed); c.push(pull, pull.Author) },
			func() { c.comment(pull.Ref.Number, c.login(), pick(c, "hi", tag)) },
			func() { c.end(pull.Ref.Number, pick(c, model.Closed, model.Closed, model.Merged)) })
	}
	pick(c, acts...)()
}

// fingerprint writes out all that a state holds, also behind pointers.
func fingerprint(t testing.TB, state model.State) string {
	work := slices.SortedFunc(maps.Values(state.Work), func(a, b model.Work) int {
		return slices.Compare([]string{a.Item.String(), string(a.Duty)}, []string{b.Item.String(), string(b.Duty)})
	})
	text, err := json.Marshal([]any{state.Team, state.Agents, state.Backoffs, work, state.Outbox})
	equal(t, "error", err, nil)
	return string(text)
}

// run decides twice from one input, which must give one plan and leave the input alone.
func (c chaos) run(commands ...wake.Command) {
	before := fingerprint(c.t, c.state)
	in, plan := c.input(commands...)
	equal(c.t, "the second decision is the first", reflect.DeepEqual(wake.Decide(in, commands...), plan), true)
	equal(c.t, "the input state", fingerprint(c.t, in.State), before)
	if backlog, ok := in.Snapshot.Backlog.Get(); ok {
		equal(c.t, "the input backlog is intact", reflect.DeepEqual(backlog, c.backlog()), true)
	}
	if activity, ok := in.Snapshot.Activity[home].Get(); ok {
		equal(c.t, "the input feed is intact", reflect.DeepEqual(activity.Remarks, c.remarks), true)
	}
	c.checkWrites(c.commit(plan).Turns)
}

// checkLog replays the events: each claim and pulse must end before the next begins.
func (c chaos) checkLog() {
	claims, pulses := map[model.Ref]int{}, map[model.Name]model.PulseID{}
	for i, event := range c.events {
		equal(c.t, "sequence number", event.Seq, int64(i+1))
		switch event.Type {
		case model.EventPulseSent:
			equal(c.t, "open pulse", pulses[event.Agent], "")
			pulses[event.Agent] = event.Pulse
		case model.EventPulseEnded:
			equal(c.t, "ended pulse", event.Pulse, pulses[event.Agent])
			delete(pulses, event.Agent)
		case model.EventClaimTaken:
			claims[event.Item]++
		case model.EventClaimEnded:
			claims[event.Item]--
		}
	}
	for _, work := range c.state.Work {
		if work.Claim != nil {
			claims[work.Item]--
		}
	}
	for item, overwritten := range claims {
		equal(c.t, "claims on "+item.String()+" that never ended", overwritten, 0)
	}
}

// checkWrites makes sure that no write that got through is sent again, and that no turn works on what is handed in.
func (c chaos) checkWrites(turns []model.Turn) {
	seen := map[string]bool{}
	for _, w := range c.sent {
		equal(c.t, w.String()+" was sent before", seen[w.Key], false)
		seen[w.Key] = true
	}
	for _, w := range c.state.Outbox {
		if pull, is := w.Message.(model.PullRequest); is {
			dealt := slices.ContainsFunc(turns, func(t model.Turn) bool { return t.Entry.Item == pull.Issue && t.Branch != "" })
			equal(c.t, pull.Issue.String()+" was dealt while it was being published", dealt, false)
		}
	}
}

// checkTurns makes sure that a turn runs only under its own claim, unless it has asked or was told to stop.
func (c chaos) checkTurns() {
	duties := map[model.Kind]model.Duty{model.KindReview: model.DutyReview, model.KindReply: model.DutyReply}
	for name, agent := range c.state.Agents {
		if pulse := agent.Pulse; pulse != nil && !pulse.Waiting() && pulse.Stop == "" && !pulse.Asked {
			claim := c.state.Work[model.Lock{Item: pulse.Claimed.Item, Duty: duties[pulse.Claimed.Kind]}].Claim
			equal(c.t, "a turn has its claim", claim != nil && claim.Agent == name, true)
		}
	}
}

func TestInvariantsHoldWhateverHappens(t *testing.T) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := chaos{withItems(randomIssues, ada, bo, cy)(t), rand.New(rand.NewPCG(seed, 0))}
			c.config.Reviews = model.ReviewsCrossFamily
			for range stepsPerSeed {
				c.disturb()
				c.run(c.commands()...)
				c.checkTurns()
				if pick(c, true, false, false) {
					sent := len(c.sent)
					c.run(wake.Tick{})
					// What the first has written to GitHub may be work.
					if second := c.preview(wake.Tick{}); second.Changed && len(c.sent) == sent {
						t.Fatalf("a second tick logged %+v after %+v", second.Events, c.events[max(0, len(c.events)-6):])
					}
				}
			}
			c.checkLog()
		})
	}
}
