package sandbox

import "time"

// entity is what everything on GitHub has. [act.register] fills it in, but for the url.
type entity struct {
	id                   int64
	nodeID               string
	url                  string      // of its page
	repo                 *repository // nil outside of any
	author               *account    // nil for a deleted account
	createdAt, updatedAt time.Time
}

// node is anything that embeds an entity.
type node interface {
	base() *entity
	visibleTo(*account) bool
}

func (e *entity) base() *entity { return e }

func (e *entity) touch(at time.Time) {
	if at.After(e.updatedAt) {
		e.updatedAt = at
	}
}

func createdAt[T node](n T) time.Time { return n.base().createdAt }
func updatedAt[T node](n T) time.Time { return n.base().updatedAt }

func withID[T node](list []T, id int64) T {
	return find(list, func(n T) bool { return n.base().id == id })
}

// post is what issues, comments and reviews have in common.
type post struct {
	entity
	body     string
	editor   *account
	editedAt time.Time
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
	name, fullName string
	private, fork  bool
	isMain         bool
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
	actions        tokenSettings
	largeFiles     map[string][]byte   // Git LFS objects by id
	workflows      map[string]Workflow // by file name

	git       gitRepo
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
	post
	number      int
	title       string
	state       itemState
	stateReason string
	closedAt    time.Time
	assignees   []*account
	labels      []*label
	milestone   *milestone
	parent      *issue
	subIssues   []*issue
	blockedBy   []*issue
	blocking    []*issue
	closedBy    []*issue // the pull requests that link to it
	comments    []*comment
	events      []*event
	timeline    []timelineItem
	cards       []*card
	pull        *pull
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
	post
	issue           *issue
	path, commitSHA string // of an inline review comment
	line            int
	replyTo         *comment
	review          *review
	reactions       []*reaction
}

type reaction struct {
	entity
	content string
}

type review struct {
	post
	issue            *issue
	state, commitSHA string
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
	number      int
	title       string
	description string
	state       itemState
	dueOn       time.Time
}

// release exports what a request may set.
type release struct {
	entity
	Tag               string `json:"tag_name"`
	Name, Body        string
	Draft, Prerelease bool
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
	refUpdate
	kind string
}

type commit struct {
	sha, message string
	committedAt  time.Time
}

// check is a check run or a commit status.
type check struct {
	entity
	sha, name   string
	says        string // a status's description, or the title of a run's output
	isStatus    bool
	state       string // a run's conclusion, or its status until it has one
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
	fields                    []*projectField
	cards                     []*card
}

const (
	singleSelectField = "SINGLE_SELECT"
	iterationField    = "ITERATION"
)

type projectField struct {
	entity
	project        *project
	name, dataType string
	choices        []*choice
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
	project  *project
	content  *issue
	draft    string
	archived bool
	values   map[*projectField]fieldValue
}

type fieldValue struct {
	choice    *choice
	creator   *account
	updatedAt time.Time
}
