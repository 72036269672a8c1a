package graphql

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func (g *graph) repositoryObject(r *hub.Repository) *object {
	var permission any
	if !g.Actor.Bot {
		permission = strings.ToUpper(r.RoleOf(g.Actor).String())
	}
	linked := lists.Filter(g.Projects, func(p *hub.Project) bool { return r.IsMain && !p.Unlinked })
	return nodeObject(r, "Repository", fields{
		"databaseId": r.ID, "name": r.Name, "nameWithOwner": r.FullName, "url": r.URL,
		"sshUrl":      "git@" + hub.Host + ":" + r.FullName + ".git",
		"description": nil, "isPrivate": r.Private,
		"visibility": strings.ToUpper(r.Visibility()),
		"isFork":     r.Fork, "parent": nil, "isArchived": false, "isEmpty": false,
		"isInOrganization": r.Owner.Organization,
		"hasIssuesEnabled": true, "hasWikiEnabled": false, "hasProjectsEnabled": true,
		"mergeCommitAllowed":       slices.Contains(r.MergeMethods, worldfile.ByMerge),
		"squashMergeAllowed":       slices.Contains(r.MergeMethods, worldfile.BySquash),
		"rebaseMergeAllowed":       slices.Contains(r.MergeMethods, worldfile.ByRebase),
		"viewerDefaultMergeMethod": strings.ToUpper(r.DefaultMethod(g.Actor)),
		"mergeQueue": func(a *arguments) any {
			return g.queueObject(r, cmp.Or(a.text("branch"), gitrepo.DefaultBranch))
		},
		"autoMergeAllowed": false, "deleteBranchOnMerge": false,
		"viewerPermission": permission,
		"owner":            r.Owner,
		"defaultBranchRef": g.refObject(r, gitrepo.DefaultBranch),
		"ref":              func(a *arguments) any { return g.refObject(r, a.text("qualifiedName")) },
		"object":           func(a *arguments) any { return g.gitObject(r, a.text("expression")+a.text("oid")) },

		"issue":              numbered(r, "an Issue", hub.IsIssue),
		"pullRequest":        numbered(r, "a PullRequest", hub.IsPull),
		"issueOrPullRequest": numbered(r, "an issue or pull request", func(*hub.Issue) bool { return true }),
		"issues":             over(issuePage, r.Issues),
		"pullRequests":       over(pullPage, r.Issues),

		"projectV2":  over(g.projectNumbered, linked),
		"projectsV2": over(g.projectPage, linked),
		"milestone":  func(a *arguments) any { return r.Milestone(a.number("number")) },
		"milestones": over(milestonePage, r),
		"label":      func(a *arguments) any { return r.Label(a.text("name")) },
		"labels":     over(labelPage, r.Labels),
		"releases": func(a *arguments) any {
			keys := timeKeys[*hub.Release]{"CREATED_AT": hub.CreatedAt[*hub.Release]}
			return orderedPage(a, "Release", hub.Visible(g.Act, r.Releases), keys)
		},
		"latestRelease":   r.LatestRelease(),
		"assignableUsers": func(*arguments) any { return users(g.assignable(r)) },
		"suggestedActors": func(a *arguments) any {
			a.ignore("capabilities")
			return page(a, "Actor", g.assignable(r))
		},
	})
}

func (g *graph) assignable(r *hub.Repository) []*hub.Account {
	accounts := slices.SortedFunc(maps.Values(g.Accounts), func(a, b *hub.Account) int {
		return strings.Compare(a.Login, b.Login)
	})
	return lists.Filter(accounts, func(a *hub.Account) bool { return r.CanBeAssigned(a) && (!a.Bot || !g.Actor.Bot) })
}

func numbered(r *hub.Repository, noun string, fits func(*hub.Issue) bool) resolver {
	return func(a *arguments) any {
		if i := r.ByNumber[a.number("number")]; i != nil && fits(i) {
			return i
		}
		return hub.NotFound("Could not resolve to %s with the number of %d.", noun, a.number("number"))
	}
}

