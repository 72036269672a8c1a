package hub

import (
	"cmp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

var StatusStates = []string{"ERROR", "FAILURE", "PENDING", "SUCCESS"}

// Suite holds the check runs that one run of a workflow, or one other App, has for a commit.
type Suite struct {
	Entity
	Workflow, Event  string // empty outside Actions
	StateWithoutRuns string // such a suite is in no rollup
	Runs             []*Check
}

// State is the rollup of its latest runs.
func (s *Suite) State() string {
	return cmp.Or(strings.Replace(RollupState(Latest(s.Runs)), "PENDING", "IN_PROGRESS", 1), s.StateWithoutRuns)
}

func (r *Repository) addSuite(by Act, sha string, s *Suite) *Suite {
	by.register(r, "CS", s)
	r.Suites[sha] = append(r.Suites[sha], s)
	return s
}

// AddCheck keeps the commit's earlier checks of the same name. Like GitHub, it
// leaves the pull request's updatedAt alone.
func (r *Repository) AddCheck(by Act, c *Check) *Check {
	by.register(r, "CR", c)
	if !c.IsStatus {
		c.Suite = cmp.Or(c.Suite, lists.Find(r.Suites[c.SHA], func(s *Suite) bool { return s.Workflow == "" }))
		if c.Suite == nil {
			c.Suite = r.addSuite(by, c.SHA, &Suite{})
		}
		lists.Add(&c.Suite.Runs, c)
	}
	r.Checks[c.SHA] = append(r.Checks[c.SHA], c)
	return c
}

// Repeats reports whether two checks are the same status, or the same run of one suite.
func (c *Check) Repeats(other *Check) bool {
	return c.Suite == other.Suite && (c.Name == other.Name || c.IsStatus && strings.EqualFold(c.Name, other.Name))
}

// Latest leaves out each check that a later one repeats.
func Latest(checks []*Check) (latest []*Check) {
	for i, c := range checks {
		if !slices.ContainsFunc(checks[i+1:], c.Repeats) {
			latest = append(latest, c)
		}
	}
	return latest
}

// Rollup has the latest status of each context, but every check run: a failed one stays beside its re-run.
func (r *Repository) Rollup(sha string) []*Check {
	return append(lists.Filter(r.Checks[sha], IsRun), Latest(lists.Filter(r.Checks[sha], IsStatus))...)
}

// unmetCheck names one of some checks that has not passed on a commit. It has failed if it has finished all the same.
func (r *Repository) unmetCheck(sha string, names []string) (unmet string, failed bool) {
	for _, name := range names {
		last := lists.Find(lists.Reversed(r.Checks[sha]),
			func(c *Check) bool { return strings.EqualFold(c.Name, name) })
		if last == nil || !last.Finished() {
			unmet = cmp.Or(unmet, name)
		} else if !slices.Contains(worldfile.PassingCheckStates, last.State) {
			return name, true
		}
	}
	return unmet, false
}

func IsStatus(c *Check) bool { return c.IsStatus }

func IsRun(c *Check) bool { return !c.IsStatus }

func (c *Check) Finished() bool { return !slices.Contains(worldfile.UnfinishedCheckStates, c.State) }

// SplitState splits the state of a check run or a suite into status and conclusion.
func SplitState(state string) (status, conclusion string) {
	if slices.Contains(worldfile.UnfinishedCheckStates, state) {
		return state, ""
	}
	return "COMPLETED", state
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
		case !slices.Contains(worldfile.PassingCheckStates, c.State):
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
