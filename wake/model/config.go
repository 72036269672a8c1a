package model

import (
	"fmt"
	"time"
)

// Config is a repository's settings, with every default filled in. Start from
// [DefaultConfig].
type Config struct {
	Repo    Repo   // the repository that the file was written for
	Base    string // the branch that pull requests go to; empty for the default branch
	Targets Targets
	Agents  []Agent
	Backlog BacklogConfig
	Windows Windows
	Limits  Limits
	Recall  bool
	Reviews ReviewPolicy
	Hours   Hours
	Brief   BriefConfig
	Chains  ChainConfig
	Reports *bool    // whether agents' reports are posted; nil for in private repositories only
	Protect []string // patterns of paths, beside the ones that are always protected
	// CISecrets means that workflows may run agents' branches with secrets.
	CISecrets bool
}

// ChainConfig holds for every chain.
type ChainConfig struct {
	Label       string // set by a writer, it starts an issue as a chain
	Retries     int
	StartWithin time.Duration // a task that has not started by then shows as waiting
}

// BriefConfig says what goes into every brief.
type BriefConfig struct {
	Budget int // bytes
	Files  []string
	Skills []string // folders; nil for the usual ones
}

// Agent is an entry of the roster.
type Agent struct {
	Name    Name
	Login   Login
	Family  string
	Account Account
	Labels  []string // it takes only backlog items with one of these
	Status  Participation
	Route   *HostedRoute
	Slots   int
	Hours   Hours // nil for the team's
}

// Account names the vendor quota that some agents share.
type Account string

// HostedRoute says how to reach an agent that runs on no bridge.
type HostedRoute struct {
	Adapter  string // HostedWorkflow or HostedCopilot
	Workflow string // a file name in .github/workflows
}

// Participation says whether an agent takes part.
type Participation string

// The ways of taking part.
const (
	Active      Participation = "active"
	Benched     Participation = "benched"
	Unreachable Participation = "unreachable"
)

// ReviewPolicy says which pull requests agents review.
type ReviewPolicy string

// The review policies.
const (
	ReviewsRequested   ReviewPolicy = "requested"
	ReviewsCrossFamily ReviewPolicy = "cross-family"
)

// BacklogSource says where the backlog is kept.
type BacklogSource string

// The backlog sources.
const (
	SourceProject   BacklogSource = "project"
	SourceMilestone BacklogSource = "milestone"
	SourceIssues    BacklogSource = "issues"
)

// BacklogConfig says where the backlog is and which of its items are ready.
type BacklogConfig struct {
	Source        BacklogSource
	Project       ProjectSelector
	ReleaseField  string
	Release       string // pins the milestone or the release field's value
	Statuses      []string
	WorkingStatus []string // a claim moves the card to the first that the board has
	ExcludeLabels []string
	TrustLabel    string
}

// Windows are the spans of time that the signals look at.
type Windows struct {
	Active, Idle, Online, Stale time.Duration
}

// Limits bound every loop.
type Limits struct {
	OpenPRs        int
	TurnsPerDay    int
	Turn           time.Duration
	FruitlessTurns int
	FixRounds      int
	ItemTurns      int
	AccountTurns   int
	Stall          time.Duration // without output, where the harness streams
	MoneyPerDay    Dollars       // zero for no limit
	Context        ContextLimit
}

// ContextLimit is the size past which a session is handed over. The zero value is none.
type ContextLimit struct {
	Percent int // of the model's window
	Tokens  int64
}

// Passed reports whether a turn has left its session past the limit.
func (l ContextLimit) Passed(spend Spend) bool {
	return l.Tokens > 0 && spend.Context >= l.Tokens || l.Percent > 0 && spend.Window > 0 && 100*spend.Context >= int64(l.Percent)*spend.Window
}

// DefaultConfig returns the settings of a repository that has no file.
func DefaultConfig() Config {
	return Config{
		Backlog: BacklogConfig{
			Source:        SourceProject,
			Statuses:      []string{"Todo", "To do", "Ready", "Up next"},
			WorkingStatus: []string{"In progress", "Doing", "Started", "Working"},
			ExcludeLabels: []string{"epic", "blocked", "wontfix", "duplicate"},
		},
		Windows: Windows{Active: 3 * time.Hour, Idle: 15 * time.Minute, Online: 15 * time.Minute, Stale: 2 * time.Hour},
		Limits: Limits{
			OpenPRs: 10, TurnsPerDay: 50, Turn: 90 * time.Minute, Stall: 20 * time.Minute,
			FruitlessTurns: 3, FixRounds: 3, ItemTurns: 10, AccountTurns: 3, Context: ContextLimit{Percent: 80},
		},
		Brief:   BriefConfig{Budget: 16_000},
		Chains:  ChainConfig{Retries: 1, StartWithin: 30 * time.Minute},
		Recall:  true,
		Reviews: ReviewsRequested,
	}
}

// Lookback is how much recent activity the rules need to see.
func (c Config) Lookback() time.Duration {
	return max(MentionWindow, c.Windows.Active, c.Windows.Stale, c.Windows.Idle, c.Windows.Online)
}

// SameSource reports whether both read the same backlog.
func (b BacklogConfig) SameSource(other BacklogConfig) bool {
	return b.Source == other.Source && b.Project == other.Project && b.ReleaseField == other.ReleaseField && b.Release == other.Release
}

// HoursOf returns an agent's own hours, or else the team's.
func (c Config) HoursOf(agent Agent) Hours {
	if agent.Hours != nil {
		return agent.Hours
	}
	return c.Hours
}

// PostsReports reports whether agents' reports are posted on the items of a repository.
func (c Config) PostsReports(private bool) bool {
	if c.Reports == nil {
		return private
	}
	return *c.Reports
}

// SlotNames returns the names under which an agent works. Each slot of a hosted
// agent is a member of the roster, with pulses and claims of its own: cloud,
// cloud.2, cloud.3. The first leads, and what is said of it goes for all.
func (a Agent) SlotNames() []Name {
	names := []Name{a.Name}
	for slot := 2; a.Route != nil && slot <= a.Slots; slot++ {
		names = append(names, Name(fmt.Sprintf("%s.%d", a.Name, slot)))
	}
	return names
}

// ProjectSelector says which Project holds the backlog. The zero value is auto.
type ProjectSelector struct {
	Owner   string // from a URL; otherwise the repository's owner
	Number  int
	Pattern string
}

// MentionWindow is how long a mention calls for a reply.
const MentionWindow = 3 * 24 * time.Hour
