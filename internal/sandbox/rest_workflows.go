package sandbox

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"time"
)

const workflowFolder = ".github/workflows/"

var workflowRoutes = []route{
	{"GET R/actions/workflows", roleRead, func(c *restCall) any {
		return counted(c, "workflows", convert(c.repo.currentWorkflows(), c.workflowJSON))
	}},
	{"GET R/actions/workflows/{workflow}", roleRead, func(c *restCall) any { return c.workflowJSON(c.workflow) }},
	{"GET R/actions/workflows/{workflow}/runs", roleRead, listRuns},
	{"POST R/actions/workflows/{file}/dispatches", roleWrite, dispatchWorkflow},
	{"PUT R/actions/workflows/{workflow}/enable", roleWrite, switchWorkflow("active")},
	{"PUT R/actions/workflows/{workflow}/disable", roleWrite, switchWorkflow("disabled_manually")},
}

// A workflow keeps its id for as long as its file's name.
func (w *Workflow) id() uint32 { return crc32.ChecksumIEEE([]byte(w.File)) }

// currentWorkflows has one for each file in the default branch's workflow folder.
func (r *repository) currentWorkflows() (all []*Workflow) {
	for _, file := range r.git.list(r.branch(defaultBranch), workflowFolder) {
		if workflow := r.workflows[file.name]; !file.isTree() {
			workflow.File, workflow.State = file.name, cmp.Or(workflow.State, "active")
			all = append(all, &workflow)
		}
	}
	return all
}

func (r *repository) workflow(fileOrID string) *Workflow {
	return find(r.currentWorkflows(), func(w *Workflow) bool { return isOneOf(fileOrID, w.File, fmt.Sprint(w.id())) })
}

func (c *restCall) workflowJSON(w *Workflow) fields {
	return fields{
		"id": w.id(), "path": workflowFolder + w.File, "state": w.State,
		"url": c.apiURL(c.repo, "/actions/workflows/%d", w.id()),
	}
}

func switchWorkflow(state string) handler {
	return func(c *restCall) any {
		c.workflow.State = state
		c.repo.workflows[c.workflow.File] = *c.workflow
		return noContent()
	}
}

// listRuns lists the newest first.
func listRuns(c *restCall) any {
	for name := range c.query {
		if !isOneOf(name, "event", "per_page", "page", "exclude_pull_requests") {
			return notImplemented("filtering runs by %s", name)
		}
	}
	var runs []fields
	for index, run := range c.workflow.Runs {
		if event := cmp.Or(run.Event, "schedule"); isOneOf(c.option("event"), "", event) {
			runs = append(runs, fields{
				"id": index + 1, "workflow_id": c.workflow.id(), "event": event, "status": "completed",
				"conclusion": cmp.Or(run.Conclusion, "success"), "created_at": run.CreatedAt,
				"html_url": fmt.Sprintf("%s/actions/runs/%d", c.repo.url, index+1),
			})
		}
	}
	createdAt := func(run fields) time.Time { return run["created_at"].(time.Time) }
	return counted(c, "workflow_runs", sortedByTime(runs, createdAt, true))
}
