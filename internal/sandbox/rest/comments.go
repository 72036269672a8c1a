package rest

import (
	"cmp"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

var commentRoutes = routes{
	hub.RoleRead: {
		"GET R/issues/comments":              func(c *call) any { return c.listComments(c.repo.Comments) },
		"GET R/issues/comments/{comment}":    func(c *call) any { return c.commentJSON(c.comment) },
		"PATCH R/issues/comments/{comment}":  withBody(patchComment),
		"DELETE R/issues/comments/{comment}": deleteComment,
		"GET R/issues/comments/{comment}/reactions": func(c *call) any {
			return listed(c, c.comment.Reactions, c.reactionJSON)
		},
		"POST R/issues/comments/{comment}/reactions": withBody(postReaction),
		"GET R/issues/{issue}/comments": func(c *call) any {
			// This list has one order, whatever the request asks for.
			return c.listSince(lists.SortedByTime(c.issue.Comments, hub.CreatedAt, false))
		},
		"POST R/issues/{issue}/comments": withBody(postComment),
		"GET R/pulls/comments":           func(c *call) any { return c.listComments(c.repo.ReviewComments) },
		"GET R/pulls/{pull}/comments": func(c *call) any {
			return c.listComments(lists.Filter(c.repo.ReviewComments, func(each *hub.Comment) bool {
				return each.Issue == c.issue
			}))
		},
		"POST R/pulls/{pull}/comments":              withBody(postReviewComment),
		"POST R/pulls/{pull}/comments/{id}/replies": withBody(postReviewComment),
		"GET R/pulls/comments/{id}": func(c *call) any {
			return c.commentJSON(hub.WithID(c.repo.ReviewComments, c.id("id")))
		},
	},
}

func (c *call) commentJSON(from *hub.Comment) fields {
	if from == nil {
		return nil
	}
	shown := c.postJSON(&from.Post, fields{"created_at": from.CreatedAt, "updated_at": from.UpdatedAt})
	if from.Review == nil {
		return shown.With(fields{"issue_url": c.apiURL(c.repo, "/issues/%d", from.Issue.Number)})
	}
	if from.ReplyTo != nil {
		shown["in_reply_to_id"] = from.ReplyTo.ID
	}
	if from.Line != 0 {
		shown["line"] = from.Line
	}
	return shown.With(fields{
		"pull_request_url": c.apiURL(c.repo, "/pulls/%d", from.Issue.Number), "pull_request_review_id": from.Review.ID,
		"path": from.Path, "commit_id": from.CommitSHA,
	})
}

// listSince filters by the last edit, not by creation.
func (c *call) listSince(sorted []*hub.Comment) any {
	since := c.ParseSince(c.option("since"))
	return listed(c, lists.Filter(sorted, func(each *hub.Comment) bool { return !each.UpdatedAt.Before(since) }),
		c.commentJSON)
}

func (c *call) listComments(all []*hub.Comment) any {
	order, key := c.choice("sort", "", "created", "updated"), hub.CreatedAt[*hub.Comment]
	if order == "updated" {
		key = hub.UpdatedAt
	}
	// GitHub ignores direction without sort.
	return c.listSince(lists.SortedByTime(all, key, c.choice("direction", "asc", "desc") == "desc" && order != ""))
}

func postComment(c *call, asked struct{ Body string }) any {
	if err := hub.CheckComment(asked.Body); err != nil {
		return err
	}
	return created(c.commentJSON(c.issue.InsertComment(c.Act, asked.Body)))
}

func patchComment(c *call, asked struct{ Body string }) any {
	return wire.ErrorOr(c.comment.EditComment(c.Act, asked.Body), c.commentJSON(c.comment))
}

func deleteComment(c *call) any { return wire.ErrorOr(c.comment.Delete(c.Act), wire.NoContent()) }

func postReaction(c *call, asked struct{ Content string }) any {
	if !lists.IsOneOf(asked.Content, "+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes") {
		return hub.Unprocessable("content is not a reaction")
	}
	for _, r := range c.comment.Reactions {
		if r.Author == c.Actor && r.Content == asked.Content {
			return c.reactionJSON(r)
		}
	}
	given := hub.Insert(c.Act, c.repo, &c.comment.Reactions, "REA", &hub.Reaction{Content: asked.Content})
	return created(c.reactionJSON(given))
}

func (c *call) reactionJSON(r *hub.Reaction) fields {
	return fields{"id": r.ID, "content": r.Content, "user": c.userJSON(r.Author)}
}

// postReviewComment wraps the comment in a review of its own, as GitHub does.
func postReviewComment(c *call, asked hub.InlineComment) any {
	if c.inPath("id") || asked.ReplyTo != 0 {
		return c.postReply(hub.WithID(c.repo.ReviewComments, cmp.Or(c.id("id"), asked.ReplyTo)), asked.Body)
	}
	if asked.Path == "" || asked.CommitID == "" {
		return hub.Unprocessable("path and commit_id are required")
	}
	request := hub.ReviewRequest{Event: "COMMENT", CommitID: asked.CommitID, Comments: []hub.InlineComment{asked}}
	if _, err := c.pull.SubmitReview(c.Act, request); err != nil {
		return err
	}
	return created(c.commentJSON(lists.Last(c.repo.ReviewComments)))
}

func (c *call) postReply(first *hub.Comment, body string) any {
	switch {
	case first == nil || first.Issue != c.issue:
		return hub.NotFound("Parent comment not found")
	case first.ReplyTo != nil:
		return hub.Unprocessable("Replies to replies are not supported; name the thread's first comment")
	}
	if err := hub.CheckComment(body); err != nil {
		return err
	}
	r := c.pull.InsertReview(c.Act, "COMMENTED", c.pull.HeadSHA, "")
	answer := &hub.Comment{Path: first.Path, Line: first.Line, CommitSHA: first.CommitSHA, ReplyTo: first}
	return created(c.commentJSON(r.InsertInline(c.Act, answer, body)))
}
