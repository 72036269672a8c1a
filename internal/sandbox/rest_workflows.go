package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"time"
)

const workflowFolder = ".github/workflows/"

var workflowRoutes = []route{
	{"GET R/actions/workflows", roleRead, (*restCall).listWorkflows},
	{"GET R/actions/workflows/{file}", roleRead, (*restCall).getWorkflow},
	{"GET R/actions/workflows/{file}/runs", roleRead, (*restCall).listRuns},
	{"POST R/actions/workflows/{file}/dispatches", roleWrite, (*restCall).dispatchWorkflow},
	{"PUT R/actions/workflows/{file}/enable", roleWrite, switchWorkflow("active")},
	{"PUT R/actions/workflows/{file}/disable", roleWrite, switchWorkflow("disabled_manually")},
}

// A workflow keeps its id for as long as its file's name.
func workflowID(file string) uint32 { return crc32.ChecksumIEEE([]byte(file)) }

func (c *restCall) workflows() []Workflow {
	files := c.repo.git.children(c.repo.refs[branchRef(defaultBranch)], path.Clean(workflowFolder))
	return convert(filter(files, func(e *treeEntry) bool { return !e.isTree }), func(file *treeEntry) Workflow {
		workflow := c.repo.workflows[file.name()]
		workflow.File, workflow.State = file.name(), cmp.Or(workflow.State, "active")
		return workflow
	})
}

// workflow finds one by its file's name or by its id.
func (c *restCall) workflow() (Workflow, error) {
	for _, workflow := range c.workflows() {
		if asked := c.params["file"]; asked == workflow.File || asked == fmt.Sprint(workflowID(workflow.File)) {
			return workflow, nil
		}
	}
	return Workflow{}, errNotFound
}

type workflowJSON struct {
	ID    uint32 `json:"id"`
	Path  string `json:"path"`
	State string `json:"state"`
	URL   string `json:"url"`
}

func (c *restCall) workflowAsJSON(workflow Workflow) workflowJSON {
	id := workflowID(workflow.File)
	return workflowJSON{
		id, workflowFolder + workflow.File, workflow.State, c.apiURL(c.repo, "/actions/workflows/%d", id),
	}
}

func (c *restCall) getWorkflow() (*reply, error) {
	workflow, err := c.workflow()
	if err != nil {
		return nil, err
	}
	return found(c.workflowAsJSON(workflow))
}

func (c *restCall) listWorkflows() (*reply, error) {
	workflows := c.workflows()
	page, err := listed(c, workflows, c.workflowAsJSON)
	if err != nil {
		return nil, err
	}
	page.body, err = json.Marshal(struct {
		Total     int             `json:"total_count"`
		Workflows json.RawMessage `json:"workflows"`
	}{len(workflows), page.body})
	return page, err
}

func switchWorkflow(state string) func(*restCall) (*reply, error) {
	return func(c *restCall) (*reply, error) {
		workflow, err := c.workflow()
		if err != nil {
			return nil, err
		}
		workflow.State = state
		c.repo.workflows[workflow.File] = workflow
		return noContent(), nil
	}
}

type runJSON struct {
	ID         int       `json:"id"`
	WorkflowID uint32    `json:"workflow_id"`
	Event      string    `json:"event"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion"`
	CreatedAt  time.Time `json:"created_at"`
	HTMLURL    string    `json:"html_url"`
}

// listRuns lists the newest first.
func (c *restCall) listRuns() (*reply, error) {
	workflow, err := c.workflow()
	if err != nil {
		return nil, err
	}
	for name := range c.URL.Query() {
		if !slices.Contains([]string{"event", "per_page", "page", "exclude_pull_requests"}, name) {
			return nil, notImplemented("filtering runs by %s", name)
		}
	}
	var runs []runJSON
	for index, run := range workflow.Runs {
		if event := cmp.Or(run.Event, "schedule"); event == cmp.Or(c.option("event"), event) {
			address := fmt.Sprintf("%s/actions/runs/%d", c.repoURL(c.repo), index+1)
			runs = append(runs, runJSON{
				index + 1, workflowID(workflow.File), event, "completed", cmp.Or(run.Conclusion, "success"),
				run.CreatedAt, address,
			})
		}
	}
	runs = sortedByTime(runs, func(run runJSON) time.Time { return run.CreatedAt }, true)
	page, err := listed(c, runs, func(run runJSON) runJSON { return run })
	if err != nil {
		return nil, err
	}
	page.body, err = json.Marshal(struct {
		Total int             `json:"total_count"`
		Runs  json.RawMessage `json:"workflow_runs"`
	}{len(runs), page.body})
	return page, err
}
