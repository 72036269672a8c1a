package sandbox

import (
	"slices"
	"strings"
)

func (g *graph) pullPage(a *arguments, all []*issue) any {
	wanted, hasHead, hasBase := a.stateAndLabels(), a.admits("headRefName"), a.admits("baseRefName")
	return orderedPage(a, "PullRequest", filter(all, func(i *issue) bool {
		return i.pull != nil && wanted(i) && hasHead(i.pull.head) && hasBase(i.pull.base)
	}), issueOrders, g.issueObject)
}

func (g *graph) pullFields(i *issue) fields {
	p, r := i.pull, i.repo
	headRepo, headOwner := r, r.owner
	if p.fromFork {
		headRepo, headOwner = nil, i.author
	}
	stat := func(name string) any { return func() any { return r.git.diffStat(p)[name] } }
	return fields{
		"isDraft": p.draft, "merged": i.state == stateMerged, "mergedAt": i.mergedAt(),
		"headRefName": p.head, "headRefOid": p.headSHA, "baseRefName": p.base, "baseRefOid": p.baseSHA,
		"isCrossRepository": p.fromFork, "maintainerCanModify": false,
		"reviewDecision": nil, "autoMergeRequest": nil, "isInMergeQueue": false, "isMergeQueueEnabled": false,
		"mergedBy":            lazily(g.actorObject, p.mergedBy),
		"baseRepository":      lazily(g.repositoryObject, r),
		"headRepository":      lazily(g.repositoryObject, headRepo),
		"headRepositoryOwner": lazily(g.actorObject, headOwner),
		"baseRef":             r.refObject(branchRef(p.base)),
		"mergeCommit":         lazily(r.commitObject, p.mergeSHA),
		"mergeable":           func() any { return i.askMergeable() },
		"mergeStateStatus":    func() any { return i.mergeState() },
		"statusCheckRollup":   lazily(rollupObject, r.checks[p.headSHA]),
		"additions":           stat("additions"),
		"deletions":           stat("deletions"),
		"changedFiles":        stat("changedFiles"),
		"commits":             over(commitPage, i),

		"closingIssuesReferences": paged("Issue", p.closes, g.issueObject),
		"reviewRequests": paged("ReviewRequest", p.requests, func(reviewer *account) *object {
			return &object{"ReviewRequest", fields{"asCodeOwner": false, "requestedReviewer": g.actorObject(reviewer)}}
		}),
		"reviews": func(a *arguments) any {
			inState, author := a.admits("states"), a.text("author")
			return g.reviewPage(a, filter(p.reviews, func(r *review) bool {
				return inState(r.state) && r.author.matches(author)
			}))
		},
		"latestReviews": func(a *arguments) any {
			return g.reviewPage(a, latestPerAuthor(filter(p.reviews, func(r *review) bool {
				return !slices.Contains(p.requests, r.author)
			})))
		},
		"latestOpinionatedReviews": func(a *arguments) any {
			writersOnly := a.flag("writersOnly")
			return g.reviewPage(a, latestPerAuthor(filter(p.reviews, func(given *review) bool {
				return given.state != "COMMENTED" && (!writersOnly || r.roleOf(given.author) >= roleWrite)
			})))
		},
	}
}

func (g *graph) reviewPage(a *arguments, reviews []*review) any {
	return page(a, "PullRequestReview", reviews, g.reviewObject)
}

func (g *graph) reviewObject(r *review) *object {
	return g.postObject(&r.post, "PullRequestReview", fields{
		"state": r.state, "submittedAt": r.createdAt,
		"authorCanPushToRepository": r.repo.roleOf(r.author) >= roleWrite,
		"pullRequest":               lazily(g.issueObject, r.issue),
		"commit":                    lazily(r.repo.commitObject, r.commitSHA),
		"comments": paged("PullRequestReviewComment",
			filter(r.repo.reviewComments, func(c *comment) bool { return c.review == r }), g.commentObject),
	})
}

func commitPage(a *arguments, i *issue) any {
	shas, err := i.repo.git.output("rev-list", "--reverse", i.pull.baseSHA+".."+i.pull.headSHA)
	return errorOr(err, page(a, "PullRequestCommit", strings.Fields(shas), func(sha string) *object {
		return &object{"PullRequestCommit", fields{"commit": i.repo.commitObject(sha)}}
	}))
}

func (r *repository) commitObject(sha string) *object {
	c := r.commit(sha)
	if c == nil {
		return nil
	}
	headline, body, _ := strings.Cut(c.message, "\n")
	return &object{"Commit", fields{
		"oid": c.sha, "abbreviatedOid": c.sha[:7], "committedDate": c.committedAt, "pushedDate": nil,
		"message": c.message, "messageHeadline": headline, "messageBody": strings.TrimSpace(body),
		"statusCheckRollup": lazily(rollupObject, r.checks[c.sha]),
	}}
}

func rollupObject(checks []*check) *object {
	if len(checks) == 0 {
		return nil
	}
	return &object{"StatusCheckRollup", fields{
		"state":    rollupState(checks),
		"contexts": over(contextPage, checks),
	}}
}

func contextPage(a *arguments, checks []*check) any {
	runs, statuses := filter(checks, isRun), filter(checks, isStatus)
	// GitHub lists every state, those with a count of zero too.
	counts := func(typeName string, states []string, checks []*check) []*object {
		return convert(states, func(state string) *object {
			inState := count(checks, func(c *check) bool { return c.state == state })
			return &object{typeName, fields{"state": state, "count": inState}}
		})
	}
	connection := page(a, "StatusCheckRollupContext", checks, checkObject)
	connection.with(fields{
		"checkRunCount":      len(runs),
		"statusContextCount": len(statuses),
		"checkRunCountsByState": counts("CheckRunStateCount",
			slices.Concat(checkConclusions, unfinishedCheckStates), runs),
		"statusContextCountsByState": counts("StatusContextStateCount", statusStates, statuses),
	})
	return connection
}

func checkObject(c *check) *object {
	isRequired := ignoring(false, "pullRequestId", "pullRequestNumber")
	if c.isStatus {
		return c.object("StatusContext", fields{
			"context": c.name, "state": c.state, "description": orNull(c.says), "targetUrl": nil,
			"isRequired": isRequired,
		})
	}
	status, conclusion := c.runStatus()
	var completedAt any
	if c.finished() {
		completedAt = c.createdAt
	}
	return &object{"CheckRun", fields{
		"id": c.nodeID, "name": c.name, "title": orNull(c.says), "status": status, "conclusion": orNull(conclusion),
		"startedAt": c.createdAt, "completedAt": completedAt, "detailsUrl": nil, "isRequired": isRequired,
		"checkSuite": &object{"CheckSuite", fields{"workflowRun": nil}},
	}}
}
