package explain

import (
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Presence says how recently an agent was seen.
type Presence string

// The presences.
const (
	Online  Presence = "online"
	Offline Presence = "offline"
	Dark    Presence = "dark" // no activity that the caller can see
)

// WhoReport answers wake.Who.
type WhoReport struct {
	GeneratedAt time.Time
	Agents      []AgentPresence
}

// AgentPresence is one agent's line of a [WhoReport].
type AgentPresence struct {
	Name          model.Name
	Family        string
	Participation model.Participation
	Shown         signals.Phase
	Presence      Presence
	LastActivity  time.Time // zero if none
	Age           time.Duration
	Fresh         bool
	Evidence      string
}

// Who says how recently each agent, or each of one family, was seen.
func Who(w *world.World, family string) *WhoReport {
	report := &WhoReport{GeneratedAt: w.Now}
	for _, agent := range w.Roster().Members {
		if family != "" && !strings.EqualFold(family, agent.Family) {
			continue
		}
		line := AgentPresence{
			Name: agent.Name, Family: agent.Family, Participation: signals.Participation(w, agent), Presence: Dark,
			Shown: signals.StatusOf(w, agent).Shown, Evidence: "no activity seen",
		}
		if last := world.LastOwn(w, agent.Name); !last.At.IsZero() {
			line.LastActivity, line.Age, line.Evidence = last.At, w.Age(last.At), signals.Ago(w, last)
			line.Presence, line.Fresh = Offline, line.Age <= w.Config.Windows.Online
		} else if !world.Traced(w, agent.Name) {
			line.Evidence = "its activity could not be read"
		}
		if line.Participation != model.Active {
			line.Presence = Offline
		} else if line.Fresh {
			line.Presence = Online
		}
		report.Agents = append(report.Agents, line)
	}
	return report
}
