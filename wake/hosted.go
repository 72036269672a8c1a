package wake

import (
	"fmt"
	"time"
)

// The adapters of a [HostedRoute].
const (
	HostedWorkflow = "workflow"
	HostedCopilot  = "copilot"
)

const (
	// A runner takes minutes to come up, and its pulse keeps its first entry meanwhile.
	runHeadStart = 10 * time.Minute
	// A dispatch of which nothing was heard is repeated, as its sender may have died first.
	dispatchGap   = 2 * time.Minute
	dispatchTries = 3
)

// Dispatch is how the start of a pulse's run stands. Even an accepted one has
// delivered nothing until the run takes the pulse.
type Dispatch struct {
	Workflow string    `json:"workflow"`
	At       time.Time `json:"at"` // of its latest try
	Tries    int       `json:"tries"`
	Accepted bool      `json:"accepted,omitempty"`
}

// Summons is the [Effect] that starts a hosted agent: it dispatches a workflow,
// or with none assigns the item to Copilot. Answer it with [Summoned], and an
// assignment that has worked with [Mirrored].
type Summons struct {
	Item     Ref
	Agent    Name
	Pulse    PulseID
	Workflow string
	Branch   string // where the workflow runs, or where Copilot's pull request goes
}

func (m member) hostedBy(adapter string) bool { return m.Route != nil && m.Route.Adapter == adapter }

// taker names what takes an agent's pulses.
func (m member) taker() string {
	switch {
	case m.hostedBy(HostedWorkflow):
		return "a run of " + m.Route.Workflow
	case m.hostedBy(HostedCopilot):
		return "a tick"
	}
	return "a bridge"
}

// summon sets a hosted agent's waiting pulse going.
func (d *decision) summon(agent member) {
	switch pulse := d.state.Agents[agent.Name].Pulse; {
	case !pulse.Waiting():
	case agent.hostedBy(HostedCopilot):
		d.handToCopilot(agent)
	case agent.hostedBy(HostedWorkflow):
		d.dispatch(*pulse, agent.Route.Workflow)
	}
}

func (d *decision) dispatch(pulse Pulse, workflow string) {
	next := Dispatch{Workflow: workflow, At: d.Now, Tries: 1}
	if last := pulse.Dispatch; last != nil {
		if last.Accepted || last.Tries >= dispatchTries || d.age(last.At) < dispatchGap {
			return
		}
		next.Tries += last.Tries
	}
	pulse.Dispatch = &next
	d.putPulse(pulse)
	summons := Summons{Item: pulse.Queue[0].Item, Agent: pulse.Agent, Pulse: pulse.ID, Workflow: workflow, Branch: d.Snapshot.Home.DefaultBranch}
	d.plan.Effects = append(d.plan.Effects, summons)
}

// dropSummons drops the summons of a pulse that needs none any more.
func (d *decision) dropSummons(id PulseID) {
	dropEffects(d, func(s Summons) bool { return s.Pulse == id })
}

// Summoned records GitHub's answer to a [Summons]. A refusal, which is an Err
// that is [Denied] or [Misused], holds the agent for a person; any other failure
// backs off. Either is among [Plan.Problems].
type Summoned struct {
	Summons Summons
	Err     error
}

func (c Summoned) apply(d *decision) error {
	agent := d.member(c.Summons.Agent)
	if c.Err != nil {
		d.problem(fmt.Errorf("%s was not started: %w", agent.leader, c.Err))
	}
	switch pulse := d.state.Agents[agent.Name].Pulse; {
	case pulse == nil || pulse.ID != c.Summons.Pulse:
	case pulse.withCopilot() && pulse.StartedAt.IsZero() && c.Err != nil:
		d.takeFromCopilot(*pulse, Finish{Outcome: TurnFailed, Detail: c.Err.Error(), Setup: true})
	case pulse.live() || pulse.Dispatch == nil: // its run was quicker than this receipt
	case c.Err != nil:
		d.failDispatch(agent, *pulse, c.Err)
	case !pulse.Dispatch.Accepted:
		accepted, dispatch := *pulse, *pulse.Dispatch
		dispatch.Accepted, accepted.Dispatch = true, &dispatch
		d.putPulse(accepted)
	}
	return nil
}

func (d *decision) failDispatch(agent member, pulse Pulse, err error) {
	d.endPulse(agent.Name, TurnFailed, err.Error())
	if pulse.Type == PulseRecall { // it never went out
		state := d.state.Agents[agent.Name]
		state.Recall = state.Recall.cancelled(d.Now)
		d.putAgent(agent.Name, state)
	}
	if FaultOf(err) == Failed {
		d.backOffBecause(agent.Name, TurnFailed, err.Error())
	} else {
		d.holdForSetup(agent, pulse.Queue[0].Item, err.Error(), true)
	}
}

func (c Dispatch) String() string {
	if c.Accepted {
		return "a run of " + c.Workflow + ", whose dispatch GitHub accepted"
	}
	return "a run of " + c.Workflow + ", whose dispatch is unconfirmed"
}

func runsCommand(workflow string) string { return "gh run list --workflow " + workflow }
