package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

var commentRoutes = []route{
	{"GET R/issues/comments", roleRead, func(c *restCall) (*reply, error) { return c.listComments(c.repo.comments) }},
	{
		"GET R/issues/comments/{id}", roleRead,
		onComment(func(c *restCall, target *comment) (*reply, error) { return found(c.commentJSON(target)) }),
	},
	{"PATCH R/issues/comments/{id}", roleRead, onComment((*restCall).patchComment)},
	{"DELETE R/issues/comments/{id}", roleRead, onComment((*restCall).deleteComment)},
	{"GET R/issues/comments/{id}/reactions", roleRead, onComment(func(c *restCall, target *comment) (*reply, error) {
		return listed(c, target.reactions, c.reactionJSON)
	})},
	{"POST R/issues/comments/{id}/reactions", roleRead, onComment((*restCall).react)},
	{"GET R/issues/{issue}/comments", roleRead, (*restCall).listIssueComments},
	{"POST R/issues/{issue}/comments", roleRead, withBody((*restCall).postComment)},
	{"GET R/pulls/comments", roleRead, func(c *restCall) (*reply, error) {
		return c.listComments(c.repo.reviewComments)
	}},
	{"GET R/pulls/{pull}/comments", roleRead, func(c *restCall) (*reply, error) {
		return c.listComments(filter(c.repo.reviewComments, func(each *comment) bool { return each.issue == c.issue }))
	}},
	{"POST R/pulls/{pull}/comments", roleRead, withBody((*restCall).postReviewComment)},
	{"POST R/pulls/{pull}/comments/{id}/replies", roleRead, withBody((*restCall).postReviewComment)},
	{"GET R/pulls/comments/{id}", roleRead, (*restCall).getReviewComment},
}

type commentJSON struct {
	ID                int64     `json:"id"`
	NodeID            string    `json:"node_id"`
	Body              string    `json:"body"`
	User              *userJSON `json:"user"`
	AuthorAssociation string    `json:"author_association"`
	CreatedAt         time.Time `json:"created_at"`
	UpdatedAt         time.Time `json:"updated_at"`
	HTMLURL           string    `json:"html_url"`
	IssueURL          string    `json:"issue_url,omitempty"`
	PullRequestURL    string    `json:"pull_request_url,omitempty"`
	ReviewID          int64     `json:"pull_request_review_id,omitempty"`
	Path              string    `json:"path,omitempty"`
	CommitID          string    `json:"commit_id,omitempty"`
	Line              int       `json:"line,omitempty"`
	ReplyTo           int64     `json:"in_reply_to_id,omitempty"`
}

func (c *restCall) commentJSON(from *comment) commentJSON {
	rendered := commentJSON{
		ID: from.id, NodeID: from.nodeID, Body: from.body, User: c.userJSON(from.author),
		AuthorAssociation: c.repo.association(from.author),
		CreatedAt:         from.createdAt, UpdatedAt: from.updatedAt, HTMLURL: c.commentURL(from), Path: from.path,
		CommitID: from.commitSHA,
	}
	if rendered.Line = from.line; from.replyTo != nil {
		rendered.ReplyTo = from.replyTo.id
	}
	if from.review == nil {
		rendered.IssueURL = c.apiURL(c.repo, "/issues/%d", from.issue.number)
	} else {
		rendered.PullRequestURL, rendered.ReviewID = c.apiURL(c.repo, "/pulls/%d", from.issue.number), from.review.id
	}
	return rendered
}

func onComment(handle func(*restCall, *comment) (*reply, error)) func(*restCall) (*reply, error) {
	return func(c *restCall) (*reply, error) {
		id := c.id("id")
		if target := find(c.repo.comments, func(each *comment) bool { return each.id == id }); target != nil {
			return handle(c, target)
		}
		return nil, errNotFound
	}
}

// listSince filters by the last edit, not by creation.
func (c *restCall) listSince(sorted []*comment) (*reply, error) {
	since, err := parseTimeParameter("since", c.option("since"))
	if err != nil {
		return nil, err
	}
	return listed(c, filter(sorted, func(each *comment) bool { return !each.updatedAt.Before(since) }), c.commentJSON)
}

// listIssueComments has one order, whatever the request asks for.
func (c *restCall) listIssueComments() (*reply, error) {
	return c.listSince(sortedByTime(c.issue.comments, commentCreated, false))
}

func (c *restCall) listComments(all []*comment) (*reply, error) {
	order, orderErr := c.choice("sort", "", "created", "updated")
	direction, err := c.choice("direction", "asc", "desc")
	if err = cmp.Or(orderErr, err); err != nil {
		return nil, err
	}
	key := commentCreated
	if order == "updated" {
		key = commentUpdated
	}
	// GitHub ignores direction without sort.
	return c.listSince(sortedByTime(all, key, order != "" && direction == "desc"))
}

func (c *restCall) postComment(asked struct{ Body string }) (*reply, error) {
	if err := checkComment(asked.Body); err != nil {
		return nil, err
	}
	return created(c.commentJSON(c.insertComment(c.act(), c.issue, asked.Body)))
}

func (c *restCall) patchComment(target *comment) (*reply, error) {
	var asked struct{ Body string }
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if err := target.edit(c.act(), asked.Body); err != nil {
		return nil, err
	}
	return found(c.commentJSON(target))
}

func (c *restCall) deleteComment(target *comment) (*reply, error) {
	if err := target.requireEditor(c.actor); err != nil {
		return nil, err
	}
	c.repo.comments, target.issue.comments = without(c.repo.comments, target), without(target.issue.comments, target)
	delete(c.nodes, target.nodeID)
	return noContent(), nil
}

type reactionJSON struct {
	ID      int64     `json:"id"`
	Content string    `json:"content"`
	User    *userJSON `json:"user"`
}

func (c *restCall) react(target *comment) (*reply, error) {
	var asked struct{ Content string }
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}, asked.Content) {
		return nil, unprocessable("content is not a reaction")
	}
	status := http.StatusOK
	given := find(target.reactions, func(r *reaction) bool { return r.author == c.actor && r.content == asked.Content })
	if given == nil {
		given, status = &reaction{c.register("REA", nil), c.actor, asked.Content}, http.StatusCreated
		target.reactions = append(target.reactions, given)
	}
	return jsonReply(status, c.reactionJSON(given)), nil
}

func (c *restCall) reactionJSON(r *reaction) reactionJSON {
	return reactionJSON{r.id, r.content, c.userJSON(r.author)}
}
