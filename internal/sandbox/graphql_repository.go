package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

func (g *graph) repositoryObject(r *repository) *object {
	if r == nil {
		return nil
	}
	var permission any
	if !g.actor.bot {
		permission = strings.ToUpper(r.roleOf(g.actor).String())
	}
	linked := func() []*project { return filter(g.projects, func(p *project) bool { return r.isMain && !p.unlinked }) }
	return &object{"Repository", fields{
		"id": r.nodeID, "databaseId": r.id, "name": r.name, "nameWithOwner": r.fullName(), "url": g.repoURL(r),
		"sshUrl":      "git@" + ghHost + ":" + r.fullName() + ".git",
		"description": nil, "createdAt": r.createdAt, "isPrivate": r.private,
		"visibility": strings.ToUpper(r.visibility()),
		"isFork":     r.fork, "parent": nil, "isArchived": false, "isEmpty": false,
		"isInOrganization": r.owner.organization,
		"hasIssuesEnabled": true, "hasWikiEnabled": false, "hasProjectsEnabled": true,
		"mergeCommitAllowed": true, "squashMergeAllowed": true, "rebaseMergeAllowed": true,
		"autoMergeAllowed": false, "deleteBranchOnMerge": false,
		"viewerPermission": permission,
		"owner":            lazily(g.actorObject, r.owner),
		"defaultBranchRef": func(*arguments) any { return g.refObject(r, defaultBranch) },
		"ref":              func(a *arguments) any { return g.refObject(r, a.text("qualifiedName")) },
		"object":           func(a *arguments) any { return g.gitObject(r, a.text("expression")+a.text("oid")) },

		"issue":              g.numbered(r, "an Issue", isIssue),
		"pullRequest":        g.numbered(r, "a PullRequest", func(i *issue) bool { return !isIssue(i) }),
		"issueOrPullRequest": g.numbered(r, "an issue or pull request", func(*issue) bool { return true }),
		"issues":             func(a *arguments) any { return g.issuePage(a, r.issues) },
		"pullRequests":       func(a *arguments) any { return g.pullPage(a, r.pulls) },

		"projectV2":  func(a *arguments) any { return g.projectNumbered(linked(), a.number("number")) },
		"projectsV2": func(a *arguments) any { return g.projectPage(a, linked()) },
		"milestone":  func(a *arguments) any { return g.milestoneObject(r.milestone(a.number("number"))) },
		"milestones": func(a *arguments) any { return g.milestonePage(a, r) },
		"label":      func(a *arguments) any { return labelObject(r.label(a.text("name"))) },
		"labels":     func(a *arguments) any { return labelPage(a, r.labels) },
		"releases": func(a *arguments) any {
			keys := timeKeys[*release]{"CREATED_AT": func(r *release) time.Time { return r.createdAt }}
			return orderedPage(a, "Release", r.releasesFor(g.actor), keys, g.releaseObject)
		},
		"latestRelease": func(*arguments) any { return g.releaseObject(r.latestRelease()) },
		"assignableUsers": func(a *arguments) any {
			return page(a, "User", filter(g.assignable(r), isPerson), g.actorObject)
		},
		"suggestedActors": func(a *arguments) any {
			a.ignore("capabilities")
			return page(a, "Actor", g.assignable(r), g.actorObject)
		},
	}}
}

func isPerson(a *account) bool { return !a.bot }

func (g *graph) assignable(r *repository) []*account {
	accounts := slices.SortedFunc(maps.Values(g.accounts), func(a, b *account) int {
		return strings.Compare(a.login, b.login)
	})
	return filter(accounts, func(a *account) bool { return r.canBeAssigned(a) && (!a.bot || !g.actor.bot) })
}

func (g *graph) numbered(r *repository, noun string, fits func(*issue) bool) resolver {
	return func(a *arguments) any {
		if i := r.byNumber[a.number("number")]; i != nil && fits(i) {
			return g.issueObject(i)
		}
		return notFound("Could not resolve to %s with the number of %d.", noun, a.number("number"))
	}
}

