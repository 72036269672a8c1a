package sandbox

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func (g *graph) pullPage(a *arguments, all []*issue) any {
	inState, hasHead, hasBase, labels := a.admits("states"), a.admits("headRefName"), a.admits("baseRefName"),
		a.list("labels")
	return orderedPage(a, "PullRequest", filter(all, func(i *issue) bool {
		return i.pull != nil && inState(string(i.state)) && hasHead(i.pull.head) && hasBase(i.pull.base) &&
			hasAnyLabel(i, labels)
	}), issueOrders, g.issueObject)
}

func (g *graph) pullFields(i *issue) fields {
	p, r := i.pull, i.repo
	headRepo, headOwner := r, r.owner
	if p.fromFork {
		headRepo, headOwner = nil, i.author
	}
	return fields{
		"isDraft": p.draft, "merged": i.state == stateMerged, "mergedAt": i.mergedAt(),
		"headRefName": p.head, "headRefOid": p.headSHA, "baseRefName": p.base, "baseRefOid": p.baseSHA,
		"isCrossRepository": p.fromFork, "maintainerCanModify": false,
		"reviewDecision": nil, "autoMergeRequest": nil, "isInMergeQueue": false, "isMergeQueueEnabled": false,
		"mergedBy":            lazily(g.actorObject, p.mergedBy),
		"baseRepository":      lazily(g.repositoryObject, r),
		"headRepository":      lazily(g.repositoryObject, headRepo),
		"headRepositoryOwner": lazily(g.actorObject, headOwner),
		"baseRef":             func(*arguments) any { return g.refObject(r, branchRef(p.base)) },
		"mergeCommit":         func(*arguments) any { return g.commitObject(r, p.mergeSHA) },
		"mergeable":           func(*arguments) any { return i.askMergeable() },
		"mergeStateStatus":    func(*arguments) any { return i.mergeState() },
		"statusCheckRollup":   lazily(rollupObject, r.checks[p.headSHA]),
		"additions":           func(*arguments) any { return r.git.diffStat(p).additions },
		"deletions":           func(*arguments) any { return r.git.diffStat(p).deletions },
		"changedFiles":        func(*arguments) any { return r.git.diffStat(p).files },
		"commits":             func(a *arguments) any { return g.commitPage(a, i) },

		"closingIssuesReferences": paged("Issue", p.closes, g.issueObject),
		"reviewRequests": paged("ReviewRequest", p.requests, func(reviewer *account) *object {
			return &object{"ReviewRequest", fields{"asCodeOwner": false, "requestedReviewer": g.actorObject(reviewer)}}
		}),
		"reviews": func(a *arguments) any {
			inState, author := a.admits("states"), a.text("author")
			return g.reviewPage(a, filter(p.reviews, func(r *review) bool {
				return inState(r.state) && (author == "" || r.author.is(author))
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

func (h *hub) reviewURL(r *review) string {
	return fmt.Sprintf("%s#pullrequestreview-%d", h.issueURL(r.issue), r.id)
}

func (g *graph) reviewObject(r *review) *object {
	repo := r.issue.repo
	return &object{"PullRequestReview", fields{
		"id": r.nodeID, "databaseId": r.id, "fullDatabaseId": strconv.FormatInt(r.id, 10), "url": g.reviewURL(r),
		"state": r.state, "body": r.body, "submittedAt": r.submittedAt, "createdAt": r.submittedAt,
		"updatedAt":    r.submittedAt,
		"lastEditedAt": nil, "editor": nil, "reactionGroups": []*object{},
		"authorAssociation":         repo.association(r.author),
		"authorCanPushToRepository": repo.roleOf(r.author) >= roleWrite,
		"author":                    lazily(g.actorObject, r.author),
		"pullRequest":               lazily(g.issueObject, r.issue),
		"commit":                    func(*arguments) any { return g.commitObject(repo, r.commitSHA) },
		"comments": func(a *arguments) any {
			return page(a, "PullRequestReviewComment",
				filter(repo.reviewComments, func(c *comment) bool { return c.review == r }), g.commentObject)
		},
	}}
}

func (g *graph) commitPage(a *arguments, i *issue) any {
	shas, err := i.repo.commitsOf(i.pull)
	if err != nil {
		return err
	}
	return page(a, "PullRequestCommit", shas, func(sha string) *object {
		return &object{"PullRequestCommit", fields{"commit": g.commitObject(i.repo, sha)}}
	})
}

func (g *graph) commitObject(r *repository, sha string) *object {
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
		"contexts": func(a *arguments) any { return contextPage(a, checks) },
	}}
}

func contextPage(a *arguments, checks []*check) any {
	runs := filter(checks, func(c *check) bool { return !c.isStatus })
	statuses := filter(checks, func(c *check) bool { return c.isStatus })
	// GitHub lists every state, those with a count of zero too.
	counts := func(typeName string, states []string, checks []*check) []*object {
		return convert(states, func(state string) *object {
			return &object{
				typeName, fields{
					"state": state, "count": len(filter(checks, func(c *check) bool { return c.state == state })),
				},
			}
		})
	}
	return extend(page(a, "StatusCheckRollupContext", checks, checkObject), fields{
		"checkRunCount":      len(runs),
		"statusContextCount": len(statuses),
		"checkRunCountsByState": counts("CheckRunStateCount",
			slices.Concat(checkConclusions, unfinishedCheckStates), runs),
		"statusContextCountsByState": counts("StatusContextStateCount", statusStates, statuses),
	})
}

func checkObject(c *check) *object {
	isRequired := func(a *arguments) any {
		a.ignore("pullRequestId", "pullRequestNumber")
		return false
	}
	if c.isStatus {
		return &object{"StatusContext", fields{
			"id": c.nodeID, "context": c.name, "state": c.state, "createdAt": c.at, "description": orNull(c.says),
			"targetUrl": nil, "isRequired": isRequired,
		}}
	}
	status, conclusion := c.runStatus()
	var completedAt any
	if c.finished() {
		completedAt = c.at
	}
	return &object{"CheckRun", fields{
		"id": c.nodeID, "name": c.name, "title": orNull(c.says), "status": status, "conclusion": orNull(conclusion),
		"startedAt": c.at, "completedAt": completedAt, "detailsUrl": nil, "isRequired": isRequired,
		"checkSuite": &object{"CheckSuite", fields{"workflowRun": nil}},
	}}
}
