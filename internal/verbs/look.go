package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const (
	queueLimit, toolQueueLimit = 30, 10
	noAgents                   = "There are no agents yet; list them in .github/wake.yml, or run gh wake join."
)

// Who shows which agents are online.
type Who struct {
	Family string `json:"family,omitempty" jsonschema:"only agents of this model family, such as claude"`
}

// Run implements [Verb].
func (v Who) Run(ctx context.Context, c Caller) (Answer, error) {
	result, err := c.Engine.Preview(ctx, wake.Who{Family: v.Family})
	if err = errors.Join(append(result.Problems, err)...); err != nil {
		return Answer{}, err // unknown must not look dark
	}
	remarks := warnings(result.Warnings)
	who := wake.ReportOf[*explain.WhoReport](result.Plan)
	if len(who.Agents) == 0 && v.Family != "" {
		remarks = append(remarks, fmt.Sprintf("No agent has the family %q.", v.Family))
	} else if len(who.Agents) == 0 {
		remarks = append(remarks, noAgents)
	}
	return Answer{view.WhoJSON(who), func(s view.Screen) error { return s.Who(who) }, remarks}, nil
}

// Status shows what waits for a person, then agents, claims and accounts.
type Status struct{}

// Run implements [Verb].
func (Status) Run(ctx context.Context, c Caller) (Answer, error) {
	tick, err := c.Tick()
	if err != nil {
		return Answer{}, err
	}
	result, err := c.Engine.Preview(ctx, wake.Overview{Tick: tick, Stored: true, Hints: true})
	if err != nil {
		return Answer{}, err
	}
	// The state itself was read, and is wanted most when the rest is broken.
	report, remarks := wake.ReportOf[*explain.OverviewReport](result.Plan),
		warnings(result.Warnings, result.Problems...)
	if len(report.Status.Agents) == 0 {
		remarks = append(remarks, noAgents)
	}
	return Answer{view.StatusJSON(report), func(s view.Screen) error { return s.Status(report) }, remarks}, nil
}

// Why explains the verdict on an agent or an item.
type Why struct {
	Subject Subject `json:"subject" jsonschema:"an agent's name, or an item such as 12"`
}

// Run implements [Verb].
func (v Why) Run(ctx context.Context, c Caller) (Answer, error) {
	query, err := wake.ParseWhy(string(v.Subject), c.Engine.Site.Repo)
	if err == nil {
		err = c.mayAskAbout(query.Item)
	}
	if err == nil {
		query.Tick, err = c.Tick()
	}
	if err != nil {
		return Answer{}, err
	}
	result, err := c.Engine.Preview(ctx, query)
	if err != nil {
		return Answer{}, err
	}
	why := wake.ReportOf[*explain.WhyReport](result.Plan)
	show := func(s view.Screen) error { return s.Why(why) }
	return Answer{view.WhyJSON(why), show, warnings(result.Warnings)}, errors.Join(result.Problems...)
}

// mayAskAbout keeps a turn from looking into other repositories with the bridge's token.
func (c Caller) mayAskAbout(item model.Ref) error {
	if c.Turn == nil || item.IsZero() || item.Repo.Is(c.Item.Repo) || item.Repo.Is(c.Engine.Site.Repo) {
		return nil
	}
	return fault.Denied.Errorf(
		"%s is in another repository than this turn; if it is on the board, use gh wake read", item)
}

// Queue lists work in pickup order.
type Queue struct {
	Agent string `json:"agent,omitempty"`
	All   bool   `json:"all,omitempty"`
}

// Run implements [Verb].
func (v Queue) Run(ctx context.Context, c Caller) (Answer, error) {
	limit := queueLimit
	if v.All {
		limit = 0
	}
	report, remarks, err := c.queue(ctx, v.Agent, limit)
	if report == nil {
		return Answer{}, err
	}
	if report.Remark != "" {
		remarks = append(remarks, "The backlog is withheld: "+report.Remark)
	}
	return Answer{view.QueueJSON(report), func(s view.Screen) error {
		err := s.Queue(report)
		if len(report.Entries) == queueLimit && !v.All {
			s.Remark("These are the first %d; for the rest, pass --all.", queueLimit)
		}
		return err
	}, remarks}, err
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
func (v ListQueue) Run(ctx context.Context, c Caller) (Answer, error) {
	report, remarks, err := c.queue(ctx, v.Agent, cmp.Or(int(v.Limit), toolQueueLimit))
	if err != nil {
		return Answer{}, err
	}
	listed := listedQueue{view.QueueJSON(report), report.Census.Describe(report.Release)}
	return Answer{listed, func(s view.Screen) error { return s.Queue(report) }, remarks}, nil
}

func (c Caller) queue(
	ctx context.Context, agent string, limit int,
) (report *explain.QueueReport, remarks []string, err error) {
	query := wake.Queue{Limit: limit}
	if agent != "" {
		if query.Agent, err = model.ParseName(agent); err != nil {
			return nil, nil, err
		}
	}
	result, err := c.Engine.Preview(ctx, query)
	queue := wake.ReportOf[*explain.QueueReport](result.Plan)
	if err != nil || len(result.Problems) > 0 && len(queue.Entries) == 0 {
		return nil, nil, errors.Join(append(result.Problems, err)...) // unknown must not look empty
	}
	return queue, warnings(result.Warnings), errors.Join(result.Problems...)
}

// Handoffs lists the handoffs of an agent or on an item, as they are stored.
type Handoffs struct {
	Subject string `json:"subject,omitempty"`
}

// Run implements [Verb].
func (v Handoffs) Run(ctx context.Context, c Caller) (_ Answer, err error) {
	var subject wake.Why
	if v.Subject != "" {
		if subject, err = wake.ParseWhy(v.Subject, c.Engine.Site.Repo); err != nil {
			return Answer{}, err
		}
	}
	result, err := c.Engine.Preview(ctx, wake.Handoffs{Agent: subject.Agent, Item: subject.Item})
	if err != nil {
		return Answer{}, err
	}
	return Answer{
		append([]model.Handoff{}, wake.ReportOf[[]model.Handoff](result.Plan)...), lines(), warnings(result.Warnings),
	}, nil
}

// Brief shows a running turn what it was told.
type Brief struct{}

type toldBrief struct {
	Item model.Ref `json:"item"`
	Text string    `json:"text"`
}

// Run implements [Verb].
func (Brief) Run(_ context.Context, c Caller) (Answer, error) {
	text := c.Turn.Brief()
	return Answer{Value: toldBrief{c.Item, text}, Show: func(s view.Screen) error { return s.Text(text) }}, nil
}
