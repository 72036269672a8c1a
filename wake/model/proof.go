package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// Commands are the repository's own commands that prove a change, each a line for the shell.
type Commands struct {
	Setup  []string `json:"setup,omitempty"`
	Verify []string `json:"verify,omitempty"`
}

// Sum stands for the commands in a [Run].
func (c Commands) Sum() string { return ShortHash(fmt.Sprintf("%q %q", c.Setup, c.Verify)) }

// Commands returns what proves a change to a repository. For another than home, see [ProofSettingsOf].
func (c Config) Commands(repo, home Repo) (commands Commands, has bool) {
	if len(c.Verify) == 0 || !repo.Is(home) {
		return Commands{}, false
	}
	return Commands{c.Setup, c.Verify}, true
}

// Run is what the commands did on one tree.
type Run struct {
	Tree     string   `json:"tree"`
	Commands string   `json:"commands"` // their [Commands.Sum]
	Seconds  int      `json:"seconds,omitempty"`
	Flaky    bool     `json:"flaky,omitempty"`   // it passed at the second try
	NoTests  bool     `json:"noTests,omitempty"` // its output says that it found none
	Failure  *Failure `json:"failure,omitempty"`
}

// Same reports whether both are runs of the same commands on the same files.
func (r Run) Same(other Run) bool { return r.Tree == other.Tree && r.Commands == other.Commands }

// Failure is a command that did not pass.
type Failure struct {
	Command string `json:"command,omitempty"`
	How     string `json:"how"`              // continues a sentence that starts with the command
	Output  string `json:"output,omitempty"` // the part that matters
	// Cure names the grant that would let through what the confinement has refused.
	Cure string `json:"cure,omitempty"`
	// NotStarted means that the shell could not find or start a program.
	NotStarted bool `json:"notStarted,omitempty"`
}

func (f Failure) String() string {
	return strings.TrimSpace(prose.Cut(prose.OneLine(f.Command), 100) + " " + f.How)
}

// Public returns it as it may be stored and posted.
func (f *Failure) Public() *Failure {
	if f == nil {
		return nil
	}
	public := *f
	public.How, public.Output, public.Cure = prose.Scrub(f.How), prose.Mask(f.Output), prose.Scrub(f.Cure)
	return &public
}

// ProofOutcome says how the proof of a commit ended. Only the first is a pass.
type ProofOutcome string

// The outcomes.
const (
	ProofPassed   ProofOutcome = "passed"
	ProofFailed   ProofOutcome = "failed"
	ProofConflict ProofOutcome = "conflict" // it cannot be merged with the base
	ProofNoTests  ProofOutcome = "no-tests"
	ProofRedBase  ProofOutcome = "red-base" // it failed, and so does the base
	ProofSetup    ProofOutcome = "setup"    // nothing passes on that machine
	ProofBlocked  ProofOutcome = "blocked"  // what it stands on fails or conflicts
)

// AgentCanMend reports whether the change itself is at fault.
func (o ProofOutcome) AgentCanMend() bool { return o == ProofFailed || o == ProofConflict }

// Proof is what the commands have shown of a commit, merged with the base.
type Proof struct {
	Outcome ProofOutcome `json:"outcome"`
	Head    string       `json:"head"`
	Base    string       `json:"base"` // its commit
	Run     Run          `json:"run"`
	// Repair is the pull request that was merged in first, as the base was red.
	Repair Repair      `json:"repair,omitzero"`
	Tests  TestsOfPull `json:"tests,omitzero"`
	Size   Size        `json:"size,omitzero"`
	// Rounds counts how often its turn was resumed to mend what verify had found.
	Rounds int `json:"rounds,omitempty"`
}

// Repair is the proven pull request that mends a red base.
type Repair struct {
	Pull Ref    `json:"pull"`
	Head string `json:"head"`
}

// TestsOfPull is what a change does to the repository's tests.
type TestsOfPull struct {
	Code         bool `json:"code,omitempty"` // it changes more than tests and docs
	Dependencies bool `json:"dependencies,omitempty"`
	Removes      bool `json:"removes,omitempty"` // a test, or more files of tests or assertions than it adds
	Skips        bool `json:"skips,omitempty"`   // it switches off a test that was there
	// New says how its own tests did on the base. It is empty if it has none, or no code.
	New Checks `json:"new,omitempty"`
	// BreaksOld is how the base's tests fail on its code, if they do.
	BreaksOld *Failure `json:"breaksOld,omitempty"`
	// Runner has the files by which it changes how tests are run.
	Runner []Content `json:"runner,omitempty"`
}

