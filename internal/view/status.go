package view

import (
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
)

// Status is the JSON of status.
type Status struct {
	Waiting  []statusWait    `json:"waiting"`
	Agents   []statusAgent   `json:"agents"`
	Accounts []statusAccount `json:"accounts"`
	Claims   []statusClaim   `json:"claims"`
	Parked   []statusParked  `json:"parked"`
	Pulls    []Pull          `json:"pulls"`
	Chains   []Chain         `json:"chains"`
	Hints    []statusHint    `json:"chainSuggestions"`
}

type statusWait struct {
	Kind   model.WaitKind `json:"kind"`
	Item   *model.Ref     `json:"item"`
	Agent  *model.Name    `json:"agent"`
	Reason string         `json:"reason"`
	Cure   string         `json:"cure"`
}

type statusAgent struct {
	Name        model.Name          `json:"name"`
	Family      *string             `json:"family"`
	Login       *model.Login        `json:"login"`
	Account     model.Account       `json:"account"`
	Status      model.Participation `json:"status"`
	Phase       signals.Phase       `json:"phase"`
	Detail      string              `json:"detail"`
	Routes      []model.Route       `json:"routes"`
	Holds       []statusHold        `json:"holds"`
	Pulse       *model.Pulse        `json:"pulse"`
	LastOutcome *model.Outcome      `json:"lastOutcome"`
}

type statusHold struct {
	Author    model.Author `json:"author"`
	Cause     model.Cause  `json:"cause"`
	Reason    string       `json:"reason"`
	ExpiresAt *time.Time   `json:"expiresAt"`
}

type statusAccount struct {
	Name    model.Account `json:"name"`
	Running int           `json:"running"`
	Free    int           `json:"free"`
}

type statusClaim struct {
	Item       model.Ref  `json:"item"`
	Agent      model.Name `json:"agent"`
	Kind       model.Kind `json:"kind"`
	Generation int64      `json:"generation"`
	TakenAt    time.Time  `json:"takenAt"`
}

type statusHint struct {
	Item model.Ref `json:"item"`
	Why  string    `json:"reason"`
}

type statusParked struct {
	Item   model.Ref `json:"item"`
	Reason string    `json:"reason"`
}

// StatusJSON returns the JSON of status.
func StatusJSON(overview *explain.OverviewReport) Status {
	report := overview.Status
	return Status{
		Waiting: Mapped(report.Waiting, func(w model.Wait) statusWait {
			return statusWait{w.Kind, OrNull(w.Item), OrNull(w.Agent), w.Why, w.Cure}
		}),
		Agents: Mapped(report.Agents, func(a signals.AgentStatus) statusAgent {
			return statusAgent{
				Name: a.Name, Family: OrNull(a.Family), Login: OrNull(a.Login), Account: a.Account, Status: a.Status,
				Phase: a.Phase, Detail: a.Standing(overview.Verdicts), Routes: OrEmpty(a.Routes),
				Pulse: a.Pulse, LastOutcome: OrNull(a.LastOutcome),
				Holds: Mapped(a.Holds, func(h model.Hold) statusHold {
					return statusHold{h.Author, h.Cause, h.Reason, OrNull(whole(h.ExpiresAt))}
				}),
			}
		}),
		Accounts: Mapped(report.Accounts, func(a explain.AccountStatus) statusAccount { return statusAccount(a) }),
		Claims: Mapped(report.Claims, func(w model.Work) statusClaim {
			return statusClaim{w.Item, w.Claim.Agent, w.Claim.Kind, w.Claim.Generation, whole(w.Claim.TakenAt)}
		}),
		Parked: Mapped(report.Parked, func(w model.Work) statusParked { return statusParked{w.Item, w.Parked.Reason} }),
		Pulls:  PullsJSON(report.Pulls),
		Chains: ChainsJSON(report.Chains),
		Hints:  Mapped(overview.Hints, func(h chain.Hint) statusHint { return statusHint(h) }),
	}
}

// Status shows what waits for a person, then agents, claims and accounts. In a
// pipe, each line starts with what it is about.
func (s Screen) Status(overview *explain.OverviewReport) error {
	report := overview.Status
	sections := []struct {
		kind   string
		header []string
		rows   [][]string
	}{
		{"waiting", []string{"WAITS FOR YOU", "KIND", "WHY", "NEXT STEP"},
			Mapped(report.Waiting, func(w model.Wait) []string {
				return s.titled([]string{w.Subject(), string(w.Kind), w.Reason(s.Clock), w.Cure}, 0, w.Title)
			})},
		{"agent", []string{"AGENT", "STATE", "WHY"}, Mapped(report.Agents, func(a signals.AgentStatus) []string {
			verdict, _ := a.VerdictIn(overview.Verdicts)
			why := s.Clock.Reword(a.Standing(overview.Verdicts))
			return s.withNext([]string{string(a.Name), a.Word(overview.Verdicts), why}, verdict)
		})},
		{"pull", pullHeader, Mapped(report.Pulls, s.pullRow)},
		{"chain", []string{"CHAIN", "ISSUE", "STATE", "PROGRESS", "NOW"}, Mapped(report.Chains, s.chainRow)},
		{"claim", []string{"CLAIM", "AGENT", "KIND", "AGE"}, Mapped(report.Claims, func(w model.Work) []string {
			return s.titled([]string{
				w.Item.String(), string(w.Claim.Agent), string(w.Claim.Kind),
				times.Short(max(0, report.Now.Sub(w.Claim.TakenAt))),
			}, 0, w.Title)
		})},
		{"account", []string{"ACCOUNT", "TURNS", "ROOM", "AGENTS"},
			Mapped(report.Accounts, func(a explain.AccountStatus) []string {
				var users []string
				for _, agent := range report.Agents {
					if agent.Account == a.Name {
						users = append(users, string(agent.Name))
					}
				}
				return []string{
					string(a.Name), fmt.Sprint(a.Running, " running"), fmt.Sprint(a.Free, " free"),
					strings.Join(users, ", "),
				}
			})},
	}
	shown := 0
	for _, section := range sections {
		if len(section.rows) == 0 {
			continue
		}
		if !s.Terminal {
			section.rows = Mapped(section.rows, func(row []string) []string {
				return append([]string{section.kind}, row...)
			})
		} else if shown > 0 {
			_, _ = fmt.Fprintln(s.Out)
		}
		shown++
		if err := s.table(section.header, section.rows); err != nil {
			return err
		}
	}
	if s.Terminal && shown > 0 {
		_, _ = fmt.Fprintln(s.Out)
	}
	for _, hint := range overview.Hints {
		s.Remark("%s looks like a chain, as %s; for a draft, run: gh wake chain suggest %d", hint.Item, hint.Why,
			hint.Item.Number)
	}
	s.Remark("%s", overview.Queue.Census.Describe(overview.Queue.Release))
	return nil
}