func (g *graph) refObject(r *repository, name string) *object {
	for _, prefix := range []string{branchPrefix, tagRef("")} {
		short := strings.TrimPrefix(name, prefix)
		if sha, ok := r.refs[prefix+short]; ok {
			return &object{"Ref", fields{
				"id": refNodeID(prefix + short), "name": short, "prefix": prefix, "branchProtectionRule": nil,
				"target": func(*arguments) any { return g.commitObject(r, sha) },
			}}
		}
	}
	return nil
}

// gitObject resolves REVISION or REVISION:PATH.
func (g *graph) gitObject(r *repository, expression string) any {
	revision, name, hasPath := strings.Cut(expression, ":")
	c := r.commit(revision)
	if c == nil {
		return nil
	}
	if !hasPath {
		return g.commitObject(r, c.sha)
	}
	return g.treeOrBlob(r, c.sha, r.git.entry(c.sha, name))
}

func (g *graph) treeOrBlob(r *repository, commit string, e *treeEntry) any {
	if e == nil {
		return nil
	}
	if e.isTree {
		return &object{"Tree", fields{"oid": e.sha, "entries": func(*arguments) any {
			return convert(r.git.children(commit, e.path), func(child *treeEntry) *object {
				return &object{"TreeEntry", fields{
					"name": child.name(), "path": child.path, "oid": child.sha, "type": child.gitType(),
					"object": func(*arguments) any { return g.treeOrBlob(r, commit, child) },
				}}
			})
		}}}
	}
	text, err := r.git.blob(e.sha)
	if err != nil {
		return err
	}
	return &object{
		"Blob", fields{
			"oid": e.sha, "text": text, "byteSize": len(text), "isTruncated": false,
			"isBinary": strings.Contains(text, "\x00"),
		},
	}
}

func labelObject(l *label) *object {
	if l == nil {
		return nil
	}
	return &object{"Label", fields{"id": l.nodeID, "name": l.name, "color": l.color, "description": l.description}}
}

func labelPage(a *arguments, labels []*label) any {
	order := a.input("orderBy")
	query := strings.ToLower(a.text("query"))
	labels = filter(labels, func(l *label) bool { return strings.Contains(strings.ToLower(l.name), query) })
	if order.text("field") == "NAME" {
		slices.SortFunc(labels, func(a, b *label) int { return strings.Compare(a.name, b.name) })
	}
	if order.text("direction") == "DESC" {
		slices.Reverse(labels)
	}
	return page(a, "Label", labels, labelObject)
}

func (g *graph) milestonePage(a *arguments, r *repository) any {
	inState, query := a.admits("states"), strings.ToLower(a.text("query"))
	matching := filter(r.milestones, func(m *milestone) bool {
		return inState(string(m.state)) && strings.Contains(strings.ToLower(m.title), query)
	})
	return orderedPage(a, "Milestone", matching, timeKeys[*milestone]{
		"DUE_DATE":   func(m *milestone) time.Time { return m.dueOn },
		"CREATED_AT": func(m *milestone) time.Time { return m.createdAt },
		"NUMBER":     func(m *milestone) time.Time { return rank(m.number) },
	}, g.milestoneObject)
}

func (g *graph) milestoneObject(m *milestone) *object {
	if m == nil {
		return nil
	}
	return &object{"Milestone", fields{
		"id": m.nodeID, "number": m.number, "title": m.title, "description": m.description,
		"state": m.state, "closed": m.state == stateClosed, "dueOn": m.dueOn, "createdAt": m.createdAt,
		"url":          fmt.Sprintf("%s/milestone/%d", g.repoURL(m.repo), m.number),
		"issues":       func(a *arguments) any { return g.issuePage(a, m.issues()) },
		"pullRequests": func(a *arguments) any { return g.pullPage(a, m.issues()) },
	}}
}

func (g *graph) releaseObject(r *release) *object {
	if r == nil {
		return nil
	}
	return &object{"Release", fields{
		"id": r.nodeID, "databaseId": r.id, "tagName": r.tag, "name": orNull(r.name), "description": r.body,
		"url":     g.releaseURL(r),
		"isDraft": r.draft, "isPrerelease": r.prerelease, "isLatest": r == r.repo.latestRelease(),
		"createdAt": r.createdAt, "publishedAt": r.publishedAt(),
	}}
}
