package view

import (
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

// Event is the JSON of a line of the log.
type Event struct {
	Seq     int64           `json:"seq"`
	At      time.Time       `json:"at"`
	Event   model.EventType `json:"event"`
	Agent   *model.Name     `json:"agent"`
	Item    *model.Ref      `json:"item"`
	Outcome *string         `json:"outcome"`
	Pulse   *model.PulseID  `json:"pulse"`
	Detail  *string         `json:"detail"`
	Spend   *model.Spend    `json:"spend"`
}

// EventJSON returns the JSON of a line of the log.
func EventJSON(e model.Event) Event {
	return Event{
		e.Seq, whole(e.At), e.Type, OrNull(e.Agent), OrNull(e.Item), OrNull(e.Outcome), OrNull(e.Pulse),
		OrNull(e.Detail), OrNull(e.Spend),
	}
}

// LogJSON returns the JSON of the log.
func LogJSON(events []model.Event) []Event { return Mapped(events, EventJSON) }

// Log shows events, oldest first.
func (s Screen) Log(events []model.Event, titles model.Titles) error {
	return s.table("SEQ | AT | EVENT | AGENT | ITEM | OUTCOME | DETAIL", s.eventRows(events, titles))
}

// LogLines shows events that more will follow, so without a header.
func (s Screen) LogLines(events []model.Event, titles model.Titles) error {
	return s.table("", s.eventRows(events, titles))
}

func (s Screen) eventRows(events []model.Event, titles model.Titles) [][]string {
	return Mapped(events, func(e model.Event) []string {
		return s.titled(4, titles[e.Item], fmt.Sprint(e.Seq), s.when(e.At), string(e.Type), string(e.Agent),
			e.Item.String(), e.Outcome, Spent(s.Clock.Reword(e.Detail), e.Spend))
	})
}

// Spent adds to a text what a turn used, as far as that is known.
func Spent(text string, spend model.Spend) string {
	var parts []string
	if tokens := spend.Input + spend.Output; tokens > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens", tokens))
	}
	if spend.Context > 0 && spend.Window > 0 {
		parts = append(parts, fmt.Sprintf("context %d%% full", 100*spend.Context/spend.Window))
	}
	if spend.Cost > 0 {
		parts = append(parts, spend.Cost.String())
	}
	if len(parts) == 0 {
		return text
	}
	return strings.TrimSpace(text + " (" + strings.Join(parts, ", ") + ")")
}
