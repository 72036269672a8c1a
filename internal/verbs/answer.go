package verbs

import (
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
)

var answerVerbs = []Description{{
	Verb: Answer{}, Group: Steer,
	Use:   "answer ITEM TEXT",
	Short: "Answer an agent's question",
	Long: `The answer is posted on the item, and the agent goes on with it in the same session. A number picks that
option, and with - the text is read from standard input. For a question that has no item, name its agent.
Only a person may do this. A writer's comment on the item does the same.`,
	Example: `  gh wake answer 12 2
  gh wake answer 12 "CSV, with a header line"`,
	Reach: PersonOnly,
	Does:  "Pass on your user's answer to an agent's question. Give only what your user has said.",
}}

// Answer answers an agent's question.
type Answer struct {
	Item Subject `json:"item" jsonschema:"12, #12, owner/repo#12 or its URL; the agent, if its question has no item" arg:"ITEM"`
	Text Subject `json:"text" jsonschema:"the answer, or the number of an option" arg:"TEXT"`
}

// Prepare implements [Preparer].
func (v *Answer) Prepare(view.Screen) error {
	if v.Text != "-" {
		return nil
	}
	text, err := ReadBody("-")
	v.Text = Subject(text)
	return err
}

// Run implements [Verb].
func (v Answer) Run(c *Call) error {
	about, err := wake.ParseWhy(string(v.Item), c.Engine.Site.Repo)
	if err != nil {
		return err
	}
	return c.write(wake.GiveAnswer{Item: about.Item, Agent: about.Agent, Text: c.redact(string(v.Text)), As: c.As})
}
