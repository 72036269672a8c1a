package graphql

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

// stateAndLabels is the filter that issues and pull requests share. Any one of its labels will do.
func (a *arguments) stateAndLabels() func(*hub.Issue) bool {
	inState, labels := a.admits("states"), a.list("labels")
	return func(i *hub.Issue) bool {
		return inState(string(i.State)) && (len(labels) == 0 || slices.ContainsFunc(labels, i.HasLabel))
	}
}

func issuePage(a *arguments, all []*hub.Issue) any {
	by := a.input("filterBy")
	since, wanted, alsoWanted := a.ParseSince(by.text("since")), a.stateAndLabels(), by.stateAndLabels()
	assignee, creator, milestoneNumber := by.text("assignee"), by.text("createdBy"), by.text("milestoneNumber")
	return orderedPage(a, "Issue", lists.Filter(all, func(i *hub.Issue) bool {
		return hub.IsIssue(i) && wanted(i) && alsoWanted(i) && !i.UpdatedAt.Before(since) &&
			i.HasAssignee(assignee) && i.Author.Matches(creator) && i.InMilestone(milestoneNumber)
	}), hub.IssueOrders)
}

// postObject adds what issues, comments and reviews have in common.
func (g *graph) postObject(p *hub.Post, typeName string, shown fields) *object {
	return nodeObject(p, typeName, shown.With(fields{
		"databaseId": p.ID, "fullDatabaseId": fmt.Sprint(p.ID), "body": p.Body, "url": p.URL,
		"updatedAt": p.UpdatedAt, "lastEditedAt": p.EditedAt, "reactionGroups": []any{},
		"authorAssociation": p.Repo.Association(p.Author), "viewerDidAuthor": p.Author == g.Actor,
		"author":     p.Author,
		"editor":     p.Editor,
		"repository": p.Repo,
	}))
}

// issueObject is an Issue or a PullRequest, and null if it is hidden.
func (g *graph) issueObject(i *hub.Issue) *object {
	if !g.CanSee(i) {
		return nil
	}
	typeName, ownFields := "Issue", g.issueFields
	if i.Pull != nil {
		typeName, ownFields = "PullRequest", g.pullFields
	}
	return g.postObject(&i.Post, typeName, ownFields(i).With(fields{
		"number": i.Number, "title": i.Title, "state": i.State, "closed": !hub.IsOpen(i), "closedAt": i.ClosedAt,
		"locked":         false,
		"milestone":      i.Milestone,
		"assignees":      users(i.Assignees),
		"assignedActors": paged("Assignee", i.Assignees),
		"labels":         over(labelPage, i.Labels),
		"timelineItems":  func(a *arguments) any { return timelinePage(a, typeName, i) },
		"comments": func(a *arguments) any {
			keys := timeKeys[*hub.Comment]{"UPDATED_AT": hub.UpdatedAt[*hub.Comment]}
			return orderedPage(a, "IssueComment", lists.SortedByTime(i.Comments, hub.CreatedAt, false), keys)
		},
		"projectItems": func(a *arguments) any {
			withArchived := !a.has("includeArchived") || a.flag("includeArchived")
			return page(a, "ProjectV2Item", lists.Filter(i.Cards, func(c *hub.Card) bool {
				return g.CanSee(c) && (withArchived || !c.Archived)
			}))
		},
	}))
}

// users is a connection that leaves out the bots.
func users(accounts []*hub.Account) resolver {
	return paged("User", lists.Filter(accounts, func(a *hub.Account) bool { return !a.Bot }))
}

