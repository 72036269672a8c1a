package chain

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

const maxHints = 3

// Suggest drafts a chain from an issue's text, and says why that looks like one.
func Suggest(w *world.World, ref model.Ref) (draft model.Chain, why string, err error) {
	item, known := w.Item(ref)
	text, read := w.Text(ref)
	if !known || !read {
		return draft, "", w.Unreadable("its text")
	}
	item = model.WithEditOf(item, text)
	// Its tasks would be ours, and so trusted, whoever wrote their words.
	labelling, _ := model.LastLabelling(item, w.Config.Chains.Label)
	if found := cmp.Or(backlog.NotOpen(w, item), world.Untrusted(w, item)); found.Kind != "" &&
		(found.Kind != world.ExcludedUntrusted || labelling.ID == "" || !world.Vouches(w, item, labelling)) {
		return draft, "", fault.Failed.Errorf("%s %s", ref, found.Why)
	}
	text.Body = material.ForBrief(w, &material.Material{}, ref.Repo, item.Author, text.Body)
	draft.Node = model.Node{
		Name: issueName(ref), Title: item.Title, Item: item.Ref, Body: prose.Cut(text.Body, maxGoalBytes),
	}
	if draft.Waves, why = Draft(text.Body, w.Home); why == "" {
		return draft, "", fault.Failed.Errorf("%s does not look like a chain; "+
			"give it sub-issues, headings such as \"Phase 1\", or a list of %d steps or tasks", ref, leastSteps)
	}
	if _, problems := draft.Resolve(w.Home); len(problems) > 0 {
		return draft, "", fault.Failed.Errorf("%s cannot be a chain: %s", ref, problems[0].Text)
	}
	return draft, why, nil
}

// Hint points at an open issue that looks like a chain.
type Hint struct {
	Item model.Ref
	Why  string
}

// Hints costs no read of its own, as the feed has the newest issues' texts.
func Hints(w *world.World) (hints []Hint) {
	activity, _ := w.Activity(w.Home)
	for _, remark := range slices.Backward(activity.Remarks) {
		if _, placed := world.PlaceOf(w, remark.Item); remark.Outline == "" || placed || len(hints) == maxHints ||
			w.Record(remark.Item).Owner != "" {
			continue
		}
		if item, known := w.Item(remark.Item); known && !item.IsPull && item.State == model.Open &&
			world.Trusted(w, w.Home, item.Author) {
			hints = append(hints, Hint{remark.Item, remark.Outline})
		}
	}
	return hints
}
