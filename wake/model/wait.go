package model

import (
	"cmp"
	"fmt"
	"time"

	"example.com/gh-wake/wake/times"
)

// Notice says once, in a comment on an item, that something waits for a person.
type Notice struct {
	Kind  WaitKind  `json:"kind"`
	Item  Ref       `json:"item"`
	Agent Name      `json:"agent,omitempty"`
	Why   string    `json:"why"`
	At    time.Time `json:"at"`
	// Unmarked means that a build without keys may have posted it already.
	Unmarked bool `json:"unmarked,omitempty"`
}

// Cure returns the command with which a person moves it on.
func (n Notice) Cure() string {
	switch n.Kind {
	case WaitSetup, WaitHold:
		return "gh wake resume " + string(n.Agent)
	case WaitCISecrets:
		return CISecretsCure
	case WaitApproval:
		return "gh wake chain approve " + n.Item.String()
	case WaitPlan:
		return "gh wake plan " + n.Item.String() + " --approve"
	case WaitPull:
		// A notice does not know its reader, who may be the author, and GitHub takes no approval from them.
		return PullCommand("view", n.Item)
	case WaitProtected:
		return "gh wake allow " + n.Item.String()
	case WaitQuestion:
		return "gh wake answer " + cmp.Or(n.Item.String(), string(n.Agent)) + " TEXT"
	case WaitUnpublished:
		return issueCommand("reopen", n.Item)
	case WaitRedBase, WaitCircle:
		return issueCommand("view", n.Item)
	case WaitTrain:
		return "gh wake train checkout"
	case WaitAnswer:
		return issueCommand("close", n.Item)
	case WaitRoutine:
		return RoutineCure
	case WaitLeftBehind:
		return LeftBehindCure
	case WaitNextRelease:
		return NextReleaseCure
	}
	return "gh wake retry " + n.Item.String()
}

// NoticeOf returns the notice that an event of the type [EventAnnounced] records.
func NoticeOf(event Event) Notice {
	return Notice{Kind: WaitKind(event.Outcome), Item: event.Item, Agent: event.Agent, Why: event.Detail, At: event.At}
}

func (Notice) describe(Write) string { return "the comment that says what waits for a person" }

func (n Notice) replace(earlier Message) (Message, bool) {
	old, _ := earlier.(Notice)
	return n, old.Kind == n.Kind && old.Agent == n.Agent && (n.Kind != WaitApproval || old.Why == n.Why)
}

// WaitKind says what waits for a person.
type WaitKind string

// The things that wait for a person.
const (
	WaitParked   WaitKind = "parked"
	WaitSetup    WaitKind = "setup"    // an agent cannot run
	WaitBridge   WaitKind = "bridge"   // nobody takes an agent's pulses
	WaitComposer WaitKind = "composer" // it gives no verdict, so nothing is sent
	WaitHold     WaitKind = "hold"     // it lasts for days, or until somebody resumes
	WaitPull     WaitKind = "pull request"
	WaitApproval WaitKind = "approval" // of a chain's gate
	WaitPlan     WaitKind = "plan"     // an agent's, for its approval
	WaitChain    WaitKind = "chain"    // a task cannot start

	WaitWrite     WaitKind = "write"     // it keeps failing
	WaitProtected WaitKind = "protected" // a change needs a writer's allow
	WaitQuestion  WaitKind = "question"
	WaitAnswer    WaitKind = "answer"     // an issue's result is no commit
	WaitFiled     WaitKind = "filed"      // an agent's issue needs a person to vouch for it
	WaitCISecrets WaitKind = "ci-secrets" // CI would run agents' branches with secrets

	WaitTrain       WaitKind = "train"       // it is ready to land, or fails and nobody is to blame
	WaitRedBase     WaitKind = "red base"    // it fails by itself
	WaitConfig      WaitKind = "config"      // it is wrong
	WaitUnpublished WaitKind = "unpublished" // an item was closed while work on it had reached no pull request
	WaitTakenOver   WaitKind = "taken over"  // a person does the work
)

// Wait is something that no agent can move on.
type Wait struct {
	Kind  WaitKind
	Item  Ref  // or
	Agent Name // or neither, for the whole team
	Title string
	Why   string
	Cure  string
}

// Subject names what waits.
func (w Wait) Subject() string {
	switch {
	case !w.Item.IsZero():
		return w.Item.String()
	case w.Agent != "":
		return string(w.Agent)
	case w.Kind == WaitTrain:
		return "the train"
	}
	return "everybody"
}

// Exposed is what a tick has found of one repository's workflows, and has announced.
type Exposed struct {
	Item   Ref    `json:"item"` // the first that had to wait
	Branch string `json:"branch"`
	Base   string `json:"base,omitempty"`
	Why    string `json:"why"`
	Cure   string `json:"cure"`
	// Lifted is kept, or a tick whose token cannot see the repository's
	// default permissions would announce them after each one whose token can.
	Lifted bool `json:"lifted,omitempty"`

	ByDefault bool `json:"-"`
	Unknown   bool `json:"-"` // the workflows could not be read
}

// Wait says what a person must do about it.
func (e *Exposed) Wait() Wait {
	return Wait{Kind: WaitCISecrets, Item: e.Item, Why: "no turn that builds starts, as " + e.Why, Cure: e.Cure}
}

// ParkingWait says what a parked item needs of a person.
func ParkingWait(work Work) Wait {
	wait := Wait{Kind: WaitParked, Item: work.Item, Why: work.Parked.Reason}
	if awaits := work.Parked.Awaits; awaits != "" {
		wait.Kind, wait.Agent = awaits, work.Owner
	}
	if held := work.Protected; wait.Kind == WaitProtected && held != nil && held.PatchRef != "" {
		wait.Why += "; the patch is at " + held.PatchRef
	}
	wait.Cure = Notice{Kind: wait.Kind, Item: work.Item}.Cure()
	return wait
}

// PullCommand returns the command of gh that does something with a pull request.
func PullCommand(verb string, pull Ref) string {
	return fmt.Sprintf("gh pr %s %d -R %s", verb, pull.Number, pull.Repo)
}

func issueCommand(verb string, item Ref) string {
	return fmt.Sprintf("gh issue %s %d -R %s", verb, item.Number, item.Repo)
}

// CISecretsCure is the one step that ends every exposure's wait.
const CISecretsCure = "add ci-secrets: allow to .github/wake.yml"

// Reason is Why for a reader with that clock. A question stays as its agent wrote it.
func (w Wait) Reason(clock times.Clock) string {
	if w.Kind == WaitQuestion {
		return w.Why
	}
	return clock.Reword(w.Why)
}
