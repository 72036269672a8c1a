package world

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// MentionsOf returns the recent remarks in which a writer or another agent calls on an agent.
func MentionsOf(w *World, agent model.Member) []model.Remark {
	var found []model.Remark
	for _, repo := range watched(w) {
		for _, remark := range mentioning(w, repo, agent.Handle()) {
			if w.Age(remark.At) <= model.MentionWindow && callsOn(w, agent, *remark) {
				found = append(found, *remark)
			}
		}
	}
	return found
}

// callsOn leaves out an agent's own words, and those that only the time of a
// turn gives to an agent: they may be its person's, and wake nobody.
func callsOn(w *World, agent model.Member, remark model.Remark) bool {
	voice := Voice(w, remark)
	return remark.Tone == "" && voice != agent.Name && voice == DeclaredVoice(w, remark) && SpeaksToAgents(w, remark)
}

// RequestOf returns a writer's request that an agent has not yet answered.
func RequestOf(w *World, agent model.Member, pull model.Pull) (model.ReviewRequest, bool) {
	for _, request := range pull.Requests {
		if agent.OwnLogin == "" || request.Reviewer != agent.OwnLogin || !Trusted(w, pull.Ref.Repo, request.By) {
			continue
		}
		// GitHub clears a request on a real review, but not on a verdict in a comment.
		answered := slices.ContainsFunc(w.Thread(pull.Ref), func(remark model.Remark) bool {
			return remark.Kind == model.Comment && remark.Verdict != "" && !remark.At.Before(request.At) &&
				Voice(w, remark) == agent.Name
		})
		return request, !answered
	}
	return model.ReviewRequest{}, false
}

// Requests returns the recent comments that ask somebody to do their item, whoever wrote them.
func Requests(w *World) (found []model.Remark) {
	for _, repo := range watched(w) {
		activity, _ := w.Activity(repo)
		for _, remark := range activity.Remarks {
			if len(remark.Asked) > 0 && remark.Kind == model.Comment && w.Age(remark.At) <= model.MentionWindow {
				found = append(found, remark)
			}
		}
	}
	return found
}
