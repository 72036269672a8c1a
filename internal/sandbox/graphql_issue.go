package sandbox

import (
	"fmt"
	"slices"
	"time"
)

var issueOrders = timeKeys[*issue]{
	"CREATED_AT": createdAt[*issue], "UPDATED_AT": updatedAt[*issue],
	"COMMENTS": func(i *issue) time.Time { return rank(len(i.comments)) },
}

// stateAndLabels is the filter that issues and pull requests share. Any one of its labels will do.
func (a *arguments) stateAndLabels() func(*issue) bool {
	inState, labels := a.admits("states"), a.list("labels")
	return func(i *issue) bool {
		return inState(string(i.state)) && (len(labels) == 0 || slices.ContainsFunc(labels, i.hasLabel))
	}
}

func (g *graph) issuePage(a *arguments, all []*issue) any {
	by := a.input("filterBy")
	since, wanted, alsoWanted := a.parseSince(by.text("since")), a.stateAndLabels(), by.stateAndLabels()
	assignee, creator, milestoneNumber := by.text("assignee"), by.text("createdBy"), by.text("milestoneNumber")
	return orderedPage(a, "Issue", filter(all, func(i *issue) bool {
		return isIssue(i) && wanted(i) && alsoWanted(i) && !i.updatedAt.Before(since) &&
			i.hasAssignee(assignee) && i.author.matches(creator) && i.inMilestone(milestoneNumber)
	}), issueOrders, g.issueObject)
}

// postObject adds what issues, comments and reviews have in common.
func (g *graph) postObject(p *post, typeName string, shown fields) *object {
	return p.object(typeName, shown.with(fields{
		"databaseId": p.id, "fullDatabaseId": fmt.Sprint(p.id), "body": p.body, "url": p.url,
		"updatedAt": p.updatedAt, "lastEditedAt": p.editedAt, "reactionGroups": []any{},
		"authorAssociation": p.repo.association(p.author), "viewerDidAuthor": p.author == g.actor,
		"author":     lazily(g.actorObject, p.author),
		"editor":     lazily(g.actorObject, p.editor),
		"repository": lazily(g.repositoryObject, p.repo),
	}))
}

// issueObject is an Issue or a PullRequest, and null if it is hidden.
func (g *graph) issueObject(i *issue) *object {
	if i == nil || !g.canSee(i) {
		return nil
	}
	typeName, ownFields := "Issue", g.issueFields
	if i.pull != nil {
		typeName, ownFields = "PullRequest", g.pullFields
	}
	return g.postObject(&i.post, typeName, ownFields(i).with(fields{
		"number": i.number, "title": i.title, "state": i.state, "closed": !isOpen(i), "closedAt": i.closedAt,
		"locked":         false,
		"milestone":      lazily(g.milestoneObject, i.milestone),
		"assignees":      g.users(i.assignees),
		"assignedActors": paged("Assignee", i.assignees, g.actorObject),
		"labels":         over(labelPage, i.labels),
		"timelineItems":  func(a *arguments) any { return g.timelinePage(a, typeName, i) },
		"comments": func(a *arguments) any {
			keys := timeKeys[*comment]{"UPDATED_AT": updatedAt[*comment]}
			return orderedPage(a, "IssueComment", sortedByTime(i.comments, createdAt, false), keys, g.commentObject)
		},
		"projectItems": func(a *arguments) any {
			withArchived := !a.has("includeArchived") || a.flag("includeArchived")
			return page(a, "ProjectV2Item", filter(i.cards, func(c *card) bool {
				return g.canSee(c) && (withArchived || !c.archived)
			}), g.cardObject)
		},
	}))
}

// users is a connection that leaves out the bots.
func (g *graph) users(accounts []*account) resolver {
	return paged("User", filter(accounts, func(a *account) bool { return !a.bot }), g.actorObject)
}

func (g *graph) issueFields(i *issue) fields {
	return fields{
		"isPinned": false, "issueType": nil,
		"stateReason":      ignoring(orNull(i.stateReason), "enableDuplicate"),
		"parent":           lazily(g.issueObject, i.parent),
		"subIssues":        paged("Issue", i.subIssues, g.issueObject),
		"blockedBy":        paged("Issue", i.blockedBy, g.issueObject),
		"blocking":         paged("Issue", i.blocking, g.issueObject),
		"subIssuesSummary": &object{"SubIssuesSummary", i.subIssuesSummary("percentCompleted")},
		"issueDependenciesSummary": &object{
			"IssueDependenciesSummary", i.dependenciesSummary("blockedBy", "totalBlockedBy", "totalBlocking"),
		},
		"closedByPullRequestsReferences": func(a *arguments) any {
			// Merged ones show either way, which is the harder case for a client.
			withClosed := a.flag("includeClosedPrs")
			pulls := filter(i.closedBy, func(p *issue) bool {
				return g.canSee(p) && (withClosed || p.state != stateClosed)
			})
			if open := filter(pulls, isOpen); a.flag("orderByState") {
				pulls = union(open, difference(pulls, open))
			}
			return page(a, "PullRequest", pulls, g.issueObject)
		},
	}
}

func (g *graph) commentObject(c *comment) *object {
	if c == nil {
		return nil
	}
	typeName := "IssueComment"
	if c.review != nil {
		typeName = "PullRequestReviewComment"
	}
	return g.postObject(&c.post, typeName, fields{
		"path": c.path, "line": orNull(max(0, c.line)), "replyTo": lazily(g.commentObject, c.replyTo),
		"includesCreatedEdit": c.editor != nil, "isMinimized": false, "minimizedReason": nil,
	})
}
