package waits

import (
	"strconv"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// MaxBuildFailures is how often the making of a chain's issues may fail before a person must look.
const MaxBuildFailures = 5

// chainWaits lists what in the chains needs a person. A failed task is among the parked items.
func chainWaits(w *world.World) (waits []model.Wait) {
	add := func(item model.Ref, why, cure string) {
		waits = append(waits, model.Wait{Kind: model.WaitChain, Item: item, Why: why, Cure: cure})
	}
	for _, chain := range w.Chains() {
		if chain.Ended() || chain.AwaitsApproval() {
			continue
		}
		name := "the chain " + chain.Name
		if chain.Code == model.CodeRootClosed {
			add(chain.Item, name+" is paused: "+chain.Why, "gh issue reopen "+strconv.Itoa(chain.Item.Number))
		}
		if chain.Build != nil && chain.Build.Failures >= MaxBuildFailures {
			add(chain.Item, name+" "+chain.Why, "gh wake chain start "+chain.Name)
		}
		for _, p := range chain.Places()[1:] {
			switch node := p.Node(); {
			case node.Asked && node.OpenedAt.IsZero() && !node.Approved && !node.Stage.Done():
				waits = append(waits, withCure(model.Wait{
					Kind: model.WaitApproval, Item: node.Item, Why: p.String() + " waits for a writer's approval",
				}))
			case node.Code == model.CodeClosedInstead && node.OpenedAt.IsZero():
				add(node.Item, p.String()+" "+node.Why, "gh wake chain dispatch "+p.String())
			case p.Task != nil && p.Task.Waiting && node.Code != model.CodeAllBusy:
				add(node.Item, p.String()+" has not started: "+node.Why, "gh wake why "+node.Item.String())
			}
		}
	}
	return waits
}
