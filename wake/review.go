package wake

import (
	"slices"
	"strings"
	"time"
)

// Checks take a moment to appear after a push. Until then their absence is not green.
const checksGrace = 2 * time.Minute

// reviews lists the pull requests that an agent should review, those asked of it first.
func (d *decision) reviews(agent member) []Entry {
	var asked []Entry
	for _, pull := range d.pullsThatAre(requested) {
		if d.owner(pull) == agent.Name || d.lockObstacle(Lock{pull.Ref, DutyReview}, agent.Name).Kind != "" {
			continue
		}
		if request, ok := d.requestOf(agent, pull); ok {
			asked = append(asked, Entry{Item: pull.Ref, Kind: KindReview, Title: pull.Title, Why: string(person(request.By)) + " asked for its review", since: request.At})
		}
	}
	offers := d.offeredTo(agent.Family)
	entries := slices.Grow(asked, len(offers))
	for _, offer := range offers {
		if (offer.holder == "" || offer.holder == agent.Name) && !slices.ContainsFunc(asked, func(e Entry) bool { return e.Item == offer.Item }) {
			entries = append(entries, offer.Entry)
		}
	}
	return entries
}

// offer is a review that nobody was asked for.
type offer struct {
	Entry
	holder Name // of its claim
}

// offeredTo lists the other families' pull requests that lack a review.
func (d *decision) offeredTo(family string) []offer {
	if family == "" {
		return nil
	}
	return remember(&d.pullSets().offers, family, func() (offers []offer) {
		for _, pull := range d.pullsThatAre(unreviewed) {
			next := offer{Entry: Entry{Item: pull.Ref, Kind: KindReview, Title: pull.Title, Why: "it is by another model family and has no review", since: d.pushedAt(pull)}}
			if claim := d.state.Work[next.lock()].Claim; claim != nil {
				next.holder = claim.Agent
			}
			if !strings.EqualFold(d.member(d.owner(pull)).Family, family) && d.lockObstacle(next.lock(), next.holder).Kind == "" {
				offers = append(offers, next)
			}
		}
		return offers
	})
}

// requestOf returns a writer's request that an agent has not yet answered.
func (d *decision) requestOf(agent member, pull Pull) (ReviewRequest, bool) {
	for _, request := range pull.Requests {
		if agent.own == "" || request.Reviewer != agent.own || !d.trusted(pull.Ref.Repo, request.By) {
			continue
		}
		// GitHub clears a request on a real review, but not on a verdict in a comment.
		answered := slices.ContainsFunc(d.thread(pull.Ref), func(remark Remark) bool {
			return remark.Kind == Comment && remark.Verdict != "" && !remark.At.Before(request.At) && d.voice(remark) == agent.Name
		})
		return request, !answered
	}
	return ReviewRequest{}, false
}

func (d *decision) lacksReview(pull Pull, all []Pull) bool {
	if d.Config.Reviews != ReviewsCrossFamily || pull.Draft || d.owner(pull) == "" || d.member(d.owner(pull)).Family == "" {
		return false
	}
	return d.awaitsReview(pull, all)
}

// awaitsReview reports whether a pull request is finished, green and unreviewed.
func (d *decision) awaitsReview(pull Pull, all []Pull) bool {
	if issue, _ := d.issueWork(pull); issue.Claim != nil || d.state.Work[Lock{Item: pull.Ref}].Claim != nil {
		return false // it is still being worked on
	}
	if d.troubleOf(pull).why != "" || !d.green(pull, all) {
		return false
	}
	return !slices.ContainsFunc(d.sincePush(pull), func(remark Remark) bool {
		return isReview(remark) && !d.byOwner(pull, remark) && (d.mayBeWriter(pull.Ref.Repo, remark.Author) || d.relayedFor(remark) != "")
	})
}

func isReview(remark Remark) bool { return remark.Kind == Review || remark.Verdict != "" }

func (d *decision) green(pull Pull, all []Pull) bool {
	if pull.Checks != ChecksNone {
		return pull.Checks == ChecksPassed
	}
	hasChecks := slices.ContainsFunc(all, func(other Pull) bool { return other.Ref.Repo == pull.Ref.Repo && other.Checks != ChecksNone })
	return !hasChecks || d.age(d.pushedAt(pull)) >= checksGrace
}
