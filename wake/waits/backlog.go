package waits

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// LeftBehindShownFor covers a weekend.
const LeftBehindShownFor = 3 * times.OneDay

const shownLeftBehind = 10

// OfRelease lists what the last release has left behind, and the offer of the next.
func OfRelease(w *world.World) (waits []model.Wait) {
	mark := w.State.Team.Release
	if left := mark.Left; len(left.Items)+left.More > 0 && w.Age(mark.Since) < LeftBehindShownFor {
		count, names := len(left.Items)+left.More, list.Map(list.Head(left.Items, shownLeftBehind), model.Ref.String)
		if more := count - len(names); more > 0 {
			names = append(names, fmt.Sprintf("%d not named here", more))
		}
		waits = append(waits, model.Wait{
			Kind: model.WaitLeftBehind, Cure: model.LeftBehindCure,
			Why: fmt.Sprintf("the release is now %s, and %s left %s behind: %s", mark.Title, left.Title,
				prose.Plural(count, "open issue"), strings.Join(names, ", ")),
		})
	}
	if mark.Next != "" && !w.Config.Backlog.NextRelease {
		waits = append(waits, model.Wait{
			Kind: model.WaitNextRelease, Cure: model.NextReleaseCure,
			Why: fmt.Sprintf("%s has nothing that an agent can take; the next release is %s", mark.Title, mark.Next),
		})
	}
	return waits
}

func routineWaits(w *world.World) []model.Wait {
	stuck := list.Only(w.State.Team.Routines, func(run model.RoutineRun) bool { return run.Problem != "" })
	return list.Map(stuck, model.RoutineRun.Wait)
}
