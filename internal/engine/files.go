package engine

import (
	"context"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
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

// template reads a routine's template. What only a person can mend is a problem of the template, and no failed read.
func (e *Engine) template(ctx context.Context, path string) (model.IssueTemplate, error) {
	data, err := e.source.File(ctx, path)
	switch {
	case fault.Of(err) == fault.Misused:
		return model.IssueTemplate{Problem: err.Error()}, nil
	case err != nil:
		return model.IssueTemplate{}, err
	case data == nil:
		return model.IssueTemplate{Problem: "the default branch has no file " + path}, nil
	}
	return config.ParseIssueTemplate(path, data), nil
}

// proofSettings reads another repository's config. A file that is wrong is its problem, and no failed read.
func (e *Engine) proofSettings(ctx context.Context, repo model.Repo) (model.ProofSettings, error) {
	data, err := e.source.FileOf(ctx, repo, config.RepoPath)
	if err != nil && fault.Of(err) != fault.Misused {
		return model.ProofSettings{}, err
	}
	var settings config.Repo
	if err == nil {
		settings, err = config.ParseRepo(data)
	}
	if err != nil {
		// The error quotes the file, which may be more private than home.
		return model.ProofSettings{Problem: "run gh wake doctor -R " + string(repo)}, nil //nolint:nilerr // see above
	}
	commands, _ := settings.Commands(repo, repo)
	return model.ProofSettings{Commands: commands, Tests: settings.Tests}, nil
}
