package sandbox

import "cmp"

var commentRoutes = []route{
	{"GET R/issues/comments", roleRead, func(c *restCall) any { return c.listComments(c.repo.comments) }},
	{"GET R/issues/comments/{comment}", roleRead, func(c *restCall) any { return c.commentJSON(c.comment) }},
	{"PATCH R/issues/comments/{comment}", roleRead, withBody(patchComment)},
	{"DELETE R/issues/comments/{comment}", roleRead, deleteComment},
	{"GET R/issues/comments/{comment}/reactions", roleRead, func(c *restCall) any {
		return listed(c, c.comment.reactions, c.reactionJSON)
	}},
	{"POST R/issues/comments/{comment}/reactions", roleRead, withBody(postReaction)},
	{"GET R/issues/{issue}/comments", roleRead, func(c *restCall) any {
		// This list has one order, whatever the request asks for.
		return c.listSince(sortedByTime(c.issue.comments, createdAt, false))
	}},
	{"POST R/issues/{issue}/comments", roleRead, withBody(postComment)},
	{"GET R/pulls/comments", roleRead, func(c *restCall) any { return c.listComments(c.repo.reviewComments) }},
	{"GET R/pulls/{pull}/comments", roleRead, func(c *restCall) any {
		return c.listComments(filter(c.repo.reviewComments, func(each *comment) bool { return each.issue == c.issue }))
	}},
	{"POST R/pulls/{pull}/comments", roleRead, withBody(postReviewComment)},
	{"POST R/pulls/{pull}/comments/{id}/replies", roleRead, withBody(postReviewComment)},
	{"GET R/pulls/comments/{id}", roleRead, func(c *restCall) any {
		return c.commentJSON(withID(c.repo.reviewComments, c.id("id")))
	}},
}

func (c *restCall) commentJSON(from *comment) fields {
	if from == nil {
		return nil
	}
	shown := c.postJSON(&from.post, fields{"created_at": from.createdAt, "updated_at": from.updatedAt})
	if from.review == nil {
		return shown.with(fields{"issue_url": c.apiURL(c.repo, "/issues/%d", from.issue.number)})
	}
	if from.replyTo != nil {
		shown["in_reply_to_id"] = from.replyTo.id
	}
	if from.line != 0 {
		shown["line"] = from.line
	}
	return shown.with(fields{
		"pull_request_url": c.apiURL(c.repo, "/pulls/%d", from.issue.number), "pull_request_review_id": from.review.id,
		"path": from.path, "commit_id": from.commitSHA,
	})
}

// listSince filters by the last edit, not by creation.
func (c *restCall) listSince(sorted []*comment) any {
	since := c.parseSince(c.option("since"))
	return listed(c, filter(sorted, func(each *comment) bool { return !each.updatedAt.Before(since) }), c.commentJSON)
}

func (c *restCall) listComments(all []*comment) any {
	order, key := c.choice("sort", "", "created", "updated"), createdAt[*comment]
	if order == "updated" {
		key = updatedAt
	}
	// GitHub ignores direction without sort.
	return c.listSince(sortedByTime(all, key, c.choice("direction", "asc", "desc") == "desc" && order != ""))
}

func postComment(c *restCall, asked struct{ Body string }) any {
	if err := checkComment(asked.Body); err != nil {
		return err
	}
	return created(c.commentJSON(c.insertComment(c.issue, asked.Body)))
}

func patchComment(c *restCall, asked struct{ Body string }) any {
	return errorOr(c.editComment(c.comment, asked.Body), c.commentJSON(c.comment))
}

func deleteComment(c *restCall) any {
	if err := c.comment.requireAuthorOr(c.actor, roleWrite); err != nil {
		return err
	}
	remove(&c.repo.comments, c.comment)
	remove(&c.comment.issue.comments, c.comment)
	remove(&c.comment.issue.timeline, timelineItem{c.comment, commentFilter})
	delete(c.nodes, c.comment.nodeID)
	return noContent()
}

func postReaction(c *restCall, asked struct{ Content string }) any {
	if !isOneOf(asked.Content, "+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes") {
		return unprocessable("content is not a reaction")
	}
	for _, r := range c.comment.reactions {
		if r.author == c.actor && r.content == asked.Content {
			return c.reactionJSON(r)
		}
	}
	given := insert(c.act, c.repo, &c.comment.reactions, "REA", &reaction{content: asked.Content})
	return created(c.reactionJSON(given))
}

func (c *restCall) reactionJSON(r *reaction) fields {
	return fields{"id": r.id, "content": r.content, "user": c.userJSON(r.author)}
}

// postReviewComment wraps the comment in a review of its own, as GitHub does.
func postReviewComment(c *restCall, asked inlineComment) any {
	if c.names("id") || asked.ReplyTo != 0 {
		return c.postReply(withID(c.repo.reviewComments, cmp.Or(c.id("id"), asked.ReplyTo)), asked.Body)
	}
	if asked.Path == "" || asked.CommitID == "" {
		return unprocessable("path and commit_id are required")
	}
	request := reviewRequest{Event: "COMMENT", CommitID: asked.CommitID, Comments: []inlineComment{asked}}
	if _, err := c.submitReview(c.issue, request); err != nil {
		return err
	}
	return created(c.commentJSON(last(c.repo.reviewComments)))
}

func (c *restCall) postReply(first *comment, body string) any {
	switch {
	case first == nil || first.issue != c.issue:
		return notFound("Parent comment not found")
	case first.replyTo != nil:
		return unprocessable("Replies to replies are not supported; name the thread's first comment")
	}
	if err := checkComment(body); err != nil {
		return err
	}
	r := c.insertReview(c.issue, "COMMENTED", c.issue.pull.headSHA, "")
	answer := &comment{path: first.path, line: first.line, commitSHA: first.commitSHA, replyTo: first}
	return created(c.commentJSON(c.insertInline(r, answer, body)))
}
