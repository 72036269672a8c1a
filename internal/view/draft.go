package view

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Draft is what was said in one turn on this machine.
type Draft struct {
	Event
	Source model.Kind `json:"source"`
	Author *string    `json:"author"` // gh-wake or composer
	Fate   *string    `json:"fate"`   // delivered, suppressed or NO_SEND
	Report *string    `json:"report"` // the fate of its wake-report block
	Prompt string     `json:"prompt"`
	Output string     `json:"output"`
	Errors string     `json:"errors"`
}

// Story says in a line who worded a draft, and what became of it.
func (d Draft) Story() string {
	fate := *cmp.Or(d.Fate, new("on its way"))
	story := fate
	if d.Author != nil {
		story = "by " + *d.Author + ", " + story
	}
	if d.Detail != nil && fate != "delivered" {
		story += ": " + *d.Detail
	}
	if d.Report != nil {
		story += "; its report was " + *d.Report
	}
	return story
}

// Drafts shows each turn's prompt and output.
func (s Screen) Drafts(drafts []Draft) error {
	for _, d := range drafts {
		s.Line("== %s %s on %s (%s): %s", s.when(d.At), *d.Agent, d.Item, cmp.Or(d.Source, "not taken"),
			*cmp.Or(d.Outcome, new("running")))
		s.Line("-- draft %s", d.Story())
		for _, part := range [][2]string{{"prompt", d.Prompt}, {"output", d.Output}, {"errors", d.Errors}} {
			if text := strings.TrimSpace(prose.Printable(part[1])); text != "" {
				if _, err := fmt.Fprintf(s.Out, "-- %s\n%s\n\n", part[0], text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
