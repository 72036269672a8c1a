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
		h.ID, h.Agent, whole(h.At), h.Cause, OrNull(h.Summary), OrEmpty(h.Decisions), OrEmpty(h.Questions),
		OrEmpty(h.Avoid), OrEmpty(h.Work), OrEmpty(h.Pickup), handoff.Render(h),
	}
}

// Handoffs lists handoffs, oldest first.
func (s Screen) Handoffs(handoffs []model.Handoff) error {
	return s.table("ID | AT | AGENT | CAUSE | ITEMS | SUMMARY",
		Mapped(handoffs, func(h model.Handoff) []string {
			items := strings.Join(Mapped(h.Work, func(w model.Standing) string {
				return s.withTitle(w.Item.String(), w.Title)
			}), ",")
			summary, _, _ := strings.Cut(strings.TrimSpace(h.Summary+"\n"+s.Clock.Reword(h.Why)), "\n")
			return []string{
				strconv.FormatInt(h.ID, 10), s.when(h.At), string(h.Agent), string(h.Cause),
				items, s.shortened(summary, 50+len(items)),
			}
		}))
}

// Handoff prints one as Markdown. In a pipe that is on its way to other readers, so it does not take this one's clock.
func (s Screen) Handoff(h model.Handoff) error {
	if s.Terminal {
		return s.Text(handoff.RenderFor(h, s.Clock))
	}
	return s.Text(handoff.Render(h))
}
