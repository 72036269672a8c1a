package verbs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake/model"
)

// workVerb marks the verbs that act on the agent's commits.
type workVerb interface{ ofWork() }

func (Verify) ofWork() {}
func (Submit) ofWork() {}

var errRefused = errors.New("the guard refuses this work; mend the commits that it names, and run: gh wake verify")

// Verify runs the guard now.
type Verify struct {
	About
}

// Run implements [Verb].
func (v Verify) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, item, err := c.parties(ctx, v.About)
	if err != nil && (c.Turn != nil || v.About != About{}) {
		return Answer{}, err // but a person's checkout needs no item
	}
	var check turn.Check
	if c.Turn != nil {
		check, err = c.Turn.Verify(ctx)
	} else {
		check, err = c.checkout(agent, item).Verify(ctx)
	}
	if err != nil {
		return Answer{}, err
	}
	return checked(check)
}

func (c Caller) checkout(agent model.Name, item model.Ref) turn.Checkout {
	return turn.Checkout{Engine: c.Engine, Agent: agent, Item: item, Find: c.Checkout}
}

func checked(check turn.Check, then ...string) (Answer, error) {
	if !check.OK {
		return Answer{Value: check, Show: lines(check.Refusals...)}, errRefused
	}
	said := []string{fmt.Sprintf("The guard passes the change (+%d -%d). It runs no tests.", check.Size.Added,
		check.Size.Removed)}
	if check.Size.Commits == 0 {
		said = []string{"There is no change."}
	}
	if len(check.Protected) > 0 {
		said = append(said,
			"A writer must allow these files before they are pushed: "+strings.Join(check.Protected, ", "))
	}
	return Answer{Value: check, Show: lines(slices.Concat(said, check.Notes, then)...)}, nil
}

// Submit hands an agent's work in.
type Submit struct {
	Title string `json:"title,omitempty" jsonschema:"the pull request's title"`
	Body  string `json:"body,omitempty" jsonschema:"what changed, and how you checked it; with no commit, your answer or plan"`
	About
}

// Run implements [Verb].
func (v Submit) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, item, err := c.parties(ctx, v.About)
	if err != nil {
		return Answer{}, err
	}
	words := model.Submission{Declared: true, Title: c.redact(v.Title), Body: c.redact(v.Body)}
	if err := words.Check(); err != nil {
		return Answer{}, err
	}
	if c.Turn != nil {
		check, err := c.Turn.Submit(ctx, words)
		if err != nil {
			return Answer{}, err
		}
		return checked(check, "gh-wake publishes it when your turn ends.")
	}
	check, publish, err := c.checkout(agent, item).Submit(ctx, words)
	if err != nil {
		return Answer{}, err
	} else if !check.OK {
		return checked(check)
	}
	answer, err := c.write(ctx, publish)
	answer.Remarks = append(answer.Remarks, check.Notes...)
	return answer, err
}
