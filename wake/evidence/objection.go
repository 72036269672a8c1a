package evidence

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

var notYetLabel = regexp.MustCompile(
	`(?i)\b(?:(?:do\W*not|don\W?t|no)\W*(?:merge|land)|dnm|wip|work\W*in\W*progress|on\W*hold)\b|^\W*hold\W*$`)

// Objection says how a person has asked, short of a review, that a pull request not be merged. It is empty if nobody
// has. Whoever names the pull request for landing at a later time overrules all but a label.
func Objection(w *world.World, pull model.Pull, namedAt time.Time) string {
	if label, has := list.Find(pull.Labels, notYetLabel.MatchString); has {
		return fmt.Sprintf("it has the label %q", label)
	}
	byName := "; to land it anyway, run: " + model.LandCommand([]model.Ref{pull.Ref})
	if issue, closed := world.ClosedIssue(w, pull); closed && namedAt.Before(issue.ClosedAt) {
		return "its issue " + issue.Ref.String() + " is closed already" + byName
	}
	remarks := w.Thread(pull.Ref)
	if record, _ := world.IssueWork(w, pull); !record.Item.IsZero() {
		remarks = slices.Concat(remarks, w.Thread(record.Item))
	}
	for _, remark := range remarks {
		if remark.Objects && remark.Kind != model.Opening && !namedAt.After(remark.At) && world.ByPerson(w, remark) &&
			!relented(w, pull, remark, remarks) {
			return world.WhoWrote(w, remark) + " asked that it not be merged" + byName
		}
	}
	return ""
}

// relented reports whether the author of an objection has approved since, in whichever way.
func relented(w *world.World, pull model.Pull, objection model.Remark, remarks []model.Remark) bool {
	return slices.ContainsFunc(remarks, func(r model.Remark) bool {
		return r.Author == objection.Author && r.At.After(objection.At) && world.ByPerson(w, r) &&
			(r.Verdict == model.Approve || r.Approves)
	}) || slices.ContainsFunc(w.Record(pull.Ref).Approved, func(word model.Word) bool {
		return word.By == objection.Author && word.At.After(objection.At)
	})
}
