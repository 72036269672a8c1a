package chain

import (
	"maps"
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Show comes last, so that one write shows all that a commit has changed.
func Show(l *ledger.Ledger, ticked bool) {
	for _, chain := range l.Chains() {
		var stages []any
		for _, p := range chain.Places() {
			stages = append(stages, p.Node().Stage, p.Node().Asked, p.Task != nil && p.Task.Waiting)
		}
		due := l.Changed || ticked
		if shown := model.ShortHash(stages...); due && shown != chain.Shown && !chain.Item.IsZero() &&
			(chain.Build == nil || chain.Ended()) && !chain.AwaitsApproval() {
			chain.Shown = shown
			l.Enqueue(chain.Item, "", pageOf(l.World, chain))
		}
	}
}

func pageOf(w *world.World, chain *model.Chain) model.ChainPage {
	authors := slices.AppendSeq([]model.Login{w.Snapshot.Home.Viewer, model.ActionsBot}, maps.Keys(w.Roster().Logins))
	slices.Sort(authors)
	page := model.ChainPage{Run: chain.Run, Authors: authors}
	page.Summary = chain.Ended() || !slices.ContainsFunc(chain.Waves, func(each model.Wave) bool {
		return each.Stage != model.StageComplete && each.Stage != model.StagePartialFail
	})
	for i := range chain.Waves {
		wave := &chain.Waves[i]
		for _, task := range wave.Tasks {
			if task.Made && (task.Code == model.CodePullMerged || task.Code == model.CodeAnswered) {
				page.Close = append(page.Close, task.Item)
			}
		}
		isTask := slices.ContainsFunc(wave.Tasks, func(t model.Task) bool { return t.Item == wave.Item })
		if wave.Stage == model.StageComplete && !wave.Closed && wave.Item != chain.Item && !isTask {
			wave.Closed, page.Close = true, append(page.Close, wave.Item)
		}
	}
	if chain.Stage == model.StageComplete {
		page.Close = append(page.Close, chain.Item)
	}
	return page
}