// ProofResult is a proof, and what else a machine has learned on the way.
type ProofResult struct {
	Proof
	Passes []Run `json:"passes,omitempty"`
	// BaseRun is set if it is known how the base does alone.
	BaseRun *Run `json:"baseRun,omitempty"`
}

// ProofOrder is all that a machine needs of the config and the state to prove a commit.
type ProofOrder struct {
	Commands
	Tests  []string // the config's patterns
	Limit  time.Duration
	Passes []Run
	// Red is the last run of a base that is known to fail. Repair mends that, unless this work is the repair.
	Red      *Run
	Repair   Repair
	IsRepair bool
	Footing  Footing
}

// Proofs is what the state keeps of proof besides each item's [Evidence].
type Proofs struct {
	Passes []Run    `json:"passes,omitempty"` // oldest first
	Red    *RedBase `json:"red,omitempty"`
}

// IsZero reports whether there is nothing to store.
func (p Proofs) IsZero() bool { return len(p.Passes) == 0 && p.Red == nil }

// RedBase is a base that fails by itself: verify, or else a check of the repository's CI.
type RedBase struct {
	Commit string    `json:"commit"`
	Run    *Run      `json:"run,omitempty"`
	Check  Check     `json:"check,omitzero"`
	Since  time.Time `json:"since"`
	Issue  Ref       `json:"issue,omitzero"` // that asks for its repair, or else the culprit's revert
	// Culprit is the landing that has made it red. Until its revert is decided on, nothing else lands.
	Culprit *Landed `json:"culprit,omitempty"`
	// AfterLanding means that a landing has broken the check. Without a culprit, only its repair lands.
	AfterLanding bool `json:"afterLanding,omitempty"`
}

// Why says what fails there.
func (r RedBase) Why() string {
	if r.Run != nil && r.Run.Failure != nil {
		return r.Run.Failure.String()
	}
	return "the check " + r.Check.Name + " fails"
}

// Evidence is what gh-wake knows of one commit of an agent's work.
type Evidence struct {
	Head string    `json:"head"`
	At   time.Time `json:"at"`
	Size Size      `json:"size,omitzero"`
	Into string    `json:"into,omitempty"` // the branch with which it was merged for its proof
	// Unsubmitted means that its agent ended without submit. Report is then its last one.
	Unsubmitted bool   `json:"unsubmitted,omitempty"`
	Report      string `json:"report,omitempty"`
	Unconfined  bool   `json:"unconfined,omitempty"`
	// Unguarded means that gh-wake did not push it.
	Unguarded bool   `json:"unguarded,omitempty"`
	Proof     *Proof `json:"proof,omitempty"`

	// Former are the heads that gh-wake has cleanly rebased to get this one, oldest first. PushedAt is the first one's.
	Former   []string  `json:"former,omitempty"`
	PushedAt time.Time `json:"pushedAt,omitzero"`
	// Placed means that all this holds for the work on top of On.
	Placed bool   `json:"placed,omitempty"`
	On     []Tip  `json:"on,omitempty"`
	From   string `json:"from,omitempty"` // the commit after which its own begin, if it stands on others
	// ReadyFor is the base's commit into which it can be merged as it is.
	ReadyFor string `json:"readyFor,omitempty"`
}

// Change names a pull request's own diff, by the first head that had it. Only gh-wake's clean rebase keeps it.
func (e Evidence) Change() string {
	if len(e.Former) > 0 {
		return e.Former[0]
	}
	return e.Head
}

// Heads returns all the heads that its change has had.
func (e Evidence) Heads() []string { return list.With(e.Former, e.Head) }

// HasHad reports whether a commit is among [Evidence.Heads]. It is false for nil.
func (e *Evidence) HasHad(commit string) bool {
	return e != nil && (e.Head == commit || slices.Contains(e.Former, commit))
}

// Misfit reports whether its head could not be put on On, and so was left where it stood.
func (e Evidence) Misfit() bool {
	return e.Proof != nil && (e.Proof.Outcome.AgentCanMend() || e.Proof.Outcome == ProofBlocked)
}

// Excuse says that a failed check of a pull request's head is not its agent's to mend.
type Excuse struct {
	Head  string `json:"head"`
	Check Check  `json:"check"`
	// OnBase means that it failed on the base too. Otherwise a turn has found nothing to change for it.
	OnBase bool `json:"onBase,omitempty"`
}

// BranchHealth is a branch's newest commit, and how its checks stand. They have no logs.
type BranchHealth struct {
	Commit, Tree string
	Checks       []CheckResult
}

// StateOf returns how one of the checks stands.
func (b BranchHealth) StateOf(name string) Checks {
	check, _ := list.Find(b.Checks, func(c CheckResult) bool { return strings.EqualFold(c.Name, name) })
	return check.State
}
