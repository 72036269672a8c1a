package signals

import (
	"fmt"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// Worker returns the hosted agent whose workflow does the jobs that need no model, such as building the train.
func Worker(w *world.World) (model.Member, bool) {
	return list.Find(w.Roster().Members, func(m model.Member) bool {
		return m.HostedBy(model.HostedWorkflow) && m.Status == model.Active
	})
}

// CalledFor says for which job an agent's workflow was called, while no run has come for it. Such a call has no pulse.
func CalledFor(w *world.World, agent model.Member) string {
	if !agent.HostedBy(model.HostedWorkflow) {
		return ""
	} else if worker, _ := Worker(w); worker.Name != agent.Name {
		return ""
	}
	var called string
	note := func(lease model.Lease, job string) {
		if called == "" && lease.Machine == "" && w.Now.Before(lease.Until) {
			called = fmt.Sprintf("%s was called %s ago to %s", agent.Taker(), times.Short(w.Age(lease.At)), job)
		}
	}
	note(w.State.Landing.Lease, "prove a landing")
	for _, work := range w.WorkWhere(func(r model.Work) bool { return w.Now.Before(r.Lease.Until) }) {
		note(work.Lease, "prove "+work.Item.String())
	}
	note(w.State.Train.Lease, "build the train")
	return called
}
