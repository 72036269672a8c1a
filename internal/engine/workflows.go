package engine

import (
	"context"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/model"
)

// Workflows reads what GitHub Actions runs in a repository. It costs one point.
func (e *Engine) Workflows(ctx context.Context, repo model.Repo) (model.Workflows, error) {
	files, branch, err := e.source.WorkflowFiles(ctx, repo)
	if err != nil {
		return model.Workflows{}, err
	}
	all, needsDefault := model.Workflows{DefaultBranch: branch}, false
	for _, file := range files {
		workflow := model.Workflow{File: file.Path, Problem: "it is too large, or no text"}
		if file.Whole {
			workflow = config.ParseWorkflow(file.Path, []byte(file.Text))
		}
		all.Files = append(all.Files, workflow)
		needsDefault = needsDefault || slices.ContainsFunc(workflow.Jobs, func(job model.Job) bool { return job.Permissions == nil })
	}
	if !needsDefault {
		return all, nil
	}
	settings, _, err := e.source.TokenSettings(ctx, repo)
	all.DefaultToken = settings.Default
	return all, err
}

// fillWorkflows stands here, not in the source, because parsing them is the config's job.
func (e *Engine) fillWorkflows(ctx context.Context, repos []model.Repo) {
	for _, repo := range repos {
		at := e.Now()
		workflows, err := e.Workflows(ctx, repo)
		e.snapshot.Workflows[repo] = model.Read(workflows, err, at)
	}
}
