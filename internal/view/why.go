package view

import (
	"time"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

type outlook struct {
	ChangesAt   *time.Time `json:"changesAt"`
	ChangesWhen *string    `json:"changesWhen"`
}

func outlookJSON(o signals.Outlook) outlook { return outlook{OrNull(whole(o.At)), OrNull(o.When)} }

// Why is the JSON of why. It has the keys of an agent or those of an item.
type Why struct {
	*agentVerdict
	*itemVerdict
	Reason string `json:"reason"`
	outlook
}

type agentVerdict struct {
	Agent model.Name `json:"agent"`
	Wake  bool       `json:"wake"`
	agentSignals
	Queue []Entry `json:"queue"`
}

type itemVerdict struct {
	Item    model.Ref        `json:"item"`
	Title   string           `json:"title"`
	Queued  bool             `json:"queued"`
	LeftOut *world.Exclusion `json:"leftOut"`
	Facts   []string         `json:"facts"`
}

// WhyJSON returns the JSON of why.
func WhyJSON(report *explain.WhyReport) Why {
	if item := report.Item; item != nil {
		verdict := &itemVerdict{item.Item, item.Title, item.Queued, OrNull(item.LeftOut), OrEmpty(item.Evidence)}
		return Why{
			itemVerdict: verdict, Reason: item.Item.String() + " " + item.Reason, outlook: outlookJSON(item.Change),
		}
	}
	agent := report.Agent
	verdict := &agentVerdict{agent.Name, agent.Wake, signalsJSON(agent.Signals), Mapped(agent.Queue, entryJSON)}
	return Why{agentVerdict: verdict, Reason: agent.Reason, outlook: outlookJSON(agent.Change)}
}

// Why shows a verdict, its evidence, and when it will change.
func (s Screen) Why(report *explain.WhyReport) error {
	var rows [][]string
	add := func(row ...string) { rows = append(rows, row) }
	var change signals.Outlook
	if item := report.Item; item != nil {
		s.Line("%s %s", item.Item, item.Reason)
		change = item.Change
		if item.Title != "" {
			add("title", item.Title)
		}
		for _, evidence := range item.Evidence {
			add("fact", s.Clock.Reword(evidence))
		}
	} else {
		agent := report.Agent
		s.Line("%s: %s", agent.Name, agent.Headline())
		change = agent.Change
		for _, signal := range agent.Signals.Named() {
			add(signal.Word(), s.Clock.Reword(signal.Evidence))
		}
		for _, entry := range agent.Queue {
			add("queue", entry.String()+" "+entry.Title)
		}
	}
	if text := change.Describe(report.Now, s.Clock); text != "" {
		add("changes", text)
	}
	s.gap()
	return s.table("", rows)
}
