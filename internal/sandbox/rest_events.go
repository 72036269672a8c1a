package sandbox

// listEvents gives a repository's events newest first, each with its issue.
func (c *restCall) listEvents(events []*event, repoWide bool) any {
	return listed(c, sortedByTime(events, createdAt, repoWide), func(e *event) fields {
		actor := c.optionalUserJSON(e.author)
		shown := e.json(fields{"event": e.kind, "actor": actor, "created_at": e.createdAt})
		byActor := func(subjectKey, actorKey string) {
			if shown[subjectKey] = c.userJSON(e.subject); actor != nil {
				shown[actorKey] = actor
			}
		}
		switch e.kind {
		case eventAssigned, eventUnassigned:
			byActor("assignee", "assigner")
		case eventReviewAsked, eventReviewNotAsked:
			byActor("requested_reviewer", "review_requester")
		case eventLabeled, eventUnlabeled:
			shown["label"] = labelJSON(e.label)
		case eventRenamed:
			shown["rename"] = fields{"from": e.from, "to": e.to}
		}
		if repoWide {
			shown["issue"] = c.issueJSON(e.issue)
		}
		return shown
	})
}
