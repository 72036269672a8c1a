package engine

import (
	"context"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// template reads a routine's template. What only a person can mend is a problem of the template, and no failed read.
func (e *Engine) template(ctx context.Context, path string) (model.IssueTemplate, error) {
	data, err := e.source.File(ctx, path)
	switch {
	case err != nil && fault.Of(err) == fault.Misused:
		return model.IssueTemplate{Problem: err.Error()}, nil
	case err != nil:
		return model.IssueTemplate{}, err
	case data == nil:
		return model.IssueTemplate{Problem: "the default branch has no file " + path}, nil
	}
	return config.ParseIssueTemplate(path, data), nil
}
