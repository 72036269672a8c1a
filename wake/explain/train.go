package explain

import (
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/world"
)

// TrainReport answers wake.Train.
type TrainReport struct {
	// ID and Head are those of the last train. They are empty while nothing is aboard.
	ID, Head string
	Base     string // the branch
	Pulls    []model.Assessment
	// All is what gh wake land --all would land.
	All []model.Ref
}

// Command lands this train, and nothing that boards later. It is empty while an obstacle keeps all of it from landing.
func (r *TrainReport) Command() string {
	if r.ID == "" || !slices.ContainsFunc(r.Pulls, func(a model.Assessment) bool {
		return a.Obstacle == "" && slices.Contains(r.All, a.Pull)
	}) {
		return ""
	}
	return "gh wake land --all --train " + r.ID
}

// Train says how the agents' open pull requests stand.
func Train(w *world.World) (_ *TrainReport, known bool) {
	report := &TrainReport{Base: evidence.BaseOf(w)}
	report.Pulls, known = landing.Pulls(w)
	if len(train.Aboard(w)) > 0 {
		report.ID, report.Head = w.State.Train.ID(), w.State.Train.Head
	}
	all, _ := landing.All(w, 0)
	report.All = list.Map(all, func(pull model.Pull) model.Ref { return pull.Ref })
	return report, known
}

// withLanding tells a person of the train, and advises them to land through it.
func withLanding(w *world.World, report *TrainReport, waits []model.Wait) (all []model.Wait) {
	byPull := map[model.Ref]model.Assessment{}
	for _, a := range report.Pulls {
		byPull[a.Pull] = a
	}
	ready := list.Only(report.All, func(ref model.Ref) bool { return byPull[ref].Landing+byPull[ref].Obstacle == "" })
	cars, _ := train.Cars(w)
	if unsure, red := w.State.Train.Unsure, w.State.Proofs.Red; unsure != "" && red == nil && len(cars) > 0 {
		all = append(all, model.Wait{Kind: model.WaitTrain, Why: unsure, Cure: "gh wake verify"})
	} else if report.ID != "" && len(ready) > 1 && (red == nil || red.Culprit == nil) {
		all = append(all, model.Wait{
			Kind: model.WaitTrain, Cure: report.Command(),
			Why: prose.Plural(len(ready), "pull request") + " are proven together, and ready to land",
		})
	}
	for _, wait := range waits {
		pull, _ := w.OpenPull(wait.Item)
		// A merge on GitHub would skip the test of all together.
		boards := len(w.Config.Verify) > 0 && train.WhyUnsettled(w, pull) == ""
		switch a := byPull[wait.Item]; {
		case a.Landing != "":
			wait.Why, wait.Cure = "it is to land, and "+a.Landing, "gh wake train"
		case a.State == model.PullProven && a.Obstacle == "" && (boards || a.Moved || len(a.StandsOn) > 0):
			below := stack.Below(w, a.StandsOn...)
			wait.Cure = model.LandCommand(list.With(below, a.Pull))
			if boards && !a.Aboard {
				wait.Why += "; it has not boarded the train yet"
			}
			if why := landing.WhyNamingFails(w, below); why != "" {
				wait.Why, wait.Cure = wait.Why+", but "+why, "gh wake train"
			}
		case stack.StandingOf(w, wait.Item).Waits != "":
			wait.Cure = "gh wake retry " + wait.Item.String()
		case a.State == model.PullUnproven && world.Unheard(w, pull) == "":
			if landing.ByName(w, pull) != "" { // the walk shows its diff first
				wait.Why, wait.Cure = wait.Why+"; read it, as it lands only when it is named", "gh wake land"
			}
		}
		all = append(all, wait)
	}
	return all
}

// assessmentOf returns how one of the agents' pull requests stands, also on its way to the base.
func assessmentOf(w *world.World, pull model.Ref) model.Assessment {
	all, _ := landing.Pulls(w)
	a, _ := list.Find(all, func(a model.Assessment) bool { return a.Pull == pull })
	return a
}

// readyToLand reports whether a pull request lacks only a person's word.
func readyToLand(w *world.World, pull model.Ref) bool {
	a := assessmentOf(w, pull)
	return pull.Repo == w.Home && a.State == model.PullProven && a.Landing+a.Obstacle == "" &&
		landing.WhyNamingFails(w, stack.Below(w, a.StandsOn...)) == ""
}
