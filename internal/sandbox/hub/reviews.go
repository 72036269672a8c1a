package hub

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"example.com/gh-wake/internal/sandbox/lists"
)

// reviewStates maps what a reviewer does to the state that it leaves.
var reviewStates = map[string]string{
	"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED",
}

type ReviewRequest struct {
	Event, Body string
	CommitID    string `json:"commit_id"`
	Comments    []InlineComment
}

type InlineComment struct {
	Body, Path, Side string
	Line             int
	CommitID         string `json:"commit_id"`
	ReplyTo          int64  `json:"in_reply_to"`
}

func (p *Pull) SubmitReview(by Act, request ReviewRequest) (*Review, error) {
	state, reviewed := reviewStates[request.Event], p.Repo.Commit(cmp.Or(request.CommitID, p.HeadSHA))
	switch {
	case request.Event == "":
		return nil, NotImplemented("pending reviews; give an event")
	case state == "":
		return nil, Unprocessable("event must be APPROVE, REQUEST_CHANGES or COMMENT")
	case state == "APPROVED" && p.Repo.barsFromPulls(by.Actor):
		return nil, Unprocessable("GitHub Actions is not permitted to approve pull requests.")
	case by.Actor == p.Author && state == "APPROVED":
		return nil, Unprocessable("Can not approve your own pull request")
	case by.Actor == p.Author && state == "CHANGES_REQUESTED":
		return nil, Unprocessable("Can not request changes on your own pull request")
	case state != "APPROVED" && request.Body == "" && len(request.Comments) == 0:
		return nil, Unprocessable("Body can't be blank")
	case reviewed == nil:
		return nil, Unprocessable("commit_id is not part of the pull request")
	}
	problem := checkBody(request.Body)
	for _, inline := range request.Comments {
		problem = cmp.Or(problem, CheckComment(inline.Body), p.checkPlace(reviewed.SHA, inline))
	}
	if problem != nil {
		return nil, problem
	}
	r := p.InsertReview(by, state, reviewed.SHA, request.Body)
	for _, inline := range request.Comments {
		r.InsertInline(by, &Comment{Path: inline.Path, Line: inline.Line, CommitSHA: r.CommitSHA}, inline.Body)
	}
	return r, nil
}

func (p *Pull) InsertReview(by Act, state, commitSHA, body string) *Review {
	r := Insert(by, p.Repo, &p.Reviews, "PRR", &Review{Issue: p.Issue, State: state, CommitSHA: commitSHA})
	r.Body, r.URL = body, fmt.Sprintf("%s#pullrequestreview-%d", p.URL, r.ID)
	lists.Remove(&p.Requests, by.Actor)
	p.addToTimeline(r)
	return r
}

// SetReviewers makes wanted the pending requests.
func (p *Pull) SetReviewers(by Act, wanted []*Account) error {
	if err := p.Repo.Require(by.Actor, RoleTriage); err != nil {
		return err
	}
	for _, reviewer := range lists.Difference(wanted, p.Requests) {
		switch {
		case reviewer == nil || reviewer.role == RoleNone:
			return Unprocessable("Reviews may only be requested from collaborators. One or more of the users or teams "+
				"you specified is not a collaborator of the %s repository.", p.Repo.FullName)
		case reviewer == p.Author:
			return Unprocessable("Review cannot be requested from pull request author.")
		}
	}
	for _, current := range lists.Difference(p.Requests, wanted) {
		lists.Remove(&p.Requests, current)
		p.record(by, Event{Kind: EventReviewNotAsked, Subject: current})
	}
	for _, reviewer := range wanted {
		if lists.Include(&p.Requests, reviewer) {
			p.record(by, Event{Kind: EventReviewAsked, Subject: reviewer})
		}
	}
	return nil
}

// LatestPerAuthor keeps each author's last review.
func LatestPerAuthor(reviews []*Review) []*Review {
	latest := map[*Account]*Review{}
	for _, r := range reviews {
		latest[r.Author] = r
	}
	return lists.Filter(reviews, func(r *Review) bool { return latest[r.Author] == r })
}

// Opinions are the last reviews that approve or request changes, or did until they were dismissed.
func (p *Pull) Opinions(writersOnly bool) []*Review {
	return LatestPerAuthor(lists.Filter(p.Reviews, func(r *Review) bool {
		return r.State != "COMMENTED" && (!writersOnly || p.Repo.RoleOf(r.Author) >= RoleWrite)
	}))
}

func (r *Review) Dismiss(by Act, message string) error {
	if message == "" || !lists.IsOneOf(r.State, "APPROVED", "CHANGES_REQUESTED") {
		return Unprocessable("Only an approval or a request for changes can be dismissed, and with a message")
	}
	r.State = "DISMISSED"
	r.Issue.Touch(by.At)
	return nil
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// checkPlace refuses a comment on what the diff does not show. A world's own pull request has no real diff.
func (p *Pull) checkPlace(sha string, inline InlineComment) error {
	if sha == p.inventedSHA {
		return nil
	}
	diff, _ := p.Repo.Git.Raw("--literal-pathspecs", "diff", p.BaseSHA+"..."+sha, "--", inline.Path)
	if diff == "" || inline.Path == "" {
		return Unprocessable("Path could not be resolved")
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
	return Unprocessable("Line could not be resolved")
}

func (r *Review) InsertInline(by Act, c *Comment, body string) *Comment {
	c.Issue, c.Review = r.Issue, r
	Insert(by, r.Repo, &r.Repo.ReviewComments, "PRRC", c).setBody(body)
	return c
}
