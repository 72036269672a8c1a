package verbs

import (
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var planVerbs = []Description{{
	Verb: Plan{}, Group: Steer,
	Use:   "plan ITEM",
	Short: "Have an agent split an issue into sub-issues, and approve its plan",
	Long: `The agent files sub-issues with blockers and acceptance criteria. They form a chain, of which nothing starts
before a person approves. Only a person may ask for a plan, or give the verdict on one.`,
	Example: `  gh wake plan 12 --note "The API first"
  gh wake plan 12 --approve --note "Use the existing cache"
  gh wake plan 12 --revise --note "Leave the migration out"`,
}}

// Plan asks for a plan, or gives the verdict on one.
type Plan struct {
	Item    model.Ref `arg:"ITEM"`
	Note    string    `flag:"note" help:"a {text} for the agent that plans, or with --approve for every task's brief"`
	Approve bool      `flag:"approve" help:"let its tasks start"`
	Revise  bool      `flag:"revise" help:"send it back with --note: its sub-issues are closed, and an agent plans anew"`
	Drop    bool      `flag:"drop" help:"close its sub-issues, and leave the issue as it was"`
}

// Run implements [Verb].
func (v Plan) Run(c *Call) error {
	plan := wake.SteerPlan{Item: v.Item, Note: c.redact(v.Note), As: c.As}
	for verb, given := range map[wake.PlanVerb]bool{
		wake.PlanApprove: v.Approve, wake.PlanRevise: v.Revise, wake.PlanDrop: v.Drop,
	} {
		if given && plan.Verb != "" {
			return fault.Misused.Errorf("pass only one of --approve, --revise and --drop")
		} else if given {
			plan.Verb = verb
		}
	}
	return c.steer(plan)
}
