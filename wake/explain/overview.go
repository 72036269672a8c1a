package explain

import (
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// OverviewReport answers wake.Overview.
type OverviewReport struct {
	Status *StatusReport
	Queue  *QueueReport // the backlog that anyone could pick up
	Hints  []chain.Hint
	// Verdicts has one for each of Status.Agents, in the same order. Wake means
	// that the next tick will wake the agent.
	Verdicts []signals.AgentVerdict
}

// VerdictIn returns a tick's verdict on an agent, or says why the tick has none.
func VerdictIn(w *world.World, report *deal.TickReport, agent model.Member) signals.AgentVerdict {
	if own, has := list.Find(report.Agents, func(v signals.AgentVerdict) bool { return v.Name == agent.Name }); has {
		return own
	}
	s := deal.SeatOf(w, agent)
	s.Verdict.Queue = work.Queue(w, agent, work.FirstPart(w, deal.PulseEntries))
	why := s.Gate
	switch {
	case report.WhyNobody != "":
		why = signals.No("%s", report.WhyNobody).When("the targets change")
	case why.On && w.State.Agents[agent.Name].Unanswered:
		why = signals.No("%s, and it is not among the targets here", agent.Silence().Why).When("its own bridge runs")
	case why.On:
		why = signals.No("it is not among the targets here").
			When("its own bridge, or a tick with --target " + string(agent.Name) + ", runs")
	}
	s.Verdict.Explain(why)
	return s.Verdict
}

// WhileConfigIsWrong is the verdict on an agent that no tick can give.
func WhileConfigIsWrong(w *world.World, agent model.Member) signals.AgentVerdict {
	seat := deal.SeatOf(w, agent)
	if seat.Verdict.Explain(seat.Gate); seat.Gate.On {
		seat.Verdict.Explain(signals.No("nobody is woken while the config is wrong").When("it is mended"))
	}
	return seat.Verdict
}
