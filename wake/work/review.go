package work

import (
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

var reviewKind = kind{
	name: model.KindReview, find: Reviews, pulse: model.PulseReviewRequest,
	action: "review pull request %s", gone: "it needs no review any more",
}

// Checks take a moment to appear after a push. Until then their absence is not green.
const checksGrace = 2 * time.Minute

// Reviews lists the pull requests that an agent should review, those asked of it first.
func Reviews(w *world.World, agent model.Member) []model.Entry {
	var asked []model.Entry
	for _, pull := range world.RequestedPulls(w) {
		if world.Owner(w, pull) == agent.Name ||
			backlog.LockObstacle(w, model.Lock{Item: pull.Ref, Duty: model.DutyReview}, agent.Name).Kind != "" {
			continue
		}
		if request, ok := world.RequestOf(w, agent, pull); ok {
			asked = append(asked, model.Entry{
				Item: pull.Ref, Kind: model.KindReview, Title: pull.Title,
				Why: string(model.Person(request.By)) + " asked for its review", Since: request.At,
			})
		}
	}
	offers := offeredTo(w, agent.Family)
	entries := slices.Grow(asked, len(offers))
	for _, offer := range offers {
		if (offer.holder == "" || offer.holder == agent.Name) &&
			!slices.ContainsFunc(asked, func(e model.Entry) bool { return e.Item == offer.Item }) {
			entries = append(entries, offer.Entry)
		}
	}
	return entries
}

// offer is a review that nobody was asked for.
type offer struct {
	model.Entry
	holder model.Name // of its claim
}

// offeredTo lists the other families' pull requests that lack a review.
func offeredTo(w *world.World, family string) []offer {
	if family == "" {
		return nil
	}
	type unreviewed struct {
		pulls  []model.Pull
		offers map[string][]offer // by the reviewer's family
	}
	kept := world.FromPulls(w, func(all []model.Pull) *unreviewed {
		return &unreviewed{pulls: list.Only(all, func(pull model.Pull) bool { return lacksReview(w, pull, all) })}
	})
	return world.Remember(&kept.offers, family, func() (offers []offer) {
		for _, pull := range kept.pulls {
			next := offer{Entry: model.Entry{
				Item: pull.Ref, Kind: model.KindReview, Title: pull.Title,
				Why: "it is by another model family and has no review", Since: world.PushedAt(w, pull),
			}}
			if claim := w.State.Work[next.Lock()].Claim; claim != nil {
				next.holder = claim.Agent
			}
			if !strings.EqualFold(w.Member(world.Owner(w, pull)).Family, family) &&
				backlog.LockObstacle(w, next.Lock(), next.holder).Kind == "" {
				offers = append(offers, next)
			}
		}
		return offers
	})
}

// lacksReview reports whether a pull request is finished, green and unreviewed, and so is offered to another family.
func lacksReview(w *world.World, pull model.Pull, all []model.Pull) bool {
	if w.Config.Reviews != model.ReviewsCrossFamily || pull.Draft || w.Member(world.Owner(w, pull)).Family == "" {
		return false
	}
	if issue, _ := world.IssueWork(w, pull); issue.Claim != nil || w.Record(pull.Ref).Claim != nil {
		return false // it is still being worked on
	}
	if TroubleOf(w, pull).Why != "" || world.Cancelled(w, pull).Text != "" || !green(w, pull, all) {
		return false
	}
	if a := evidence.Of(w, pull); a.Pending || a.State == model.PullColliding {
		return false // it is about to be proven or changed, which would waste a review
	}
	return !slices.ContainsFunc(world.SincePush(w, pull), func(remark model.Remark) bool {
		return IsReview(remark) && !world.ByOwner(w, pull, remark) &&
			(world.MayBeWriter(w, pull.Ref.Repo, remark.Author) || world.RelayedFor(w, remark) != "")
	})
}

// IsReview reports whether a remark is a review, or a comment with a verdict.
func IsReview(remark model.Remark) bool { return remark.Kind == model.Review || remark.Verdict != "" }

// green reports whether a pull request's checks have passed, or nothing more will be known of them.
// That is enough for a review, and no proof.
func green(w *world.World, pull model.Pull, all []model.Pull) bool {
	switch pull.Checks {
	case model.ChecksNone, model.ChecksSkipped, model.ChecksUnreadable:
		return !ChecksMayCome(w, pull, all)
	default:
		return pull.Checks == model.ChecksPassed
	}
}

// ChecksMayCome reports whether it is too soon after a push to take a pull request's lack of checks as final.
func ChecksMayCome(w *world.World, pull model.Pull, all []model.Pull) bool {
	lacking := []model.Checks{model.ChecksNone, model.ChecksSkipped, model.ChecksUnreadable, model.ChecksMissing}
	return slices.Contains(lacking, pull.Checks) && slices.ContainsFunc(all, func(other model.Pull) bool {
		return other.Ref.Repo == pull.Ref.Repo && other.Checks != model.ChecksNone
	}) && w.Age(world.PushedAt(w, pull)) < checksGrace
}
