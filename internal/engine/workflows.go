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
		needsDefault = needsDefault ||
			slices.ContainsFunc(workflow.Jobs, func(job model.WorkflowJob) bool { return job.Permissions == nil })
	}
	if !needsDefault {
		return all, nil
	}
	settings, _, err := e.source.TokenSettings(ctx, repo)
	all.DefaultToken = settings.Default
	return all, err
}

// fillParsed reads the facts that are files. They are read here, and not in the source, because parsing them is
// the config's job.
func (e *Engine) fillParsed(ctx context.Context, queries []model.Query) {
	for _, query := range queries {
		at := e.Now()
		switch query := query.(type) {
		case model.WorkflowsOf:
			workflows, err := e.Workflows(ctx, query.Repo)
			model.Answer(e.snapshot, query, model.Read(workflows, err, at))
		case model.ProofSettingsOf:
			settings, err := e.proofSettings(ctx, query.Repo)
			model.Answer(e.snapshot, query, model.Read(settings, err, at))
		case model.TemplateAt:
			template, err := e.template(ctx, query.Path)
			model.Answer(e.snapshot, query, model.Read(template, err, at))
		case model.ChainDefinitions:
			definitions, err := e.definitions(ctx)
			model.Answer(e.snapshot, query, model.Read(definitions, err, at))
		}
	}
}
