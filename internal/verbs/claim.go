package verbs

import (
	"errors"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
)

var claimVerbs = []Description{{
	Verb: Next{}, Group: AsAgent,
	Use:   "next",
	Short: "Claim the head of an agent's queue",
	Long: "An item that the agent has claimed and not finished comes before a new one. " +
		"An empty queue is no error.",
	Example: `  gh wake next --as ada --jq .item`,
	Name:    "next_item", Reach: OutsideTurn,
	Does: "Claim the head of your queue. The item is null if there is no work: then end your turn.",
}, {
	Verb: Claim{}, Group: AsAgent,
	Use:   "claim ITEM",
	Short: "Claim an item for an agent",
	Long:  "Exits with 3 if another agent has the item, and with 1 and the reason if it cannot be picked up.",
	Example: `  gh wake claim 12 --as ada
  gh wake claim acme/api#7 --as ada`,
	Name: "claim_item", Reach: OutsideTurn,
	Does: "Claim one item, or with release give your claim up. " +
		"A refusal says who has it, or why it cannot be picked up.",
}, {
	Verb: Unclaim{}, Group: AsAgent,
	Use:   "unclaim ITEM",
	Short: "Give a claim up",
	Long: "Restores the assignee and Status, and stops a turn on the item. " +
		"An agent frees its own claims, a person anybody's.",
	Example: `  gh wake unclaim 12 --as ada
  gh wake unclaim 12`,
	Reach: InsideTurn,
	Does:  "Give your item back. It then goes to another agent or to a person, so say why first.",
}}

// Next claims the head of an agent's queue.
type Next struct {
	Agent string `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
}

// Run implements [Verb].
func (v Next) Run(c *Call) error {
	agent, err := c.speaker(v.Agent)
	if err != nil {
		return err
	}
	return c.claim(wake.Next{Agent: agent})
}

// Claim claims one item, or gives it up.
type Claim struct {
	Item    Subject `json:"item" jsonschema:"12, #12, owner/repo#12 or its URL" arg:"ITEM"`
	Release bool    `json:"release,omitempty" jsonschema:"give the claim up instead"`
	Agent   string  `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
}

// Run implements [Verb].
func (v Claim) Run(c *Call) error {
	item, itemErr := c.HomeItem(v.Item)
	agent, err := c.speaker(v.Agent)
	switch err = errors.Join(itemErr, err); {
	case err != nil:
		return err
	case v.Release:
		return c.claim(wake.Unclaim{Item: item, As: agent, Pulse: c.Pulse})
	}
	return c.claim(wake.Claim{Agent: agent, Item: item})
}

// Unclaim gives a claim up: an agent its own, a person anybody's.
type Unclaim struct {
	Item Subject `json:"item,omitempty" jsonschema:"by default the item that you are working on" arg:"ITEM"`
}

// Run implements [Verb].
func (v Unclaim) Run(c *Call) error {
	item, err := c.ownItem(c.As, v.Item)
	if err != nil {
		return err
	}
	return c.claim(wake.Unclaim{Item: item, As: c.As, Pulse: c.Pulse})
}

func (c *Call) claim(command wake.Command) error {
	result, err := c.Do(command)
	if err != nil {
		return err
	}
	view.Each(c.Screen.Warn, result.Problems) // the claim stands, so the exit code must say so
	view.Each(c.Screen.Remark, result.Notes)
	claimed := wake.ReportOf[*wake.ClaimReport](result.Plan)
	for _, h := range claimed.Handoffs {
		c.Screen.Remark("%s has left a handoff; read it first: gh wake handoff show --id %d", h.Agent, h.ID)
	}
	return c.Print(view.ClaimJSON(claimed), func() error { return c.Screen.Claim(claimed) })
}
