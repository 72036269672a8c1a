package verbs

import (
	"context"
	"errors"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// Read shows an issue or pull request as an agent may see it.
type Read struct {
	Item Subject `json:"item,omitempty" jsonschema:"12, #12, owner/repo#12 or its URL; by default the item that you are working on"`
}

// Run implements [Verb].
func (v Read) Run(ctx context.Context, c Caller) (Answer, error) {
	item, err := c.parseItem(v.Item)
	if v.Item == "" {
		_, item, err = c.parties(ctx, About{})
	}
	if err != nil {
		return Answer{}, err
	}
	began := c.Engine.Now()
	result, err := c.Engine.Preview(ctx, wake.ReadItem{Agent: c.As, Item: item})
	if err != nil {
		return Answer{}, err
	} else if c.Turn != nil && item.Number == c.Item.Number && item.Repo.Is(c.Item.Repo) {
		c.Turn.NoteRead(began)
	}
	reading := wake.ReportOf[*material.Reading](result.Plan)
	show := func(s view.Screen) error { return s.Text(handoff.RenderReading(*reading)) }
	return Answer{reading, show, warnings(result.Warnings)}, errors.Join(result.Problems...)
}

// Say comments on an agent's item.
type Say struct {
	Text   string `json:"text" jsonschema:"the comment, in Markdown"`
	Thread string `json:"thread,omitempty" jsonschema:"the id of the comment on the diff that this answers, as read shows it"`
	About
}

// Run implements [Verb].
func (v Say) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, item, err := c.parties(ctx, v.About)
	if err != nil {
		return Answer{}, err
	}
	say := wake.Say{Agent: agent, Item: item, Pulse: c.Pulse, Text: c.redact(v.Text), Thread: v.Thread}
	if c.Turn != nil {
		say.ReadAt = c.Turn.ReadAt()
	}
	return c.write(ctx, say)
}

// Ask puts a question to a person.
type Ask struct {
	Text    string   `json:"text" jsonschema:"the question, with all that a person needs to decide it"`
	Options []string `json:"options,omitempty" jsonschema:"the answers that you see"`
	About
}

// Run implements [Verb].
func (v Ask) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, item, err := c.parties(ctx, v.About)
	if err != nil {
		return Answer{}, err
	}
	ask := wake.Ask{Agent: agent, Item: item, Pulse: c.Pulse, Text: c.redact(v.Text)}
	for _, option := range v.Options {
		ask.Options = append(ask.Options, c.redact(option))
	}
	return c.write(ctx, ask)
}

// Review gives an agent's verdict on a pull request.
type Review struct {
	Verdict  model.Verdict `json:"verdict" jsonschema:"approve or request-changes"`
	Body     string        `json:"body,omitempty" jsonschema:"what you checked, and what you found"`
	Findings []Finding     `json:"findings,omitempty" jsonschema:"each fault, at its place"`
	About
}

// Finding is a fault at a place in a change.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// Run implements [Verb].
func (v Review) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, item, err := c.parties(ctx, v.About)
	if err != nil {
		return Answer{}, err
	}
	review := wake.PostReview{Agent: agent, Item: item, Pulse: c.Pulse, Verdict: v.Verdict, Body: c.redact(v.Body)}
	for _, found := range v.Findings {
		review.Findings = append(review.Findings, wake.Finding{
			Path: c.redact(found.Path), Line: found.Line, Text: c.redact(found.Text),
		})
	}
	return c.write(ctx, review)
}

// File opens an issue.
type File struct {
	Title     string    `json:"title"`
	Body      string    `json:"body,omitempty"`
	SubIssue  bool      `json:"subIssue,omitempty" jsonschema:"make it a part of your item"`
	BlockedBy []Subject `json:"blockedBy,omitempty" jsonschema:"the issues that must be done first"`
	About
}

// Run implements [Verb].
func (v File) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, item, err := c.parties(ctx, v.About)
	if err != nil {
		return Answer{}, err
	}
	file := wake.FileIssue{
		Agent: agent, Item: item, Pulse: c.Pulse, Title: c.redact(v.Title), Body: c.redact(v.Body),
		SubIssue: v.SubIssue,
	}
	for _, text := range v.BlockedBy {
		blocker, err := model.ParseRef(string(text), item.Repo)
		if err != nil {
			return Answer{}, err
		}
		file.BlockedBy = append(file.BlockedBy, blocker)
	}
	return c.write(ctx, file)
}
