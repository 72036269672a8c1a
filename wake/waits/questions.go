package waits

import (
	"fmt"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	shownOptionBytes = 80
	// No closing of an item ends a question that has none.
	unplacedShownFor = 7 * times.OneDay
)

// questions lists what agents have asked and nobody has answered.
func questions(w *world.World) (waits []model.Wait) {
	for _, work := range w.WorkWhere(func(r model.Work) bool { return len(r.Questions) > 0 || r.Parked != nil }) {
		open := list.Only(work.Questions, work.Waits)
		for _, q := range open {
			waits = append(waits, OfQuestion(work.Item, q))
		}
		// An earlier release kept only the reason.
		if len(open) == 0 && work.Parked != nil && work.Parked.Awaits == model.WaitQuestion {
			waits = append(waits, model.ParkingWait(work))
		}
	}
	for _, agent := range w.Roster().Members {
		for _, h := range w.State.Handoffs[agent.Name] {
			for _, text := range h.UnplacedQuestions() {
				if w.Age(h.At) < unplacedShownFor {
					waits = append(waits, OfQuestion(model.Ref{}, model.Inquiry{Agent: h.Agent, Text: text}))
				}
			}
		}
	}
	return waits
}

// OfQuestion words a question with its options, so that it can be answered from a terminal.
func OfQuestion(item model.Ref, q model.Inquiry) model.Wait {
	why := prose.Scrub(string(q.Agent) + " asks: " + q.Text)
	for i, option := range q.Options {
		why += fmt.Sprintf(" (%d) %s", i+1, prose.Cut(option, shownOptionBytes))
	}
	return withCure(model.Wait{Kind: model.WaitQuestion, Item: item, Agent: q.Agent, Why: why})
}

// plans lists the plans that wait for their approval.
func plans(w *world.World) (waits []model.Wait) {
	for _, chain := range w.Chains() {
		if chain.AwaitsApproval() {
			waits = append(waits, OfPlan(w, *chain))
		}
	}
	return waits
}

// OfPlan says what a proposed plan needs of a person.
func OfPlan(w *world.World, chain model.Chain) model.Wait {
	_, tasks := chain.Count()
	agent := w.Record(chain.Item).Owner
	why := fmt.Sprintf("%s proposes a plan of %s, which waits for approval", agent, prose.Plural(tasks, "task"))
	return withCure(model.Wait{Kind: model.WaitPlan, Item: chain.Item, Agent: agent, Why: why})
}
