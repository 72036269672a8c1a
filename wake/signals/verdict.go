package signals

import (
	"cmp"
	"strings"

	"example.com/gh-wake/wake/model"
)

// AgentVerdict says whether a target was woken, and why.
type AgentVerdict struct {
	Name    model.Name
	Signals Signals
	Wake    bool
	Reason  string
	Change  Outlook
	Queue   []model.Entry

	Phase   Phase
	Exposed *model.Exposed
}

// Word says how the tick leaves the agent.
func (v AgentVerdict) Word() string {
	if v.Wake {
		return string(PhaseWaking)
	}
	return v.WordBefore()
}

// WordBefore is for a view that has only imagined the tick, so that nothing has woken the agent yet.
func (v AgentVerdict) WordBefore() string {
	if v.Wake {
		return string(PhaseAsleep)
	}
	return string(cmp.Or(v.Phase, PhaseAsleep))
}

// ReasonBefore is the reason for such a view.
func (v AgentVerdict) ReasonBefore() string {
	if v.Wake {
		return "the next tick wakes it: " + v.Reason
	}
	return v.Reason
}

// Headline has both, and does not say the word twice.
func (v AgentVerdict) Headline() string {
	if strings.HasPrefix(v.Reason, v.WordBefore()+" ") {
		return v.Reason
	}
	return v.WordBefore() + ", " + v.ReasonBefore()
}

// Explain takes the verdict's reason from a signal.
func (v *AgentVerdict) Explain(why Signal) { v.Reason, v.Change = why.Evidence, why.Change }
