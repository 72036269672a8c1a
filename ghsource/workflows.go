package ghsource

import (
	"context"
	"net/http"
	"path"
	"strings"

	"example.com/gh-wake/wake/model"
)

// WorkflowFile is a workflow of a default branch.
type WorkflowFile struct {
	Path  string
	Text  string
	Whole bool // GitHub gave all of its text
}

// WorkflowFiles reads all of a repository's workflows, for one point.
func (c *Client) WorkflowFiles(
	ctx context.Context, repo model.Repo,
) (files []WorkflowFile, defaultBranch string, err error) {
	var q inRepo[struct {
		DefaultBranchRef struct{ Name string }
		Folder           struct {
			Tree struct {
				Entries []struct {
					Name, Type string
					Object     struct {
						Blob struct {
							Text                  string
							IsTruncated, IsBinary bool
						} `graphql:"... on Blob"`
					}
				}
			} `graphql:"... on Tree"`
		} `graphql:"folder: object(expression: \"HEAD:.github/workflows\")"`
	}]
	err = c.apiFor(repo).query(ctx, &q, repoVariables(repo), nil)
	for _, entry := range q.Repository.Folder.Tree.Entries {
		if kind := strings.ToLower(path.Ext(entry.Name)); entry.Type == "blob" && (kind == ".yml" || kind == ".yaml") {
			blob := entry.Object.Blob
			files = append(files, WorkflowFile{
				".github/workflows/" + entry.Name, blob.Text, !blob.IsTruncated && !blob.IsBinary,
			})
		}
	}
	return files, q.Repository.DefaultBranchRef.Name, wrap(err, "reading the workflows of %s", repo)
}

// TokenSettings is what a repository lets the token of a workflow do.
type TokenSettings struct {
	Default   model.DefaultToken `json:"default_workflow_permissions"`
	OpenPulls bool               `json:"can_approve_pull_request_reviews"` // and approve them
}

// TokenSettings reads them. They are unknown, which is no error, to a token that is not an admin's.
func (c *Client) TokenSettings(ctx context.Context, repo model.Repo) (settings TokenSettings, known bool, err error) {
	_, err = c.apiFor(repo).get(ctx, "repos/"+string(repo)+"/actions/permissions/workflow", &settings)
	return settings, err == nil,
		wrap(unless(err, http.StatusForbidden, http.StatusNotFound), "reading the settings of Actions in %s", repo)
}
