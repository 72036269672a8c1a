package material

import (
	"slices"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// addFindings gives a fix what review bots have found, as its end will count for having weighed that.
func addFindings(w *world.World, m *Material, text model.Text) {
	entry := m.Turn.Entry
	if entry.Kind != model.KindFix || m.Withheld || len(w.Config.ReviewBots) == 0 {
		return
	}
	pull, _ := w.OpenPull(entry.Item)
	open := world.OpenFindings(w, pull)
	var onDiff, summaries []Quote
	for _, post := range text.Posts {
		// A review's comments on the diff are dated by their writing, which may be before the push.
		if !world.IsFinding(w, post.Remark) || post.Folded ||
			!slices.ContainsFunc(open, func(r model.Remark) bool { return r.ID == post.ID || r.ID == post.Review }) {
			continue
		}
		finding := quote(w, post)
		if finding.Body, _ = markdown.Visible(post.Body); post.Path != "" {
			onDiff = append(onDiff, finding)
		} else if finding.Body != "" {
			summaries = append(summaries, finding)
		}
	}
	m.Findings = slices.Concat(onDiff, summaries) // a summary may be long enough to fill the brief
}
