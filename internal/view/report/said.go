package report

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Said is an agent's own report of a turn, from this machine's journal.
type Said struct {
	Agent model.Name
	Item  model.Ref
	At    time.Time
	Text  string
}

// Unseen is some turns of one agent that this machine's journal lacks, and where their reports are.
type Unseen struct {
	Agent model.Name `json:"agent"`
	Turns int        `json:"turns"`
	Where string     `json:"where"`
}

// Journal is what this machine knows of the agents' reports.
type Journal struct {
	Turns   map[model.PulseID]Said // also those without a report
	Config  model.Config
	Private bool // the repository is
}

// AddReports adds the reports of the night's turns that ended here, and says where those of the others are.
func (r *Report) AddReports(events []model.Event, kept Journal) {
	started := map[model.PulseID]bool{}
	for _, event := range events {
		if event.Type == model.EventPulseStarted {
			started[event.Pulse] = true
		}
		_, here := kept.Turns[event.Pulse]
		if event.Type != model.EventPulseEnded || !started[event.Pulse] || here || event.At.Before(r.Night.From) {
			continue
		}
		i := slices.IndexFunc(r.Unseen, func(u Unseen) bool { return u.Agent == event.Agent })
		if i < 0 {
			i, r.Unseen = len(r.Unseen), append(r.Unseen, Unseen{Agent: event.Agent, Where: kept.where(event.Agent)})
		}
		r.Unseen[i].Turns++
	}
	for _, said := range kept.Turns {
		// A receipt that has not landed is in no event, so the journal's own time counts.
		if said.Text = prose.Mask(said.Text); said.Text != "" && !said.At.Before(r.Night.From) {
			r.Said = append(r.Said, said)
		}
	}
	slices.SortFunc(r.Said, func(a, b Said) int { return a.At.Compare(b.At) })
}

func (j Journal) where(name model.Name) string {
	i := slices.IndexFunc(j.Config.Agents, func(agent model.Agent) bool {
		return agent.Route != nil && slices.Contains(agent.SlotNames(), name)
	})
	switch {
	case i >= 0 && j.Config.Agents[i].Route.Adapter == model.HostedCopilot:
		return "Copilot reports in its pull requests"
	case j.Config.PostsReports(j.Private):
		return "its last report on each item is a comment there"
	case i >= 0:
		return "a hosted run keeps no reports; to have them posted, set reports to on in .github/wake.yml"
	}
	return "for its reports, run gh wake report on the machine that ran it, which keeps its last 200 turns"
}

func (u Unseen) String() string {
	return "This machine has no record of " + prose.Plural(u.Turns, "turn") + " of " + string(u.Agent) + ": " +
		u.Where + "."
}
