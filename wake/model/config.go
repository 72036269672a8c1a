package model

import (
	"fmt"
	"time"
)

// Config is a repository's settings, with every default filled in. Start from [DefaultConfig].
//
// A field with the tag key is a key of .github/wake.yml. internal/config reads it by its type, or by its tag form or
// of. Its comment is its text in the manual and in the JSON Schema, which a test of that package writes.
type Config struct {
	// The repository that the file is for, as `OWNER/REPO`. In a fork, nobody is woken unless this names the fork.
	Repo Repo `key:"repo"`
	// The agents that a tick may wake: `self`, `team`, `subscribers`, `participants`, `disabled`, or a list of names.
	// By default `self`, and in the Action `team`.
	Targets Targets `key:"targets"`
	// The branch where workspaces start and pull requests go. By default the default branch.
	Base string `key:"base" form:"branch"`
	// Wake an agent that has a route but is not active.
	Recall bool `key:"recall"`
	// Which pull requests agents review: those that ask for them, or also those of another model family.
	Reviews ReviewPolicy `key:"reviews" of:"requested cross-family"`
	// The bots whose reviews are [findings for an agent to weigh](rules.md#bots), such as `coderabbitai` or
	// `copilot`.
	ReviewBots []Login `key:"review-bots" form:"[]review-bot"`
	// Before an item is parked, it goes once to [a stronger agent or another family](rules.md#routing).
	Escalate bool `key:"escalate"`
	// Where [agents' reports](agents.md#briefs) are posted: in `private` repositories, `on` in all, or `off`.
	Reports *bool `key:"reports" form:"reports"` // nil for private
	// The logins that are [mentioned](operating.md#questions) when an agent asks or a plan waits. By default the
	// issue's author and whoever runs the agent.
	Mention []Login `key:"mention"`
	// Further [paths whose change waits for a writer](security.md#protected-paths), as patterns such as `deploy/**`.
	Protect []string `key:"protect" form:"[]protected"`
	// What prepares a clean checkout for `verify`, such as `npm ci`. Each is a line for the shell.
	Setup []string `key:"setup" form:"[]shell-line"`
	// The commands that [prove a change](proof.md), such as `npm test`. Each is a line for the shell.
	Verify []string `key:"verify" form:"[]shell-line"`
	// Further [files that are tests](proof.md#testing-the-tests), as patterns such as `qa/**`.
	Tests []string `key:"tests" form:"[]file-pattern"`
	// With `allow`, workflows may [run agents' branches with secrets](security.md#ci-secrets), or with a token that
	// can write. With `ask`, no turn that builds starts while one would.
	CISecrets bool `key:"ci-secrets" form:"ci-secrets"`
	// What [lands by itself](landing.md#policies): nothing, what a person has `approved`, or also what is of low risk
	// and was `reviewed` by an agent of another family.
	Land LandPolicy `key:"land" form:"land"`
	// When turns may start, as `[DAYS] [FROM-TO] [ZONE]` or a list of those: `22:00-07:00 Europe/Berlin`, `Sat-Sun`.
	// Without a zone it is that of the agent's machine. By default `always`.
	Hours Hours `key:"hours"`
	// The roster, by name. An agent that has joined needs no entry.
	Agents []Agent `key:"agents"`
	// Where the backlog is, and which of its items are ready.
	Backlog BacklogConfig `key:"backlog"`
	// [Recurring work](rules.md#routines), by name. Each opens an issue on a schedule.
	Routines []Routine `key:"routines"`
	// What goes into every [brief](agents.md#briefs).
	Brief BriefConfig `key:"brief"`
	// What holds for every [chain](chains.md).
	Chains ChainConfig `key:"chains"`
	// The spans of time that [the signals](rules.md#signals) look at.
	Windows Windows `key:"windows"`
	// The bounds of every loop.
	Limits Limits `key:"limits"`
}

// Routine opens an issue on a schedule.
type Routine struct {
	Name Name
	// When it is due: `daily`, `weekly`, `monthly`, or days such as `Mon,Thu`, each with a time and a zone if you like;
	// or five fields of cron. Without a zone it is that of a machine that has joined, or else UTC.
	Schedule Schedule `key:"schedule"`
	// The issue's title, in which `{date}` stands for the day. By default the template's, or else the routine's name.
	Title string `key:"title"`
	// The issue's text, after the template's.
	Body string `key:"body"`
	// A Markdown file of the default branch, such as an issue template, for the text, the title and the labels.
	Template string `key:"template" form:"repo-path"`
	// The issue's labels, besides the template's.
	Labels []string `key:"labels"`
}

