package view

import (
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Claim is the JSON of claim, unclaim and next.
type Claim struct {
	Item   *model.Ref  `json:"item"`
	Agent  *model.Name `json:"agent"`
	Kind   model.Kind  `json:"kind,omitempty"`
	Title  string      `json:"title,omitempty"`
	Branch string      `json:"branch,omitempty"`
	// Handoff is the Markdown of what earlier sessions have left for the item or the agent.
	Handoff string `json:"handoff,omitempty"`
}

// ClaimJSON returns the JSON of a claim.
func ClaimJSON(report *wake.ClaimReport) Claim {
	return Claim{
		OrNull(report.Entry.Item), OrNull(report.Agent), report.Entry.Kind, report.Entry.Title, report.Branch,
		strings.Join(Mapped(report.Handoffs, handoff.Render), "\n"),
	}
}

// Claim shows what an agent has claimed, if anything.
func (s Screen) Claim(report *wake.ClaimReport) error {
	entry := report.Entry
	switch {
	case entry.Kind == "":
		return nil
	case !s.Terminal:
		return s.table("", [][]string{{entry.Item.String(), string(report.Agent), string(entry.Kind), entry.Title}})
	}
	s.Line("%s has claimed %s (%s): %s", report.Agent, entry.Item, entry.Kind, Verbatim(entry.Title))
	return nil
}
