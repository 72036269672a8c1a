package signals

import (
	"cmp"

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

// Word is the verdict in a word: wake, or else the agent's [Phase].
func (v AgentVerdict) Word() string {
	if v.Wake {
		return "wake"
	}
	return string(cmp.Or(v.Phase, PhaseAsleep))
}

// Explain takes the verdict's reason from a signal.
func (v *AgentVerdict) Explain(why Signal) { v.Reason, v.Change = why.Evidence, why.Change }
