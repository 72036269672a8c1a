package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shurcooL/githubv4"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/release"
)

const projectAdvice = "Reading Projects takes the read:project scope (gh auth refresh -s project), " +
	"or the organization permission Projects; " +
	"GITHUB_TOKEN never has it, so give the Action a project-token. " +
	"Or use a source that needs neither: backlog.source: milestone, or backlog.source: issues, in .github/wake.yml"

type project struct {
	ID model.NodeID
	Candidate
	Closed, Public bool
	Fields         nodes[field] `graphql:"fields(first: 50)"`
}

func (c *Client) currentProject(
	ctx context.Context, home model.Home, config model.BacklogConfig,
) (backlog model.Backlog, err error) {
	candidates, published, err := c.candidateProjects(ctx, home.Repo, config.Project)
	if _, refused := errors.AsType[graphError](err); refused && fault.Of(err) == fault.Denied {
		return backlog, fault.Denied.Errorf("%s. %s", strings.TrimSuffix(err.Error(), "."), projectAdvice)
	} else if err != nil {
		return backlog, err
	}
	scanned := map[int][]model.Card{}
	scan := func(i int) (_ []model.Card, err error) {
		if _, done := scanned[i]; !done {
			scanned[i], err = c.checkedScan(ctx, candidates[i], config.ReleaseField)
		}
		return scanned[i], err
	}
	choice := release.Choice{Pattern: config.Project.Pattern, Published: published,
		HasOpenItems: func(i int) (bool, error) {
			cards, err := scan(i)
			return slices.ContainsFunc(cards, model.Card.Pending), err
		}}
	for _, p := range candidates {
		choice.Titles = append(choice.Titles, p.Title)
	}
	index, err := choice.Current()
	if undecided, is := errors.AsType[release.Undecided](err); is {
		return backlog, noRelease{c.explainUndecided(home, config.Project, candidates, undecided)}
	} else if err != nil {
		return backlog, err
	}
	read := func(i int) (model.Backlog, error) {
		cards, err := scan(i)
		if err != nil {
			return model.Backlog{}, err
		}
		return c.boardBacklog(ctx, home, candidates[i], cards, config, published, candidates)
	}
	c.statusField.Store(new(candidates[index].field(statusField).name()))
	if backlog, err = read(index); err != nil || backlog.Next != nil {
		return backlog, err
	}
	if !config.NextRelease { // to offer a board, its title will do
		choice.HasOpenItems = func(int) (bool, error) { return true, nil }
	}
	after, found, err := choice.After(index)
	if !found {
		return backlog, err
	}
	next := candidates[after].backlog(nil)
	if config.NextRelease {
		next, err = read(after)
	}
	backlog.Next = &next
	return backlog, err
}

func (p project) backlog(cards []model.Card) model.Backlog {
	status := p.field(statusField)
	return model.Backlog{
		Release: model.Release{Title: p.Title, Private: !p.Public}, ReleaseID: model.ReleaseID{Number: p.Number},
		Project: p.ID, StatusField: status.Select.ID, Statuses: status.Select.Options,
		Priorities: p.field(priorityField).optionNames(), Cards: cards,
		Sizes: p.field(p.effortField()).optionNames(),
	}
}

// boardBacklog makes the release out of a board's cards. Boards are all that could hold one.
func (c *Client) boardBacklog(
	ctx context.Context, home model.Home, chosen project, cards []model.Card, config model.BacklogConfig,
	published []string, boards []project,
) (backlog model.Backlog, err error) {
	if backlog = chosen.backlog(cards); config.ReleaseField != "" {
		backlog, err = narrow(backlog, chosen, config, published, c.Now())
	}
	if _, lists := errors.AsType[release.Undecided](err); lists && c.tooPrivate(home, chosen) {
		err = fmt.Errorf("the current release is ambiguous among the values of %s on a private Project; "+
			"name one under backlog.release in .github/wake.yml", config.ReleaseField)
	}
	scope := epicScope{board: cards, byMilestone: prose.SameName(config.ReleaseField, milestoneField), boards: boards}
	for part := &backlog; part != nil && err == nil; part = part.Next {
		part.Cards, err = c.withSubIssues(ctx, part.Cards, scope)
	}
	return backlog, err
}

