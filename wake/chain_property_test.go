package wake_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/model"
)

const chainSeeds = 24

// randomChain lets gates name only what comes earlier, so it has no cycle. Issue 1 is outside it.
func (c chaos) randomChain() model.Chain {
	chain := chainOf()
	var earlier []string
	gate := func(after []string) model.Gate {
		gate := model.Gate{After: after, AllowPartial: pick(c, true, false, false)}
		for range min(len(earlier), pick(c, 0, 0, 1, 2)) {
			gate.After = append(gate.After, pick(c, earlier...))
		}
		pick(c, func() {}, func() {}, func() {}, func() {}, func() { gate.Approval = true },
			func() { gate.Time = c.second().Add(5 * hour) }, func() { gate.Closed = []model.Ref{ref(1)} }, func() { gate.Released = []string{"v1"} })()
		return gate
	}
	for w := range 2 + c.random.IntN(3) {
		wave := model.Wave{Node: model.Node{Name: fmt.Sprint("w", w), Gate: gate(pick(c, nil, nil, []string{}))}}
		for t := range 1 + c.random.IntN(3) {
			wave.Tasks = append(wave.Tasks, model.Task{Node: model.Node{Name: fmt.Sprint("t", t), Gate: gate(nil)}, Agent: pick[model.Name](c, "", "", "bo")})
			earlier = append(earlier, fmt.Sprint(wave.Name, "/t", t))
		}
		chain.Waves, earlier = append(chain.Waves, wave), append(earlier, wave.Name)
	}
	return chain
}

