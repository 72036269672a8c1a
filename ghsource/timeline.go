package ghsource

import (
	"time"

	"example.com/gh-wake/wake/model"
)

type eventBasics struct {
	ID        string
	Actor     actor
	CreatedAt time.Time
}

type assignEvent struct {
	eventBasics
	Assignee actor
}

type labelEvent struct {
	eventBasics
	Label named
}

// markEvent is a change of the labels or assignees of an issue or a pull request.
type markEvent struct {
	Typename   string      `graphql:"__typename"`
	Assigned   assignEvent `graphql:"... on AssignedEvent"`
	Unassigned assignEvent `graphql:"... on UnassignedEvent"`
	Labeled    labelEvent  `graphql:"... on LabeledEvent"`
	Unlabeled  labelEvent  `graphql:"... on UnlabeledEvent"`
}

type changeNode struct {
	markEvent
	Renamed  eventBasics `graphql:"... on RenamedTitleEvent"`
	Reopened eventBasics `graphql:"... on ReopenedEvent"`
}

var changeKinds = map[string]model.ChangeKind{
	"AssignedEvent": model.Assigned, "UnassignedEvent": model.Unassigned,
	"LabeledEvent": model.Labeled, "UnlabeledEvent": model.Unlabeled,
	"RenamedTitleEvent": model.Edited, "ReopenedEvent": model.Reopened,
}

// change relies on githubv4 filling a field in every fragment that selects it.
func (n markEvent) change() model.Change {
	return model.Change{
		ID: n.Assigned.ID, Kind: changeKinds[n.Typename], Actor: n.Assigned.Actor.login(),
		At:       n.Assigned.CreatedAt,
		Assignee: n.Assigned.Assignee.login(), Label: n.Labeled.Label.Name,
	}
}
