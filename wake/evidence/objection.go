package evidence

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

const notYetWords = `(?:do\W*not|don\W?t|no)\W*(?:merge|land)|dnm|wip|work\W*in\W*progress|on\W*hold`

var (
	notYetLabel = regexp.MustCompile(`(?i)\b(?:` + notYetWords + `)\b|^\W*hold\W*$`)
	notYetTitle = regexp.MustCompile(`(?i)[[(](?:` + notYetWords + `)[])]|^\W*(?:` + notYetWords + `) *[:–—-]`)
	// On an issue, such a label only says that somebody is at work.
	underWay = regexp.MustCompile(`(?i)wip|progress`)
)

func holdsItsPull(issueLabel string) bool {
	return notYetLabel.MatchString(issueLabel) && !underWay.MatchString(issueLabel)
}

// Objection says how a person has shown, short of a review, that a pull request is not to be merged. It is empty if
// nobody has. Whoever names the pull request for landing at a later time overrules all but a label or a title.
func Objection(w *world.World, pull model.Pull, namedAt time.Time) string {
	issue, _ := world.IssueOf(w, pull)
	if label, has := list.Find(pull.Labels, notYetLabel.MatchString); has {
		return fmt.Sprintf("it has the label %q", label)
	} else if label, has := list.Find(issue.Labels, holdsItsPull); has {
		return fmt.Sprintf("its issue %s has the label %q", issue.Ref, label)
	} else if notYetTitle.MatchString(pull.Title) {
		return "its title says that it is not to be merged"
	}
	if why := cmp.Or(overtaken(w, pull, issue, namedAt), spokenAgainst(w, pull, issue, namedAt)); why != "" {
		return why + "; to land it anyway, run: " + model.LandCommand([]model.Ref{pull.Ref})
	}
	return ""
}

// overtaken says what has happened to a pull request's issue since a time, so that it may not be wanted any more.
func overtaken(w *world.World, pull model.Pull, issue model.Item, since time.Time) string {
	if issue.State == model.Closed && since.Before(issue.ClosedAt) {
		return "its issue " + issue.Ref.String() + " is closed already"
	}
	for _, chain := range w.Chains() {
		if chain.Stage == model.StageAborted && since.Before(chain.Since) && !issue.Ref.IsZero() &&
			slices.ContainsFunc(chain.Places(), func(p model.Place) bool { return p.Node().Item == issue.Ref }) {
			return "its chain " + chain.Name + " was aborted"
		}
	}
	for _, rival := range world.RivalPulls(w, w.Record(issue.Ref)) {
		if rival.Ref != pull.Ref && (since.IsZero() || since.Before(rival.CreatedAt)) {
			return fmt.Sprintf("%s has opened %s for the same issue", model.Person(rival.Author), rival.Ref)
		}
	}
	return ""
}

func spokenAgainst(w *world.World, pull model.Pull, issue model.Item, since time.Time) string {
	remarks := w.Thread(pull.Ref)
	if !issue.Ref.IsZero() {
		remarks = slices.Concat(remarks, w.Thread(issue.Ref))
	}
	for _, remark := range remarks {
		if remark.Objects && remark.Kind != model.Opening && !since.After(remark.At) && world.ByPerson(w, remark) &&
			!relented(w, pull, remark, remarks) {
			return world.WhoWrote(w, remark) + " asked that it not be merged"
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
