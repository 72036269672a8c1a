package sandbox

import (
	"encoding/json"
	"fmt"
	"maps"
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
func (c *restCall) dispatchWorkflow() (*reply, error) {
	if c.actor.noActions {
		return nil, forbidden("Resource not accessible by integration")
	}
	var asked dispatchRequest
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if asked.WantDetails && c.version.before(runDetailsSince) {
		return nil, refusal(http.StatusBadRequest, `Invalid request. "return_run_details" is not a permitted key.`)
	}
	workflow, err := c.workflow()
	if err != nil {
		return nil, err
	}
	switch why, err := c.whyNoDispatch(workflow, asked); {
	case err != nil:
		return nil, err
	case why != "": // unlike most, this 422 gives its cause as the message
		return jsonReply(http.StatusUnprocessableEntity, errorJSON{
			Message: why, DocumentationURL: restDocs, Status: "422",
		}), nil
	case !asked.WantDetails:
		return noContent(), nil
	}
	id := c.register("WFR", nil).id
	runURL := c.apiURL(c.repo, "/actions/runs/%d", id)
	return found(struct {
		ID      int64  `json:"workflow_run_id"`
		URL     string `json:"run_url"`
		HTMLURL string `json:"html_url"`
	}{id, runURL, strings.Replace(runURL, "/repos/", "/", 1)})
}

// whyNoDispatch goes by the workflow as it is at the ref that was asked for.
func (c *restCall) whyNoDispatch(workflow Workflow, asked dispatchRequest) (string, error) {
	commit := c.repo.commit(asked.Ref)
	switch {
	case workflow.State != "active":
		return "Cannot trigger a 'workflow_dispatch' on a disabled workflow", nil
	case commit == nil:
		return "No ref found for: " + asked.Ref, nil
	case len(asked.Inputs) > maxWorkflowInputs:
		return fmt.Sprintf("No more than %d inputs are allowed", maxWorkflowInputs), nil
	}
	var text string
	if file := c.repo.git.entry(commit.sha, workflowFolder+workflow.File); file != nil {
		var err error
		if text, err = c.repo.git.blob(file.sha); err != nil {
			return "", err
		}
	}
	inputs, triggered := dispatchInputs([]byte(text))
	if !triggered {
		return "Workflow does not have 'workflow_dispatch' trigger", nil
	}
	unexpected := filter(slices.Sorted(maps.Keys(asked.Inputs)), func(name string) bool {
		_, declared := inputs[name]
		return !declared
	})
	if len(unexpected) > 0 {
		return `Unexpected inputs provided: ["` + strings.Join(unexpected, `", "`) + `"]`, nil
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if _, given := asked.Inputs[name]; !given && inputs[name].Required && inputs[name].Default == nil {
			return fmt.Sprintf("Required input '%s' not provided", name), nil
		}
	}
	return "", nil
}
