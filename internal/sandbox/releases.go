package sandbox

func (r *release) publishedAt() any {
	if r.Draft {
		return nil
	}
	return r.createdAt
}

func (r *release) asset(name string) *asset {
	return find(r.assets, func(a *asset) bool { return a.name == name })
}

func (r *repository) latestRelease() *release {
	return find(reversed(r.releases), func(each *release) bool { return !each.Draft && !each.Prerelease })
}

// pageURL follows the tag, which can change.
func (r *release) pageURL() string { return r.repo.url + "/releases/tag/" + r.Tag }
