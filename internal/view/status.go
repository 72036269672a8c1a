package view

import (
	"cmp"
	"fmt"
	"slices"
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
		Pulls:  Mapped(report.Pulls, pullJSON),
		Chains: ChainsJSON(report.Chains),
		Hints:  Mapped(overview.Hints, func(h chain.Hint) statusHint { return statusHint(h) }),
	}
}

// Status shows what waits for a person, then agents, claims and accounts. In a
// pipe, each line starts with what it is about.
func (s Screen) Status(overview *explain.OverviewReport) error {
	report := overview.Status
	err := cmp.Or(
		s.section("waiting", "WAITS FOR YOU | KIND | WHY | NEXT STEP", Mapped(report.Waiting, s.waitRow)),
		s.section("agent", "AGENT | STATE | WHY", Mapped(report.Agents, func(a signals.AgentStatus) []string {
			verdict, _ := a.VerdictIn(overview.Verdicts)
			return s.agentRow(a.Name, a.Word(overview.Verdicts), a.Standing(overview.Verdicts), verdict)
		})),
		s.section("pull", pullHeader, Mapped(report.Pulls, s.pullRow)),
		s.section("chain", "CHAIN | ISSUE | STATE | PROGRESS | NOW", Mapped(report.Chains, s.chainRow)),
		s.section("claim", "CLAIM | AGENT | KIND | AGE", Mapped(report.Claims, func(w model.Work) []string {
			age := times.Short(max(0, report.Now.Sub(w.Claim.TakenAt)))
			return s.titled(0, w.Title, w.Item.String(), string(w.Claim.Agent), string(w.Claim.Kind), age)
		})),
		s.section("account", "ACCOUNT | TURNS | ROOM | AGENTS", accountRows(report)),
	)
	if err != nil {
		return err
	}
	for _, hint := range overview.Hints {
		s.Remark("%s looks like a chain, as %s; for a draft, run: gh wake chain suggest %d", hint.Item, hint.Why,
			hint.Item.Number)
	}
	s.Remark("%s", overview.Queue.Census.Describe(overview.Queue.Release))
	return nil
}

// section prints one table of status, unless it is empty.
func (s Screen) section(kind, header string, rows [][]string) error {
	if len(rows) == 0 {
		return nil
	}
	if !s.Terminal {
		for i, row := range rows {
			rows[i] = slices.Insert(row, 0, kind)
		}
	}
	defer s.gap()
	return s.table(header, rows)
}

func (s Screen) waitRow(w model.Wait) []string {
	return s.titled(0, w.Title, w.Subject(), string(w.Kind), w.Reason(s.Clock), w.Cure)
}

func accountRows(report *explain.StatusReport) [][]string {
	users := map[model.Account][]string{}
	for _, agent := range report.Agents {
		users[agent.Account] = append(users[agent.Account], string(agent.Name))
	}
	return Mapped(report.Accounts, func(a explain.AccountStatus) []string {
		return []string{
			string(a.Name), fmt.Sprint(a.Running, " running"), fmt.Sprint(a.Free, " free"),
			strings.Join(users[a.Name], ", "),
		}
	})
}
