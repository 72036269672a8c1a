package sandbox

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

var issueOrders = timeKeys[*issue]{
	"CREATED_AT": func(i *issue) time.Time { return i.createdAt },
	"UPDATED_AT": func(i *issue) time.Time { return i.updatedAt },
	"COMMENTS":   func(i *issue) time.Time { return rank(len(i.comments)) },
}

func hasAnyLabel(i *issue, names []string) bool {
	return len(names) == 0 || slices.ContainsFunc(names, i.hasLabel)
}

func (g *graph) issuePage(a *arguments, all []*issue) any {
	by := a.input("filterBy")
	since, err := by.time("since")
	if err != nil {
		return err
	}
	inState, inFilteredState := a.admits("states"), by.admits("states")
	labels, filteredLabels := a.list("labels"), by.list("labels")
	assignee, creator, milestoneNumber := by.text("assignee"), by.text("createdBy"), by.text("milestoneNumber")
	return orderedPage(a, "Issue", filter(all, func(i *issue) bool {
		return isIssue(i) && inState(string(i.state)) && inFilteredState(string(i.state)) &&
			hasAnyLabel(i, labels) && hasAnyLabel(i, filteredLabels) && !i.updatedAt.Before(since) &&
			(assignee == "" || i.isAssignedTo(assignee)) && (creator == "" || i.author.is(creator)) &&
			i.inMilestone(milestoneNumber)
	}), issueOrders, g.issueObject)
}

// inMilestone takes a number, "*" for any, "none", or "" for no filter.
func (i *issue) inMilestone(wanted string) bool {
	if i.milestone == nil {
		return wanted == "" || wanted == "none"
	}
	return wanted == "" || wanted == "*" || wanted == strconv.Itoa(i.milestone.number)
}

// issueObject is an Issue or a PullRequest, and null if it is hidden.
func (g *graph) issueObject(i *issue) *object {
	if i == nil || !g.canSee(i) {
		return nil
	}
	f := fields{
		"id": i.nodeID, "databaseId": i.id, "fullDatabaseId": strconv.FormatInt(i.id, 10), "number": i.number,
		"title": i.title, "body": i.body, "url": g.issueURL(i), "state": i.state, "closed": !isOpen(i), "locked": false,
		"createdAt": i.createdAt, "updatedAt": i.updatedAt, "closedAt": i.closedAt, "lastEditedAt": i.lastEditedAt,
		"authorAssociation": i.repo.association(i.author), "viewerDidAuthor": i.author == g.actor,
		"reactionGroups": []*object{},
		"author":         lazily(g.actorObject, i.author),
		"editor":         lazily(g.actorObject, i.editor),
		"repository":     lazily(g.repositoryObject, i.repo),
		"milestone":      lazily(g.milestoneObject, i.milestone),
		"assignees": func(a *arguments) any {
			return page(a, "User", filter(i.assignees, isPerson), g.actorObject)
		},
		"assignedActors": paged("Assignee", i.assignees, g.actorObject),
		"labels":         func(a *arguments) any { return labelPage(a, i.labels) },
		"timelineItems":  func(a *arguments) any { return g.timelinePage(a, i) },
		"comments": func(a *arguments) any {
			keys := timeKeys[*comment]{"UPDATED_AT": commentUpdated}
			return orderedPage(a, "IssueComment", sortedByTime(i.comments, commentCreated, false), keys,
				g.commentObject)
		},
		"projectItems": func(a *arguments) any {
			withArchived := !a.has("includeArchived") || a.flag("includeArchived")
			return page(a, "ProjectV2Item", filter(i.cards, func(c *card) bool {
				return g.canSee(c) && (withArchived || !c.archived)
			}), g.cardObject)
		},
	}
	if i.pull != nil {
		maps.Copy(f, g.pullFields(i))
		return &object{"PullRequest", f}
	}
	maps.Copy(f, g.issueFields(i))
	return &object{"Issue", f}
}

func (g *graph) issueFields(i *issue) fields {
	return fields{
		"isPinned": false, "issueType": nil,
		"stateReason": func(a *arguments) any {
			a.ignore("enableDuplicate")
			return orNull(i.stateReason)
		},
		"parent":    lazily(g.issueObject, i.parent),
		"subIssues": paged("Issue", i.subIssues, g.issueObject),
		"blockedBy": paged("Issue", i.blockedBy, g.issueObject),
		"blocking":  paged("Issue", i.blocking, g.issueObject),
		"subIssuesSummary": func(*arguments) any {
			s := i.subIssuesSummary()
			return &object{
				"SubIssuesSummary",
				fields{"total": s.Total, "completed": s.Completed, "percentCompleted": s.PercentCompleted},
			}
		},
		"issueDependenciesSummary": func(*arguments) any {
			s := i.dependenciesSummary()
			return &object{"IssueDependenciesSummary", fields{
				"blockedBy": s.BlockedBy, "blocking": s.Blocking, "totalBlockedBy": s.TotalBlockedBy,
				"totalBlocking": s.TotalBlocking,
			}}
		},
		"closedByPullRequestsReferences": func(a *arguments) any {
			// Merged ones show either way, which is the harder case for a client.
			withClosed := a.flag("includeClosedPrs")
			pulls := filter(i.closedBy, func(p *issue) bool {
				return g.canSee(p) && (withClosed || p.state != stateClosed)
			})
			if a.flag("orderByState") {
				pulls = append(filter(pulls, isOpen), filter(pulls, func(p *issue) bool { return !isOpen(p) })...)
			}
			return page(a, "PullRequest", pulls, g.issueObject)
		},
	}
}

func commentCreated(c *comment) time.Time { return c.createdAt }
func commentUpdated(c *comment) time.Time { return c.updatedAt }

func (g *graph) commentObject(c *comment) *object {
	var editedAt time.Time
	if c.editor != nil {
		editedAt = c.updatedAt
	}
	typeName := "IssueComment"
	if c.review != nil {
		typeName = "PullRequestReviewComment"
	}
	var line, replyTo any
	if c.line > 0 {
		line = c.line
	}
	if c.replyTo != nil {
		replyTo = lazily(g.commentObject, c.replyTo)
	}
	return &object{typeName, fields{
		"line": line, "replyTo": replyTo,
		"id": c.nodeID, "databaseId": c.id, "fullDatabaseId": strconv.FormatInt(c.id, 10), "body": c.body,
		"url":       g.commentURL(c),
		"createdAt": c.createdAt, "updatedAt": c.updatedAt, "lastEditedAt": editedAt,
		"includesCreatedEdit": c.editor != nil,
		"authorAssociation":   c.issue.repo.association(c.author), "viewerDidAuthor": c.author == g.actor,
		"isMinimized": false, "minimizedReason": nil, "reactionGroups": []*object{}, "path": c.path,
		"author":     lazily(g.actorObject, c.author),
		"editor":     lazily(g.actorObject, c.editor),
		"repository": lazily(g.repositoryObject, c.issue.repo),
	}}
}
