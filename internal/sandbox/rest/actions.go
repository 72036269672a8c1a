package rest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

var actionRoutes = routes{
	hub.RoleRead: {
		"GET R/actions/workflows": func(c *call) any {
			return counted(c, "workflows", lists.Map(c.repo.CurrentWorkflows(), c.workflowJSON))
		},
		"GET R/actions/workflows/{workflow}":      func(c *call) any { return c.workflowJSON(c.workflow) },
		"GET R/actions/workflows/{workflow}/runs": listRuns,
		"GET R/actions/jobs/{id}/logs":            getJobLog,
		"GET R/check-runs/{id}/annotations":       listAnnotations,
	},
	hub.RoleWrite: {
		"POST R/actions/workflows/{file}/dispatches": dispatchWorkflow,
		"PUT R/actions/workflows/{workflow}/enable":  switchWorkflow("active"),
		"PUT R/actions/workflows/{workflow}/disable": switchWorkflow("disabled_manually"),
	},
	hub.RoleAdmin: {
		"GET R/actions/permissions/workflow": func(c *call) any { return c.repo.Actions },
		"PUT R/actions/permissions/workflow": putTokenSettings,
	},
}

func putTokenSettings(c *call) any {
	asked := c.repo.Actions
	if err := c.Decode(&asked); err != nil {
		return err
	}
	if asked.Default = cmp.Or(asked.Default, "read"); !lists.IsOneOf(asked.Default, "read", "write") {
		return hub.Unprocessable("default_workflow_permissions must be read or write")
	}
	c.repo.Actions = asked
	return wire.NoContent()
}

const logAddressLife = time.Minute

func getJobLog(c *call) any {
	job := c.repo.CheckRun(c.id("id"))
	switch {
	case c.Actor == nil:
		return hub.Forbidden("Must have admin rights to Repository.")
	case c.Actor.NoActions:
		return hub.ErrNotForApps
	case job == nil || job.Log == nil:
		return hub.ErrNotFound
	}
	return wire.Redirect(c.Sign(http.MethodGet, logAddressLife, func(req *wire.Request) *wire.Reply {
		if req.Header.Get("Authorization") != "" {
			return wire.Text(http.StatusUnauthorized, "This host takes no token of GitHub's.")
		}
		return wire.Text(http.StatusOK, *job.Log)
	}))
}

func listAnnotations(c *call) any {
	if run := c.repo.CheckRun(c.id("id")); run != nil {
		return listed(c, run.Annotations, lists.Itself)
	}
	return hub.ErrNotFound
}

func (c *call) workflowJSON(w *worldfile.Workflow) fields {
	return fields{
		"id": w.ID(), "path": gitrepo.WorkflowFolder + w.File, "state": w.State,
		"url": c.apiURL(c.repo, "/actions/workflows/%d", w.ID()),
	}
}

func switchWorkflow(state string) handler {
	return func(c *call) any {
		c.workflow.State = state
		c.repo.Workflows[c.workflow.File] = *c.workflow
		return wire.NoContent()
	}
}

// listRuns lists the newest first.
func listRuns(c *call) any {
	for name := range c.URL.Query() {
		if !lists.IsOneOf(name, "event", "per_page", "page", "exclude_pull_requests") {
			return hub.NotImplemented("filtering runs by %s", name)
		}
	}
	var runs []fields
	for index, run := range c.workflow.Runs {
		if event := cmp.Or(run.Event, "schedule"); lists.IsOneOf(c.option("event"), "", event) {
			runs = append(runs, fields{
				"id": index + 1, "workflow_id": c.workflow.ID(), "event": event, "status": "completed",
				"conclusion": cmp.Or(run.Conclusion, "success"), "created_at": run.CreatedAt,
				"html_url": fmt.Sprintf("%s/actions/runs/%d", c.repo.URL, index+1),
			})
		}
	}
	createdAt := func(run fields) time.Time { return run["created_at"].(time.Time) }
	return counted(c, "workflow_runs", lists.SortedByTime(runs, createdAt, true))
}

