package wake

import (
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/world"
)

// TakeProof gives a machine a pull request to prove, with no model. It reports a [*model.ProofJob], which is nil if
// none waits. Answer it with [Proved].
type TakeProof struct {
	Machine string
	// Only lists the agents whose work a machine that cannot confine may prove. Nil is everybody's.
	Only []model.Name
}

func (c TakeProof) apply(d *decision) error {
	if len(d.Config.Verify) == 0 || world.WhyInherited(d.World) != "" || world.WhyDisabled(d.World) != "" {
		return nil
	}
	d.report(turns.TakeProof(d.Ledger, c.Machine, func(agent model.Name) bool {
		return c.Only == nil || slices.Contains(c.Only, agent)
	}))
	return nil
}

// Proved records how a [model.ProofJob] has ended. Result is nil if it was cut short.
type Proved struct {
	Job    model.ProofJob
	Result *model.ProofResult
}

func (c Proved) apply(d *decision) error {
	turns.RecordProof(d.Ledger, c.Job, c.Result)
	ledger.AnnouncePulls(d.Ledger)
	publish.ShowEvidence(d.Ledger)
	return nil
}

// Train asks how the agents' open pull requests stand. It reports a list of assessments, and is not meant to be
// committed.
type Train struct{}

func (Train) apply(d *decision) error {
	settle(d)
	all, known := evidence.All(d.World)
	if !known {
		return d.Unreadable("the open pull requests")
	}
	d.report(all)
	return nil
}
