package ghsource

import (
	"context"
	"net/http"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

// Assign adds a mirror's assignee, or removes it. A token that may not gives a [fault.Denied] error.
func (c *Client) Assign(ctx context.Context, effect model.Assigning) error {
	repo, issues := effect.Item.Repo, c.apiFor(effect.Item.Repo).rest.Issues
	if effect.Login == model.Copilot && c.CopilotToken != nil {
		issues = c.copilot.rest.Issues
	}
	change := issues.AddAssignees
	if effect.Undo {
		change = issues.RemoveAssignees
	}
	issue, _, err := change(ctx, repo.Owner(), repo.Name(), effect.Item.Number, []string{string(effect.Login)})
	// GitHub answers with success also when it has ignored the request.
	if err == nil && slices.Contains(list.Map(issue.Assignees, loginOf), effect.Login) == effect.Undo {
		err = fault.Denied.Errorf("GitHub ignored the request for %s; "+
			"both that login and this token need access to the repository", effect.Login)
	}
	return wrap(err, "changing the assignees of %s", effect.Item)
}

// Move moves a mirror's card, or moves it back.
func (c *Client) Move(ctx context.Context, effect model.Moving) error {
	move := effect.Move
	option := githubv4.String(move.To)
	if effect.Undo {
		option = githubv4.String(move.From)
	}
	var m struct {
		Update struct {
			ProjectV2Item struct{ ID model.NodeID } `graphql:"projectV2Item"`
		} `graphql:"updateProjectV2ItemFieldValue(input: $input)"`
	}
	input := githubv4.UpdateProjectV2ItemFieldValueInput{
		ProjectID: move.Project, ItemID: move.Card, FieldID: move.Field,
		Value: githubv4.ProjectV2FieldValue{SingleSelectOptionID: &option},
	}
	return wrap(c.projects.mutate(ctx, &m, input), "moving the card of %s", effect.Item)
}

func (c *Client) getIssue(ctx context.Context, item model.Ref) (*github.Issue, error) {
	issue, _, err := c.apiFor(item.Repo).rest.Issues.Get(ctx, item.Repo.Owner(), item.Repo.Name(), item.Number)
	return issue, err
}

func (c *Client) editIssue(ctx context.Context, item model.Ref, edit github.IssueRequest) error {
	_, _, err := c.apiFor(item.Repo).rest.Issues.Edit(ctx, item.Repo.Owner(), item.Repo.Name(), item.Number, &edit)
	return err
}

// EditBody rewrites an issue's text, unless that would change nothing.
func (c *Client) EditBody(ctx context.Context, item model.Ref, rewrite func(body string) (string, error)) error {
	issue, err := c.getIssue(ctx, item)
	var body string
	if err == nil {
		body, err = rewrite(issue.GetBody())
	}
	if err == nil && body != issue.GetBody() {
		err = c.editIssue(ctx, item, github.IssueRequest{Body: &body})
	}
	return wrap(unless(err, http.StatusGone), "editing %s", item) // a deleted issue shows nothing
}

// Close closes an issue as completed. One that is closed keeps its reason.
func (c *Client) Close(ctx context.Context, item model.Ref) error {
	return wrap(c.setState(ctx, item, "closed", "completed"), "closing %s", item)
}

// Discard closes an issue as not planned.
func (c *Client) Discard(ctx context.Context, item model.Ref) error {
	return wrap(c.setState(ctx, item, "closed", "not_planned"), "closing %s", item)
}

// Reopen opens an issue again, if it is closed.
func (c *Client) Reopen(ctx context.Context, item model.Ref) error {
	return wrap(c.setState(ctx, item, "open", "reopened"), "reopening %s", item)
}

func (c *Client) setState(ctx context.Context, item model.Ref, state, reason string) error {
	issue, err := c.getIssue(ctx, item)
	if err == nil && issue.GetState() != state {
		err = c.editIssue(ctx, item, github.IssueRequest{State: &state, StateReason: &reason})
	}
	return unless(err, http.StatusGone) // a deleted issue has no state
}