func (g *graph) issueFields(i *hub.Issue) fields {
	return fields{
		"isPinned": false, "issueType": nil,
		"stateReason":      ignoring(wire.OrNull(i.StateReason), "enableDuplicate"),
		"parent":           i.Parent,
		"subIssues":        paged("Issue", i.SubIssues),
		"blockedBy":        paged("Issue", i.BlockedBy),
		"blocking":         paged("Issue", i.Blocking),
		"subIssuesSummary": &object{"SubIssuesSummary", g.SubIssuesSummary(i, "percentCompleted")},
		"issueDependenciesSummary": &object{
			"IssueDependenciesSummary", i.DependenciesSummary("blockedBy", "totalBlockedBy", "totalBlocking"),
		},
		"closedByPullRequestsReferences": func(a *arguments) any {
			// Merged ones show either way, which is the harder case for a client.
			withClosed := a.flag("includeClosedPrs")
			pulls := lists.Filter(i.ClosedBy, func(p *hub.Issue) bool {
				return g.CanSee(p) && (withClosed || p.State != hub.Closed)
			})
			if open := lists.Filter(pulls, hub.IsOpen); a.flag("orderByState") {
				pulls = lists.Union(open, lists.Difference(pulls, open))
			}
			return page(a, "PullRequest", pulls)
		},
	}
}

func (g *graph) commentObject(c *hub.Comment) *object {
	typeName := "IssueComment"
	if c.Review != nil {
		typeName = "PullRequestReviewComment"
	}
	return g.postObject(&c.Post, typeName, fields{
		"path": c.Path, "line": wire.OrNull(max(0, c.Line)), "replyTo": c.ReplyTo,
		"includesCreatedEdit": c.Editor != nil, "isMinimized": false, "minimizedReason": nil,
	})
}

// timelineTypes are the types of a timeline's items, by the name that filters for each.
var timelineTypes = map[string]string{
	"ISSUE_COMMENT":                "IssueComment",
	"PULL_REQUEST_REVIEW":          "PullRequestReview",
	"ASSIGNED_EVENT":               "AssignedEvent",
	"UNASSIGNED_EVENT":             "UnassignedEvent",
	"LABELED_EVENT":                "LabeledEvent",
	"UNLABELED_EVENT":              "UnlabeledEvent",
	"RENAMED_TITLE_EVENT":          "RenamedTitleEvent",
	"CLOSED_EVENT":                 "ClosedEvent",
	"REOPENED_EVENT":               "ReopenedEvent",
	"MERGED_EVENT":                 "MergedEvent",
	"READY_FOR_REVIEW_EVENT":       "ReadyForReviewEvent",
	"CONVERT_TO_DRAFT_EVENT":       "ConvertToDraftEvent",
	"REVIEW_REQUESTED_EVENT":       "ReviewRequestedEvent",
	"REVIEW_REQUEST_REMOVED_EVENT": "ReviewRequestRemovedEvent",
}

// filterName is an item's key in timelineTypes. An event's follows from its name in REST.
func filterName(item hub.Node) string {
	switch item := item.(type) {
	case *hub.Comment:
		return "ISSUE_COMMENT"
	case *hub.Event:
		return strings.Replace(strings.ToUpper(string(item.Kind)), "RENAMED", "RENAMED_TITLE", 1) + "_EVENT"
	}
	return "PULL_REQUEST_REVIEW"
}

func timelinePage(a *arguments, typeName string, i *hub.Issue) any {
	for _, wanted := range a.list("itemTypes") {
		if timelineTypes[wanted] == "" {
			return hub.NotImplemented("the timeline item type %s", wanted)
		}
	}
	since, isWanted := a.ParseSince(a.text("since")), a.admits("itemTypes")
	items := lists.Filter(i.Timeline, func(item hub.Node) bool {
		return isWanted(filterName(item)) && !hub.CreatedAt(item).Before(since)
	})
	connection := page(a, typeName+"TimelineItems", lists.SortedByTime(items, hub.CreatedAt, false))
	connection.Fields["filteredCount"] = len(items)
	return connection
}

func eventObject(e *hub.Event) *object {
	f := fields{"actor": e.Author}
	switch e.Kind {
	case hub.EventAssigned, hub.EventUnassigned:
		f["assignee"] = e.Subject
	case hub.EventReviewAsked, hub.EventReviewNotAsked:
		f["requestedReviewer"] = e.Subject
	case hub.EventLabeled, hub.EventUnlabeled:
		f["label"] = e.Label
	case hub.EventRenamed:
		f["previousTitle"], f["currentTitle"] = e.From, e.To
	case hub.EventClosed, hub.EventReopened:
		f["stateReason"] = wire.OrNull(e.StateReason)
	}
	return nodeObject(e, timelineTypes[filterName(e)], f)
}
