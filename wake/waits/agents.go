package waits

import (
	"fmt"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// ofAgent says what an agent needs of a person. It is the zero wait if nothing.
func ofAgent(w *world.World, agent model.Member) model.Wait {
	state, holds, leads := w.State.Agents[agent.Name], signals.Holds(w, agent), agent.Leader == agent.Name
	setup, needsSetup := list.Find(holds, func(h model.Hold) bool { return h.Cause == model.CauseSetup })
	hold, held := list.Find(state.Holds, func(h model.Hold) bool { return h.ExpiresAt.IsZero() })
	if !held && leads {
		hold, held = list.Find(holds, model.Hold.OutlastsANight)
	}
	switch _, zoned := w.State.HoursOf(w.Config, agent.Agent); {
	case agent.Status != model.Active:
	case needsSetup && !leads: // its leader stands for it
	case needsSetup:
		return model.Wait{Kind: model.WaitSetup, Agent: agent.Name, Why: setup.Reason, Cure: "gh wake doctor"}
	case held:
		return withCure(model.Wait{Kind: model.WaitHold, Agent: agent.Name, Why: hold.String()})
	case !zoned && leads:
		return model.Wait{Kind: model.WaitSetup, Agent: agent.Name, Why: signals.NoZone, Cure: signals.NoZoneCure}
	case state.Pulse.Live():
	case state.Unanswered || state.Pulse.Waiting() && !w.Now.Before(state.Pulse.ExpiresAt):
		return agent.Silence()
	case state.LastOutcome == model.NoSend:
		return muteComposer(w, agent.Name)
	}
	return model.Wait{}
}

// muteComposer is the wait of an agent whose composer turns work down without saying so.
func muteComposer(w *world.World, name model.Name) model.Wait {
	var reasons []string
	for _, work := range w.WorkWhere(func(r model.Work) bool { return len(r.Declines) > 0 }) {
		for _, decline := range work.Declines {
			if decline.Agent == name && decline.Mute {
				reasons = append(reasons, decline.Reason)
			}
		}
	}
	if len(reasons) == 0 {
		return model.Wait{}
	}
	why := fmt.Sprintf("its composer gave no verdict on %s (%s); mend it and join again, or remove it",
		prose.Plural(len(reasons), "item"), reasons[0])
	return model.Wait{
		Kind: model.WaitComposer, Agent: name, Why: why, Cure: fmt.Sprintf("gh wake join %s --compose ''", name),
	}
}
