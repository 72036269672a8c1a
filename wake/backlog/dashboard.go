package backlog

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// dashboardTitles are what Renovate calls its issue. Where it runs under a writer's token, only the title tells.
var dashboardTitles = []string{"Dependency Dashboard", "Renovate Dashboard", "Renovate Dependency Dashboard"}

// dashboard objects to the issue in which a bot lists its updates, and which it never closes.
func dashboard(_ *world.World, item model.Item) world.Obstacle {
	byRenovate := item.Author.IsBot() && strings.Contains(string(item.Author), "renovate")
	if byRenovate && strings.Contains(strings.ToLower(item.Title), "dashboard") ||
		slices.ContainsFunc(dashboardTitles, func(title string) bool { return prose.SameName(title, item.Title) }) {
		return world.Because(world.ExcludedDashboard, "is a bot's dashboard, and no work")
	}
	return world.Obstacle{}
}
