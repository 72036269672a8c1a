package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxAnnotations = 50
	maxDescription = 140
)

var checkRoutes = []route{
	{"POST R/statuses/{ref}", roleWrite, (*restCall).postStatus},
	{"GET R/commits/{ref}/status", roleRead, (*restCall).getCombinedStatus},
	{"GET R/commits/{ref}/statuses", roleRead, (*restCall).listStatuses},
	{"POST R/check-runs", roleWrite, withBody((*restCall).postCheckRun)},
	{"GET R/commits/{ref}/check-runs", roleRead, (*restCall).listCheckRuns},
}

type statusJSON struct {
	ID          int64     `json:"id"`
	Context     string    `json:"context"`
	State       string    `json:"state"`
	CreatedAt   time.Time `json:"created_at"`
	Description *string   `json:"description"`
}

func statusAsJSON(c *check) statusJSON {
	return statusJSON{c.id, c.name, strings.ToLower(c.state), c.at, nullText(c.says)}
}

type checkRunJSON struct {
	ID         int64           `json:"id"`
	Name       string          `json:"name"`
	HeadSHA    string          `json:"head_sha"`
	Status     string          `json:"status"`
	Conclusion *string         `json:"conclusion"`
	Output     checkOutputJSON `json:"output"`
	App        appJSON         `json:"app"`
}

type checkOutputJSON struct {
	Title       *string          `json:"title"`
	Summary     *string          `json:"summary"`
	Count       int              `json:"annotations_count"`
	Annotations []annotationJSON `json:"annotations,omitempty"` // only in a request
}

type appJSON struct {
	Slug string `json:"slug"`
}

func checkRunAsJSON(sha string, c *check) checkRunJSON {
	status, conclusion := c.runStatus()
	output, app := checkOutputJSON{Title: nullText(c.says), Summary: nullText(c.summary), Count: len(c.annotations)},
		appJSON{"outside-ci"}
	if c.log != nil {
		app.Slug = "github-actions"
	}
	return checkRunJSON{c.id, c.name, sha, strings.ToLower(status), nullText(strings.ToLower(conclusion)), output, app}
}

// checksAt finds a commit, and either its statuses or its check runs.
func (c *restCall) checksAt(ref string, statuses bool) (sha string, checks []*check, err error) {
	target := c.repo.commit(ref)
	if target == nil {
		return "", nil, unprocessable("No commit found for SHA: %s", ref)
	}
	return target.sha, filter(c.repo.checks[target.sha],
		func(each *check) bool { return each.isStatus == statuses }), nil
}

func (c *restCall) postStatus() (*reply, error) {
	var asked statusJSON
	sha, _, err := c.checksAt(c.params["ref"], true)
	if err = cmp.Or(c.decode(&asked), err); err != nil {
		return nil, err
	}
	status := &check{
		name: cmp.Or(asked.Context, "default"), says: *cmp.Or(asked.Description, new("")), isStatus: true,
		state: strings.ToUpper(asked.State), at: c.now(),
	}
	if !slices.Contains(statusStates, status.state) {
		return nil, unprocessable("state must be error, failure, pending or success")
	}
	if utf8.RuneCountInString(status.says) > maxDescription {
		return nil, subject{resource: "Status", field: "description"}.invalid(
			"description is too long (maximum is %d characters)", maxDescription)
	}
	c.setCheck(c.repo, sha, status)
	return created(statusAsJSON(status))
}

func (c *restCall) listStatuses() (*reply, error) {
	_, statuses, err := c.checksAt(c.params["ref"], true)
	if err != nil {
		return nil, err
	}
	slices.Reverse(statuses)
	return listed(c, statuses, statusAsJSON)
}

func (c *restCall) getCombinedStatus() (*reply, error) {
	sha, statuses, err := c.checksAt(c.params["ref"], true)
	if err != nil {
		return nil, err
	}
	state := strings.Replace(cmp.Or(rollupState(statuses), "PENDING"), "ERROR", "FAILURE", 1)
	return found(struct {
		State    string       `json:"state"`
		SHA      string       `json:"sha"`
		Total    int          `json:"total_count"`
		Statuses []statusJSON `json:"statuses"`
	}{strings.ToLower(state), sha, len(statuses), convert(statuses, statusAsJSON)})
}

func (c *restCall) postCheckRun(asked checkRunJSON) (*reply, error) {
	sha, _, err := c.checksAt(asked.HeadSHA, false)
	if err != nil {
		return nil, err
	}
	state, allowed := cmp.Or(asked.Status, "queued"), unfinishedCheckStates
	if asked.Conclusion != nil {
		state, allowed = *asked.Conclusion, checkConclusions
	}
	run := &check{
		name: asked.Name, says: *cmp.Or(asked.Output.Title, new("")), state: strings.ToUpper(state), at: c.now(),
	}
	if run.name == "" || !slices.Contains(allowed, run.state) {
		return nil, unprocessable("A check run needs a name, and a conclusion unless it is queued or in_progress")
	}
	run.summary, run.annotations = *cmp.Or(asked.Output.Summary, new("")), asked.Output.Annotations
	if len(run.annotations) > maxAnnotations {
		return nil, unprocessable("No more than %d annotations can be given in one request", maxAnnotations)
	}
	c.setCheck(c.repo, sha, run)
	return created(checkRunAsJSON(sha, run))
}

func (c *restCall) listCheckRuns() (*reply, error) {
	sha, runs, err := c.checksAt(c.params["ref"], false)
	if err != nil {
		return nil, err
	}
	return found(struct {
		Total int            `json:"total_count"`
		Runs  []checkRunJSON `json:"check_runs"`
	}{len(runs), convert(runs, func(run *check) checkRunJSON { return checkRunAsJSON(sha, run) })})
}
