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
	linked := filter(g.projects, func(p *project) bool { return r.isMain && !p.unlinked })
	return r.object("Repository", fields{
		"databaseId": r.id, "name": r.name, "nameWithOwner": r.fullName, "url": r.url,
		"sshUrl":      "git@" + ghHost + ":" + r.fullName + ".git",
		"description": nil, "isPrivate": r.private,
		"visibility": strings.ToUpper(r.visibility()),
		"isFork":     r.fork, "parent": nil, "isArchived": false, "isEmpty": false,
		"isInOrganization": r.owner.organization,
		"hasIssuesEnabled": true, "hasWikiEnabled": false, "hasProjectsEnabled": true,
		"mergeCommitAllowed": true, "squashMergeAllowed": true, "rebaseMergeAllowed": true,
		"autoMergeAllowed": false, "deleteBranchOnMerge": false,
		"viewerPermission": permission,
		"owner":            lazily(g.actorObject, r.owner),
		"defaultBranchRef": r.refObject(defaultBranch),
		"ref":              func(a *arguments) any { return r.refObject(a.text("qualifiedName")) },
		"object":           func(a *arguments) any { return r.gitObject(a.text("expression") + a.text("oid")) },

		"issue":              g.numbered(r, "an Issue", isIssue),
		"pullRequest":        g.numbered(r, "a PullRequest", func(i *issue) bool { return !isIssue(i) }),
		"issueOrPullRequest": g.numbered(r, "an issue or pull request", func(*issue) bool { return true }),
		"issues":             over(g.issuePage, r.issues),
		"pullRequests":       over(g.pullPage, r.pulls),

		"projectV2":  over(g.projectNumbered, linked),
		"projectsV2": over(g.projectPage, linked),
		"milestone":  func(a *arguments) any { return g.milestoneObject(r.milestone(a.number("number"))) },
		"milestones": over(g.milestonePage, r),
		"label":      func(a *arguments) any { return labelObject(r.label(a.text("name"))) },
		"labels":     over(labelPage, r.labels),
		"releases": func(a *arguments) any {
			keys := timeKeys[*release]{"CREATED_AT": createdAt[*release]}
			return orderedPage(a, "Release", visible(g.act, r.releases), keys, releaseObject)
		},
		"latestRelease":   func() any { return releaseObject(r.latestRelease()) },
		"assignableUsers": func(*arguments) any { return g.users(g.assignable(r)) },
		"suggestedActors": func(a *arguments) any {
			a.ignore("capabilities")
			return page(a, "Actor", g.assignable(r), g.actorObject)
		},
	})
}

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

func (r *repository) refObject(name string) *object {
	for _, prefix := range []string{branchPrefix, tagRef("")} {
		short := strings.TrimPrefix(name, prefix)
		if sha, ok := r.refs[prefix+short]; ok {
			return &object{"Ref", fields{
				"id": refNodeID(prefix + short), "name": short, "prefix": prefix, "branchProtectionRule": nil,
				"target": lazily(r.commitObject, sha),
			}}
		}
	}
	return nil
}

// gitObject resolves REVISION or REVISION:PATH.
func (r *repository) gitObject(expression string) any {
	revision, name, hasPath := strings.Cut(expression, ":")
	c := r.commit(revision)
	if c == nil {
		return nil
	}
	if !hasPath {
		return r.commitObject(c.sha)
	}
	return r.treeOrBlob(c.sha, r.git.entry(c.sha, name))
}

func (r *repository) treeOrBlob(commit string, e *treeEntry) any {
	if e == nil {
		return nil
	}
	if e.isTree() {
		return &object{"Tree", fields{"oid": e.sha, "entries": func() any {
			return convert(r.git.children(commit, e.path), func(child *treeEntry) *object {
				return &object{"TreeEntry", fields{
					"name": child.name, "path": child.path, "oid": child.sha, "type": child.kind,
					"object": func() any { return r.treeOrBlob(commit, child) },
				}}
			})
		}}}
	}
	text, err := r.git.blob(e.sha)
	return errorOr(err, &object{"Blob", fields{
		"oid": e.sha, "text": text, "byteSize": len(text), "isTruncated": false,
		"isBinary": strings.Contains(text, "\x00"),
	}})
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
		"DUE_DATE":   milestoneDue,
		"CREATED_AT": createdAt[*milestone],
		"NUMBER":     func(m *milestone) time.Time { return rank(m.number) },
	}, g.milestoneObject)
}

func (g *graph) milestoneObject(m *milestone) *object {
	if m == nil {
		return nil
	}
	return m.object("Milestone", fields{
		"number": m.number, "title": m.title, "description": m.description,
		"state": m.state, "closed": m.state == stateClosed, "dueOn": m.dueOn,
		"url":          fmt.Sprintf("%s/milestone/%d", m.repo.url, m.number),
		"issues":       func(a *arguments) any { return g.issuePage(a, m.issues()) },
		"pullRequests": func(a *arguments) any { return g.pullPage(a, m.issues()) },
	})
}

func releaseObject(r *release) *object {
	if r == nil {
		return nil
	}
	return r.object("Release", fields{
		"databaseId": r.id, "tagName": r.Tag, "name": orNull(r.Name), "description": r.Body, "url": r.pageURL(),
		"isDraft": r.Draft, "isPrerelease": r.Prerelease, "isLatest": r == r.repo.latestRelease(),
		"publishedAt": r.publishedAt(),
	})
}
