package model

import (
	"strconv"
	"time"
)

// NodeID is GitHub's id of an object.
type NodeID string

// RepoLogin is a login in relation to one repository.
type RepoLogin struct {
	Repo  Repo
	Login Login
}

// Home is the repository that holds the state branch, and who is reading it.
type Home struct {
	Repo          Repo
	ID            NodeID // it outlasts a rename
	Private       bool
	Fork          bool
	DefaultBranch string
	Viewer        Login
	ViewerID      int64
	OnlyAppToken  bool // the reader has no token of a user
}

// ViewerEmail is the address by which a host knows the reader's commits. Without
// the id it would not count for a newer account, and could pass to a stranger with the login.
func (h Home) ViewerEmail(host string) string {
	address := string(h.Viewer) + "@users.noreply." + host
	if h.ViewerID == 0 {
		return address
	}
	return strconv.FormatInt(h.ViewerID, 10) + "+" + address
}

// Release names the backlog that was chosen.
type Release struct {
	Source  BacklogSource `json:"source"`
	Title   string        `json:"title"`
	Private bool          `json:"-"`
}

// Backlog is the current release's items in board order.
type Backlog struct {
	Release     Release
	ReleaseID   ReleaseID
	Project     NodeID
	StatusField NodeID
	Statuses    []Option // none on a board without Status
	Priorities  []string // highest first
	Sizes       []string // none if Size is no single-select field
	Cards       []Card
	// Next is the release that follows, if one is known. It has cards only under backlog.next-release.
	Next *Backlog
}

// Option is a choice of a single-select field.
type Option struct {
	ID   string
	Name string
}

// CardType says what a card holds.
type CardType string

// The card types.
const (
	CardIssue    CardType = "ISSUE"
	CardPull     CardType = "PULL_REQUEST"
	CardDraft    CardType = "DRAFT_ISSUE"
	CardRedacted CardType = "REDACTED"
)

// Card is what the cheap scan of a backlog tells of one entry.
type Card struct {
	ID        NodeID // empty outside a Project
	Type      CardType
	Item      Ref
	ItemID    NodeID
	Open      bool
	Archived  bool // or taken off the board
	Private   bool
	Status    Option
	StatusAt  time.Time
	Priority  string
	Release   string
	Effort    string // its Size or Estimate
	Unblocks  int
	Labels    []string // outside a Project
	Milestone string
	Parent    NodeID
	Epic      Ref  // set if it is in the release only as a sub-issue of that
	Ahead     bool // it belongs to the next release
	Revision  Revision
}

// ItemState says whether an issue or pull request is open.
type ItemState string

// The item states. Missing means deleted, or hidden from the token.
const (
	Open    ItemState = "OPEN"
	Closed  ItemState = "CLOSED"
	Merged  ItemState = "MERGED"
	Missing ItemState = "MISSING"
)

// Item is the details of an issue. Of a pull request it holds the first block
// of fields only.
type Item struct {
	Ref       Ref
	ID        NodeID
	IsPull    bool
	Title     string
	URL       string
	State     ItemState
	Author    Login
	Private   bool
	CreatedAt time.Time
	ClosedAt  time.Time

	Revision        Revision
	Wording         Wording
	NotPlanned      bool
	Assignees       []Login
	Labels          []string
	Blockers        []Ref // the open ones
	HiddenBlockers  bool
	DroppedBlockers []Ref // closed as not planned, or unmerged
	NamedBlockers   []Ref // all that its text names; the open ones are among Blockers too
	Parent          Ref
	ParentPrivate   bool
	BlockedParent   Ref // the parent, if it has or had blockers
	OpenSubIssues   int
	PrivateKin      []Ref // the blockers, parent and closers that are in other, private repositories
	Closers         []Closer
	Changes         []Change // the latest, oldest first
}

// Closer is a pull request whose merge closes an issue.
type Closer struct {
	Ref      Ref
	State    ItemState
	Author   Login
	ClosedAt time.Time
}

// ChangeKind says what was done to an issue.
type ChangeKind string

// The kinds of change.
const (
	Assigned   ChangeKind = "assigned"
	Unassigned ChangeKind = "unassigned"
	Labeled    ChangeKind = "labeled"
	Unlabeled  ChangeKind = "unlabeled"
	Edited     ChangeKind = "edited"
	Reopened   ChangeKind = "reopened"
)

// Change is an event of an issue's timeline.
type Change struct {
	ID       string
	Kind     ChangeKind
	Actor    Login
	At       time.Time
	Assignee Login
	Label    string
}

// Checks sums up the checks of a commit.
type Checks string

