package worldfile

import (
	"time"
)

// World is what exists when the sandbox starts. Every field is optional.
type World struct {
	Repo string `json:"repo,omitempty"` // owner/name
	// Enterprise is a version of Enterprise Server, such as 3.19. Without one this is GitHub's cloud.
	Enterprise string `json:"enterprise,omitempty"`
	// Now, when set, shifts every time so that Now is the moment of loading.
	Now      time.Time `json:"now,omitzero"`
	Private  bool      `json:"private,omitempty"`
	Fork     bool      `json:"fork,omitempty"`
	PullsOff bool      `json:"pullsOff,omitempty"` // in the main repository's settings
	NoDrafts bool      `json:"noDrafts,omitempty"` // its plan has no draft pull requests
	// MergeMethods are those that its settings allow. None means all three.
	MergeMethods []string `json:"mergeMethods,omitempty"`
	// Lag is the seconds by which a merge closes its issues later, and a parent's summary trails its sub-issues.
	Lag        int               `json:"lag,omitempty"`
	Viewer     string            `json:"viewer,omitempty"`
	Users      []User            `json:"users,omitempty"`
	Files      map[string]string `json:"files,omitempty"`
	Releases   []string          `json:"releases,omitempty"` // tags, oldest first
	Milestones []Milestone       `json:"milestones,omitempty"`
	Projects   []Project         `json:"projects,omitempty"`
	Issues     []Issue           `json:"issues,omitempty"`
	Pulls      []Pull            `json:"pulls,omitempty"`
	Others     []OtherRepo       `json:"others,omitempty"`
	Rulesets   []Ruleset         `json:"rulesets,omitempty"`
	Workflows  []Workflow        `json:"workflows,omitempty"`
	Actions    Actions           `json:"actions,omitzero"`
}

// Actions is the main repository's settings for the token of a workflow.
type Actions struct {
	// DefaultPermissions is what the token of a workflow without permissions may do: read, if left out, or write.
	DefaultPermissions string `json:"defaultPermissions,omitempty"`
	// NoPulls keeps it from creating and approving pull requests.
	NoPulls bool `json:"noPulls,omitempty"`
}

// User is an account. A login that no User lists is a stranger.
type User struct {
	Login      string `json:"login"`
	Role       string `json:"role,omitempty"` // admin, maintain, write, triage or read
	Bot        bool   `json:"bot,omitempty"`
	NoProjects bool   `json:"noProjects,omitempty"`
	NoActions  bool   `json:"noActions,omitempty"`  // its token lacks the permission actions
	NoChecks   bool   `json:"noChecks,omitempty"`   // its token is fine-grained, so it sees no private check runs
	NoStatuses bool   `json:"noStatuses,omitempty"` // its token lacks statuses: write
	// Scopes make its token a classic one, which needs read:project or project for boards.
	Scopes []string `json:"scopes,omitempty"`
}

// Milestone is a milestone of the main repository.
type Milestone struct {
	Title string `json:"title"`
	State string `json:"state,omitempty"`
	DueOn string `json:"dueOn,omitempty"` // a date or an RFC 3339 time
}

// Project is a board that belongs to the repository's owner.
type Project struct {
	Number     int                    `json:"number,omitempty"`
	Title      string                 `json:"title,omitempty"`
	Closed     bool                   `json:"closed,omitempty"`
	Private    bool                   `json:"private,omitempty"`
	Unlinked   bool                   `json:"unlinked,omitempty"`
	Fields     map[string][]string    `json:"fields,omitempty"` // single-select options by field
	Iterations map[string][]Iteration `json:"iterations,omitempty"`
	Items      []Item                 `json:"items,omitempty"`
}

// Iteration is one period of an iteration field.
type Iteration struct {
	Title     string `json:"title"`
	StartDate string `json:"startDate"` // 2006-01-02
	Duration  int    `json:"duration"`  // days
}

// Item is a card. Exactly one of Number, Draft and Redacted is set.
type Item struct {
	Number   int               `json:"number,omitempty"`
	Draft    string            `json:"draft,omitempty"`
	Redacted bool              `json:"redacted,omitempty"`
	Repo     string            `json:"repo,omitempty"`
	Archived bool              `json:"archived,omitempty"`
	Fields   map[string]string `json:"fields,omitempty"`
}

// Issue is an issue. The author "ghost" is a deleted account.
type Issue struct {
	Number      int       `json:"number"`
	Title       string    `json:"title,omitempty"`
	Body        string    `json:"body,omitempty"`
	State       string    `json:"state,omitempty"`
	StateReason string    `json:"stateReason,omitempty"`
	Author      string    `json:"author,omitempty"`
	CreatedAt   time.Time `json:"createdAt,omitzero"`
	ClosedAt    time.Time `json:"closedAt,omitzero"`
	Assignees   []string  `json:"assignees,omitempty"`
	Labels      []string  `json:"labels,omitempty"`
	Milestone   string    `json:"milestone,omitempty"`
	Parent      int       `json:"parent,omitempty"`
	BlockedBy   []int     `json:"blockedBy,omitempty"`
	Comments    []Comment `json:"comments,omitempty"`
}

