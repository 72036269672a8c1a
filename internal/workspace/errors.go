package workspace

import (
	"errors"
	"fmt"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
)

// ConflictError means that somebody changed the branch on GitHub, and the work does not fit on top.
// Save still takes the work, and the next Prepare keeps it aside and tells the agent.
type ConflictError struct {
	Branch string
	Cause  string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s was changed on GitHub during the turn, and %s; the next turn starts from GitHub's commits",
		e.Branch, e.Cause)
}

// GuardError means that the commits which were about to be pushed do not pass the guard.
type GuardError struct{ Verdict proof.Verdict }

func (e *GuardError) Error() string {
	if len(e.Verdict.Refusals) > 0 {
		return e.Verdict.Refusals[0].String()
	}
	return fmt.Sprintf("%q is protected; a writer must run gh wake allow", e.Verdict.Protected[0].Path)
}

// PushError is a push that GitHub did not take.
type PushError struct {
	Advice
	Ref    string
	Detail string // GitHub's own words
	cause  error
}

func (e *PushError) Error() string {
	return fmt.Sprintf("%s could not be pushed (%s); %s", e.Ref, e.Detail, e.cure)
}

func (e *PushError) Unwrap() error { return e.cause }

// Reason is why a push failed.
type Reason string

const (
	Ruleset            Reason = "ruleset"
	PushProtection     Reason = "push-protection"
	WorkflowPermission Reason = "workflow-permission"
	Denied             Reason = "denied"
	Unreachable        Reason = "unreachable"
	Unsigned           Reason = "unsigned"
	Rejected           Reason = "rejected" // for a reason that is not known here
)

// Fault says who can cure a failed push.
type Fault string

const (
	FaultAgent Fault = "agent" // by changing its commits
	FaultSetup Fault = "setup" // a person, by changing a token or a rule
	FaultNone  Fault = "none"  // it may pass by itself
)

// Advice is what a failed push means.
type Advice struct {
	Reason Reason
	Fault  Fault
	cure   string
}

// adviceOn reads git's output. The first case counts, as push protection has a ruleset's code too.
func adviceOn(failure *git.Error) Advice {
	switch says := failure.Says; {
	case says("GITHUB PUSH PROTECTION", "Push cannot contain secrets"):
		return Advice{PushProtection, FaultAgent, "rewrite the commit that it names without the secret"}
	case says("Unable to determine if workflow"):
		return Advice{Unreachable, FaultNone, "try again"}
	case says("refusing to allow"):
		return Advice{WorkflowPermission, FaultSetup,
			"use a token that may change workflows, for example by: gh auth refresh --scopes workflow"}
	case says("verified signatures"):
		return Advice{Unsigned, FaultSetup,
			"set commit.gpgSign and a key that GitHub knows in this machine's git config"}
	case says("GH007"):
		return Advice{Rejected, FaultSetup, "set user.email in the checkout to your noreply address"}
	case says("must not contain merge commits", "Commit message", "File path", "File extension", "File size", "GH001"):
		return Advice{Ruleset, FaultAgent, "rewrite the commits so that they keep that rule"}
	case says("GH013", "GH006", "rule violations", "protected branch"):
		return Advice{Ruleset, FaultSetup, "leave the agents' branches out of that rule"}
	case failure.Denied():
		return Advice{Denied, FaultSetup, "sign in with a login that can write: gh auth login"}
	case failure.Unreachable() || says("cannot lock ref", "stale info", "Internal Server Error", "dial tcp"):
		return Advice{Unreachable, FaultNone, "try again"}
	}
	return Advice{Rejected, FaultSetup, "check the repository's rules and this login"}
}

// pushError explains a failure of git. Other errors, and nil, stay as they are.
func pushError(ref string, err error) error {
	if failure, ok := errors.AsType[*git.Error](err); ok {
		return &PushError{adviceOn(failure), ref, serverWords(failure.Output), err}
	}
	return err
}

func serverWords(output string) string {
	var words []string
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "To ") && !strings.HasPrefix(line, "error: failed to push") {
			words = append(words, strings.Fields(strings.TrimPrefix(line, "remote:"))...)
		}
	}
	return fmt.Sprintf("%.1000s", strings.Join(words, " "))
}