// ChainConfig holds for every chain.
type ChainConfig struct {
	// Set on an issue by a writer, this label starts that issue as a chain.
	Label string `key:"label"`
	// Set on an issue by a writer, this label has an agent [plan it](chains.md#plans).
	PlanLabel string `key:"plan-label"`
	// How often a task is tried again before it has failed.
	Retries int `key:"retries" form:"from-zero"`
	// A task that has not started this long after its gate opened shows as waiting.
	StartWithin time.Duration `key:"start-within"`
}

// BriefConfig says what goes into every brief.
type BriefConfig struct {
	// The size of a brief, from `6kB` to `100kB`.
	Budget int `key:"budget" form:"budget"` // bytes
	// Files of the default branch for every brief, besides `AGENTS.md`, `SOUL.md` and `CLAUDE.md`. While one is
	// missing, no turn starts.
	Files []string `key:"files" form:"[]repo-path"`
	// The folders that hold skills. By default the usual ones.
	Skills []string `key:"skills" form:"[]repo-path"` // nil for the usual ones
}

// Agent is an entry of the roster.
type Agent struct {
	Name Name
	// Its own GitHub account; `"name[bot]"` for an App. Without one it works under its person's login.
	Login Login `key:"login"`
	// Its model family, for `reviews: cross-family` and `who --family`.
	Family string `key:"family" form:"word"`
	// The vendor quota that it shares. By default its own; after `join`, that harness on that machine, named like
	// `claude-1a2b3c`.
	Account Account `key:"account" form:"word"`
	// It takes only backlog items with one of these labels.
	Labels []string `key:"labels"`
	// The work that it [takes first](rules.md#routing). With none free, it takes the rest.
	Prefer Selection `key:"prefer"`
	// The work that it never takes. One match is enough.
	Exclude Selection `key:"exclude"`
	// By default 1. An item is [escalated](rules.md#routing) to the strongest agent, and never to a weaker one.
	Strength int `key:"strength"`
	// A benched or unreachable agent is never woken.
	Status Participation `key:"status" of:"active benched unreachable"`
	// Its own hours. By default the team's.
	Hours Hours `key:"hours"` // nil for the team's
	// How to reach a [hosted agent](actions.md#hosted-agents): `{adapter: workflow, workflow: FILE}` or `{adapter: copilot}`.
	Route *HostedRoute `key:"route"`
	// A hosted agent's turns at once, by default 1 and up to 64. Its slots are called `NAME`, `NAME.2` and so on.
	Slots int `key:"slots" form:"slots"`
}

// Selection picks issues by their labels and their cards.
type Selection struct {
	// Issues with one of these labels.
	Labels []string `key:"labels"`
	// Issues with one of these values in the board's Size or Estimate, or in a label such as `size/S`.
	Size []string `key:"size"`
	// Issues with one of these values in the board's Priority, or in a label such as `P0` or `priority: high`.
	Priority []string `key:"priority"`

	// Lines says where the file names each size and priority, for an error that only the board can show.
	Lines map[string]int
}

// Account names the vendor quota that some agents share.
type Account string

// HostedRoute says how to reach an agent that runs on no bridge.
type HostedRoute struct {
	// What hosts it: a run of a workflow for each turn, or GitHub's Copilot, which is assigned issues.
	Adapter string `key:"adapter" of:"workflow copilot"`
	// The workflow's file name, such as `wake-worker.yml`.
	Workflow string `key:"workflow"`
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
	// Where the backlog is kept. Only a project needs access to Projects.
	Source BacklogSource `key:"source" of:"project milestone issues"`
	// The board: a number, a URL, or a pattern for the title, which is a part of it, a glob, or a
	// `/regular expression/`.
	Project ProjectSelector `key:"project"`
	// Narrows one board to the current release: `Milestone`, an iteration field or a single-select field.
	ReleaseField string `key:"release-field"`
	// A pattern that pins the milestone or the release field's value. By default the current one.
	Release string `key:"release" form:"title-pattern"`
	// The ready columns, whatever their case or emoji.
	Statuses []string `key:"statuses"`
	// A claim moves the card to the first of these columns that the board has.
	WorkingStatus []string `key:"working-status"`
	// An item with one of these labels is never picked up, also in spellings such as `status: blocked` or `won't fix`.
	// Your list replaces the default.
	ExcludeLabels []string `key:"exclude-labels"`
	// Set by a writer, this label lets a stranger's issue be picked up.
	TrustLabel string `key:"trust-label"`
	// Agents pick up only issues with one of these labels. By default any.
	OnlyLabels []string `key:"only-labels"`
	// With `source: issues`, a [new issue is left to its author](rules.md#the-backlog) for this long, or `off`.
	NewIssueWait time.Duration `key:"new-issue-wait" form:"duration-or-off"`
	// Agents [go on to the next release](rules.md#the-backlog) when the current one has nothing for them.
	NextRelease bool `key:"next-release"`
}