// Comment is a comment on an issue or a pull request.
type Comment struct {
	Author    string    `json:"author,omitempty"`
	Body      string    `json:"body,omitempty"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

// Pull is a pull request. Its head becomes a real branch.
type Pull struct {
	Number         int             `json:"number"`
	Title          string          `json:"title,omitempty"`
	Body           string          `json:"body,omitempty"`
	State          string          `json:"state,omitempty"`
	Draft          bool            `json:"draft,omitempty"`
	Author         string          `json:"author,omitempty"`
	CreatedAt      time.Time       `json:"createdAt,omitzero"`
	Head           string          `json:"head,omitempty"`
	Base           string          `json:"base,omitempty"`
	Fork           bool            `json:"fork,omitempty"` // the head is in the author's fork
	PushedAt       time.Time       `json:"pushedAt,omitzero"`
	Closes         []int           `json:"closes,omitempty"`
	Checks         string          `json:"checks,omitempty"`   // SUCCESS, FAILURE, PENDING or CANCELLED
	CheckLog       string          `json:"checkLog,omitempty"` // makes that check a job of Actions
	Runs           []PullRun       `json:"runs,omitempty"`     // oldest first
	Conflicting    bool            `json:"conflicting,omitempty"`
	Assignees      []string        `json:"assignees,omitempty"`
	Labels         []string        `json:"labels,omitempty"`
	ReviewRequests []ReviewRequest `json:"reviewRequests,omitempty"`
	Reviews        []Review        `json:"reviews,omitempty"`
	Comments       []Comment       `json:"comments,omitempty"`
}

// PullRun is a run of a workflow for a pull request's head.
type PullRun struct {
	Workflow string `json:"workflow"`        // its file's name
	Event    string `json:"event,omitempty"` // pull_request, if left out
	// State is for a run without jobs: QUEUED, STARTUP_FAILURE, or ACTION_REQUIRED while it waits for approval.
	State string `json:"state,omitempty"`
	Jobs  []Job  `json:"jobs,omitempty"` // a name that comes again is a re-run
}

// Job is a check run of Actions.
type Job struct {
	Name  string `json:"name"`
	State string `json:"state"` // its conclusion, or its status until it has one
}

// ReviewRequest is pending unless its reviewer has a later review.
type ReviewRequest struct {
	Login     string    `json:"login"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

// Review is of the head commit, unless it is older than the pull's PushedAt.
type Review struct {
	Author    string    `json:"author,omitempty"`
	State     string    `json:"state"`
	Body      string    `json:"body,omitempty"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

// OtherRepo is a further repository whose items a board may hold.
type OtherRepo struct {
	Repo    string  `json:"repo"`
	Private bool    `json:"private,omitempty"`
	Issues  []Issue `json:"issues,omitempty"`
	Pulls   []Pull  `json:"pulls,omitempty"`
}

// Ruleset restricts pushes to the main repository.
type Ruleset struct {
	// Branches are patterns as in [path.Match]. None, or "~ALL", means all.
	Branches []string `json:"branches,omitempty"`
	// Rules are the keys of [RuleViolations].
	Rules []string `json:"rules"`
	// RequiredChecks and UpToDate bring the rule required_status_checks. Checks is another name for the first.
	RequiredChecks []string `json:"requiredChecks,omitempty"`
	Checks         []string `json:"checks,omitempty"`
	UpToDate       bool     `json:"upToDate,omitempty"`
	// Approvals and MergeMethods bring the rule pull_request.
	Approvals    int      `json:"approvals,omitempty"`
	MergeMethods []string `json:"mergeMethods,omitempty"`

	Bypass  []string `json:"bypass,omitempty"` // logins
	Pattern Pattern  `json:"pattern,omitzero"` // of its rules that end in _pattern
	// Classic makes it a branch protection rule, which the API of rulesets does not list.
	Classic bool `json:"classic,omitempty"`
}

// Pattern is what a branch's name, or a commit's address or message, must match.
type Pattern struct {
	Operator string `json:"operator"` // starts_with, ends_with, contains or regex
	Text     string `json:"pattern"`
	Negate   bool   `json:"negate"`
}

// Workflow is the history of a file in .github/workflows. Without one, such a
// file is active and has never run.
type Workflow struct {
	File  string        `json:"file"`
	State string        `json:"state,omitempty"` // active, disabled_manually, disabled_inactivity or disabled_fork
	Runs  []WorkflowRun `json:"runs,omitempty"`
}

// WorkflowRun is a completed run of a workflow.
type WorkflowRun struct {
	Event      string    `json:"event,omitempty"`      // schedule, if left out
	Conclusion string    `json:"conclusion,omitempty"` // success, if left out
	CreatedAt  time.Time `json:"createdAt,omitzero"`
}
