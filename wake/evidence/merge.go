package evidence

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// Verdicts returns each reviewer's last verdict. A request for changes stands until its author approves,
// whatever is pushed, and an approval only for the head that it is about.
func Verdicts(w *world.World, pull model.Pull) (standing []model.Remark) {
	onHead := world.SincePush(w, pull)
	for _, remark := range w.Thread(pull.Ref) {
		isReviewer := world.SpeaksToAgents(w, remark) || remark.Author.IsBot() ||
			world.RoleUnknown(w, pull.Ref.Repo, remark.Author)
		if remark.Verdict == "" || !isReviewer || world.ByOwner(w, pull, remark) {
			continue
		}
		standing = list.Without(standing, func(old model.Remark) bool {
			return world.WhoWrote(w, old) == world.WhoWrote(w, remark)
		})
		if remark.Verdict == model.RequestChanges ||
			slices.ContainsFunc(onHead, func(r model.Remark) bool { return r.ID == remark.ID }) {
			standing = append(standing, remark)
		}
	}
	return standing
}

// DescribeVerdict words one of [Verdicts].
func DescribeVerdict(w *world.World, remark model.Remark) string {
	if remark.Verdict == model.Approve {
		return world.WhoWrote(w, remark) + " approved it"
	}
	return world.WhoWrote(w, remark) + " asked for changes, and has not approved it since"
}

// obstacle says why nobody is advised to merge a pull request. It is empty if they may be.
func obstacle(w *world.World, pull model.Pull, a model.Assessment, verdicts []model.Remark) string {
	request, stands := list.Find(verdicts, func(r model.Remark) bool { return r.Verdict == model.RequestChanges })
	switch {
	case a.State != model.PullProven:
		return a.Headline()
	case stands:
		return DescribeVerdict(w, request)
	case pull.Draft:
		return "it is a draft"
	case a.AwaitsRework():
		return string(model.Person(a.SentBack.By)) + " sent it back"
	}
	return cmp.Or(Objection(w, pull, time.Time{}), WhyNotGreen(w, pull), WhyUnreviewed(w, pull, verdicts))
}

// WhyUnreviewed says which review the repository's rules still require.
func WhyUnreviewed(w *world.World, pull model.Pull, verdicts []model.Remark) string {
	// A verdict in a comment is none to GitHub.
	approvals := list.Only(verdicts, func(r model.Remark) bool {
		return r.Kind == model.Review && world.Trusted(w, pull.Ref.Repo, r.Author)
	})
	switch {
	case pull.Decision == model.ChangesRequested:
		return "a request for changes stands"
	case pull.Decision == model.ReviewRequired || pull.Decision == "" && len(approvals) < pull.Approvals:
		return "the rules of " + pull.Base + " require " + prose.Plural(max(1, pull.Approvals), "approval")
	}
	return ""
}

// Approvals returns those of gh wake approve that are about a pull request as it is now.
func Approvals(w *world.World, pull model.Pull) []model.Word {
	return list.Only(w.Record(pull.Ref).Approved, func(a model.Word) bool {
		return a.Change == world.ChangeOf(w, pull)
	})
}
