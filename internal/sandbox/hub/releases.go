package hub

import (
	"example.com/gh-wake/internal/sandbox/lists"
)

func (r *Release) PublishedAt() any {
	if r.Draft {
		return nil
	}
	return r.CreatedAt
}

func (r *Release) Asset(name string) *Asset {
	return lists.Find(r.Assets, func(a *Asset) bool { return a.Name == name })
}

func (r *Repository) LatestRelease() *Release {
	return lists.Find(lists.Reversed(r.Releases), func(each *Release) bool { return !each.Draft && !each.Prerelease })
}

// PageURL follows the tag, which can change.
func (r *Release) PageURL() string { return r.Repo.URL + "/releases/tag/" + r.Tag }