// tooPrivate reports whether a Project's title and fields must stay out of
// errors. Whoever can read the repository can read the Action's log.
func (c *Client) tooPrivate(home model.Home, p project) bool {
	return c.PublicLog && !home.Private && !p.Public
}

// candidateProjects returns the Project that a number names, or else the open linked ones.
func (c *Client) candidateProjects(
	ctx context.Context, repo model.Repo, selector model.ProjectSelector,
) (open []project, published []string, err error) {
	vars := repoVariables(repo)
	if selector.Number > 0 {
		var q struct {
			Repository      withReleases `graphql:"repository(owner: $owner, name: $name)"`
			RepositoryOwner struct {
				Owner struct {
					Project project `graphql:"projectV2(number: $number)"`
				} `graphql:"... on ProjectV2Owner"`
			} `graphql:"repositoryOwner(login: $login)"`
		}
		vars["login"], vars["number"] = githubv4.String(cmp.Or(selector.Owner, repo.Owner())),
			githubv4.Int(selector.Number)
		err = c.projects.query(ctx, &q, vars, graphError.missing)
		if found := q.RepositoryOwner.Owner.Project; found.ID != "" {
			open = []project{found}
		}
		return open, q.Repository.published(), err
	}
	type page struct {
		withReleases
		Projects connection[project] `graphql:"projectsV2(first: $size, after: $after)"`
	}
	linked, err := allPages(ctx, c.projects, maxPage/2, vars, nil, func(q inRepo[page]) connection[project] {
		published = q.Repository.published()
		return q.Repository.Projects
	})
	return list.Without(linked, func(p project) bool { return p.ID == "" || p.Closed }), published, err
}

func (c *Client) explainUndecided(
	home model.Home, selector model.ProjectSelector, open []project, undecided release.Undecided,
) error {
	named := func(titles []string) string {
		var shown []string
		for _, p := range open {
			if slices.Contains(titles, p.Title) || titles == nil {
				title := fmt.Sprintf("%q", p.Title)
				if c.tooPrivate(home, p) {
					title = "a private Project"
				}
				shown = append(shown, fmt.Sprintf("%s (number %d)", title, p.Number))
			}
		}
		return strings.Join(shown, ", ")
	}
	// A token without access sees no Project, and gets no error.
	kind := fault.Failed
	if home.Viewer.IsBot() && c.projects == c.home {
		kind = fault.Denied
	}
	switch {
	case len(undecided) > 0:
		return fmt.Errorf("the current release is ambiguous among %s; "+
			"set backlog.project in .github/wake.yml to the number of one", named(undecided))
	case len(open) > 0:
		return fmt.Errorf("no open linked Project matches %q; there are %s; "+
			"change backlog.project in .github/wake.yml", selector.Pattern, named(nil))
	case selector.Number > 0:
		return kind.Errorf("%s has no Project %d, or this token cannot read Projects. %s",
			cmp.Or(selector.Owner, home.Repo.Owner()), selector.Number, projectAdvice)
	}
	return kind.Errorf("no open Project is linked to %s, or this token cannot read Projects. %s", home.Repo,
		projectAdvice)
}

// Boards lists the open Projects that are linked to the repository. A token
// that cannot read Projects may get none, and no error.
func (c *Client) Boards(ctx context.Context) ([]Candidate, error) {
	open, _, err := c.candidateProjects(ctx, c.Site.Repo, model.ProjectSelector{})
	return list.Map(open, func(p project) Candidate { return p.Candidate }),
		wrap(err, "listing the Projects of %s", c.Site.Repo)
}
