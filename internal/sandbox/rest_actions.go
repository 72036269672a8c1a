package sandbox

import (
	"cmp"
	"net/http"
	"time"
)

var actionRoutes = []route{
	{"GET R/actions/permissions/workflow", roleAdmin, (*restCall).getTokenSettings},
	{"PUT R/actions/permissions/workflow", roleAdmin, (*restCall).putTokenSettings},
	{"GET R/actions/jobs/{id}/logs", roleRead, (*restCall).getJobLog},
	{"GET R/check-runs/{id}/annotations", roleRead, (*restCall).listAnnotations},
}

type tokenSettingsJSON struct {
	Default    string `json:"default_workflow_permissions"`
	CanApprove bool   `json:"can_approve_pull_request_reviews"`
}

func (a Actions) asJSON() tokenSettingsJSON {
	return tokenSettingsJSON{cmp.Or(a.DefaultPermissions, "read"), !a.NoPulls}
}

func (a Actions) valid() bool {
	return a.DefaultPermissions == "" || a.DefaultPermissions == "read" || a.DefaultPermissions == "write"
}

func (r *repository) barsFromPulls(a *account) bool { return r.actions.NoPulls && a.isWorkflowToken() }

func (c *restCall) getTokenSettings() (*reply, error) { return found(c.repo.actions.asJSON()) }

func (c *restCall) putTokenSettings() (*reply, error) {
	asked := c.repo.actions.asJSON()
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	settings := Actions{DefaultPermissions: asked.Default, NoPulls: !asked.CanApprove}
	if !settings.valid() {
		return nil, unprocessable("default_workflow_permissions must be read or write")
	}
	c.repo.actions = settings
	return noContent(), nil
}

// checkRun finds one by its id, which is also that of its job.
func (r *repository) checkRun(id int64) *check {
	for _, checks := range r.checks {
		if run := find(checks, func(each *check) bool { return each.id == id && !each.isStatus }); run != nil {
			return run
		}
	}
	return nil
}

const logAddressLife = time.Minute

func (c *restCall) getJobLog() (*reply, error) {
	job := c.repo.checkRun(c.id("id"))
	switch {
	case c.actor == nil:
		return nil, forbidden("Must have admin rights to Repository.")
	case c.actor.noActions:
		return nil, forbidden("Resource not accessible by integration")
	case job == nil || job.log == nil:
		return nil, errNotFound
	}
	address := c.storage.sign(http.MethodGet, logAddressLife, func(req *request) *reply {
		if req.Header.Get("Authorization") != "" {
			return textReply(http.StatusUnauthorized, "This host takes no token of GitHub's.")
		}
		return textReply(http.StatusOK, *job.log)
	})
	return &reply{status: http.StatusFound, header: http.Header{"Location": {address}}}, nil
}

// setJobLog makes a check run a job of Actions.
func (s *Server) setJobLog(body []byte) error {
	var asked struct {
		Job  int64  `json:"job"`
		Text string `json:"text"`
	}
	err := decodeStrictly(body, &asked)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, repo := range s.hub.repos {
		if job := repo.checkRun(asked.Job); err == nil && job != nil {
			job.log = &asked.Text
			return nil
		}
	}
	return refusal(http.StatusBadRequest, `Send the id of a check run and its log: {"job":123,"text":"…"}.`)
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

func (c *restCall) listAnnotations() (*reply, error) {
	run := c.repo.checkRun(c.id("id"))
	if run == nil {
		return nil, errNotFound
	}
	return listed(c, run.annotations, func(a annotationJSON) annotationJSON { return a })
}
