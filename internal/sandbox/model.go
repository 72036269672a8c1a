package sandbox

import "time"

// entity holds the two ids that GitHub gives to everything.
type entity struct {
	id     int64
	nodeID string
}

type account struct {
	entity
	login        string // without "[bot]"
	role         role
	bot          bool
	noProjects   bool
	noActions    bool
	organization bool
	scopes       []string // nil for a kind of token that has none
}

type repository struct {
	entity
	owner          *account
	name           string
	private, fork  bool
	isMain         bool
	createdAt      time.Time
	issues         []*issue // with pull requests, by ascending number
	byNumber       map[int]*issue
	pulls          []*issue
	labels         []*label
	milestones     []*milestone
	releases       []*release
	comments       []*comment
	reviewComments []*comment
	events         []*event
	activity       []*activity
	rulesets       []Ruleset
	actions        Actions
	largeFiles     map[string][]byte   // Git LFS objects by id
	workflows      map[string]Workflow // by file name

	git       bareRepo
	refs      map[string]string // commit by full ref name
	commits   map[string]*commit
	checks    map[string][]*check // by commit
	conflicts map[mergePair]bool
}

type itemState string

const (
	stateOpen   itemState = "OPEN"
	stateClosed itemState = "CLOSED"
	stateMerged itemState = "MERGED"
)

// issue is an issue, or a pull request when pull is set.
type issue struct {
	entity
	repo         *repository
	number       int
	title, body  string
	state        itemState
	stateReason  string
	author       *account // nil for a deleted account
	editor       *account
	createdAt    time.Time
	updatedAt    time.Time
	closedAt     time.Time
	lastEditedAt time.Time
	assignees    []*account
	labels       []*label
	milestone    *milestone
	parent       *issue
	subIssues    []*issue
	blockedBy    []*issue
	blocking     []*issue
	closedBy     []*issue // the pull requests that link to it
	comments     []*comment
	events       []*event
	cards        []*card
	pull         *pull
}

type pull struct {
	head, base       string
	headSHA, baseSHA string
	fromFork         bool
	draft            bool
	baseMoved        bool     // nobody has asked since whether it merges
	conflictingSHA   string   // a head that the world declares to conflict
	inventedSHA      string   // a head that stands for changes which the world does not describe
	linkedByHand     []*issue // the world's "closes"
	closes           []*issue
	requests         []*account
	reviews          []*review
	mergedBy         *account
	mergeSHA         string
}

type comment struct {
	entity
	issue                *issue
	author, editor       *account
	body                 string
	createdAt, updatedAt time.Time
	path, commitSHA      string // of an inline review comment
	line                 int
	replyTo              *comment
	review               *review
	reactions            []*reaction
}

type reaction struct {
	entity
	author  *account
	content string
}

type review struct {
	entity
	issue       *issue
	author      *account
	state       string
	body        string
	commitSHA   string
	submittedAt time.Time
}

// eventKind is REST's name for a timeline event.
type eventKind string

const (
	eventAssigned       eventKind = "assigned"
	eventUnassigned     eventKind = "unassigned"
	eventLabeled        eventKind = "labeled"
	eventUnlabeled      eventKind = "unlabeled"
	eventRenamed        eventKind = "renamed"
	eventClosed         eventKind = "closed"
	eventReopened       eventKind = "reopened"
	eventMerged         eventKind = "merged"
	eventReady          eventKind = "ready_for_review"
	eventDrafted        eventKind = "convert_to_draft"
	eventReviewAsked    eventKind = "review_requested"
	eventReviewNotAsked eventKind = "review_request_removed"
)

type event struct {
	entity
	kind        eventKind
	issue       *issue
	actor       *account
	at          time.Time
	subject     *account // the assignee or reviewer
	label       *label
	from, to    string // titles
	stateReason string
}

type label struct {
	entity
	name, color, description string
}

type milestone struct {
	entity
	repo             *repository
	number           int
	title            string
	description      string
	state            itemState
	dueOn, createdAt time.Time
}

type release struct {
	entity
	repo              *repository
	tag, name, body   string
	draft, prerelease bool
	author            *account
	createdAt         time.Time
	assets            []*asset
}

type asset struct {
	entity
	release *release
	name    string
	data    []byte
}

// activity is one change to a branch.
type activity struct {
	entity
	kind          string
	actor         *account
	ref           string
	before, after string
	at            time.Time
}

type commit struct {
	sha, message string
	committedAt  time.Time
}

// check is a check run or a commit status.
type check struct {
	entity
	name        string
	says        string // a status's description, or the title of a run's output
	isStatus    bool
	state       string // a run's conclusion, or its status until it has one
	at          time.Time
	summary     string
	annotations []annotationJSON
	log         *string // of a run that is a job of Actions
}

type project struct {
	entity
	owner                     *account
	number                    int
	title                     string
	closed, private, unlinked bool
	createdAt, updatedAt      time.Time
	fields                    []*projectField
	cards                     []*card
}

const (
	singleSelectField = "SINGLE_SELECT"
	iterationField    = "ITERATION"
)

type projectField struct {
	entity
	name     string
	dataType string
	choices  []*choice
}

// choice is a single-select option or an iteration.
type choice struct {
	id, name string
	start    time.Time
	days     int
}

// card is a project item. With neither content nor draft it is redacted for all.
type card struct {
	entity
	project              *project
	content              *issue
	draft                string
	archived             bool
	createdAt, updatedAt time.Time
	values               map[*projectField]fieldValue
}

type fieldValue struct {
	choice    *choice
	creator   *account
	updatedAt time.Time
}
