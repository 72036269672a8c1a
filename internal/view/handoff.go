package view

import (
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/model"
)

// Handoff is the JSON of one.
type Handoff struct {
	ID        int64             `json:"id"`
	Agent     model.Name        `json:"agent"`
	At        time.Time         `json:"at"`
	Cause     model.SunsetCause `json:"cause"`
	Summary   *string           `json:"summary"`
	Decisions []string          `json:"decisions"`
	Questions []string          `json:"questions"`
	Avoid     []string          `json:"avoid"`
	Work      []model.Standing  `json:"work"`
	Pickup    []model.Pickup    `json:"pickup"`
	Markdown  string            `json:"markdown"`
}

// HandoffJSON returns the JSON of a handoff.
func HandoffJSON(h model.Handoff) Handoff {
	return Handoff{
		h.ID, h.Agent, whole(h.At), h.Cause, orNull(h.Summary), mapped(h.Decisions, same), mapped(h.Questions, same),
		mapped(h.Avoid, same),
		mapped(h.Work, same), mapped(h.Pickup, same), handoff.Render(h),
	}
}

// HandoffsJSON returns the JSON of a list of handoffs.
func HandoffsJSON(handoffs []model.Handoff) []Handoff { return mapped(handoffs, HandoffJSON) }

// Handoffs lists handoffs, oldest first.
func (s Screen) Handoffs(handoffs []model.Handoff) error {
	return s.table([]string{"ID", "AT", "AGENT", "CAUSE", "ITEMS", "SUMMARY"},
		mapped(handoffs, func(h model.Handoff) []string {
			items := strings.Join(mapped(h.Work, func(w model.Standing) string { return w.Item.String() }), ",")
			summary, _, _ := strings.Cut(strings.TrimSpace(h.Summary+"\n"+h.Why), "\n")
			return []string{
				strconv.FormatInt(h.ID, 10), whole(h.At).Format(time.RFC3339), string(h.Agent), string(h.Cause),
				items, s.title(summary, 50+len(items)),
			}
		}))
}
