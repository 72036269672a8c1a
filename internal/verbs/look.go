package verbs

import (
	"cmp"
	"errors"
	"slices"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var lookVerbs = []Description{{
	Verb: Queue{}, Group: Look,
	Use:   "queue [AGENT]",
	Short: "List work in pickup order",
	Long:  "Lists an agent's pickup queue or, with no agent, the backlog that anyone could pick up.",
	Example: `  gh wake queue
  gh wake queue ada --all`,
	Reach: CommandInTurn,
}, {
	Verb: ListQueue{},
	Name: "list_queue", Reach: Everywhere, Reads: true,
	Does: "List an agent's work in pickup order, or with no agent the free backlog. It claims nothing.",
}, {
	Verb: Why{}, Group: Look,
	Use:   "why {AGENT | ITEM}",
	Short: "Explain the verdict on an agent or an item",
	Long:  "Gives the verdict that a tick would give now, its evidence, and when it will change.",
	Example: `  gh wake why ada
  gh wake why 12`,
	Reach: Everywhere, Reads: true,
	Does: "Explain why an agent is or is not woken, or why an item can or cannot be picked up, " +
		"and when that changes.",
}, {
	Verb: Who{}, Group: Look,
	Use:   "who",
	Short: "Show which agents are online",
	Long: `An agent is online if it has acted within windows.online, offline if longer ago or if it is
benched, and dark if your token can see no activity of it. This is advisory and gates nothing.`,
	Example: `  gh wake who
  gh wake who --family claude --json`,
	Name: "who_is_online", Reach: Everywhere, Reads: true,
	Does: "List the agents, and which have acted recently. Advisory only.",
}, {
	Verb: Status{}, Group: Look,
	Use:   "status",
	Short: "Show what waits for a person, then agents, claims and accounts",
	Long: "Claims and parked items are those of the last commit. " +
		"Each agent's reason is the one that a tick would give now.",
	Example: `  gh wake status
  gh wake status --jq '.waiting[].cure'`,
	Reach: InsideTurn, Reads: true,
	Does: "Show what waits for a person, the agents and their claims.",
}, {
	Verb: Train{}, Group: Look,
	Use:   "train",
	Short: "List the agents' open pull requests, and how far each is proven",
	Long:  "Gives each one's state, its risk and the evidence. For one of them in full, run gh wake why.",
	Example: `  gh wake train
  gh wake train --jq '.pulls[] | select(.state == "proven" and .risk == "low") | .pull'`,
}, {
	Verb: Brief{},
	Use:  "brief", Reach: InsideTurn, Reads: true,
	Does: "Show again what this turn was told.",
}, {
	Verb: Handoffs{},
	Use:  "handoff", Name: "handoffs", Reach: CommandInTurn,
}}

const (
	queueLimit, toolQueueLimit = 30, 10
	noAgents                   = "There are no agents yet; list them in .github/wake.yml, or run gh wake join."
)

// Who shows which agents are online.
type Who struct {
	Family string `json:"family,omitempty" jsonschema:"only agents of this model family, such as claude" flag:"family" help:"only agents of this model {family}"`
}

// Run implements [Verb].
func (v Who) Run(c *Call) error {
	result, err := c.Preview(wake.Who{Family: v.Family})
	if err = result.Failure(err); err != nil {
		return err // unknown must not look dark
	}
	who := wake.ReportOf[*explain.WhoReport](result.Plan)
	if len(who.Agents) == 0 && v.Family != "" {
		c.Screen.Remark("No agent has the family %q.", v.Family)
	} else if len(who.Agents) == 0 {
		c.Screen.Remark(noAgents)
	}
	return c.Print(view.WhoJSON(who), func() error { return c.Screen.Who(who) })
}

// Status shows what waits for a person, then agents, claims and accounts.
type Status struct{}

// Run implements [Verb].
func (Status) Run(c *Call) error {
	tick, err := c.Tick()
	if err != nil {
		return err
	}
	result, err := c.Preview(wake.Overview{Tick: tick, Stored: true, Hints: true})
	if err != nil {
		return err
	}
	// The state itself was read, and is wanted most when the rest is broken.
	view.Each(c.Screen.Warn, result.Problems)
	report := wake.ReportOf[*explain.OverviewReport](result.Plan)
	if len(report.Status.Agents) == 0 {
		c.Screen.Remark(noAgents)
	}
	return c.Print(view.StatusJSON(report), func() error { return c.Screen.Status(report) })
}

// Train lists the agents' open pull requests.
type Train struct{}

// Run implements [Verb].
func (Train) Run(c *Call) error {
	result, err := c.Preview(wake.Train{})
	if err != nil {
		return err
	}
	report := wake.ReportOf[*explain.TrainReport](result.Plan)
	return result.Failure(c.Print(view.TrainJSON(report), func() error { return c.Screen.Train(report) }))
}

// Why explains the verdict on an agent or an item.
type Why struct {
	Subject Subject `json:"subject" jsonschema:"an agent's name, or an item such as 12" arg:"AGENT or ITEM"`
}

// Run implements [Verb].
func (v Why) Run(c *Call) error {
	query, err := wake.ParseWhy(string(v.Subject), c.Engine.Site.Repo)
	if err == nil {
		err = c.mayAskAbout(query.Item)
	}
	if err == nil {
		query.Tick, err = c.Tick()
	}
	if err != nil {
		return err
	}
	result, err := c.Preview(query)
	if err != nil {
		return err
	}
	why := wake.ReportOf[*explain.WhyReport](result.Plan)
	return result.Failure(c.Print(view.WhyJSON(why), func() error { return c.Screen.Why(why) }))
}

// mayAskAbout keeps a turn from looking into other repositories with the bridge's token.
func (c *Call) mayAskAbout(item model.Ref) error {
	if c.Turn == nil || item.IsZero() || item.Repo.Is(c.Item.Repo) ||
		slices.ContainsFunc(c.Engine.Names(), item.Repo.Is) {
		return nil
	}
	return fault.Denied.Errorf(
		"%s is in another repository than this turn; if it is on the board, use gh wake read", item)
}

// Queue lists work in pickup order.
type Queue struct {
	Agent string `json:"agent,omitempty" arg:"[AGENT]"`
	All   bool   `json:"all,omitempty" flag:"all" help:"list every entry, not the first 30"`
}

// Run implements [Verb].
func (v Queue) Run(c *Call) error {
	limit := queueLimit
	if v.All {
		limit = 0
	}
	report, err := c.queue(v.Agent, limit)
	if report == nil {
		return err
	}
	if report.Remark != "" {
		c.Screen.Remark("The backlog is withheld: %s", report.Remark)
	}
	return errors.Join(c.Print(view.QueueJSON(report), func() error {
		err := c.Screen.Queue(report)
		if len(report.Entries) == queueLimit && !v.All {
			c.Screen.Remark("These are the first %d; for the rest, pass --all.", queueLimit)
		}
		return err
	}), err)
}

// ListQueue is [Queue] for a model, which also gets the reasons why a backlog is short.
type ListQueue struct {
	Agent string `json:"agent,omitempty" jsonschema:"whose queue"`
	Limit uint16 `json:"limit,omitempty" jsonschema:"how many entries; 10 by default"`
}

type listedQueue struct {
	Queue   []view.Entry `json:"queue"`
	Backlog string       `json:"backlog"`
}

// Run implements [Verb].
func (v ListQueue) Run(c *Call) error {
	report, err := c.queue(v.Agent, cmp.Or(int(v.Limit), toolQueueLimit))
	if err != nil {
		return err
	}
	listed := listedQueue{view.QueueJSON(report), report.Census.Describe(report.Release)}
	return c.Print(listed, func() error { return c.Screen.Queue(report) })
}

func (c *Call) queue(agent string, limit int) (report *explain.QueueReport, err error) {
	query := wake.Queue{Limit: limit}
	if agent != "" {
		if query.Agent, err = model.ParseName(agent); err != nil {
			return nil, err
		}
	}
	result, err := c.Preview(query)
	queue := wake.ReportOf[*explain.QueueReport](result.Plan)
	if err != nil || len(result.Problems) > 0 && len(queue.Entries) == 0 {
		return nil, result.Failure(err) // unknown must not look empty
	}
	return queue, result.Failure()
}

// Handoffs lists the handoffs of an agent or on an item, as they are stored.
type Handoffs struct {
	Subject string `json:"subject,omitempty"`
}

// Run implements [Verb].
func (v Handoffs) Run(c *Call) (err error) {
	var subject wake.Why
	if v.Subject != "" {
		if subject, err = wake.ParseWhy(v.Subject, c.Engine.Site.Repo); err != nil {
			return err
		}
	}
	result, err := c.Preview(wake.Handoffs{Agent: subject.Agent, Item: subject.Item})
	if err != nil {
		return err
	}
	return c.PrintLines(view.OrEmpty(wake.ReportOf[[]model.Handoff](result.Plan)))
}

// Brief shows a running turn what it was told.
type Brief struct{}

type toldBrief struct {
	Item model.Ref `json:"item"`
	Text string    `json:"text"`
}

// Run implements [Verb].
func (Brief) Run(c *Call) error {
	text := c.Turn.Brief()
	return c.Print(toldBrief{c.Item, text}, func() error { return c.Screen.Text(text) })
}
