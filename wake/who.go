package wake

import (
	"strings"
	"time"
)

// Presence says how recently an agent was seen.
type Presence string

// The presences.
const (
	Online  Presence = "online"
	Offline Presence = "offline"
	Dark    Presence = "dark" // no activity that the caller can see
)

// Who asks who is online. It is advisory and gates nothing. It sets [Plan.Who].
type Who struct {
	Family string
}

// WhoReport answers [Who].
type WhoReport struct {
	GeneratedAt time.Time
	Agents      []AgentPresence
}

// AgentPresence is one agent's line of a [WhoReport].
type AgentPresence struct {
	Name          Name
	Family        string
	Participation Participation
	Presence      Presence
	LastActivity  time.Time // zero if none
	Age           time.Duration
	Fresh         bool
	Evidence      string
}

func (c Who) apply(d *decision) error {
	report := &WhoReport{GeneratedAt: d.Now}
	for _, agent := range d.roster().members {
		if c.Family != "" && !strings.EqualFold(c.Family, agent.Family) {
			continue
		}
		line := AgentPresence{Name: agent.Name, Family: agent.Family, Participation: d.participation(agent), Presence: Dark, Evidence: "no activity seen"}
		if last := d.lastOwn(agent.Name); !last.at.IsZero() {
			line.LastActivity, line.Age, line.Evidence = last.at, d.age(last.at), d.ago(last)
			line.Presence, line.Fresh = Offline, line.Age <= d.Config.Windows.Online
		} else if !d.traced(agent.Name) {
			line.Evidence = "its activity could not be read"
		}
		if line.Participation != Active {
			line.Presence = Offline
		} else if line.Fresh {
			line.Presence = Online
		}
		report.Agents = append(report.Agents, line)
	}
	d.plan.Who = report
	return nil
}
