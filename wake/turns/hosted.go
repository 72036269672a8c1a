package turns

import (
	"fmt"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
)

const (
	// A dispatch of which nothing was heard is repeated, as its sender may have died first.
	dispatchGap   = 2 * time.Minute
	dispatchTries = 3
)

// Summon sets a hosted agent's waiting pulse going.
func Summon(l *ledger.Ledger, agent model.Member) {
	switch pulse := l.PulseOf(agent.Name); {
	case !pulse.Waiting():
	case agent.HostedBy(model.HostedCopilot):
		handToCopilot(l, agent)
	case agent.HostedBy(model.HostedWorkflow):
		dispatch(l, *pulse, agent.Route.Workflow)
	}
}

func dispatch(l *ledger.Ledger, pulse model.Pulse, workflow string) {
	next := model.Dispatch{Workflow: workflow, At: l.Now, Tries: 1}
	if last := pulse.Dispatch; last != nil {
		if last.Accepted || last.Tries >= dispatchTries || l.Age(last.At) < dispatchGap {
			return
		}
		next.Tries += last.Tries
	}
	pulse.Dispatch = &next
	l.PutPulse(pulse)
	l.Effects = append(l.Effects, model.Summons{
		Item: pulse.Queue[0].Item, Agent: pulse.Agent, Pulse: pulse.ID, Workflow: workflow,
		Branch: l.Snapshot.Home.DefaultBranch,
	})
}

// failDispatch ends a pulse whose workflow GitHub did not start.
func failDispatch(l *ledger.Ledger, agent model.Member, pulse model.Pulse, err error) {
	ledger.EndPulse(l, agent.Name, model.TurnFailed, err.Error())
	if pulse.Type == model.PulseRecall { // it never went out
		state := l.State.Agents[agent.Name]
		state.Recall = state.Recall.Cancelled(l.Now)
		l.PutAgent(agent.Name, state)
	}
	if fault.Of(err) == fault.Failed {
		ledger.BackOffSince(l, l.Now, agent.Name, model.TurnFailed, err.Error())
	} else {
		ledger.HoldForSetup(l, agent, pulse.Queue[0].Item, err.Error(), true)
	}
}

// RecordSummons notes GitHub's answer to the start of a hosted agent.
func RecordSummons(l *ledger.Ledger, summons model.Summons, err error) {
	agent := l.Member(summons.Agent)
	if err != nil {
		l.Problem(fmt.Errorf("%s was not started: %w", agent.Leader, err))
	}
	switch pulse := l.PulseOf(agent.Name); {
	case pulse == nil || pulse.ID != summons.Pulse:
	case pulse.WithCopilot() && pulse.StartedAt.IsZero() && err != nil:
		TakeFromCopilot(l, *pulse, model.Receipt{Outcome: model.TurnFailed, Detail: err.Error(), Setup: true})
	case pulse.Live() || pulse.Dispatch == nil: // its run was quicker than this receipt
	case err != nil:
		failDispatch(l, agent, *pulse, err)
	case !pulse.Dispatch.Accepted:
		accepted, dispatch := *pulse, *pulse.Dispatch
		dispatch.Accepted, accepted.Dispatch = true, &dispatch
		l.PutPulse(accepted)
	}
}
