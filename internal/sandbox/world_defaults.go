package sandbox

import (
	"cmp"
	"slices"
	"strconv"
)

const defaultBranch = "main"

// DefaultWorld is a repository with one board that is not set up yet, for use when no world is given.
func DefaultWorld() World {
	card := func(number int, status, priority string) Item {
		return Item{Number: number, Fields: map[string]string{"Status": status, "Priority": priority}}
	}
	return World{
		Repo:   "acme/app",
		Viewer: "owner",
		Users: []User{
			{Login: "owner", Role: "admin"},
			{Login: "ada-bot", Role: "write"},
			{Login: "bo-bot", Role: "write"},
			{Login: "github-actions", Role: "write", Bot: true, NoProjects: true},
		},
		Files:    map[string]string{"README.md": "# app\n"},
		Releases: []string{"v1.0.0"},
		Projects: []Project{{
			Number: 1,
			Title:  "v1.1",
			Fields: map[string][]string{"Status": {"Todo", "In Progress", "Done"}, "Priority": {"High", "Low"}},
			Items: []Item{
				card(1, "Todo", "High"), card(2, "Todo", "High"), card(3, "Todo", "Low"),
				card(4, "Todo", "Low"), card(5, "Done", "Low"),
			},
		}},
		Issues: []Issue{
			{Number: 1, Title: "Store sessions in the database"},
			{Number: 2, Title: "List a user's active sessions", BlockedBy: []int{1}},
			{Number: 3, Title: "Explain the backup settings"},
			{Number: 4, Title: "Paginate the audit log"},
			{Number: 5, Title: "Trim blanks from user names", State: "CLOSED"},
		},
	}
}

// withDefaults fills in what other parts of the world refer to. It leaves the
// caller's slices as they were.
func (w World) withDefaults() World {
	w.Repo = cmp.Or(w.Repo, "acme/app")
	if admin := slices.IndexFunc(w.Users, func(u User) bool { return u.Role == "admin" }); admin >= 0 {
		w.Viewer = cmp.Or(w.Viewer, w.Users[admin].Login)
	}
	if w.Viewer == "" || len(w.Users) == 0 {
		w.Viewer = cmp.Or(w.Viewer, "owner")
		if !slices.ContainsFunc(w.Users, func(u User) bool { return u.Login == w.Viewer }) {
			w.Users = append(slices.Clone(w.Users), User{Login: w.Viewer, Role: "admin"})
		}
	}
	w.Projects = slices.Clone(w.Projects)
	for i := range w.Projects {
		w.Projects[i].Number = cmp.Or(w.Projects[i].Number, i+1)
	}
	return w
}

// repositories lists the main repository first, in the shape of the others.
func (w World) repositories() []OtherRepo {
	return append([]OtherRepo{{Repo: w.Repo, Private: w.Private, Issues: w.Issues, Pulls: w.Pulls}}, w.Others...)
}

func (p Pull) headBranch() string { return cmp.Or(p.Head, "pull-"+strconv.Itoa(p.Number)) }
func (p Pull) baseBranch() string { return cmp.Or(p.Base, defaultBranch) }

// asIssue is the part of a pull request that an issue has too.
func (p Pull) asIssue() Issue {
	return Issue{
		Number: p.Number, Title: p.Title, Body: p.Body, Author: p.Author, CreatedAt: p.CreatedAt,
		Assignees: p.Assignees, Labels: p.Labels, Comments: p.Comments,
	}
}