// The states of checks. Only [ChecksPassed] is evidence that a commit works.
const (
	ChecksNone       Checks = ""
	ChecksPassed     Checks = "passed" // one has, and none is missing, unfinished or worse
	ChecksPending    Checks = "pending"
	ChecksFailed     Checks = "failed"
	ChecksCancelled  Checks = "cancelled"
	ChecksSkipped    Checks = "skipped"    // all of them, or all that are required
	ChecksHeld       Checks = "held"       // one waits for a person's approval
	ChecksMissing    Checks = "missing"    // a required one has not reported
	ChecksUnreadable Checks = "unreadable" // GitHub reports no failure, but the token cannot see what ran
)

// ProofContext is gh-wake's own commit status. It does not count among a pull request's [Checks].
const ProofContext = "wake/proof"

// Check is one that has failed.
type Check struct {
	Name string `json:"name"`
	Says string `json:"says,omitempty"`
}

// Pull is an open pull request.
type Pull struct {
	Ref       Ref
	Title     string
	URL       string
	Author    Login
	CreatedAt time.Time
	Draft     bool
	// Withheld means that it is a draft on GitHub only since it stands on others. Draft is then false.
	Withheld    bool
	FromFork    bool
	Head        string
	Base        string
	Commit      string
	CommittedAt time.Time
	Conflicting bool
	Checks      Checks
	Failing     []Check
	Missing     []string // with [ChecksMissing], their names
	NeedsChecks bool     // its base requires some
	Closes      []Ref
	Labels      []string
	TakenBy     Change // by which somebody who is still its assignee has assigned themselves
	Decision    ReviewDecision
	Approvals   int             // that the rulesets of its base require
	Requests    []ReviewRequest // the pending ones
	Remarks     []Remark        // the latest comments and reviews, oldest first
}

// ReviewDecision is how a pull request stands with the reviews that its base requires.
// It may be empty although a ruleset requires some.
type ReviewDecision string

// The decisions that keep it from being merged.
const (
	ReviewRequired   ReviewDecision = "REVIEW_REQUIRED"
	ChangesRequested ReviewDecision = "CHANGES_REQUESTED"
)

// ReviewRequest asks a login for a review.
type ReviewRequest struct {
	Reviewer Login
	By       Login
	At       time.Time
}

// Activity is what happened lately in one repository.
type Activity struct {
	Remarks []Remark // oldest first
	Pushes  []Push   // oldest first, without the state branch's
	// PushesFrom is set if earlier pushes were crowded out, as those to the state branch do. [PushesTo] has them.
	PushesFrom time.Time
}

// RemarkKind says where words were written.
type RemarkKind string

// The kinds of remark. An opening is the body of a new issue or pull request.
const (
	Comment RemarkKind = "comment"
	Opening RemarkKind = "opening"
	Review  RemarkKind = "review"
)

// Remark is something written on an issue or pull request.
type Remark struct {
	ID      string
	Kind    RemarkKind
	Item    Ref
	URL     string
	Author  Login
	At      time.Time
	Edited  bool
	Commit  string // what a review looked at
	Finds   bool   // it starts a thread on the diff, or is a bot's review whose text may hold a finding
	Outline string // why an opening looks like a chain, if it does
	Speech
}

// Push is a change of a branch.
type Push struct {
	Actor  Login
	Branch string
	Commit string
	At     time.Time
}

// Public returns the release as everyone who can read home may see it.
func (r *Release) Public(home Home) *Release {
	if r != nil && r.Private && !home.Private {
		return &Release{Source: r.Source, Title: "a private Project"}
	}
	return r
}

// Pending reports whether a card keeps its release unfinished.
func (c Card) Pending() bool { return c.Open && !c.Archived }

// Verdict is a review's conclusion.
type Verdict string

// The verdicts. A review that only comments has none.
const (
	Approve        Verdict = "approve"
	RequestChanges Verdict = "request-changes"
)

// Tone marks a comment that is nothing but a few words which ask for nothing.
type Tone string

// The tones. Any other comment has none.
const (
	Praise    Tone = "praise"    // such as LGTM
	Dismissal Tone = "dismissal" // such as "leave it"
	ForBot    Tone = "for-bot"   // such as "@dependabot rebase"
)

// Speech is what a comment means to gh-wake. Only its commands are kept word for word.
type Speech struct {
	Tagged   Name // the agent that marked it as its own
	Verdict  Verdict
	Tone     Tone
	Objects  bool // it says that something must not be merged
	Approves bool // it is no more than a word such as LGTM, which thanks alone are not
	Aside    bool // it is only for those whom it mentions, as "cc @kim" is
	Mentions []string
	Asked    []string // those of Mentions that are asked to do the item
	Envelope *Envelope
	Commands []string // what follows /wake on each such line
	Ours     bool     // gh-wake wrote it
	Key      string   // of the write that made it
	Head     string   // the commit that a relayed verdict is about
}

// Revision is what a scan shows of whether an issue's details have changed.
type Revision struct {
	UpdatedAt               time.Time
	Blockers, OpenSubIssues int
}
