package verbs

import (
	"errors"
	"regexp"
	"strconv"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

var speakVerbs = []Description{{
	Verb: Read{}, Group: AsAgent,
	Use:   "read [ITEM]",
	Short: "Read an issue or pull request as an agent may see it",
	Long: `Shows an item of this repository or its board, with its threads and the logs of its failed checks.
Strangers' words, and text that GitHub does not show, are left out and counted.`,
	Example: `  gh wake read 12
  gh wake read --as ada`,
	Reach: Everywhere, Reads: true,
	Does: "Read an issue or pull request, with its threads and the logs of its failed checks.",
}, {
	Verb: Say{}, Group: AsAgent,
	Use:   "say TEXT",
	Short: "Comment on an agent's item, or answer a review thread",
	Long: "The comment is marked as the agent's. No command, " +
		"closing keyword or mention of a person in it acts.\nWith - the text is read from standard input.",
	Example: `  gh wake say "The cache is keyed by size too" --as ada
  gh wake say "Renamed" --thread rc1234 --as ada`,
	Reach: Everywhere,
	Does:  "Comment on your item, or answer a comment on its diff.",
}, {
	Verb: Ask{}, Group: AsAgent,
	Use:     "ask TEXT",
	Short:   "Ask a person, and give up the turn",
	Long:    "Posts one question on the agent's item. The work is kept, and a writer's reply sets it going again.",
	Example: `  gh wake ask "Which format should the export have?" --option JSON --option CSV --as ada`,
	Reach:   Everywhere,
	Does:    "Ask a person what only they can decide. Then end your turn; your work is kept.",
}, {
	Verb: Review{}, Group: AsAgent,
	Use:   "review {--approve | --request-changes}",
	Short: "Give an agent's verdict on the pull request that it reviews",
	Long: "The verdict is on the commit that the agent was given. " +
		"Under a person's login it is a comment, and never their approval.",
	Example: `  gh wake review --approve --body "The new test fails without the change" --as bo
  gh wake review --request-changes --finding "cache.go:41: the key leaves out the size" --as bo`,
	Reach: Everywhere,
	Does:  "Give your verdict on the pull request that you were asked to review.",
}, {
	Verb: File{}, Group: AsAgent,
	Use:   "file --title TEXT",
	Short: "Open a follow-up or a sub-issue of an agent's item",
	Long: "A turn may file five, and a plan 20 sub-issues. No agent is given such an issue until a person vouches\n" +
		"for it, or approves the plan.",
	Example: `  gh wake file --title "Expire cached avatars" --body "Nothing removes old ones" --blocked-by 12 --as ada`,
	Reach:   Everywhere,
	Does:    "Open an issue for work outside your item. A person decides whether it is done.",
}}

// Read shows an issue or pull request as an agent may see it.
type Read struct {
	Item Subject `json:"item,omitempty" jsonschema:"12, #12, owner/repo#12 or its URL; by default the item that you are working on" arg:"[ITEM]"`
}

// Run implements [Verb].
func (v Read) Run(c *Call) error {
	item, err := c.turnItem(v.Item)
	if v.Item == "" {
		_, item, err = c.parties(About{})
	}
	if err != nil {
		return err
	}
	began := c.Engine.Now()
	result, err := c.Preview(wake.ReadItem{Agent: c.As, Item: item})
	if err != nil {
		return err
	} else if c.Turn != nil && c.isOwn(item) {
		c.Turn.NoteRead(began)
	}
	reading := wake.ReportOf[*material.Reading](result.Plan)
	return result.Failure(c.Print(reading, func() error { return c.Screen.Text(handoff.RenderReading(*reading)) }))
}

// Say comments on an agent's item.
type Say struct {
	Text   string `json:"text" jsonschema:"the comment, in Markdown" arg:"TEXT"`
	Thread string `json:"thread,omitempty" jsonschema:"the id of the comment on the diff that this answers, as read shows it" flag:"thread" help:"answer the comment on the diff with this {id}, as read shows it"`
	About
}

// Prepare implements [Preparer].
func (v *Say) Prepare(view.Screen) (err error) {
	if v.Text == "-" {
		v.Text, err = ReadBody("-")
	}
	return err
}

// Run implements [Verb].
func (v Say) Run(c *Call) error {
	agent, item, err := c.parties(v.About)
	if err != nil {
		return err
	}
	say := wake.Say{Agent: agent, Item: item, Pulse: c.Pulse, Text: c.redact(v.Text), Thread: v.Thread}
	if c.Turn != nil {
		say.ReadAt = c.Turn.ReadAt()
	}
	return c.write(say)
}

// Ask puts a question to a person.
type Ask struct {
	Text    string   `json:"text" jsonschema:"the question, with all that a person needs to decide it" arg:"TEXT"`
	Options []string `json:"options,omitempty" jsonschema:"the answers that you see" flag:"option" help:"an answer that the person may choose, as {text}"`
	About
}

// Run implements [Verb].
func (v Ask) Run(c *Call) error {
	agent, item, err := c.parties(v.About)
	if err != nil {
		return err
	}
	return c.write(wake.Ask{
		Agent: agent, Item: item, Pulse: c.Pulse, Text: c.redact(v.Text), Options: list.Map(v.Options, c.redact),
	})
}

// Review gives an agent's verdict on a pull request.
type Review struct {
	Verdict  model.Verdict `json:"verdict" jsonschema:"approve or request-changes"`
	Body     string        `json:"body,omitempty" jsonschema:"what you checked, and what you found" flag:"body,b" help:"what was checked and found, as {text}"`
	Findings Findings      `json:"findings,omitempty" jsonschema:"each fault, at its place" flag:"finding" help:"a fault at its place, as {FILE:LINE: TEXT}"`
	About
	Approve        bool `json:"-" flag:"approve" help:"it can be merged as it is"`
	RequestChanges bool `json:"-" flag:"request-changes" help:"it needs changes"`
}

// Prepare implements [Preparer].
func (v *Review) Prepare(view.Screen) error {
	if v.Approve == v.RequestChanges {
		return fault.Misused.Errorf("pass either --approve or --request-changes")
	}
	v.Verdict = model.RequestChanges
	if v.Approve {
		v.Verdict = model.Approve
	}
	return nil
}

// Findings is a flag that may be repeated.
type Findings []wake.Finding

var findingPattern = regexp.MustCompile(`(?s)^(.+?):(?:(\d{1,9}):\s*|\s+)(\S.*)$`)

// Set adds one.
func (f *Findings) Set(text string) error {
	match := findingPattern.FindStringSubmatch(text)
	if match == nil {
		return errors.New(`write it like "cache.go:41: the key leaves out the size"`)
	}
	line, _ := strconv.Atoi(match[2]) // without one, it is about the whole file
	*f = append(*f, wake.Finding{Path: match[1], Line: line, Text: match[3]})
	return nil
}

// Run implements [Verb].
func (v Review) Run(c *Call) error {
	agent, item, err := c.parties(v.About)
	if err != nil {
		return err
	}
	review := wake.PostReview{Agent: agent, Item: item, Pulse: c.Pulse, Verdict: v.Verdict, Body: c.redact(v.Body)}
	for _, found := range v.Findings {
		found.Path, found.Text = c.redact(found.Path), c.redact(found.Text)
		review.Findings = append(review.Findings, found)
	}
	return c.write(review)
}

// Subjects is a flag that may be repeated.
type Subjects []Subject

// Set adds one.
func (s *Subjects) Set(text string) error {
	*s = append(*s, Subject(text))
	return nil
}

// File opens an issue.
type File struct {
	Title     string   `json:"title" flag:"title" help:"its title, as {text}"`
	Body      string   `json:"body,omitempty" flag:"body,b" help:"what is to be done, as {text}"`
	SubIssue  bool     `json:"subIssue,omitempty" jsonschema:"make it a part of your item" flag:"sub-issue" help:"make it a part of the agent's item"`
	BlockedBy Subjects `json:"blockedBy,omitempty" jsonschema:"the issues that must be done first" flag:"blocked-by" help:"an {item} that must be done first"`
	About
}

// Run implements [Verb].
func (v File) Run(c *Call) error {
	agent, item, err := c.parties(v.About)
	if err != nil {
		return err
	}
	file := wake.FileIssue{
		Agent: agent, Item: item, Pulse: c.Pulse, Title: c.redact(v.Title), Body: c.redact(v.Body),
		SubIssue: v.SubIssue,
	}
	for _, text := range v.BlockedBy {
		blocker, err := model.ParseRef(string(text), item.Repo)
		if err != nil {
			return err
		}
		file.BlockedBy = append(file.BlockedBy, blocker)
	}
	return c.write(file)
}
