package sandbox

import "time"

type eventJSON struct {
	ID                int64       `json:"id"`
	NodeID            string      `json:"node_id"`
	Event             eventKind   `json:"event"`
	Actor             *userJSON   `json:"actor"`
	CreatedAt         time.Time   `json:"created_at"`
	Assignee          *userJSON   `json:"assignee,omitempty"`
	Assigner          *userJSON   `json:"assigner,omitempty"`
	RequestedReviewer *userJSON   `json:"requested_reviewer,omitempty"`
	ReviewRequester   *userJSON   `json:"review_requester,omitempty"`
	Label             *labelJSON  `json:"label,omitempty"`
	Rename            *renameJSON `json:"rename,omitempty"`
	Issue             *issueJSON  `json:"issue,omitempty"`
}

type renameJSON struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// listEvents gives a repository's events newest first, each with its issue.
func (c *restCall) listEvents(events []*event, repoWide bool) (*reply, error) {
	return listed(c, sortedByTime(events, func(e *event) time.Time { return e.at }, repoWide),
		func(e *event) eventJSON {
			rendered := eventJSON{
				ID: e.id, NodeID: e.nodeID, Event: e.kind, Actor: c.optionalUserJSON(e.actor), CreatedAt: e.at,
				Label: labelAsJSON(e.label),
			}
			switch e.kind {
			case eventAssigned, eventUnassigned:
				rendered.Assignee, rendered.Assigner = c.userJSON(e.subject), rendered.Actor
			case eventReviewAsked, eventReviewNotAsked:
				rendered.RequestedReviewer, rendered.ReviewRequester = c.userJSON(e.subject), rendered.Actor
			case eventRenamed:
				rendered.Rename = &renameJSON{e.from, e.to}
			}
			if repoWide {
				rendered.Issue = c.issueJSON(e.issue)
			}
			return rendered
		})
}
