package work

import (
	"cmp"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/workflow"
	"example.com/gh-wake/wake/world"
)

// Exposure says why an agent may not start a turn whose commits would be pushed. It is nil if it may.
func Exposure(w *world.World, agent model.Member, entry model.Entry) *model.Exposed {
	if w.Config.CISecrets || entry.Lock().Duty != model.DutyWork || agent.HostedBy(model.HostedCopilot) ||
		entry.Kind == model.KindPlan {
		return nil
	}
	work := w.Work(entry.Lock())
	at := model.Exposed{Item: entry.Item, Branch: cmp.Or(work.Branch, model.BranchOf(entry.Item))}
	if entry.Item.Repo == w.Home {
		at.Base = w.Config.Base
	}
	if pull, open := w.OpenPull(entry.Item); open {
		at.Branch, at.Base = pull.Head, pull.Base
	}
	return CheckWorkflows(w, at)
}

// ExposedSinceDealt takes the dealer's word for default permissions that this token cannot see.
// Otherwise an admin's tick would deal the entry again each time that it is dropped here.
func ExposedSinceDealt(w *world.World, agent model.Member, entry model.Entry) bool {
	found := Exposure(w, agent, entry)
	workflows, _ := model.FactOf(w.Snapshot, model.WorkflowsOf{Repo: entry.Item.Repo}).Get()
	return found != nil && (!found.ByDefault || workflows.DefaultToken == model.TokenWrites)
}

// CheckWorkflows returns what the workflows would give to a branch, or nil if they give it nothing.
func CheckWorkflows(w *world.World, at model.Exposed) *model.Exposed {
	repo := at.Item.Repo
	workflows, known := world.Ask(w, model.WorkflowsOf{Repo: repo}, w.Began.Add(-world.FeedMaxAge))
	all := workflow.ExposuresOf(workflows, at.Branch, at.Base)
	switch {
	case model.FactOf(w.Snapshot, model.WorkflowsOf{Repo: repo}).ReadAt().IsZero():
		return nil // this plan is void, and going on finds the rest of what it needs
	case !known:
		at.Why, at.Cure, at.Unknown = "the workflows of "+string(repo)+" could not be read",
			"try again, or "+model.CISecretsCure, true
	case len(all) == 0:
		return nil
	default:
		at.Why, at.Cure, at.ByDefault = all.String(), all.Cure(), all.ByDefault()
		if repo != w.Home {
			at.Why = "in " + string(repo) + ", " + at.Why
		}
	}
	return &at
}

// ExposedSignal is why an agent is not woken for work whose CI would get secrets.
func ExposedSignal(e model.Exposed) signals.Signal {
	return signals.No("no turn that builds starts, as %s; %s", e.Why, e.Cure).
		When("the config says ci-secrets: allow, or the workflow changes")
}

// ExposureWaits lists what ticks have found.
func ExposureWaits(w *world.World) (waits []model.Wait) {
	for _, record := range w.State.Team.Exposed {
		if !record.Lifted && !w.Config.CISecrets {
			waits = append(waits, record.Wait())
		}
	}
	return waits
}
