package hub

import (
	"cmp"
	"fmt"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// CurrentWorkflows has one for each file in the default branch's workflow folder.
func (r *Repository) CurrentWorkflows() (all []*worldfile.Workflow) {
	for _, file := range r.Git.List(r.Branch(gitrepo.DefaultBranch), gitrepo.WorkflowFolder) {
		if workflow := r.Workflows[file.Name]; !file.IsTree() {
			workflow.File, workflow.State = file.Name, cmp.Or(workflow.State, "active")
			all = append(all, &workflow)
		}
	}
	return all
}

func (r *Repository) Workflow(fileOrID string) *worldfile.Workflow {
	return lists.Find(r.CurrentWorkflows(), func(w *worldfile.Workflow) bool {
		return fileOrID == w.File || fileOrID == fmt.Sprint(w.ID())
	})
}