func (g *graph) refObject(r *hub.Repository, name string) *object {
	for _, prefix := range []string{gitrepo.BranchPrefix, gitrepo.TagRef("")} {
		short := strings.TrimPrefix(name, prefix)
		if sha, ok := r.Refs[prefix+short]; ok {
			return &object{"Ref", fields{
				"id": hub.RefNodeID(prefix + short), "name": short, "prefix": prefix,
				"target": g.commitField(r, sha),
			}.With(g.protectionFields(r, short))}
		}
	}
	return nil
}

// gitObject resolves REVISION or REVISION:PATH.
func (g *graph) gitObject(r *hub.Repository, expression string) any {
	revision, name, hasPath := strings.Cut(expression, ":")
	if c := r.Commit(revision); c != nil && hasPath {
		return g.treeOrBlob(r, c.SHA, r.Git.Entry(c.SHA, name))
	}
	return g.commitField(r, revision)
}

func (g *graph) treeOrBlob(r *hub.Repository, commit string, e *gitrepo.TreeEntry) any {
	if e == nil {
		return nil
	}
	if e.IsTree() {
		return &object{"Tree", fields{"oid": e.SHA, "entries": func() any {
			return lists.Map(r.Git.Children(commit, e.Path), func(child *gitrepo.TreeEntry) *object {
				return &object{"TreeEntry", fields{
					"name": child.Name, "path": child.Path, "oid": child.SHA, "type": child.Kind,
					"object": func() any { return g.treeOrBlob(r, commit, child) },
				}}
			})
		}}}
	}
	text, err := r.Git.Blob(e.SHA)
	return wire.ErrorOr(err, &object{"Blob", fields{
		"oid": e.SHA, "text": text, "byteSize": len(text), "isTruncated": false,
		"isBinary": strings.Contains(text, "\x00"),
	}})
}

func labelObject(l *hub.Label) *object {
	return &object{"Label", fields{"id": l.NodeID, "name": l.Name, "color": l.Color, "description": l.Description}}
}

func labelPage(a *arguments, labels []*hub.Label) any {
	order := a.input("orderBy")
	query := strings.ToLower(a.text("query"))
	labels = lists.Filter(labels, func(l *hub.Label) bool { return strings.Contains(strings.ToLower(l.Name), query) })
	if order.text("field") == "NAME" {
		slices.SortFunc(labels, func(a, b *hub.Label) int { return strings.Compare(a.Name, b.Name) })
	}
	if order.text("direction") == "DESC" {
		slices.Reverse(labels)
	}
	return page(a, "Label", labels)
}

func milestonePage(a *arguments, r *hub.Repository) any {
	inState, query := a.admits("states"), strings.ToLower(a.text("query"))
	matching := lists.Filter(r.Milestones, func(m *hub.Milestone) bool {
		return inState(string(m.State)) && strings.Contains(strings.ToLower(m.Title), query)
	})
	return orderedPage(a, "Milestone", matching, timeKeys[*hub.Milestone]{
		"DUE_DATE":   hub.MilestoneDue,
		"CREATED_AT": hub.CreatedAt[*hub.Milestone],
		"NUMBER":     func(m *hub.Milestone) time.Time { return hub.NumberAsTime(m.Number) },
	})
}

func milestoneObject(m *hub.Milestone) *object {
	return nodeObject(m, "Milestone", fields{
		"number": m.Number, "title": m.Title, "description": m.Description,
		"state": m.State, "closed": m.State == hub.Closed, "dueOn": m.DueOn,
		"url":          fmt.Sprintf("%s/milestone/%d", m.Repo.URL, m.Number),
		"issues":       func(a *arguments) any { return issuePage(a, m.Issues()) },
		"pullRequests": func(a *arguments) any { return pullPage(a, m.Issues()) },
	})
}

func releaseObject(r *hub.Release) *object {
	return nodeObject(r, "Release", fields{
		"databaseId": r.ID, "tagName": r.Tag, "name": wire.OrNull(r.Name), "description": r.Body, "url": r.PageURL(),
		"isDraft": r.Draft, "isPrerelease": r.Prerelease, "isLatest": r == r.Repo.LatestRelease(),
		"publishedAt": r.PublishedAt(),
	})
}
