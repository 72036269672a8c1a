package turns

import (
	"fmt"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// SettlePulse ends a pulse that nobody took, or whose turn is overdue.
func SettlePulse(l *ledger.Ledger, name model.Name) {
	switch pulse := l.PulseOf(name); {
	case pulse == nil:
	case pulse.Waiting():
		if !l.Now.Before(pulse.ExpiresAt) {
			expire(l, name, *pulse)
		}
	case pulse.WithCopilot():
		followCopilot(l, *pulse)
	case l.Now.After(pulse.OverdueAt(l.Config.Limits)):
		lost := model.Receipt{Outcome: model.Lost, Detail: "its bridge sent no receipt"}
		if pulse.Dispatch != nil {
			lost.Detail, lost.Stopped = "its run sent no receipt, so it was killed or timed out", true
		} else if pulse.StartedAt.IsZero() {
			lost.Detail = "its turn did not start within " + times.Short(model.StartDeadline)
		}
		closeTurn(l, *pulse, lost)
	}
}

func expire(l *ledger.Ledger, name model.Name, pulse model.Pulse) {
	if pulse.Dispatch != nil {
		why := fmt.Sprintf("its pulse waited in vain for %s; see: %s", pulse.Dispatch,
			model.RunsCommand(pulse.Dispatch.Workflow))
		ledger.EndPulse(l, name, model.Expired, why)
		ledger.BackOffSince(l, pulse.ExpiresAt, name, model.Expired, why)
		return
	}
	ledger.EndPulse(l, name, model.Expired, "no bridge took it")
	if pulse.Type != model.PulseRecall { // recalls space themselves out
		ledger.BackOff(l, name, model.Expired)
	}
}