// Windows are the spans of time that the signals look at.
type Windows struct {
	// An agent is active for this long after its last sign of life.
	Active time.Duration `key:"active"`
	// An agent is idle after this long without a sign of life.
	Idle time.Duration `key:"idle"`
	// `who` shows an agent as online for this long after its last sign of life.
	Online time.Duration `key:"online"`
	// A claim ends after this long without a sign of life.
	Stale time.Duration `key:"stale"`
}

// Limits bound every loop.
type Limits struct {
	// No new item starts while this many of the agents' pull requests wait.
	OpenPRs int `key:"open-prs"`
	// The turns that one agent may take in a day.
	TurnsPerDay int `key:"turns-per-day"`
	// The longest that a turn may run.
	Turn time.Duration `key:"turn"`
	// An item is parked after this many turns in a row that leave no trace.
	FruitlessTurns int `key:"fruitless-turns"`
	// A pull request is parked after this many rounds of fixes.
	FixRounds int `key:"fix-rounds"`
	// The turns that a pull request gets for what review bots find. They are no rounds of fixes, and park nothing.
	BotRounds int `key:"bot-rounds"`
	// An item is parked after this many turns in all.
	ItemTurns int `key:"item-turns"`
	// The longest that `setup` and `verify` may take on one checkout.
	Verify time.Duration `key:"verify"`
	// How often a turn is resumed to mend what `verify` has found. Then the item is parked.
	VerifyRounds int `key:"verify-rounds" form:"from-zero"`
	// The most pull requests that [stand on one another](landing.md#stacks). With 1, blocked work waits for a merge.
	Stack int `key:"stack"`
	// The pull requests that may land in a day on an agent's review alone.
	LandsPerDay int `key:"lands-per-day"`
	// The turns that may run at once on one vendor account.
	AccountTurns int `key:"account-turns"`
	// A turn ends after this long without output, where the harness streams.
	Stall time.Duration `key:"stall"`
	// The dollars that one agent may spend in a day, or `off`. By default 20 for an agent that pays by the token or is
	// hosted, and no limit for any other.
	MoneyPerDay Dollars `key:"money-per-day"`
	// A session is handed over once its context has this share of the window; or so many tokens, as `150k`; or `off`.
	Context ContextLimit `key:"context"`
}

// ContextLimit is the size past which a session is handed over. The zero value is none.
type ContextLimit struct {
	Percent int // of the model's window
	Tokens  int64
}

// Passed reports whether a turn has left its session past the limit.
func (l ContextLimit) Passed(spend Spend) bool {
	return l.Tokens > 0 && spend.Context >= l.Tokens ||
		l.Percent > 0 && spend.Window > 0 && 100*spend.Context >= int64(l.Percent)*spend.Window
}

// DefaultConfig returns the settings of a repository that has no file.
func DefaultConfig() Config {
	return Config{
		Backlog: BacklogConfig{
			Source:        SourceProject,
			Statuses:      []string{"Todo", "To do", "Ready", "Up next"},
			WorkingStatus: []string{"In progress", "Doing", "Started", "Working"},
			ExcludeLabels: []string{"epic", "blocked", "wontfix", "duplicate"},
			NewIssueWait:  2 * time.Minute,
		},
		Windows: Windows{Active: 3 * time.Hour, Idle: 15 * time.Minute, Online: 15 * time.Minute, Stale: 2 * time.Hour},
		Limits: Limits{
			OpenPRs: 40, TurnsPerDay: 50, Turn: 90 * time.Minute, Stall: 20 * time.Minute,
			FruitlessTurns: 3, FixRounds: 3, ItemTurns: 10, AccountTurns: 3, Context: ContextLimit{Percent: 80},
			Verify: 30 * time.Minute, VerifyRounds: 3, BotRounds: 2, Stack: 5, LandsPerDay: 20,
		},
		Brief:  BriefConfig{Budget: 16_000},
		Chains: ChainConfig{Retries: 1, StartWithin: 30 * time.Minute},
		Recall: true, Escalate: true,
		Reviews: ReviewsRequested,
		Land:    LandOff,
	}
}

// Lookback is how much recent activity the rules need to see.
func (c Config) Lookback() time.Duration {
	return max(MentionWindow, c.Windows.Active, c.Windows.Stale, c.Windows.Idle, c.Windows.Online)
}

// SameSource reports whether both read the same backlog.
func (b BacklogConfig) SameSource(other BacklogConfig) bool {
	return b.Source == other.Source && b.Project == other.Project && b.ReleaseField == other.ReleaseField &&
		b.Release == other.Release && b.NextRelease == other.NextRelease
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
