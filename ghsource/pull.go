package ghsource

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

// pullNode has five connections, so this is the most that one point buys.
const pullsPage = 25

type pullNode struct {
	ID                model.NodeID
	Number            int
	Title             string
	URL               string
	Author            actor
	CreatedAt         githubv4.DateTime
	IsDraft           bool
	IsCrossRepository bool
	HeadRefName       string
	HeadRefOid        string
	BaseRefName       string
	Mergeable         string
	StatusCheckRollup struct{ State string }
	Commits           struct {
		Nodes []struct {
			Commit struct{ CommittedDate githubv4.DateTime }
		}
	} `graphql:"commits(last: 1)"`
	Closes         struct{ Nodes []itemRef } `graphql:"closingIssuesReferences(first: 10)"`
	ReviewRequests struct {
		Nodes []struct{ RequestedReviewer someActor }
	} `graphql:"reviewRequests(first: 20)"`
	Comments      struct{ Nodes []commentNode } `graphql:"comments(last: 20)"`
	TimelineItems struct{ Nodes []reviewEvent } `graphql:"timelineItems(last: 30, itemTypes: [REVIEW_REQUESTED_EVENT, PULL_REQUEST_REVIEW])"`
}

type written struct {
	FullDatabaseID string `graphql:"fullDatabaseId"`
	URL            string
	Author         actor
	Body           string
}

type reviewEvent struct {
	Typename string `graphql:"__typename"`
	Request  struct {
		Actor             actor
		CreatedAt         githubv4.DateTime
		RequestedReviewer someActor
	} `graphql:"... on ReviewRequestedEvent"`
	Review reviewNode `graphql:"... on PullRequestReview"`
}

type reviewNode struct {
	written
	State       string
	SubmittedAt *githubv4.DateTime
	Commit      struct{ Oid string }
}

// remark does not count for a review that is still pending, or was dismissed.
func (n reviewNode) remark(pull model.Ref) (remark model.Remark, counts bool) {
	verdict, counts := verdicts[n.State]
	speech := markdown.ParseSpeech(n.Body)
	speech.Verdict = cmp.Or(verdict, speech.Verdict)
	return model.Remark{
		ID: reviewPrefix + n.FullDatabaseID, Kind: model.Review, Item: pull, URL: n.URL,
		Author: n.Author.login(), At: timeOf(n.SubmittedAt), Commit: n.Commit.Oid, Speech: speech,
	}, counts
}

var (
	rollups = map[string]model.Checks{
		"SUCCESS": model.ChecksPassed, "PENDING": model.ChecksPending, "EXPECTED": model.ChecksPending,
		"FAILURE": model.ChecksFailed, "ERROR": model.ChecksFailed,
	}
	verdicts = map[string]model.Verdict{
		"APPROVED": model.Approve, "CHANGES_REQUESTED": model.RequestChanges, "COMMENTED": "",
	}
)

func (n pullNode) pull(repo model.Repo) model.Pull {
	pull := model.Pull{
		Ref: model.Ref{Repo: repo, Number: n.Number}, Title: markdown.VisibleLine(n.Title), URL: n.URL,
		Author: n.Author.login(), CreatedAt: n.CreatedAt.Time,
		Draft: n.IsDraft, FromFork: n.IsCrossRepository, Head: n.HeadRefName, Base: n.BaseRefName, Commit: n.HeadRefOid,
		CommittedAt: n.CreatedAt.Time, Conflicting: n.Mergeable == "CONFLICTING",
		Checks: rollups[n.StatusCheckRollup.State],
	}
	// Copilot never marks its pull request as ready. It asks for a review when it is done.
	if pull.Author == model.Copilot && slices.ContainsFunc(n.TimelineItems.Nodes, func(e reviewEvent) bool {
		return e.Typename == "ReviewRequestedEvent"
	}) {
		pull.Draft = false
	}
	for _, node := range n.Commits.Nodes {
		pull.CommittedAt = node.Commit.CommittedDate.Time
	}
	for _, issue := range n.Closes.Nodes {
		if issue.Number > 0 {
			pull.Closes = append(pull.Closes, issue.ref())
		}
	}
	for _, pending := range n.ReviewRequests.Nodes {
		request := model.ReviewRequest{Reviewer: pending.RequestedReviewer.login(), By: pull.Author, At: pull.CreatedAt}
		for _, event := range n.TimelineItems.Nodes {
			if event.Typename == "ReviewRequestedEvent" && event.Request.RequestedReviewer.login() == request.Reviewer {
				request.By, request.At = event.Request.Actor.login(), event.Request.CreatedAt.Time
			}
		}
		pull.Requests = append(pull.Requests, request)
	}
	for _, comment := range n.Comments.Nodes {
		pull.Remarks = append(pull.Remarks, comment.post(pull.Ref, commentPrefix).Remark)
	}
	for _, event := range n.TimelineItems.Nodes {
		if remark, counts := event.Review.remark(pull.Ref); counts {
			pull.Remarks = append(pull.Remarks, remark)
		}
	}
	slices.SortStableFunc(pull.Remarks, func(a, b model.Remark) int { return a.At.Compare(b.At) })
	return pull
}

// pulls reads a repository's open pull requests, oldest first.
func (c *Client) pulls(ctx context.Context, repo model.Repo) ([]model.Pull, error) {
	var pulls []model.Pull
	var nodes []pullNode // in step with pulls
	type page struct {
		PullRequests connection[pullNode] `graphql:"pullRequests(states: OPEN, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC})"`
	}
	checksHidden := false
	tolerated := func(e graphError) bool {
		checksHidden = checksHidden || e.under("statusCheckRollup")
		// A private repository of the board that this token cannot see has nothing for it.
		unseen := e.Type == notFound && !e.under("pullRequests") && !c.isHome(repo)
		return unseen ||
			e.hidden() && slices.ContainsFunc([]string{
				"statusCheckRollup", "requestedReviewer", "closingIssuesReferences",
			}, e.under)
	}
	err := eachPage(ctx, c.apiFor(repo), pullsPage, repoVariables(repo), tolerated, func(q inRepo[page]) pageInfo {
		for _, node := range q.Repository.PullRequests.Nodes {
			if node.ID == "" {
				continue
			}
			pull := node.pull(repo)
			if checksHidden && pull.Checks == model.ChecksNone {
				pull.Checks = model.ChecksPending
			}
			pulls, nodes = append(pulls, pull), append(nodes, node)
		}
		return q.Repository.PullRequests.PageInfo
	})
	if err == nil {
		err = c.lookCloser(ctx, repo, nodes, pulls)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the pull requests of %s: %w", repo, err)
	}
	if checksHidden {
		c.Notify(fmt.Sprintf("this token cannot read the checks of %s, so failed ones wake nobody; give it checks: "+
			"read and statuses: read", repo))
	}
	return pulls, nil
}
