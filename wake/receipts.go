package wake

import (
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/turns"
)

// Built is the receipt of a [model.BuildOrder].
type Built struct {
	Chain, Run string
	Issues     map[string]model.Ref // by key
	Err        error                // what kept the others from being made
}

func (c Built) apply(d *decision) error {
	i := slices.IndexFunc(d.State.Chains, func(chain model.Chain) bool { return chain.Name == c.Chain && chain.Run == c.Run && chain.Build != nil })
	if i < 0 {
		return nil
	}
	target, build, missing := &d.State.Chains[i], *d.State.Chains[i].Build, false
	for _, p := range target.Places() {
		node := p.Node()
		if ref, built := c.Issues[p.Key()]; built && !node.Placed {
			node.Item, node.Made, node.Placed, build.Failures, d.Changed = ref, node.Item.IsZero(), true, 0, true
			if node.Body = prose.Cut(node.Body, chain.MaxGoalBytes); p.Wave != nil {
				node.Body = ""
			}
		}
		missing = missing || !node.Placed
	}
	target.Build = &build
	d.ForgetChains()
	switch {
	case target.Ended():
	case !missing:
		target.Build, target.Why = nil, ""
		d.Log(model.Event{Type: model.EventChain, Item: target.Item, Outcome: "built", Detail: target.Name})
		d.Leniently(func() { chain.Settle(d.Ledger, target) })
	case c.Err != nil:
		build.Failures++
		build.Until, target.Why, d.Changed = d.Now.Add(chain.BuildLease), prose.Scrub("lacks some of its issues: "+c.Err.Error()), true
		d.Problem(fmt.Errorf("the chain %s lacks some of its issues: %w; nothing is made twice if you run: gh wake chain start %[1]s", target.Name, c.Err))
	default:
		chain.OrderBuild(d.Ledger, target)
	}
	return nil
}

// Mirrored records that an [model.Assigning], a [model.Moving] or Copilot's [model.Summons] has reached GitHub.
type Mirrored struct {
	Effect model.Effect
	At     time.Time // just before the write
}

func (c Mirrored) apply(d *decision) error {
	switch e := c.Effect.(type) {
	case model.Summons:
		return Mirrored{model.Assigning{Item: e.Item, Login: model.Copilot}, c.At}.apply(d)
	case model.Assigning:
		ledger.ChangeMirror(d.Ledger, e.Item, e.Undo, func(mirror *model.Mirror) {
			if mirror.Assigns(e.Login) && e.Undo {
				mirror.Assign = nil
			} else if mirror.Assigns(e.Login) {
				mirror.Assign = &model.Assignment{Login: e.Login, AppliedAt: c.At}
			}
		})
	case model.Moving:
		ledger.ChangeMirror(d.Ledger, e.Item, e.Undo, func(mirror *model.Mirror) {
			if e.Undo {
				mirror.Move = nil
			} else if mirror.Move != nil {
				move := *mirror.Move
				move.AppliedAt, mirror.Move = c.At, &move
			}
		})
	}
	return nil
}

// Summoned records GitHub's answer to a [model.Summons]. A refusal, which is an Err
// that is [fault.Denied] or [fault.Misused], holds the agent for a person; any other failure
// backs off. Either is among [Plan.Problems].
type Summoned struct {
	Summons model.Summons
	Err     error
}

func (c Summoned) apply(d *decision) error {
	agent := d.Member(c.Summons.Agent)
	if c.Err != nil {
		d.Problem(fmt.Errorf("%s was not started: %w", agent.Leader, c.Err))
	}
	switch pulse := d.State.Agents[agent.Name].Pulse; {
	case pulse == nil || pulse.ID != c.Summons.Pulse:
	case pulse.WithCopilot() && pulse.StartedAt.IsZero() && c.Err != nil:
		turns.TakeFromCopilot(d.Ledger, *pulse, model.Receipt{Outcome: model.TurnFailed, Detail: c.Err.Error(), Setup: true})
	case pulse.Live() || pulse.Dispatch == nil: // its run was quicker than this receipt
	case c.Err != nil:
		turns.FailDispatch(d.Ledger, agent, *pulse, c.Err)
	case !pulse.Dispatch.Accepted:
		accepted, dispatch := *pulse, *pulse.Dispatch
		dispatch.Accepted, accepted.Dispatch = true, &dispatch
		d.PutPulse(accepted)
	}
	return nil
}

// Finish records how a turn ended. Repeating it changes nothing.
type Finish model.Receipt

func (c Finish) apply(d *decision) error {
	ledger.Charge(d.Ledger, c.Agent, c.Pulse, c.Spend.Cost)
	if pulse := d.State.Agents[c.Agent].Pulse; !pulse.Live() || pulse.ID != c.Pulse {
		// The turn was given up as lost, but a usage limit is still worth knowing.
		if e := c.Envelope; e != nil && !e.Ready && e.ExpiresAt.After(d.Now) && len(signals.Holds(d.World, d.Member(c.Agent))) == 0 {
			ledger.ApplyEnvelope(d.Ledger, d.Member(c.Agent), model.Author(c.Agent), *e, d.Now)
		}
		handover.AmendLost(d.Ledger, model.Receipt(c))
		publish.PublishLate(d.Ledger, model.Receipt(c))
		return nil
	}
	if c.Ran {
		turns.Start(d.Ledger, c.Agent, c.Pulse)
	}
	turns.Close(d.Ledger, *d.State.Agents[c.Agent].Pulse, model.Receipt(c))
	ledger.AnnouncePulls(d.Ledger)
	return nil
}

// Sent records one attempt at a write of the outbox. Repeating it changes nothing.
type Sent model.WriteReceipt

// CanWait reports whether nothing but the outbox depends on the receipt.
func (c Sent) CanWait() bool {
	switch c.Write.Message.(type) {
	case model.PullRequest, model.NewIssue:
		return false
	}
	return c.Err == nil
}

func (c Sent) apply(d *decision) error {
	publish.RecordAttempt(d.Ledger, model.WriteReceipt(c))
	return nil
}
