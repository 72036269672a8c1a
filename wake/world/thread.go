package world

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// Thread returns an item's recent remarks, oldest first. Those that have left the repository's feed are only in
// [World.Text].
func (w *World) Thread(ref model.Ref) []model.Remark {
	return Remember(&w.threads, ref.Repo, func() map[model.Ref][]model.Remark {
		return groupBy(remarks(w, ref.Repo), func(remark model.Remark) model.Ref { return remark.Item })
	})[ref]
}

// remarks merges a repository's feed with its open pull requests' own remarks.
func remarks(w *World, repo model.Repo) []model.Remark {
	activity, _ := w.Activity(repo)
	pulls, _ := w.Pulls(repo)
	return Remember(&w.merged, repo, func() []model.Remark { return mergeRemarks(activity, pulls) })
}

func mergeRemarks(activity model.Activity, pulls []model.Pull) []model.Remark {
	all, seen := slices.Clone(activity.Remarks), make(map[string]bool, len(activity.Remarks))
	for _, remark := range all {
		seen[remark.ID] = true
	}
	for _, pull := range pulls {
		for _, remark := range pull.Remarks {
			if !seen[remark.ID] {
				all = append(all, remark)
			}
		}
	}
	all = slices.DeleteFunc(all, func(remark model.Remark) bool { return remark.Ours })
	slices.SortStableFunc(all, func(a, b model.Remark) int { return a.At.Compare(b.At) })
	return all
}

func mentioning(w *World, repo model.Repo, handle string) []*model.Remark {
	return Remember(&w.mentions, repo, func() map[string][]*model.Remark {
		byHandle, all := map[string][]*model.Remark{}, remarks(w, repo)
		for i := range all {
			for _, mentioned := range all[i].Mentions {
				byHandle[mentioned] = append(byHandle[mentioned], &all[i])
			}
		}
		return byHandle
	})[handle]
}
