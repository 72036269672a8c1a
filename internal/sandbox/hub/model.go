package hub

import (
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// Entity is what everything on GitHub has. [Act.register] fills it in, but for the url.
type Entity struct {
	ID                   int64
	NodeID               string
	URL                  string      // of its page
	Repo                 *Repository // nil outside of any
	Author               *Account    // nil for a deleted account
	CreatedAt, UpdatedAt time.Time
}

// Node is anything that embeds an entity.
type Node interface {
	Common() *Entity
	visibleTo(*Account) bool
}

func (e *Entity) Common() *Entity { return e }

func (e *Entity) Touch(at time.Time) {
	if at.After(e.UpdatedAt) {
		e.UpdatedAt = at
	}
}

func CreatedAt[T Node](n T) time.Time { return n.Common().CreatedAt }

func UpdatedAt[T Node](n T) time.Time { return n.Common().UpdatedAt }

func WithID[T Node](list []T, id int64) T {
	return lists.Find(list, func(n T) bool { return n.Common().ID == id })
}

// Post is what issues, comments and reviews have in common.
type Post struct {
	Entity
	Body     string
	Editor   *Account
	EditedAt time.Time
}

type Account struct {
	Entity
	Login        string // without "[bot]"
	role         Role
	Bot          bool
	noProjects   bool
	NoActions    bool
	NoChecks     bool
	NoStatuses   bool
	Organization bool
	Scopes       []string // nil for a kind of token that has none
}

type Repository struct {
	Entity
	Owner          *Account
	Name, FullName string
	formerNames    []string // in lower case
	Private, Fork  bool
	IsMain         bool
	PullsOff       bool
	noDrafts       bool
	MergeMethods   []string // that its settings allow
	lastMethods    map[*Account]string
	queue          []*QueueEntry // of all branches, in order
	Issues         []*Issue      // with pull requests, by ascending number
	ByNumber       map[int]*Issue
	pulls          []*Pull
	Labels         []*Label
	Milestones     []*Milestone
	Releases       []*Release
	Comments       []*Comment
	ReviewComments []*Comment
	Events         []*Event
	Activity       []*Activity
	Rulesets       []worldfile.Ruleset
	Actions        TokenSettings
	LargeFiles     map[string][]byte             // Git LFS objects by id
	Workflows      map[string]worldfile.Workflow // by file name

	Git      gitrepo.Repo
	Refs     map[string]string // commit by full ref name
	commits  map[string]*Commit
	Checks   map[string][]*Check // by commit, oldest first
	Suites   map[string][]*Suite // the same
	compared map[mergePair]*Comparison
}

type State string

const (
	Open   State = "OPEN"
	Closed State = "CLOSED"
	Merged State = "MERGED"
)

// Issue is an issue, or a pull request when Pull is set.
type Issue struct {
	Post
	Number      int
	Title       string
	State       State
	StateReason string
	ClosedAt    time.Time
	Assignees   []*Account
	Labels      []*Label
	Milestone   *Milestone
	Parent      *Issue
	SubIssues   []*Issue
	BlockedBy   []*Issue
	Blocking    []*Issue
	ClosedBy    []*Issue // the pull requests that link to it
	Comments    []*Comment
	Events      []*Event
	Timeline    []Node // events, comments and reviews
	Cards       []*Card
	Pull        *Pull
}

// Pull is what a pull request has beyond an issue.
type Pull struct {
	*Issue

	Head, Base       string
	HeadSHA, BaseSHA string
	FromFork         bool
	Draft            bool
	baseMoved        bool     // nobody has asked since whether it merges
	headMoved        bool     // the same
	mergedIn         bool     // by GitHub itself, onto BaseSHA
	conflictingSHA   string   // a head that the world declares to conflict
	inventedSHA      string   // a head that stands for changes which the world does not describe
	linkedByHand     []*Issue // the world's "closes"
	Closes           []*Issue
	Requests         []*Account
	Reviews          []*Review
	MergedBy         *Account
	MergeSHA         string
}

type Comment struct {
	Post
	Issue           *Issue
	Path, CommitSHA string // of an inline review comment
	Line            int
	ReplyTo         *Comment
	Review          *Review
	Reactions       []*Reaction
}

type Reaction struct {
	Entity
	Content string
}

type Review struct {
	Post
	Issue            *Issue
	State, CommitSHA string
}

// EventKind is REST's name for a timeline event.
type EventKind string

const (
	EventAssigned       EventKind = "assigned"
	EventUnassigned     EventKind = "unassigned"
	EventLabeled        EventKind = "labeled"
	EventUnlabeled      EventKind = "unlabeled"
	EventRenamed        EventKind = "renamed"
	EventClosed         EventKind = "closed"
	EventReopened       EventKind = "reopened"
	EventMerged         EventKind = "merged"
	EventReady          EventKind = "ready_for_review"
	EventDrafted        EventKind = "convert_to_draft"
	EventReviewAsked    EventKind = "review_requested"
	EventReviewNotAsked EventKind = "review_request_removed"
)

type Event struct {
	Entity
	Kind        EventKind
	Issue       *Issue
	Subject     *Account // the assignee or reviewer
	Label       *Label
	From, To    string // titles
	StateReason string
}

type Label struct {
	Entity
	Name, Color, Description string
}

type Milestone struct {
	Entity
	Number      int
	Title       string
	Description string
	State       State
	DueOn       time.Time
}

// Release takes the keys of a REST request, which is decoded over it.
type Release struct {
	Entity
	Tag               string `json:"tag_name"`
	Name, Body        string
	Draft, Prerelease bool
	Assets            []*Asset
}

type Asset struct {
	Entity
	Release *Release
	Name    string
	Data    []byte
}

// Activity is one change to a branch.
type Activity struct {
	Entity
	gitrepo.RefUpdate
	Kind string
}

type Commit struct {
	SHA, Message string
	tree         string // once somebody has asked
	CommittedAt  time.Time
}

// Check is a check run or a commit status.
type Check struct {
	Entity
	SHA, Name   string
	Description string // for a run, the title of its output
	IsStatus    bool
	Suite       *Suite // of a run
	TargetURL   string // of a status
	State       string // a run's conclusion, or its status until it has one
	Summary     string
	Annotations []Annotation
	Log         *string // of a run that is a job of Actions
}

type Project struct {
	Entity
	Owner                     *Account
	Number                    int
	Title                     string
	Closed, Private, Unlinked bool
	Fields                    []*ProjectField
	Cards                     []*Card
}

const (
	SingleSelectField = "SINGLE_SELECT"
	IterationField    = "ITERATION"
)

type ProjectField struct {
	Entity
	Project        *Project
	Name, DataType string
	Choices        []*Choice
}

// Choice is a single-select option or an iteration.
type Choice struct {
	ID, Name string
	Start    time.Time
	Days     int
}

// Card is a project item. With neither content nor draft it is redacted for all.
type Card struct {
	Entity
	Project  *Project
	Content  *Issue
	Draft    string
	Archived bool
	Values   map[*ProjectField]FieldValue
}

type FieldValue struct {
	Choice    *Choice
	Creator   *Account
	UpdatedAt time.Time
}

type Annotation struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Level     string `json:"annotation_level"`
	Title     string `json:"title"`
	Message   string `json:"message"`
	Details   string `json:"raw_details"`
}

// TokenSettings say what the token of a workflow may do.
type TokenSettings struct {
	Default    string `json:"default_workflow_permissions"`
	CanApprove bool   `json:"can_approve_pull_request_reviews"`
}

// IssueOrders are the orders of issues and pull requests, by their names in GraphQL.
var IssueOrders = map[string]func(*Issue) time.Time{
	"CREATED_AT": CreatedAt[*Issue], "UPDATED_AT": UpdatedAt[*Issue],
	"COMMENTS": func(i *Issue) time.Time { return NumberAsTime(len(i.Comments)) },
}

// NumberAsTime lets a number serve as a key to sort by, as the other keys are times.
func NumberAsTime(number int) time.Time { return time.Unix(int64(number), 0) }

func MilestoneDue(m *Milestone) time.Time { return m.DueOn }
