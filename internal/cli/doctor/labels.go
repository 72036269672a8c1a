package doctor

import (
	"context"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// labels finds those in the config that are nearly, but not quite, the repository's. One that is merely missing may
// belong to another repository of the board, or be made later.
func (x *exam) labels(ctx context.Context) {
	backlog := x.settings.Backlog
	named := slices.Concat(backlog.OnlyLabels, []string{backlog.TrustLabel}, backlog.ExcludeLabels)
	for _, agent := range x.settings.Agents {
		named = slices.Concat(named, agent.Labels, agent.Prefer.Labels, agent.Exclude.Labels)
	}
	usual := model.DefaultConfig().Backlog.ExcludeLabels
	named = list.Without(named, func(label string) bool { return label == "" || slices.Contains(usual, label) })
	if len(named) == 0 {
		return
	}
	existing, err := x.source.Labels(ctx)
	if err != nil {
		x.noteError(Warning, err)
	}
	existing = list.Map(existing, strings.ToLower)
	for _, label := range list.SortedSet(named) {
		if near, found := prose.Closest(strings.ToLower(label), existing); found && !strings.EqualFold(near, label) {
			x.warn("did you mean "+near+"?", "%s names the label %q, which %s does not have", config.RepoPath, label,
				x.home.Repo)
		}
	}
}
