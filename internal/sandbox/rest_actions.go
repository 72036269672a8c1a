package sandbox

import (
	"cmp"
	"net/http"
	"time"
)

var actionRoutes = []route{
	{"GET R/actions/permissions/workflow", roleAdmin, func(c *restCall) any { return c.repo.actions }},
	{"PUT R/actions/permissions/workflow", roleAdmin, putTokenSettings},
	{"GET R/actions/jobs/{id}/logs", roleRead, getJobLog},
	{"GET R/check-runs/{id}/annotations", roleRead, listAnnotations},
}

// tokenSettings say what the token of a workflow may do.
type tokenSettings struct {
	Default    string `json:"default_workflow_permissions"`
	CanApprove bool   `json:"can_approve_pull_request_reviews"`
}

func (r *repository) barsFromPulls(a *account) bool {
	return !r.actions.CanApprove && a.isWorkflowToken()
}

func putTokenSettings(c *restCall) any {
	asked := c.repo.actions
	if err := c.decode(&asked); err != nil {
		return err
	}
	if asked.Default = cmp.Or(asked.Default, "read"); !isOneOf(asked.Default, "read", "write") {
		return unprocessable("default_workflow_permissions must be read or write")
	}
	c.repo.actions = asked
	return noContent()
}

// checkRun finds one by its id, which is also that of its job.
func (r *repository) checkRun(id int64) *check {
	for _, checks := range r.checks {
		if run := withID(checks, id); run != nil && !run.isStatus {
			return run
		}
	}
	return nil
}

const logAddressLife = time.Minute

func getJobLog(c *restCall) any {
	job := c.repo.checkRun(c.id("id"))
	switch {
	case c.actor == nil:
		return forbidden("Must have admin rights to Repository.")
	case c.actor.noActions:
		return errNotForApps
	case job == nil || job.log == nil:
		return errNotFound
	}
	return redirect(c.sign(http.MethodGet, logAddressLife, func(req *request) *reply {
		if req.Header.Get("Authorization") != "" {
			return textReply(http.StatusUnauthorized, "This host takes no token of GitHub's.")
		}
		return textReply(http.StatusOK, *job.log)
	}))
}

type annotationJSON struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Level     string `json:"annotation_level"`
	Title     string `json:"title"`
	Message   string `json:"message"`
	Details   string `json:"raw_details"`
}

func listAnnotations(c *restCall) any {
	if run := c.repo.checkRun(c.id("id")); run != nil {
		return listed(c, run.annotations, itself)
	}
	return errNotFound
}
