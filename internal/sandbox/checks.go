package sandbox

import "slices"

var (
	unfinishedCheckStates = []string{"QUEUED", "IN_PROGRESS", "PENDING"}
	passingCheckStates    = []string{"SUCCESS", "NEUTRAL", "SKIPPED"}
	checkConclusions      = append([]string{"FAILURE", "CANCELLED", "TIMED_OUT", "ACTION_REQUIRED"},
		passingCheckStates...)
	statusStates = []string{"ERROR", "FAILURE", "PENDING", "SUCCESS"}
)

// setCheck replaces the commit's check of the same name. Like GitHub, it
// leaves the pull request's updatedAt alone.
func (by act) setCheck(r *repository, c *check) *check {
	by.register(r, "CR", c)
	others := filter(r.checks[c.sha], func(old *check) bool { return old.name != c.name || old.isStatus != c.isStatus })
	r.checks[c.sha] = append(others, c)
	return c
}

func isStatus(c *check) bool { return c.isStatus }
func isRun(c *check) bool    { return !c.isStatus }

func (c *check) finished() bool { return !slices.Contains(unfinishedCheckStates, c.state) }

// runStatus splits a check run's state into status and conclusion.
func (c *check) runStatus() (status, conclusion string) {
	if c.finished() {
		return "COMPLETED", c.state
	}
	return c.state, ""
}

// rollupState is empty without checks. A cancelled run counts as a failure.
func rollupState(checks []*check) string {
	state := ""
	for _, c := range checks {
		switch {
		case !c.finished():
			state = "PENDING"
		case c.state == "ERROR":
			return "ERROR"
		case !slices.Contains(passingCheckStates, c.state):
			return "FAILURE"
		case state == "":
			state = "SUCCESS"
		}
	}
	return state
}
