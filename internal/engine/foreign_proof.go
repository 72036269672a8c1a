package engine

import (
	"context"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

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
