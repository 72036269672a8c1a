package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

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
func dispatchWorkflow(c *restCall) any {
	if c.actor.noActions {
		return errNotForApps
	}
	var asked dispatchRequest
	if err := c.decode(&asked); err != nil {
		return err
	}
	if asked.WantDetails && c.version.before(runDetailsSince) {
		return badRequest(`Invalid request. "return_run_details" is not a permitted key.`)
	}
	workflow := c.repo.workflow(c.params["file"])
	if workflow == nil {
		return errNotFound
	}
	if refused := c.refuseDispatch(workflow, asked); refused != nil {
		return refused
	}
	if !asked.WantDetails {
		return noContent()
	}
	id := c.newID()
	runURL := c.apiURL(c.repo, "/actions/runs/%d", id)
	return fields{"workflow_run_id": id, "run_url": runURL, "html_url": strings.Replace(runURL, "/repos/", "/", 1)}
}

// refuseDispatch goes by the workflow as it is at the ref that was asked for.
func (c *restCall) refuseDispatch(workflow *Workflow, asked dispatchRequest) *reply {
	// Unlike most, this 422 gives its cause as the message.
	refuse := func(format string, args ...any) *reply {
		return errorJSON(http.StatusUnprocessableEntity, fmt.Sprintf(format, args...))
	}
	commit := c.repo.commit(asked.Ref)
	switch {
	case workflow.State != "active":
		return refuse("Cannot trigger a 'workflow_dispatch' on a disabled workflow")
	case commit == nil:
		return refuse("No ref found for: %s", asked.Ref)
	case len(asked.Inputs) > maxWorkflowInputs:
		return refuse("No more than %d inputs are allowed", maxWorkflowInputs)
	}
	text, _ := c.repo.git.blob(commit.sha + ":" + workflowFolder + workflow.File) // A missing file has no trigger.
	inputs, triggered := dispatchInputs([]byte(text))
	if !triggered {
		return refuse("Workflow does not have 'workflow_dispatch' trigger")
	}
	unexpected := difference(sortedKeys(asked.Inputs), sortedKeys(inputs))
	if len(unexpected) > 0 {
		return refuse(`Unexpected inputs provided: ["%s"]`, strings.Join(unexpected, `", "`))
	}
	for _, name := range sortedKeys(inputs) {
		if _, given := asked.Inputs[name]; !given && inputs[name].Required && inputs[name].Default == nil {
			return refuse("Required input '%s' not provided", name)
		}
	}
	return nil
}
