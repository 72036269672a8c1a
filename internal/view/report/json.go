package report

import (
	"time"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
)

// JSON is the documented shape of a report. What is unknown is null, and an empty list is [].
type JSON struct {
	Agents      []agentJSON    `json:"agents"`
	Chains      []view.Chain   `json:"chains"`
	Cost        *costJSON      `json:"cost"`
	Flaky       int            `json:"flakyProofs"`
	From        string         `json:"from"`
	Landed      []landedJSON   `json:"landed"`
	Limits      []limitJSON    `json:"limits"`
	Problems    []string       `json:"problems"`
	Deliveries  []deliveryJSON `json:"pullRequests"`
	RecordsFrom string         `json:"recordsFrom"`
	Repo        model.Repo     `json:"repo"`
	Said        []saidJSON     `json:"reports"`
	Unseen      []Unseen       `json:"reportsElsewhere"`
	To          string         `json:"to"`
	Train       trainJSON      `json:"train"`
	Turns       int            `json:"turns"`
	Unanswered  int            `json:"unansweredPulses"`
	Waiting     []waitJSON     `json:"waiting"`
	Wasted      []turnJSON     `json:"wastedTurns"`
	ToWake      delaysJSON     `json:"workToWake"`
}

type agentJSON struct {
	Name       model.Name            `json:"name"`
	Deliveries int                   `json:"pullRequests"`
	Record     recordJSON            `json:"record"`
	Seconds    map[night.Doing]int64 `json:"seconds"`
	Timeline   []stretchJSON         `json:"timeline"`
	Turns      int                   `json:"turns"`
	Wasted     int                   `json:"wastedTurns"`
}

type stretchJSON struct {
	From  string      `json:"from"`
	State night.Doing `json:"state"`
	To    string      `json:"to"`
}

type waitJSON struct {
	Agent *model.Name    `json:"agent"`
	Cure  string         `json:"cure"`
	Item  *model.Ref     `json:"item"`
	Kind  model.WaitKind `json:"kind"`
	Why   string         `json:"why"`
}

type limitJSON struct {
	Agent model.Name `json:"agent"`
	From  string     `json:"from"`
	To    string     `json:"to"`
	Why   string     `json:"why"`
}

type costJSON struct {
	Turns int           `json:"turns"`
	USD   model.Dollars `json:"usd"`
}

type deliveryJSON struct {
	Agent model.Name `json:"agent"`
	At    string     `json:"at"`
	Issue model.Ref  `json:"issue"`
	Item  model.Ref  `json:"item"`
	Open  bool       `json:"open"`
	Proof *string    `json:"proof"`
}

type turnJSON struct {
	Agent   model.Name    `json:"agent"`
	From    string        `json:"from"`
	Item    model.Ref     `json:"item"`
	Kind    model.Kind    `json:"kind"`
	Outcome model.Outcome `json:"outcome"`
	To      string        `json:"to"`
	Why     string        `json:"why"`
}

type saidJSON struct {
	Agent model.Name `json:"agent"`
	At    string     `json:"at"`
	Item  model.Ref  `json:"item"`
	Text  string     `json:"text"`
}

type delaysJSON struct {
	Count   int    `json:"count"`
	Longest *int64 `json:"longestSeconds"`
	Median  *int64 `json:"medianSeconds"`
}

// JSON returns the report in that shape.
func (r Report) JSON() JSON {
	shape := JSON{
		Repo: r.Repo, From: stamp(r.Night.From), To: stamp(r.Night.To), Turns: r.Night.Turns,
		Unanswered: r.Night.Unanswered, Problems: view.OrEmpty(r.Problems), Flaky: r.Night.Flaky,
		Chains: view.ChainsJSON(r.Chains), RecordsFrom: stamp(r.Night.RecordsFrom),
		Waiting: view.Mapped(r.Waiting, func(w model.Wait) waitJSON {
			return waitJSON{view.OrNull(w.Agent), w.Cure, view.OrNull(w.Item), w.Kind, w.Why}
		}),
		Train:  trainJSON{view.TrainJSON(&r.Train), view.OrNull(r.landCommand())},
		Landed: view.Mapped(r.Night.Landed, newLandedJSON),
		Said:   view.Mapped(r.Said, func(s Said) saidJSON { return saidJSON{s.Agent, stamp(s.At), s.Item, s.Text} }),
		Unseen: view.OrEmpty(r.Unseen),
		Agents: view.Mapped(r.Night.Agents, newAgentJSON),
		Limits: view.Mapped(r.Night.Limits, func(l night.Limit) limitJSON {
			return limitJSON{l.Agent, stamp(l.From), stamp(l.To), l.Why}
		}),
		Deliveries: view.Mapped(r.Night.Deliveries, func(d night.Delivery) deliveryJSON {
			return deliveryJSON{d.Agent, stamp(d.At), d.Issue, d.Pull, d.Open, view.OrNull(d.Proof)}
		}),
		Wasted: view.Mapped(r.Night.Wasted, func(t night.Turn) turnJSON {
			return turnJSON{t.Agent, stamp(t.From), t.Entry.Item, t.Entry.Kind, t.Outcome, stamp(t.To), t.Why()}
		}),
	}
	if delays := r.Night.ToWake; delays.Count > 0 {
		shape.ToWake = delaysJSON{delays.Count, new(seconds(delays.Longest)), new(seconds(delays.Median))}
	}
	if r.Night.Priced > 0 {
		shape.Cost = &costJSON{r.Night.Priced, r.Night.Cost}
	}
	return shape
}

func newAgentJSON(agent night.Agent) agentJSON {
	shape := agentJSON{
		Name: agent.Name, Deliveries: agent.Deliveries, Turns: agent.Turns, Wasted: agent.Wasted,
		Seconds: map[night.Doing]int64{}, Record: newRecordJSON(agent.Record),
		Timeline: view.Mapped(agent.Timeline, func(s night.Stretch) stretchJSON {
			return stretchJSON{stamp(s.From), s.Doing, stamp(s.To)}
		}),
	}
	for _, s := range states {
		shape.Seconds[s.Doing] = seconds(agent.Spent(s.Doing))
	}
	return shape
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func seconds(span time.Duration) int64 { return int64(span / time.Second) }
