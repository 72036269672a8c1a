package graphql

import (
	"slices"
	"strings"
	"sync"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

func pullPage(a *arguments, all []*hub.Issue) any {
	wanted, hasHead, hasBase := a.stateAndLabels(), a.admits("headRefName"), a.admits("baseRefName")
	return orderedPage(a, "PullRequest", lists.Filter(all, func(i *hub.Issue) bool {
		return i.Pull != nil && wanted(i) && hasHead(i.Pull.Head) && hasBase(i.Pull.Base)
	}), hub.IssueOrders)
}

func (g *graph) pullFields(i *hub.Issue) fields {
	p, r := i.Pull, i.Repo
	headRepo, headOwner := r, r.Owner
	if p.FromFork {
		headRepo, headOwner = nil, i.Author
	}
	stat := func(name string) any { return func() any { return p.Compared().Stat()[name] } }
	test := sync.OnceValue(p.ReadMergeability)
	return fields{
		"isDraft": p.Draft, "merged": i.State == hub.Merged, "mergedAt": p.MergedAt(),
		"headRefName": p.Head, "headRefOid": p.HeadSHA, "baseRefName": p.Base, "baseRefOid": p.BaseSHA,
		"isCrossRepository": p.FromFork, "maintainerCanModify": false,
		"autoMergeRequest": nil, "isInMergeQueue": p.QueueEntry() != nil,
		"isMergeQueueEnabled": func() any { return r.HasQueue(p.Base) },
		"mergeQueue":          func() any { return g.queueObject(r, p.Base) },
		"mergeQueueEntry":     lazily(g.entryObject, p.QueueEntry()),
		"reviewDecision":      func() any { return wire.OrNull(p.ReviewDecision()) },
		"mergedBy":            p.MergedBy,
		"baseRepository":      r,
		"headRepository":      headRepo,
		"headRepositoryOwner": headOwner,
		"baseRef":             g.refObject(r, gitrepo.BranchRef(p.Base)),
		"mergeCommit":         g.commitField(r, p.MergeSHA),
		"mergeable":           func() any { return test().Mergeable() },
		"mergeStateStatus":    func() any { return test().Status() },
		"statusCheckRollup":   func() any { return g.rollupObject(r, p.HeadSHA) },
		"additions":           stat("additions"),
		"deletions":           stat("deletions"),
		"changedFiles":        stat("changedFiles"),
		"commits":             over(g.commitPage, p),

		"closingIssuesReferences": paged("Issue", p.Closes),
		"reviewRequests": paged("ReviewRequest", lists.Map(p.Requests, func(reviewer *hub.Account) *object {
			return &object{"ReviewRequest", fields{"asCodeOwner": false, "requestedReviewer": reviewer}}
		})),
		"reviews": func(a *arguments) any {
			inState, author := a.admits("states"), a.text("author")
			return reviews(lists.Filter(p.Reviews, func(r *hub.Review) bool {
				return inState(r.State) && r.Author.Matches(author)
			}))
		},
		"latestReviews": reviews(hub.LatestPerAuthor(lists.Filter(p.Reviews, func(r *hub.Review) bool {
			return !slices.Contains(p.Requests, r.Author)
		}))),
		"latestOpinionatedReviews": func(a *arguments) any { return reviews(p.Opinions(a.flag("writersOnly"))) },
	}
}

func reviews(shown []*hub.Review) resolver {
	return paged("PullRequestReview", shown)
}

func (g *graph) reviewObject(r *hub.Review) *object {
	return g.postObject(&r.Post, "PullRequestReview", fields{
		"state": r.State, "submittedAt": r.CreatedAt,
		"authorCanPushToRepository": r.Repo.RoleOf(r.Author) >= hub.RoleWrite,
		"pullRequest":               r.Issue,
		"commit":                    g.commitField(r.Repo, r.CommitSHA),
		"comments": paged("PullRequestReviewComment",
			lists.Filter(r.Repo.ReviewComments, func(c *hub.Comment) bool { return c.Review == r })),
	})
}

func (g *graph) commitPage(a *arguments, p *hub.Pull) any {
	shas, err := p.Compared().Commits()
	return wire.ErrorOr(err, page(a, "PullRequestCommit", lists.Map(shas, func(sha string) *object {
		return &object{"PullRequestCommit", fields{"commit": g.commitField(p.Repo, sha)}}
	})))
}

// commitField asks git only if it is selected.
func (g *graph) commitField(r *hub.Repository, sha string) any {
	return func() any {
		c := r.Commit(sha)
		if c == nil {
			return nil
		}
		headline, body, _ := strings.Cut(c.Message, "\n")
		return &object{"Commit", fields{
			"oid": c.SHA, "abbreviatedOid": c.SHA[:7], "committedDate": c.CommittedAt, "pushedDate": nil,
			"message": c.Message, "messageHeadline": headline, "messageBody": strings.TrimSpace(body),
			"statusCheckRollup": g.rollupObject(r, c.SHA),
			"tree": func() any {
				return g.treeOrBlob(r, c.SHA, &gitrepo.TreeEntry{SHA: r.Tree(c), Kind: "tree"})
			},
			"checkSuites": paged("CheckSuite", lists.Map(r.Suites[c.SHA], g.suiteObject)),
		}}
	}
}

func (g *graph) pullMutations() map[string]mutation {
	onPull := func(keys string, change issueChanger) mutation {
		return g.onIssue("pullRequestId "+keys, "pullRequest", change)
	}
	setDraft := func(draft bool) mutation {
		return onPull("", func(i *hub.Issue, _ *arguments) error { return i.Pull.SetDraft(g.Act, draft) })
	}
	return map[string]mutation{
		"createPullRequest": onNode(g, "repositoryId title body headRefName baseRefName draft maintainerCanModify",
			g.createPullMutation),
		"addPullRequestReview": onNode(g, "pullRequestId event body commitOID", g.addReviewMutation),

		"updatePullRequest": onPull("title body state baseRefName assigneeIds labelIds milestoneId", g.update),

		"closePullRequest":              onPull("", g.changeState(hub.Closed)),
		"reopenPullRequest":             onPull("", g.changeState(hub.Open)),
		"markPullRequestReadyForReview": setDraft(false),
		"convertPullRequestToDraft":     setDraft(true),
		"requestReviews":                onPull("userIds botIds union", g.requestReviews),
		"requestReviewsByLogin":         onPull("userLogins botLogins union", g.requestReviews),
	}
}

func (g *graph) createPullMutation(r *hub.Repository, input *arguments) any {
	i, err := r.CreatePull(g.Act, hub.PullProposal{
		Title: input.text("title"), Body: input.text("body"), Draft: input.flag("draft"),
		Head: input.text("headRefName"), Base: input.text("baseRefName"),
	})
	return wire.ErrorOr(err, fields{"pullRequest": i})
}

func (g *graph) addReviewMutation(i *hub.Issue, input *arguments) any {
	if hub.IsIssue(i) {
		return hub.NotFound("Could not resolve to PullRequest node with the global id of '%s'.", i.NodeID)
	}
	r, err := i.Pull.SubmitReview(g.Act, hub.ReviewRequest{
		Event: input.text("event"), Body: input.text("body"), CommitID: input.text("commitOID"),
	})
	return wire.ErrorOr(err, fields{"pullRequestReview": r})
}

func (g *graph) requestReviews(i *hub.Issue, input *arguments) error {
	reviewers, err := lookupAll[*hub.Account](g, input.lists("userIds", "botIds"))
	if err != nil {
		return err
	}
	reviewers = lists.Union(reviewers, lists.Map(input.lists("userLogins", "botLogins"), g.Account))
	if input.flag("union") {
		reviewers = lists.Union(i.Pull.Requests, reviewers)
	}
	return i.Pull.SetReviewers(g.Act, reviewers)
}
