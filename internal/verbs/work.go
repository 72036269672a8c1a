package verbs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

var workVerbs = []Description{{
	Verb: Verify{}, Group: AsAgent,
	Use:   "verify",
	Short: "Guard and prove this work, as gh-wake does before it publishes",
	Long: `Runs the guard over every new commit, and then the repository's setup and verify commands, confined, on a
clean checkout of the work merged with the base. It exits with 1 if either fails. In a turn it looks at the
workspace, with the edits that are not committed. Elsewhere it looks at the commits of this checkout.`,
	Example:     `  gh wake verify`,
	OfWorkspace: true, Reach: Everywhere, Reads: true,
	Does: "Guard your work and run the repository's tests on it, as gh-wake will when your turn ends. " +
		"It may take minutes.",
}, {
	Verb: Submit{}, Group: AsAgent,
	Use:   "submit",
	Short: "Hand an agent's work in, for gh-wake to push and open as a pull request",
	Long: `In a turn that the bridge has started, the work is published when the turn ends. Elsewhere the commits of
this checkout are proven, and published at once unless they fail. With no commit, the body is posted as the item's answer or plan.`,
	Example:     `  gh wake submit --title "Cache the avatars" --body "Keyed by user and size; go test passes" --as ada`,
	OfWorkspace: true, Reach: Everywhere,
	Does: "Hand your work in, with the pull request's title and text. With no commit, the body is your answer.",
}}

var (
	errRefused = errors.New("the guard refuses this work; mend the commits that it names, and run: gh wake verify")
	errFails   = errors.New("this work fails its proof; mend the cause, commit, and run: gh wake verify")
	errUnknown = errors.New("this work could not be proven, through no fault of its own")
)

// checkJSON is the JSON of verify, and of submit in a turn.
type checkJSON struct {
	turn.Check
	Proof *view.Proof `json:"proof"`
}

// Verify runs the guard and the proof now.
type Verify struct {
	About
}

// Run implements [Verb].
func (v Verify) Run(c *Call) error {
	agent, item, err := c.parties(v.About)
	if err != nil && (c.Turn != nil || v.About != About{}) {
		return err // but a person's checkout needs no item
	}
	var check turn.Check
	if c.Turn != nil {
		check, err = c.Turn.Verify(c.Ctx)
	} else {
		stop := c.Screen.Busy("Proving")
		check, err = c.checkout(agent, item).Verify(c.Ctx)
		stop()
	}
	if err != nil {
		return err
	} else if check.Proof == nil {
		return c.printCheck(check, "No tests were run, as .github/wake.yml on the default branch has no verify.")
	}
	return c.printCheck(check)
}

func (c *Call) checkout(agent model.Name, item model.Ref) turn.Checkout {
	return turn.Checkout{Engine: c.Engine, Agent: agent, Item: item, Find: c.Checkout}
}

func (c *Call) printCheck(check turn.Check, then ...string) error {
	value := checkJSON{Check: check}
	if len(check.Refusals) > 0 {
		return errors.Join(c.PrintLines(value, check.Refusals...), errRefused)
	}
	said := []string{fmt.Sprintf("The guard passes the change (+%d -%d).", check.Size.Added, check.Size.Removed)}
	if check.Size.Commits == 0 {
		said = []string{"There is no change."}
	}
	if len(check.Protected) > 0 {
		said = append(said,
			"A writer must allow these files before they are pushed: "+strings.Join(check.Protected, ", "))
	}
	said = slices.Concat(said, check.Notes, then)
	if check.Proof == nil {
		return c.PrintLines(value, said...)
	}
	value.Proof = new(view.ProofJSON(*check.Proof))
	err := c.Print(value, func() error {
		view.Each(c.Screen.Line, said)
		return c.Screen.Proof(*check.Proof)
	})
	switch {
	case check.OK:
		return err
	case check.Proof.Evidence.Proof.Outcome.AgentCanMend():
		return errors.Join(err, errFails)
	}
	return errors.Join(err, errUnknown)
}

// Submit hands an agent's work in.
type Submit struct {
	Title string `json:"title,omitempty" jsonschema:"the pull request's title" flag:"title" help:"the pull request's title, as {text}"`
	Body  string `json:"body,omitempty" jsonschema:"what changed, and how you checked it; with no commit, your answer or plan" flag:"body,b" help:"what changed and how it was checked, as {text}"`
	About
}

// Run implements [Verb].
func (v Submit) Run(c *Call) error {
	agent, item, err := c.parties(v.About)
	if err != nil {
		return err
	}
	words := model.Submission{Declared: true, Title: c.redact(v.Title), Body: c.redact(v.Body)}
	if err := words.Check(); err != nil {
		return err
	}
	if c.Turn != nil && c.Turn.Turn.Entry.Kind == model.KindPlan {
		return c.write(wake.Publish{Agent: agent, Item: item, Submission: &words})
	} else if c.Turn != nil {
		check, err := c.Turn.Submit(c.Ctx, words)
		if err != nil {
			return err
		}
		return c.printCheck(check, "gh-wake proves and publishes it when your turn ends.")
	}
	stop := c.Screen.Busy("Proving and publishing")
	check, publish, err := c.checkout(agent, item).Submit(c.Ctx, words)
	stop()
	if err != nil {
		return err
	} else if !check.OK {
		return c.printCheck(check)
	}
	view.Each(c.Screen.Remark, check.Notes)
	return c.write(publish)
}
