package model

// Workflows is what GitHub Actions runs in a repository, as its default branch has it.
type Workflows struct {
	DefaultBranch string
	Files         []Workflow
	// DefaultToken is the repository's setting for a job without permissions. Only an admin can read it.
	DefaultToken DefaultToken
}

// DefaultToken is what a job's token may do unless its workflow says otherwise.
type DefaultToken string

// The settings, as GitHub names them.
const (
	TokenUnknown DefaultToken = ""
	TokenReads   DefaultToken = "read"
	TokenWrites  DefaultToken = "write"
)

// Workflow is as much of a workflow's file as tells what it runs, and with what.
type Workflow struct {
	File, Name string
	Problem    string // why it could not be read; nothing else is known then
	Triggers   []Trigger
	Jobs       []WorkflowJob
}

// Trigger is an event that starts a workflow, with its filters.
type Trigger struct {
	Event                     string
	Branches, IgnoredBranches []string
	Tags                      bool     // it has a filter on tags
	Workflows                 []string // the names that workflow_run waits for
}

// WorkflowJob includes what it inherits from its workflow.
type WorkflowJob struct {
	ID    string
	If    string
	Needs []string
	// Permissions is nil where the repository's default holds, or the caller's.
	Permissions *Permissions
	Secrets     []string // the names that it uses; [EverySecret] where it does not name them
	Environment string
	Steps       []Step
	// Calls is the reusable workflow that it runs, in place of steps.
	Calls           string
	InheritsSecrets bool
}

// EverySecret stands for secrets that cannot be named.
const EverySecret = "*"

// Permissions is what a job's token may do.
type Permissions struct {
	Writes []string // the scopes, or write-all
}

// Step uses an action or runs a script.
type Step struct {
	Uses string
	Ref  string // the action's input of that name
	Run  string
}
