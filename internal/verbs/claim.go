package verbs

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Next claims the head of an agent's queue.
type Next struct {
	Agent string `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
}

// Run implements [Verb].
func (v Next) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, err := c.speaker(v.Agent)
	if err != nil {
		return Answer{}, err
	}
	return c.claim(ctx, wake.Next{Agent: agent})
}

// Claim claims one item, or gives it up.
type Claim struct {
	Item    Subject `json:"item" jsonschema:"12, #12, owner/repo#12 or its URL"`
	Release bool    `json:"release,omitempty" jsonschema:"give the claim up instead"`
	Agent   string  `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
}

// Run implements [Verb].
func (v Claim) Run(ctx context.Context, c Caller) (Answer, error) {
	item, itemErr := model.ParseRef(string(v.Item), c.Engine.Site.Repo)
	agent, err := c.speaker(v.Agent)
	switch err = errors.Join(itemErr, err); {
	case err != nil:
		return Answer{}, err
	case v.Release:
		return c.claim(ctx, wake.Unclaim{Item: item, As: agent, Pulse: c.Pulse})
	}
	return c.claim(ctx, wake.Claim{Agent: agent, Item: item})
}

// Unclaim gives a claim up: an agent its own, a person anybody's.
type Unclaim struct {
	Item Subject `json:"item,omitempty" jsonschema:"by default the item that you are working on"`
}

// Run implements [Verb].
func (v Unclaim) Run(ctx context.Context, c Caller) (Answer, error) {
	item, err := c.ownItem(ctx, c.As, v.Item)
	if err != nil {
		return Answer{}, err
	}
	return c.claim(ctx, wake.Unclaim{Item: item, As: c.As, Pulse: c.Pulse})
}

func (c Caller) claim(ctx context.Context, command wake.Command) (Answer, error) {
	result, err := c.Engine.Do(ctx, command)
	if err != nil {
		return Answer{}, err
	}
	// The claim stands, so the exit code must say so.
	remarks := append(warnings(result.Warnings, result.Problems...), result.Notes...)
	claimed := wake.ReportOf[*wake.ClaimReport](result.Plan)
	for _, h := range claimed.Handoffs {
		remarks = append(remarks,
			fmt.Sprintf("%s has left a handoff; read it first: gh wake handoff show --id %d", h.Agent, h.ID))
	}
	show := func(s view.Screen) error { return s.Claim(claimed) }
	return Answer{view.ClaimJSON(claimed), show, remarks}, nil
}
