package sandbox

// timelineType is the two names that GraphQL has for a kind of timeline item.
type timelineType struct{ object, filter string }

var eventTypes = map[eventKind]timelineType{
	eventAssigned:       {"AssignedEvent", "ASSIGNED_EVENT"},
	eventUnassigned:     {"UnassignedEvent", "UNASSIGNED_EVENT"},
	eventLabeled:        {"LabeledEvent", "LABELED_EVENT"},
	eventUnlabeled:      {"UnlabeledEvent", "UNLABELED_EVENT"},
	eventRenamed:        {"RenamedTitleEvent", "RENAMED_TITLE_EVENT"},
	eventClosed:         {"ClosedEvent", "CLOSED_EVENT"},
	eventReopened:       {"ReopenedEvent", "REOPENED_EVENT"},
	eventMerged:         {"MergedEvent", "MERGED_EVENT"},
	eventReady:          {"ReadyForReviewEvent", "READY_FOR_REVIEW_EVENT"},
	eventDrafted:        {"ConvertToDraftEvent", "CONVERT_TO_DRAFT_EVENT"},
	eventReviewAsked:    {"ReviewRequestedEvent", "REVIEW_REQUESTED_EVENT"},
	eventReviewNotAsked: {"ReviewRequestRemovedEvent", "REVIEW_REQUEST_REMOVED_EVENT"},
}

const (
	commentFilter = "ISSUE_COMMENT"
	reviewFilter  = "PULL_REQUEST_REVIEW"
)

func isRecorded(filter string) bool {
	for _, t := range eventTypes {
		if t.filter == filter {
			return true
		}
	}
	return isOneOf(filter, commentFilter, reviewFilter)
}

func (g *graph) timelinePage(a *arguments, typeName string, i *issue) any {
	for _, wanted := range a.list("itemTypes") {
		if !isRecorded(wanted) {
			return notImplemented("the timeline item type %s", wanted)
		}
	}
	since, isWanted := a.parseSince(a.text("since")), a.admits("itemTypes")
	items := filter(i.timeline, func(item timelineItem) bool {
		return isWanted(item.filter) && !createdAt(item).Before(since)
	})
	connection := page(a, typeName+"TimelineItems", sortedByTime(items, createdAt, false),
		func(item timelineItem) *object { return g.node(item.base().nodeID).(*object) })
	connection.fields["filteredCount"] = len(items)
	return connection
}

func (g *graph) eventObject(e *event) *object {
	f := fields{"actor": lazily(g.actorObject, e.author)}
	switch e.kind {
	case eventAssigned, eventUnassigned:
		f["assignee"] = lazily(g.actorObject, e.subject)
	case eventReviewAsked, eventReviewNotAsked:
		f["requestedReviewer"] = lazily(g.actorObject, e.subject)
	case eventLabeled, eventUnlabeled:
		f["label"] = labelObject(e.label)
	case eventRenamed:
		f["previousTitle"], f["currentTitle"] = e.from, e.to
	case eventClosed, eventReopened:
		f["stateReason"] = orNull(e.stateReason)
	}
	return e.object(eventTypes[e.kind].object, f)
}
