package sandbox

import (
	"cmp"
	"slices"
)

// reviewStates maps what a reviewer does to the state that it leaves.
var reviewStates = map[string]string{
	"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED",
}

type reviewRequest struct {
	Event    string          `json:"event"`
	Body     string          `json:"body"`
	CommitID string          `json:"commit_id"`
	Comments []inlineComment `json:"comments"`
}

type inlineComment struct {
	Body     string `json:"body"`
	Path     string `json:"path"`
	CommitID string `json:"commit_id"`
	Line     int    `json:"line"`
	Side     string `json:"side"`
	ReplyTo  int64  `json:"in_reply_to"`
}

func (h *hub) submitReview(by act, i *issue, request reviewRequest) (*review, error) {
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
	r := h.insertReview(by, i, &review{state: state, body: request.Body, commitSHA: reviewed.sha})
	for _, inline := range request.Comments {
		h.insertInline(r, &comment{body: inline.Body, path: inline.Path, line: inline.Line, commitSHA: r.commitSHA})
	}
	return r, nil
}

func (h *hub) insertReview(by act, i *issue, r *review) *review {
	r.entity, r.issue, r.author, r.submittedAt = h.register("PRR", r), i, by.actor, by.at
	i.pull.reviews, i.pull.requests = append(i.pull.reviews, r), without(i.pull.requests, by.actor)
	i.touch(by.at)
	return r
}

// setReviewers makes wanted the pending requests.
func (h *hub) setReviewers(by act, i *issue, wanted []*account) error {
	if err := i.repo.require(by.actor, roleTriage); err != nil {
		return err
	}
	for _, reviewer := range wanted {
		switch {
		case slices.Contains(i.pull.requests, reviewer):
		case reviewer == nil || reviewer.role == roleNone:
			return unprocessable("Reviews may only be requested from collaborators. One or more of the users or teams "+
				"you specified is not a collaborator of the %s repository.", i.repo.fullName())
		case reviewer == i.author:
			return unprocessable("Review cannot be requested from pull request author.")
		}
	}
	for _, current := range i.pull.requests {
		if !slices.Contains(wanted, current) {
			i.pull.requests = without(i.pull.requests, current)
			h.record(by, i, event{kind: eventReviewNotAsked, subject: current})
		}
	}
	for _, reviewer := range wanted {
		if !slices.Contains(i.pull.requests, reviewer) {
			i.pull.requests = append(i.pull.requests, reviewer)
			h.record(by, i, event{kind: eventReviewAsked, subject: reviewer})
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
