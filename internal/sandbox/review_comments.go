package sandbox

import (
	"cmp"
	"regexp"
	"strconv"
)

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// checkPlace refuses a comment on what the diff does not show. A world's own pull request has no real diff.
func (i *issue) checkPlace(sha string, inline inlineComment) error {
	if sha == i.pull.inventedSHA {
		return nil
	}
	diff, _ := i.repo.git.run(
		gitCall{args: []string{"--literal-pathspecs", "diff", i.pull.baseSHA + "..." + sha, "--", inline.Path}})
	if diff == "" || inline.Path == "" {
		return unprocessable("Path could not be resolved")
	}
	for _, hunk := range hunkHeader.FindAllStringSubmatch(diff, -1) {
		if inline.Side != "LEFT" {
			hunk = hunk[2:]
		}
		first, _ := strconv.Atoi(hunk[1])
		count, _ := strconv.Atoi(cmp.Or(hunk[2], "1"))
		if inline.Line == 0 || first <= inline.Line && inline.Line < first+count {
			return nil
		}
	}
	return unprocessable("Line could not be resolved")
}

func (h *hub) insertInline(r *review, c *comment) *comment {
	c.issue, c.review, c.author, c.createdAt, c.updatedAt = r.issue, r, r.author, r.submittedAt, r.submittedAt
	c.entity = h.register("PRRC", c)
	r.issue.repo.reviewComments = append(r.issue.repo.reviewComments, c)
	return c
}

func (r *repository) reviewComment(id int64) *comment {
	return find(r.reviewComments, func(each *comment) bool { return each.id == id })
}

func (c *restCall) getReviewComment() (*reply, error) {
	if target := c.repo.reviewComment(c.id("id")); target != nil {
		return found(c.commentJSON(target))
	}
	return nil, errNotFound
}

// postReviewComment wraps the comment in a review of its own, as GitHub does.
func (c *restCall) postReviewComment(asked inlineComment) (*reply, error) {
	if _, inPath := c.params["id"]; inPath || asked.ReplyTo != 0 {
		return c.postReply(c.repo.reviewComment(cmp.Or(c.id("id"), asked.ReplyTo)), asked.Body)
	}
	if asked.Path == "" || asked.CommitID == "" {
		return nil, unprocessable("path and commit_id are required")
	}
	request := reviewRequest{Event: "COMMENT", CommitID: asked.CommitID, Comments: []inlineComment{asked}}
	if _, err := c.submitReview(c.act(), c.issue, request); err != nil {
		return nil, err
	}
	return created(c.commentJSON(c.repo.reviewComments[len(c.repo.reviewComments)-1]))
}

func (c *restCall) postReply(first *comment, body string) (*reply, error) {
	switch {
	case first == nil || first.issue != c.issue:
		return nil, notFound("Parent comment not found")
	case first.replyTo != nil:
		return nil, unprocessable("Replies to replies are not supported; name the thread's first comment")
	}
	if err := checkComment(body); err != nil {
		return nil, err
	}
	r := c.insertReview(c.act(), c.issue, &review{state: "COMMENTED", commitSHA: c.issue.pull.headSHA})
	answer := &comment{body: body, path: first.path, line: first.line, commitSHA: first.commitSHA, replyTo: first}
	return created(c.commentJSON(c.insertInline(r, answer)))
}
