package sandbox

import (
	"cmp"
	"fmt"
)

// reviewStates maps what a reviewer does to the state that it leaves.
var reviewStates = map[string]string{
	"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED",
}

type reviewRequest struct {
	Event, Body string
	CommitID    string `json:"commit_id"`
	Comments    []inlineComment
}

type inlineComment struct {
	Body, Path, Side string
	Line             int
	CommitID         string `json:"commit_id"`
	ReplyTo          int64  `json:"in_reply_to"`
}

func (by act) submitReview(i *issue, request reviewRequest) (*review, error) {
	state, reviewed := reviewStates[request.Event], i.repo.commit(cmp.Or(request.CommitID, i.pull.headSHA))
	switch {
	case request.Event == "":
		return nil, notImplemented("pending reviews; give an event")
	case state == "":
		return nil, unprocessable("event must be APPROVE, REQUEST_CHANGES or COMMENT")
	case state == "APPROVED" && i.repo.barsFromPulls(by.actor):
		return nil, unprocessable("GitHub Actions is not permitted to approve pull requests.")
	case by.actor == i.author && state == "APPROVED":
		return nil, unprocessable("Can not approve your own pull request")
	case by.actor == i.author && state == "CHANGES_REQUESTED":
		return nil, unprocessable("Can not request changes on your own pull request")
	case state != "APPROVED" && request.Body == "" && len(request.Comments) == 0:
		return nil, unprocessable("Body can't be blank")
	case reviewed == nil:
		return nil, unprocessable("commit_id is not part of the pull request")
	}
	problem := checkBody(request.Body)
	for _, inline := range request.Comments {
		problem = cmp.Or(problem, checkComment(inline.Body), i.checkPlace(reviewed.sha, inline))
	}
	if problem != nil {
		return nil, problem
	}
	r := by.insertReview(i, state, reviewed.sha, request.Body)
	for _, inline := range request.Comments {
		by.insertInline(r, &comment{path: inline.Path, line: inline.Line, commitSHA: r.commitSHA}, inline.Body)
	}
	return r, nil
}

func (by act) insertReview(i *issue, state, commitSHA, body string) *review {
	r := insert(by, i.repo, &i.pull.reviews, "PRR", &review{issue: i, state: state, commitSHA: commitSHA})
	r.body, r.url = body, fmt.Sprintf("%s#pullrequestreview-%d", i.url, r.id)
	remove(&i.pull.requests, by.actor)
	i.addToTimeline(r, reviewFilter)
	return r
}

// setReviewers makes wanted the pending requests.
func (by act) setReviewers(i *issue, wanted []*account) error {
	if err := i.repo.require(by.actor, roleTriage); err != nil {
		return err
	}
	for _, reviewer := range difference(wanted, i.pull.requests) {
		switch {
		case reviewer == nil || reviewer.role == roleNone:
			return unprocessable("Reviews may only be requested from collaborators. One or more of the users or teams "+
				"you specified is not a collaborator of the %s repository.", i.repo.fullName)
		case reviewer == i.author:
			return unprocessable("Review cannot be requested from pull request author.")
		}
	}
	for _, current := range difference(i.pull.requests, wanted) {
		remove(&i.pull.requests, current)
		by.record(i, event{kind: eventReviewNotAsked, subject: current})
	}
	for _, reviewer := range wanted {
		if include(&i.pull.requests, reviewer) {
			by.record(i, event{kind: eventReviewAsked, subject: reviewer})
		}
	}
	return nil
}

// latestPerAuthor keeps each author's last review.
func latestPerAuthor(reviews []*review) []*review {
	latest := map[*account]*review{}
	for _, r := range reviews {
		latest[r.author] = r
	}
	return filter(reviews, func(r *review) bool { return latest[r.author] == r })
}
