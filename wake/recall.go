package wake

import "time"

const (
	recallFirstGap = time.Hour
	recallMaxGap   = 24 * time.Hour
	recallGiveUp   = 7 * 24 * time.Hour
)

// Recall tracks the recall pulses that an agent has not answered.
type Recall struct {
	Since  time.Time `json:"since"`
	Count  int       `json:"count"`
	NextAt time.Time `json:"nextAt"`
	GaveUp bool      `json:"gaveUp,omitempty"`
}

// cancelled takes the latest recall back, so that the next need not wait for it.
func (r *Recall) cancelled(now time.Time) *Recall {
	if r == nil || r.Count <= 1 {
		return nil
	}
	return &Recall{Since: r.Since, Count: r.Count - 1, NextAt: now}
}

// unansweredRecall returns an agent's recall unless it has shown up since.
func (d *decision) unansweredRecall(name Name) *Recall {
	recall := d.state.Agents[name].Recall
	if recall == nil || !d.lastOwn(name).at.Before(recall.Since.Add(-clockSlack)) {
		return nil
	}
	return recall
}

func (d *decision) participation(agent member) Participation {
	if stored := d.state.Agents[agent.Name].Recall; agent.Status == Active && stored != nil && stored.GaveUp && d.unansweredRecall(agent.Name) != nil {
		return Unreachable
	}
	return agent.Status
}

// mayRecall says whether an agent that is not active may be woken all the same.
func (d *decision) mayRecall(agent member, active Signal) Signal {
	switch recall := d.unansweredRecall(agent.Name); {
	case !agent.routed:
		return no("departed: %s, and no bridge runs it", active.Evidence).when("it acts, a writer calls on it, or it joins a machine")
	case !d.Config.Recall:
		return no("not active (%s), and recall is off", active.Evidence).when("it acts, or a writer calls on it")
	case recall != nil && d.Now.Before(recall.NextAt):
		return no("%s unanswered; the next goes out at %s", plural(recall.Count, "recall"), stamp(recall.NextAt)).until(recall.NextAt)
	}
	return yes("recalled (%s)", active.Evidence)
}

func (d *decision) nextRecall(name Name) *Recall {
	next := Recall{Since: d.Now}
	if recall := d.unansweredRecall(name); recall != nil {
		next = *recall
	}
	next.Count++
	next.NextAt = d.Now.Add(doubled(recallFirstGap, recallMaxGap, next.Count))
	return &next
}

// settleRecall forgets a recall that was answered, and gives up on one that
// never was.
func (d *decision) settleRecall(name Name) {
	state := d.state.Agents[name]
	if state.Recall == nil || !d.traced(name) {
		return
	}
	switch recall := d.unansweredRecall(name); {
	case recall == nil:
		state.Recall = nil
		d.putAgent(name, state)
	case !recall.GaveUp && d.age(recall.Since) >= recallGiveUp:
		gaveUp := *recall
		gaveUp.GaveUp, state.Recall = true, &gaveUp
		d.putAgent(name, state)
		d.log(Event{Type: EventUnreachable, Agent: name, Detail: plural(recall.Count, "recall") + " unanswered"})
	}
}
