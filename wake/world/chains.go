package world

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Chains returns the stored chains. Changing one changes the state.
func (w *World) Chains() (all []*model.Chain) {
	for i := range w.State.Chains {
		all = append(all, &w.State.Chains[i])
	}
	return all
}

// PlaceOf finds an issue in a chain. An ended chain lets go of the issues that it did not make.
func PlaceOf(w *World, ref model.Ref) (model.Place, bool) {
	indexChains(w)
	p, found := w.placed[ref]
	return p, found
}

// ClosedByChain finds an issue that gh-wake closes for a chain that has ended.
func ClosedByChain(w *World, ref model.Ref) (model.Place, bool) {
	indexChains(w)
	p, found := w.closed[ref]
	return p, found
}

// indexChains goes through the chains once. A wave that is its own only task counts as the task, which comes later.
func indexChains(w *World) {
	if w.placed != nil {
		return
	}
	w.placed, w.closed = map[model.Ref]model.Place{}, map[model.Ref]model.Place{}
	for _, chain := range w.Chains() {
		for _, p := range chain.Places() {
			node := p.Node()
			if !node.Item.IsZero() &&
				(!chain.Ended() || node.Made && (!node.Stage.Done() || node.Code == model.CodeWaveDropped)) {
				w.placed[node.Item] = p
			}
			if chain.Ended() && node.Stage == model.StageComplete && (p.Task == nil || node.Made) {
				w.closed[node.Item] = p
			} else if p.Task != nil {
				delete(w.closed, node.Item)
			}
		}
	}
}

// TaskOf finds the task that an issue is, in a chain that has not ended.
func TaskOf(w *World, ref model.Ref) (model.Place, bool) {
	p, _ := PlaceOf(w, ref)
	return p, p.Task != nil && !p.Chain.Ended()
}

// WithChain returns a page with its chain as that stands now.
func WithChain(w *World, page model.ChainPage) model.ChainPage {
	if chain, ok := list.Newest(w.State.Chains, func(c model.Chain) bool { return c.Run == page.Run }); ok {
		page.Chain = chain.Clone()
	}
	return page
}

// InUnfinishedPlan reports whether a parked issue was filed for a plan that no person has been shown yet.
func InUnfinishedPlan(w *World, work model.Work) bool {
	return !work.Parked.PlanOf.IsZero() && w.Record(work.Parked.PlanOf).Planning.UnderWay()
}
