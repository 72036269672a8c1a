package wake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

// Every task's brief has the note of an approval.
const maxPlanNoteBytes = 2000

// PlanVerb is what a person does about the plan of an issue. The zero value asks for one.
type PlanVerb string

// The verdicts on a plan.
const (
	PlanApprove PlanVerb = "approve"
	PlanRevise  PlanVerb = "revise"
	PlanDrop    PlanVerb = "drop"
)

// SteerPlan has an agent split an issue into sub-issues, or gives the verdict on what it proposes.
type SteerPlan struct {
	Item model.Ref
	Verb PlanVerb
	Note string
	As   model.Name // empty for a person
}

func (c SteerPlan) apply(d *decision) error {
	err := cmp.Or(onlyWriter(d.World, c.As, string(cmp.Or(c.Verb, "ask for"))+" a plan"),
		model.CheckText("the note", c.Note, maxPlanNoteBytes, c.Verb == PlanRevise))
	if err != nil {
		return err
	}
	d.Leniently(func() { settle(d) })
	issue, note := d.Spelled(c.Item), strings.TrimSpace(prose.Mask(c.Note))
	if c.Verb == "" {
		return chain.RequestPlan(d.Ledger, issue, d.Actor(), note)
	}
	d.Leniently(func() {
		switch c.Verb {
		case PlanApprove:
			err = chain.ApprovePlan(d.Ledger, issue, note)
			chain.SettleAll(d.Ledger)
		case PlanRevise:
			err = chain.SendPlanBack(d.Ledger, issue, note)
		default:
			err = chain.DropPlan(d.Ledger, issue)
		}
	})
	return err
}

// planAwaits reports whether a plan for an issue waits for approval.
func planAwaits(d *decision, issue model.Ref) bool {
	return slices.ContainsFunc(d.State.Chains, func(c model.Chain) bool {
		return c.AwaitsApproval() && c.Item == d.Spelled(issue)
	})
}

// parsePlanSlash takes all that follows the verdict, or else the command, for the note.
func parsePlanSlash(s slashLine) (Command, error) {
	rest := func(text, word string) string { return strings.TrimSpace(strings.TrimPrefix(text, word)) }
	plan := SteerPlan{Item: s.item, As: s.maybeAs, Note: rest(s.text, strings.Fields(s.text)[0])}
	if len(s.words) == 0 {
		return plan, nil
	}
	switch verb := PlanVerb(bare(s.words[0])); verb {
	case PlanApprove, PlanRevise, PlanDrop:
		plan.Verb, plan.Note = verb, rest(plan.Note, s.words[0])
	default:
		if near, typo := prose.Closest(string(verb), []string{string(PlanApprove)}); typo {
			return nil, fmt.Errorf("%q is no verdict; did you mean /wake plan %s?", verb, near)
		}
	}
	return plan, nil
}

// submitPlan takes the words of an agent that plans. In a turn, the plan is handed in when that ends.
func submitPlan(d *decision, work model.Work, words model.Submission) error {
	if err := publish.SumUpPlan(d.Ledger, work.Item, words); err != nil {
		return err
	} else if world.InLiveTurn(d.World, work) {
		d.Note("gh-wake shows the plan to a person when your turn ends")
		return nil
	}
	d.Leniently(func() {
		publish.HandInPlan(d.Ledger, work.Item)
		chain.ProposePlans(d.Ledger)
	})
	return nil
}