// tasksOf returns the tasks that a gate's name stands for.
func (c chaos) tasksOf(key string) (tasks []model.Task) {
	for _, wave := range c.chain().Waves {
		for _, task := range wave.Tasks {
			if key == "" || key == wave.Name || key == wave.Name+"/"+task.Name {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// referee judges the gates by what the test has done to GitHub, not by the chain's own stages.
type referee struct {
	chaos
	closed, approved map[model.Ref]bool // at some time
	judged           map[model.Ref]bool
}

func (r referee) check() {
	for ref, item := range r.items {
		r.closed[ref] = r.closed[ref] || item.State != model.Open
	}
	for _, wave := range r.chain().Waves {
		r.checkGate(wave.Node)
		for _, task := range wave.Tasks {
			r.checkGate(task.Node)
			if r.work(task.Item.Number).Claim != nil && (wave.OpenedAt.IsZero() || task.OpenedAt.IsZero()) {
				r.t.Fatalf("%s/%s was claimed before its gate", wave.Name, task.Name)
			}
		}
	}
	r.checkTurns()
}

func (r referee) checkGate(node model.Node) {
	if node.OpenedAt.IsZero() || r.judged[node.Item] {
		return
	}
	r.judged[node.Item] = true
	gate := node.Gate
	met := !r.now.Before(gate.Time) && (!gate.Approval || r.approved[node.Item]) && (gate.Closed == nil || r.closed[ref(1)]) && (gate.Released == nil || r.tags != nil)
	somethingFailed := slices.ContainsFunc(r.tasksOf(""), func(t model.Task) bool { return r.work(t.Item.Number).Parked != nil })
	for _, key := range gate.After {
		for _, task := range r.tasksOf(key) {
			work := r.work(task.Item.Number)
			givenUp := work.Parked != nil || somethingFailed && task.OpenedAt.IsZero()
			met = met && (r.closed[task.Item] || gate.AllowPartial && givenUp)
		}
	}
	if !met {
		text, _ := json.Marshal(r.chain())
		r.t.Fatalf("the gate of %s opened early in %s", node.Item, text)
	}
}

func (r referee) checkReasons() {
	chain := chainsIn(r.preview(wake.Chains{})).Chains[0]
	if !chain.Ended() && chain.Headline() == "" {
		r.t.Fatalf("the chain is %s for no reason", chain.Stage)
	}
	for _, wave := range chain.Waves {
		equal(r.t, wave.Name+" has a reason", wave.Stage == model.StageComplete || wave.Why != "", true)
		for _, task := range wave.Tasks {
			equal(r.t, task.Name+" has a reason", wave.Stage == model.StageGated || task.Stage == model.StageComplete || task.Why != "", true)
		}
	}
}

func (r referee) approve(node model.Node) {
	if node.Gate.Approval && !chainsIn(r.preview(wake.Chains{})).Chains[0].Ended() {
		r.approved[node.Item] = true
		r.steer(chain.ChainApprove, node.Item.String())
	}
}

// act ends an agent's turn, or starts one.
func (r referee) act(name model.Name, outcome model.Outcome, closes bool) {
	pulse := r.state.Agents[name].Pulse
	if pulse != nil && !pulse.Waiting() {
		if closes {
			r.closeAll(pulse.Claimed.Item.Number)
		}
		r.do(wake.Finish{Agent: name, Pulse: pulse.ID, Outcome: outcome, Ran: true})
	} else if turns := r.do(wake.Tick{}, take(name)).Turns; len(turns) > 0 {
		r.do(wake.Started{Agent: name, Pulse: turns[0].Pulse.ID})
	}
	r.check()
}

func (r referee) disturb() {
	task, wave := pick(r.chaos, r.tasksOf("")...), pick(r.chaos, r.chain().Waves...)
	number := task.Item.Number
	work := func() {
		r.act(r.agent(), pick(r.chaos, model.Finished, model.TurnFailed, model.TurnFailed, model.Limited), pick(r.chaos, true, false, false))
	}
	pick(r.chaos, work, work, work, work, work, work,
		func() { r.wait(pick(r.chaos, minute, 20*minute, 3*hour)) },
		func() { r.approve(pick(r.chaos, task.Node, wave.Node)) },
		func() { r.down = pick(r.chaos, "", "", "", pick(r.chaos, sources...)) },
		func() {
			r.steer(pick(r.chaos, chain.ChainPause, chain.ChainResume, chain.ChainResume, chain.ChainResume), "ship")
		},
		func() {
			r.steer(chain.ChainEvaluate) // as a retry hides the failure that has opened a gate
			r.check()
			r.commit(r.preview(wake.SteerChain{Verb: pick(r.chaos, chain.ChainRetry, chain.ChainReap), Words: []string{task.Item.String()}}))
		},
		pick(r.chaos,
			func() { r.closeAll(1) },
			func() { r.tags = []string{"v1"} },
			func() { r.drop(number) },
			func() { r.change(number, writer, model.Reopened, "") },
			func() { r.under(wave.Item.Number, 1000+len(r.items)) }),
	)()
}

func TestNoGateOpensEarlyAndNoChainIsStuck(t *testing.T) {
	for seed := range uint64(chainSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := referee{chaos{team(t, ada, bo, cy), rand.New(rand.NewPCG(seed, 1))}, map[model.Ref]bool{}, map[model.Ref]bool{}, map[model.Ref]bool{}}
			r.config.Chains.Retries = pick(r.chaos, 0, 1)
			r.offBoard(1)
			r.startChain(r.randomChain())
			for range stepsPerSeed {
				r.disturb()
				r.check()
				r.checkReasons()
			}
			// Once all that it says it waits for is given, it must finish.
			r.down, r.tags = "", []string{"v1"}
			r.closeAll(1)
			r.wait(day)
			r.steer(chain.ChainResume, "ship")
			for round := 0; !r.chain().Ended(); round++ {
				if round > 60 {
					t.Fatalf("stuck: %s", r.chain().Headline())
				}
				r.steer(chain.ChainEvaluate)
				r.check()
				r.steer(chain.ChainRetry, "ship")
				r.do(wake.Resume{Agent: "bo"})
				for _, wave := range r.chain().Waves {
					r.approve(wave.Node)
					for _, task := range wave.Tasks {
						r.approve(task.Node)
					}
				}
				r.act(pick[model.Name](r.chaos, "ada", "bo", "bo"), model.Finished, true)
				r.wait(10 * minute)
			}
			r.checkLog()
		})
	}
}
