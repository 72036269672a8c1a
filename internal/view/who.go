package view

import (
	"time"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

// Who is the JSON of who.
type Who struct {
	GeneratedAt time.Time  `json:"generatedAt"`
	Agents      []whoAgent `json:"agents"`
}

type whoAgent struct {
	Name          model.Name          `json:"name"`
	Family        *string             `json:"family"`
	Participation model.Participation `json:"participationStatus"`
	Online        bool                `json:"online"`
	Presence      explain.Presence    `json:"signalStatus"`
	Signals       struct {
		ActivityRecency *recency `json:"activityRecency"`
	} `json:"signals"`
}

type recency struct {
	LastActivityAt time.Time `json:"lastActivityAt"`
	AgeMs          int64     `json:"ageMs"`
	Fresh          bool      `json:"fresh"`
}

// WhoJSON returns the JSON of who.
func WhoJSON(report *explain.WhoReport) Who {
	return Who{whole(report.GeneratedAt), Mapped(report.Agents, func(p explain.AgentPresence) whoAgent {
		agent := whoAgent{
			Name: p.Name, Family: OrNull(p.Family), Participation: p.Participation,
			Online: p.Presence == explain.Online, Presence: p.Presence,
		}
		if !p.LastActivity.IsZero() {
			agent.Signals.ActivityRecency = &recency{whole(p.LastActivity), p.Age.Milliseconds(), p.Fresh}
		}
		return agent
	})}
}

// Who shows who is online.
func (s Screen) Who(report *explain.WhoReport) error {
	return s.table("AGENT | FAMILY | SIGNAL | STATE | LAST ACTIVITY",
		Mapped(report.Agents, func(p explain.AgentPresence) []string {
			return []string{string(p.Name), p.Family, string(p.Presence), string(p.Shown), p.Evidence}
		}))
}
