package wake

import (
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/turns"
)

// Built is the receipt of a [model.BuildOrder].
type Built struct {
	Chain, Run string
	Issues     map[string]model.Ref // by key
	Err        error                // what kept the others from being made
}

func (c Built) apply(d *decision) error {
	chain.RecordBuild(d.Ledger, c.Chain, c.Run, c.Issues, c.Err)
	return nil
}

// Mirrored records that an [model.Assigning], a [model.Moving] or Copilot's [model.Summons] has reached GitHub.
type Mirrored struct {
	Effect model.Effect
	At     time.Time // just before the write
}

func (c Mirrored) apply(d *decision) error {
	ledger.RecordMirror(d.Ledger, c.Effect, c.At)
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
	turns.RecordSummons(d.Ledger, c.Summons, c.Err)
	return nil
}

// Finish records how a turn ended. Repeating it changes nothing.
type Finish model.Receipt

func (c Finish) apply(d *decision) error {
	turns.Finish(d.Ledger, model.Receipt(c))
	return nil
}

// Sent records one attempt at a write of the outbox. Repeating it changes nothing.
type Sent model.WriteReceipt

// CanWait reports whether nothing but the outbox depends on the receipt.
func (c Sent) CanWait() bool {
	switch message := c.Write.Message.(type) {
	case model.EvidenceNote:
		return c.Err == nil && message.Draft == nil
	case model.Revert, model.Return, model.Closing, model.PullRequest, model.NewIssue, model.RepairIssue,
		model.RoutineIssue:
		return false
	}
	return c.Err == nil
}

func (c Sent) apply(d *decision) error {
	publish.RecordAttempt(d.Ledger, model.WriteReceipt(c))
	return nil
}
