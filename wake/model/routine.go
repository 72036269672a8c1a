package model

import "time"

// Schedule says when a routine is due.
type Schedule struct {
	Text string // as it was written
	// Times gives the first after a time. If the schedule names no zone, it goes by that time's.
	Times interface{ Next(time.Time) time.Time }
}

// RoutineRun is what is stored about a routine.
type RoutineRun struct {
	Name     Name      `json:"name"`
	Schedule string    `json:"schedule"`
	Since    time.Time `json:"since"` // when it was last due, or got that schedule
	Issue    Ref       `json:"issue,omitzero"`
	Problem  string    `json:"problem,omitempty"` // why the issue that is due cannot be opened
}

// IssueTemplate is the text of a new issue. Problem says why a file is none.
type IssueTemplate struct {
	Title, Body string
	Labels      []string
	Problem     string
}

// TemplateAt asks for an issue template of home's default branch.
type TemplateAt struct {
	gives[IssueTemplate]
	Path string
}

// RoutineIssue is the [Message] that opens a routine's issue in home. Its write alone has no item.
type RoutineIssue struct {
	Routine Name     `json:"routine"`
	Title   string   `json:"title"`
	Text    string   `json:"text,omitempty"`
	Labels  []string `json:"labels,omitempty"`
}

func (r RoutineIssue) describe(Write) string { return "the issue of the routine " + string(r.Routine) }

// WaitRoutine means that a routine is due, and its template cannot be used.
const WaitRoutine WaitKind = "routine"

// RoutineCure ends that wait.
const RoutineCure = "mend the template, or routines in .github/wake.yml"

// Wait says what a routine with a problem needs of a person.
func (r RoutineRun) Wait() Wait {
	why := "the routine " + string(r.Name) + " is due, but " + r.Problem
	return Wait{Kind: WaitRoutine, Why: why, Cure: RoutineCure}
}
