package hub

import (
	"slices"

	"example.com/gh-wake/internal/sandbox/lists"
)

var (
	UnfinishedCheckStates = []string{"QUEUED", "IN_PROGRESS", "PENDING"}
	passingCheckStates    = []string{"SUCCESS", "NEUTRAL", "SKIPPED"}
	CheckConclusions      = append([]string{"FAILURE", "CANCELLED", "TIMED_OUT", "ACTION_REQUIRED"},
		passingCheckStates...)
	StatusStates = []string{"ERROR", "FAILURE", "PENDING", "SUCCESS"}
)

// SetCheck replaces the commit's check of the same name. Like GitHub, it
// leaves the pull request's updatedAt alone.
func (r *Repository) SetCheck(by Act, c *Check) *Check {
	by.register(r, "CR", c)
	others := lists.Filter(r.Checks[c.SHA], func(old *Check) bool {
		return old.Name != c.Name || old.IsStatus != c.IsStatus
	})
	r.Checks[c.SHA] = append(others, c)
	return c
}

func IsStatus(c *Check) bool { return c.IsStatus }

func IsRun(c *Check) bool { return !c.IsStatus }

func (c *Check) Finished() bool { return !slices.Contains(UnfinishedCheckStates, c.State) }

// RunStatus splits a check run's state into status and conclusion.
func (c *Check) RunStatus() (status, conclusion string) {
	if c.Finished() {
		return "COMPLETED", c.State
	}
	return c.State, ""
}

// RollupState is empty without checks. A cancelled run counts as a failure.
func RollupState(checks []*Check) string {
	state := ""
	for _, c := range checks {
		switch {
		case !c.Finished():
			state = "PENDING"
		case c.State == "ERROR":
			return "ERROR"
		case !slices.Contains(passingCheckStates, c.State):
			return "FAILURE"
		case state == "":
			state = "SUCCESS"
		}
	}
	return state
}

// CheckRun finds one by its id, which is also that of its job.
func (r *Repository) CheckRun(id int64) *Check {
	for _, checks := range r.Checks {
		if run := WithID(checks, id); run != nil && !run.IsStatus {
			return run
		}
	}
	return nil
}