const (
	dispatchEvent     = "workflow_dispatch"
	maxWorkflowInputs = 25
)

type dispatchRequest struct {
	Ref         string
	Inputs      map[string]json.RawMessage
	WantDetails bool `json:"return_run_details"`
}

type workflowInput struct {
	Required bool
	Default  *string
}

// dispatchInputs returns a workflow's inputs, and whether it can be dispatched
// at all. Its key on holds an event, a list of them or a mapping.
func dispatchInputs(text []byte) (inputs map[string]workflowInput, triggered bool) {
	var one struct{ On string }
	var list struct{ On []string }
	var events struct{ On map[string]yaml.RawMessage }
	var mapping struct {
		On struct {
			Dispatch struct{ Inputs map[string]workflowInput } `yaml:"workflow_dispatch"`
		}
	}
	switch {
	case yaml.Unmarshal(text, &one) == nil:
		return nil, one.On == dispatchEvent
	case yaml.Unmarshal(text, &list) == nil:
		return nil, slices.Contains(list.On, dispatchEvent)
	case yaml.Unmarshal(text, &events) == nil && yaml.Unmarshal(text, &mapping) == nil:
		_, triggered = events.On[dispatchEvent]
	}
	return mapping.On.Dispatch.Inputs, triggered
}

// dispatchWorkflow runs nothing. The request's body is in the log.
func dispatchWorkflow(c *call) any {
	if c.Actor.NoActions {
		return hub.ErrNotForApps
	}
	var asked dispatchRequest
	if err := c.Decode(&asked); err != nil {
		return err
	}
	if asked.WantDetails && c.Version.Before(runDetailsSince) {
		return hub.BadRequest(`Invalid request. "return_run_details" is not a permitted key.`)
	}
	workflow := c.repo.Workflow(c.params["file"])
	if workflow == nil {
		return hub.ErrNotFound
	}
	if refused := c.refuseDispatch(workflow, asked); refused != nil {
		return refused
	}
	if !asked.WantDetails {
		return wire.NoContent()
	}
	id := c.NewID()
	runURL := c.apiURL(c.repo, "/actions/runs/%d", id)
	return fields{"workflow_run_id": id, "run_url": runURL, "html_url": strings.Replace(runURL, "/repos/", "/", 1)}
}

// refuseDispatch goes by the workflow as it is at the ref that was asked for.
func (c *call) refuseDispatch(workflow *worldfile.Workflow, asked dispatchRequest) *wire.Reply {
	// Unlike most, this 422 gives its cause as the message.
	refuse := func(format string, args ...any) *wire.Reply {
		return wire.Error(http.StatusUnprocessableEntity, fmt.Sprintf(format, args...))
	}
	commit := c.repo.Commit(asked.Ref)
	switch {
	case workflow.State != "active":
		return refuse("Cannot trigger a 'workflow_dispatch' on a disabled workflow")
	case commit == nil:
		return refuse("No ref found for: %s", asked.Ref)
	case len(asked.Inputs) > maxWorkflowInputs:
		return refuse("No more than %d inputs are allowed", maxWorkflowInputs)
	}
	// A missing file has no trigger.
	text, _ := c.repo.Git.Blob(commit.SHA + ":" + gitrepo.WorkflowFolder + workflow.File)
	inputs, triggered := dispatchInputs([]byte(text))
	if !triggered {
		return refuse("Workflow does not have 'workflow_dispatch' trigger")
	}
	unexpected := lists.Difference(lists.SortedKeys(asked.Inputs), lists.SortedKeys(inputs))
	if len(unexpected) > 0 {
		return refuse(`Unexpected inputs provided: ["%s"]`, strings.Join(unexpected, `", "`))
	}
	for _, name := range lists.SortedKeys(inputs) {
		if _, given := asked.Inputs[name]; !given && inputs[name].Required && inputs[name].Default == nil {
			return refuse("Required input '%s' not provided", name)
		}
	}
	return nil
}
