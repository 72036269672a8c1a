package signals

import (
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	recallFirstGap = time.Hour
	recallMaxGap   = 24 * time.Hour
	RecallGiveUp   = 7 * 24 * time.Hour
)

// UnansweredRecall returns an agent's recall unless it has shown up since.
func UnansweredRecall(w *world.World, name model.Name) *model.Recall {
	recall := w.State.Agents[name].Recall
	if recall == nil || !model.ClearlyBefore(world.LastOwn(w, name).At, recall.Since) {
		return nil
	}
	return recall
}

// Participation returns an agent's status in the config, unless it has become unreachable.
func Participation(w *world.World, agent model.Member) model.Participation {
	if stored := w.State.Agents[agent.Name].Recall; agent.Status == model.Active && stored != nil && stored.GaveUp &&
		UnansweredRecall(w, agent.Name) != nil {
		return model.Unreachable
	}
	return agent.Status
}

// MayRecall says whether an agent that is not active may be woken all the same.
func MayRecall(w *world.World, agent model.Member, active Signal) Signal {
	switch recall := UnansweredRecall(w, agent.Name); {
	case !agent.Routed:
		return No("departed: %s, and no bridge runs it",
			active.Evidence).When("it acts, a writer calls on it, or it joins a machine")
	case !w.Config.Recall:
		return No("not active (%s), and recall is off", active.Evidence).When("it acts, or a writer calls on it")
	case recall != nil && w.Now.Before(recall.NextAt):
		return No("%s unanswered; the next waits %s", prose.Plural(recall.Count, "recall"),
			times.Until(recall.NextAt)).Until(recall.NextAt)
	}
	return Yes("recalled (%s)", active.Evidence)
}

// NextRecall returns an agent's recall after one more pulse.
func NextRecall(w *world.World, name model.Name) *model.Recall {
	next := model.Recall{Since: w.Now}
	if recall := UnansweredRecall(w, name); recall != nil {
		next = *recall
	}
	next.Count++
	next.NextAt = w.Now.Add(times.Doubled(recallFirstGap, recallMaxGap, next.Count))
	return &next
}
