package ghsource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/rollup"
)

// pullNode has seven connections, so this is the most that one point buys.
const pullsPage = 21

// pullsPageFor returns the size of a page. Those of a long list cost a third more, and save the wait for many.
func pullsPageFor(lastCount int) int {
	if lastCount > 2*pullsPage {
		return 3 * pullsPage
	}
	return pullsPage
}

// pullBranch is what both the list of pull requests and the text of one need.
type pullBranch struct {
	IsDraft                              bool
	HeadRefName, HeadRefOid, BaseRefName string
	Mergeable                            string
	Closes                               nodes[itemRef] `graphql:"closingIssuesReferences(first: 10)"`
}

type pullNode struct {
	ID        model.NodeID
	Number    int
	Title     string
	URL       string
	Author    actor
	CreatedAt time.Time
	pullBranch
	IsCrossRepository bool
	ReviewDecision    model.ReviewDecision
	StatusCheckRollup rollupNode
	Commits           nodes[struct {
		Commit struct {
			CommittedDate time.Time
			CheckSuites   nodes[suiteNode] `graphql:"checkSuites(last: 50)"`
		}
	}] `graphql:"commits(last: 1)"`
	ReviewRequests nodes[struct{ RequestedReviewer actor }] `graphql:"reviewRequests(first: 20)"`
	Comments       nodes[commentNode]                       `graphql:"comments(last: 20)"`
	TimelineItems  nodes[pullEvent]                         `graphql:"timelineItems(last: 100, itemTypes: [REVIEW_REQUESTED_EVENT, PULL_REQUEST_REVIEW, LABELED_EVENT, UNLABELED_EVENT, ASSIGNED_EVENT, UNASSIGNED_EVENT])"`
}

type written struct {
	FullDatabaseID string `graphql:"fullDatabaseId"`
	URL            string
	Author         actor
	Body           string
}

type pullEvent struct {
	markEvent
	Request struct {
		Actor             actor
		CreatedAt         time.Time
		RequestedReviewer actor
	} `graphql:"... on ReviewRequestedEvent"`
	Review reviewNode `graphql:"... on PullRequestReview"`
}

type reviewNode struct {
	written
	State       string
	SubmittedAt time.Time
	Commit      struct{ Oid string }
}

// remark does not count for a review that is still pending, or was dismissed.
func (n reviewNode) remark(pull model.Ref) (remark model.Remark, counts bool) {
	verdict, counts := verdicts[n.State]
	speech := markdown.ParseSpeech(n.Body)
	speech.Verdict = cmp.Or(verdict, speech.Verdict)
	return model.Remark{
		ID: reviewPrefix + n.FullDatabaseID, Kind: model.Review, Item: pull, URL: n.URL,
		Author: n.Author.login(), At: n.SubmittedAt, Commit: n.Commit.Oid, Speech: speech,
		Finds: n.Author.login().IsBot() && markdown.MayHoldFindings(n.Body),
	}, counts
}

var verdicts = map[string]model.Verdict{
	"APPROVED": model.Approve, "CHANGES_REQUESTED": model.RequestChanges, "COMMENTED": "",
}

