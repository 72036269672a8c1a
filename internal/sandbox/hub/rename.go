package hub

import (
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/lists"
)

// Rename gives a repository another name or owner. It keeps its ids, and its old names lead to it.
func (r *Repository) Rename(by Act, owner *Account, name string) error {
	fullName := owner.Login + "/" + name
	if other := by.anyRepository(fullName); other != nil && other != r && other.IsCalled(fullName) {
		return Unprocessable("name already exists on this account")
	}
	oldURL, newURL := r.URL, by.BaseURL+"/"+fullName
	r.formerNames = append(r.formerNames, strings.ToLower(r.FullName))
	r.Owner, r.Name, r.FullName, r.URL = owner, name, fullName, newURL
	for _, node := range by.Nodes {
		if path, below := strings.CutPrefix(node.Common().URL, oldURL+"/"); below {
			node.Common().URL = newURL + "/" + path
		}
	}
	return nil
}

// IsCalled reports whether that is its name now.
func (r *Repository) IsCalled(fullName string) bool { return strings.EqualFold(r.FullName, fullName) }

// anyRepository prefers the repository that has a name to one that had it.
func (h *Hub) anyRepository(fullName string) *Repository {
	if r := lists.Find(h.Repos, func(r *Repository) bool { return r.IsCalled(fullName) }); r != nil {
		return r
	}
	return lists.Find(h.Repos, func(r *Repository) bool {
		return slices.Contains(r.formerNames, strings.ToLower(fullName))
	})
}
