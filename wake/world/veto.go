package world

import (
	"cmp"
	"fmt"

	"example.com/gh-wake/wake/model"
)

// Veto is a person's act that keeps agents from a pull request, and a merge from being advised. The zero value is none.
type Veto struct {
	Text string
	// Close means that nobody wants the pull request any more.
	Close bool
}

// IssueOf returns the issue that a pull request was opened for, also after that was closed.
func IssueOf(w *World, pull model.Pull) (model.Item, bool) {
	record, _ := IssueWork(w, pull)
	if ref := cmp.Or(w.Record(pull.Ref).Issue, record.Item); !ref.IsZero() {
		return w.Item(ref)
	}
	return model.Item{}, false
}

// Cancelled says how a person has ruled out a pull request or its issue, or made that their own.
func Cancelled(w *World, pull model.Pull) Veto {
	issue, known := IssueOf(w, pull)
	record, name := w.Record(issue.Ref), "its issue "+issue.Ref.String()
	if label, excluded := ExcludedBy(w, pull.Labels); excluded {
		return Veto{Text: fmt.Sprintf("it has the label %q", label)}
	}
	label, excluded := ExcludedBy(w, issue.Labels)
	above := ParentRuledOut(w, issue)
	switch turn, had := record.LastSpan(); {
	case !known:
	case issue.State == model.Closed && issue.NotPlanned:
		return Veto{name + " was closed as not planned", true}
	case excluded:
		return Veto{Text: fmt.Sprintf("%s has the label %q", name, label)}
	case above.Kind == ExcludedParent:
		return Veto{Text: name + " " + above.Why}
	case had || !record.DeliveredAt.IsZero():
		if person := AssignedAway(w, record, issue, cmp.Or(turn.Start.At, record.DeliveredAt)); person != "" {
			return Veto{Text: name + " was assigned to " + string(model.Person(person))}
		}
	}
	return Veto{}
}

// RuledOut reports whether a pull request is off the train until a person decides otherwise. What gave way to it could
// not board either.
func RuledOut(w *World, pull model.Pull) bool {
	issue, _ := IssueWork(w, pull)
	record := w.Record(pull.Ref)
	return record.Closing || record.Parked != nil || issue.Parked != nil || Cancelled(w, pull).Text != ""
}
