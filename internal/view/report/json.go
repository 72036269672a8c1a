package report

import (
	"time"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
)

// JSON is the documented shape of a report. What is unknown is null, and an empty list is [].
type JSON struct {
	Agents     []agentJSON    `json:"agents"`
	Chains     []view.Chain   `json:"chains"`
	Cost       *costJSON      `json:"cost"`
	From       string         `json:"from"`
	Problems   []string       `json:"problems"`
	Deliveries []deliveryJSON `json:"pullRequests"`
	Repo       model.Repo     `json:"repo"`
	To         string         `json:"to"`
	Turns      int            `json:"turns"`
	Unanswered int            `json:"unansweredPulses"`
	Waiting    []view.Wait    `json:"waiting"`
	Wasted     []turnJSON     `json:"wastedTurns"`
	ToWake     delaysJSON     `json:"workToWake"`
}

type agentJSON struct {
	Name       model.Name            `json:"name"`
	Deliveries int                   `json:"pullRequests"`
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

type costJSON struct {
	Turns int           `json:"turns"`
	USD   model.Dollars `json:"usd"`
}

type deliveryJSON struct {
	Agent model.Name `json:"agent"`
	At    string     `json:"at"`
	Issue model.Ref  `json:"issue"`
	Item  model.Ref  `json:"item"`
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

type delaysJSON struct {
	Count   int    `json:"count"`
	Longest *int64 `json:"longestSeconds"`
	Median  *int64 `json:"medianSeconds"`
}

// JSON returns the report in that shape.
func (r Report) JSON() JSON {
	night := r.Night
	shape := JSON{
		Repo: r.Repo, From: stamp(night.From), To: stamp(night.To), Turns: night.Turns, Unanswered: night.Unanswered,
		Waiting: view.WaitsJSON(r.Waiting), Chains: view.ChainsJSON(r.Chains),
		Problems: append([]string{}, r.Problems...),
		Agents:   []agentJSON{}, Deliveries: []deliveryJSON{}, Wasted: []turnJSON{},
	}
	if delays := night.ToWake; delays.Count > 0 {
		shape.ToWake = delaysJSON{
			Count: delays.Count, Longest: new(seconds(delays.Longest)), Median: new(seconds(delays.Median)),
		}
	}
	if night.Priced > 0 {
		shape.Cost = &costJSON{Turns: night.Priced, USD: night.Cost}
	}
	for _, agent := range night.Agents {
		shape.Agents = append(shape.Agents, newAgentJSON(agent))
	}
	for _, d := range night.Deliveries {
		shape.Deliveries = append(shape.Deliveries, deliveryJSON{
			Agent: d.Agent, At: stamp(d.At), Issue: d.Issue, Item: d.Pull,
		})
	}
	for _, t := range night.Wasted {
		shape.Wasted = append(shape.Wasted, turnJSON{
			Agent: t.Agent, From: stamp(t.From), To: stamp(t.To), Item: t.Entry.Item, Kind: t.Entry.Kind,
			Outcome: t.Outcome, Why: t.Why(),
		})
	}
	return shape
}

func newAgentJSON(agent night.Agent) agentJSON {
	shape := agentJSON{
		Name: agent.Name, Deliveries: agent.Deliveries, Turns: agent.Turns, Wasted: agent.Wasted,
		Seconds: map[night.Doing]int64{}, Timeline: []stretchJSON{},
	}
	for _, s := range states {
		shape.Seconds[s.Doing] = seconds(agent.Spent(s.Doing))
	}
	for _, s := range agent.Timeline {
		shape.Timeline = append(shape.Timeline, stretchJSON{From: stamp(s.From), State: s.Doing, To: stamp(s.To)})
	}
	return shape
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func seconds(span time.Duration) int64 { return int64(span / time.Second) }