func (n pullNode) pull(repo model.Repo, checks rollup.Sum) model.Pull {
	pull := model.Pull{
		Ref: model.Ref{Repo: repo, Number: n.Number}, Title: markdown.VisibleLine(n.Title), URL: n.URL,
		Author: n.Author.login(), CreatedAt: n.CreatedAt,
		Draft: n.IsDraft, FromFork: n.IsCrossRepository, Head: n.HeadRefName, Base: n.BaseRefName, Commit: n.HeadRefOid,
		CommittedAt: n.CreatedAt, Conflicting: n.Mergeable == "CONFLICTING", Decision: n.ReviewDecision,
		Checks: checks.Checks, Failing: checks.Failing, Missing: checks.Missing, Closes: visibleRefs(n.Closes.Nodes),
	}
	requests := list.Only(n.TimelineItems.Nodes,
		func(e pullEvent) bool { return e.Typename == "ReviewRequestedEvent" })
	// Copilot never marks its pull request as ready. It asks a person for a review when it is done.
	// A ruleset may ask a bot in its name as soon as the draft is there.
	if pull.Author == model.Copilot && slices.ContainsFunc(requests, func(e pullEvent) bool {
		return e.Request.Actor.login() == model.Copilot && !e.Request.RequestedReviewer.login().IsBot()
	}) {
		pull.Draft = false
	}
	for _, node := range n.Commits.Nodes {
		pull.CommittedAt = node.Commit.CommittedDate
	}
	for _, pending := range n.ReviewRequests.Nodes {
		request := model.ReviewRequest{Reviewer: pending.RequestedReviewer.login(), By: pull.Author, At: pull.CreatedAt}
		for _, event := range requests {
			if event.Request.RequestedReviewer.login() == request.Reviewer {
				request.By, request.At = event.Request.Actor.login(), event.Request.CreatedAt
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
		// Connections for labels and assignees would make each page cost a quarter more.
		switch change := event.change(); {
		case change.Kind == model.Labeled:
			pull.Labels = append(pull.Labels, change.Label)
		case change.Kind == model.Unlabeled:
			pull.Labels = list.Without(pull.Labels, func(label string) bool { return label == change.Label })
		case change.Kind == model.Assigned && change.Assignee == change.Actor:
			pull.TakenBy = change
		case change.Kind == model.Unassigned && change.Assignee == pull.TakenBy.Assignee:
			pull.TakenBy = model.Change{}
		}
	}
	slices.SortStableFunc(pull.Remarks, func(a, b model.Remark) int { return a.At.Compare(b.At) })
	return pull
}

// pulls reads a repository's open pull requests, oldest first.
func (c *Client) pulls(ctx context.Context, repo model.Repo) ([]model.Pull, error) {
	type page struct {
		PullRequests connection[pullNode] `graphql:"pullRequests(states: OPEN, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC})"`
	}
	var checksHidden, rollupHidden bool
	tolerated := func(e graphError) bool {
		ofChecks := e.hiddenIn("statusCheckRollup", "checkSuites")
		checksHidden = checksHidden || ofChecks && !e.under("workflowRun")
		rollupHidden = rollupHidden || e.at("statusCheckRollup") || e.at("contexts")
		// A private repository of the board that this token cannot see has nothing for it.
		unseen := e.missing() && !e.under("pullRequests") && !c.isHome(repo)
		return unseen || ofChecks || e.hiddenIn("requestedReviewer", "closingIssuesReferences")
	}
	a := c.apiFor(repo)
	listed, err := allPages(ctx, a, pullsPageFor(c.openPulls.get(repo)), repoVariables(repo), tolerated,
		func(q inRepo[page]) connection[pullNode] { return q.Repository.PullRequests })
	listed = list.Only(listed, func(n pullNode) bool { return n.ID != "" })
	c.openPulls.set(repo, len(listed))
	pulls := make([]model.Pull, len(listed))
	for i := 0; i < len(listed) && err == nil; i++ {
		checks := rollup.Sum{Checks: model.ChecksPending}
		if !rollupHidden || listed[i].StatusCheckRollup.State != "" {
			checks, err = c.sumUp(ctx, repo, listed[i])
		}
		pulls[i] = listed[i].pull(repo, checks)
		required := c.required.get(repoBranch{repo, pulls[i].Base}) // summing up has read them
		pulls[i].Approvals, pulls[i].NeedsChecks = required.approvals, len(required.checks) > 0
	}
	if err == nil {
		err = c.settleConflicts(ctx, a, listed, pulls)
	}
	if err != nil {
		return nil, wrap(err, "reading the pull requests of %s", repo)
	}
	if checksHidden {
		c.Notify(fmt.Sprintf("this token cannot read the checks of %s, so none counts as passed; it needs "+
			"checks: read and statuses: read, and a fine-grained token cannot have the first, "+
			"so use a classic token or an App's", repo))
	}
	return pulls, nil
}
