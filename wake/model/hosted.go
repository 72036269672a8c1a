package model

import (
	"time"
)

// A runner takes minutes to come up, and its pulse keeps its first entry meanwhile.
const runHeadStart = 10 * time.Minute

// The adapters of a [HostedRoute].
const (
	HostedWorkflow = "workflow"
	HostedCopilot  = "copilot"
)

// Dispatch is how the start of a pulse's run stands. Even an accepted one has
// delivered nothing until the run takes the pulse.
type Dispatch struct {
	Workflow string    `json:"workflow"`
	At       time.Time `json:"at"` // of its latest try
	Tries    int       `json:"tries"`
	Accepted bool      `json:"accepted,omitempty"`
}

// Summons is the [Effect] that starts a hosted agent: it dispatches a workflow,
// or with none assigns the item to Copilot. Answer it with wake.Summoned, and an
// assignment that has worked with wake.Mirrored.
type Summons struct {
	Item     Ref
	Agent    Name
	Pulse    PulseID
	Workflow string
	Branch   string // where the workflow runs, or where Copilot's pull request goes
}

func (c Dispatch) String() string {
	if c.Accepted {
		return "a run of " + c.Workflow + ", whose dispatch GitHub accepted"
	}
	return "a run of " + c.Workflow + ", whose dispatch is unconfirmed"
}

// RunsCommand returns the command that lists a workflow's runs.
func RunsCommand(workflow string) string { return "gh run list --workflow " + workflow }

func (Summons) effect() {}

const (
	// CopilotMachine is where a pulse runs that a tick has taken for Copilot.
	CopilotMachine       = "copilot"
	CopilotStartDeadline = 15 * time.Minute
)

// Copilot is the account of GitHub's coding agent.
const Copilot Login = "copilot-swe-agent" + BotSuffix
