package sandbox

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// graph presents the hub as GraphQL objects, as one account may see them.
type graph struct {
	*hub
	actor    *account
	features string // the header GraphQL-Features
}

func (g *graph) queryRoot(price cost, quota *window) *object {
	return &object{"Query", fields{
		"viewer": func(*arguments) any {
			// The viewer is typed as a user even for an App.
			viewer := g.actorObject(g.actor)
			viewer.typeName, viewer.fields["login"] = "User", g.actor.restLogin()
			return viewer
		},
		"node":  func(a *arguments) any { return g.node(a.text("id")) },
		"nodes": func(a *arguments) any { return convert(a.list("ids"), g.node) },
		"repository": func(a *arguments) any {
			a.ignore("followRenames")
			return g.repositoryNamed(a.text("owner") + "/" + a.text("name"))
		},
		"repositoryOwner": func(a *arguments) any { return g.actorObject(g.owner(a.text("login"))) },
		"user": func(a *arguments) any {
			if owner := g.owner(a.text("login")); owner != nil && !owner.organization {
				return g.actorObject(owner)
			}
			return notFound("Could not resolve to a User with the login of '%s'.", a.text("login"))
		},
		"organization": func(a *arguments) any {
			if owner := g.owner(a.text("login")); owner != nil && owner.organization {
				return g.actorObject(owner)
			}
			return notFound("Could not resolve to an Organization with the login of '%s'.", a.text("login"))
		},
		"rateLimit": &object{"RateLimit", fields{
			"cost": price.points(), "nodeCount": price.nodes,
			"limit": quota.limit, "used": quota.used, "remaining": quota.remaining(), "resetAt": quota.reset,
		}},
		"resource": func(a *arguments) any { return g.issueAt(a.text("url")) },
		"__type":   func(a *arguments) any { return g.introspect(a.text("name")) },
	}}
}

func (g *graph) owner(login string) *account {
	if a := g.accounts[accountKey(login)]; a != nil && !a.bot {
		return a
	}
	return nil
}

func (g *graph) repositoryNamed(fullName string) any {
	if r := g.repository(g.actor, fullName); r != nil {
		return g.repositoryObject(r)
	}
	return notFound("Could not resolve to a Repository with the name '%s'.", fullName)
}

var issuePathPattern = regexp.MustCompile(`^https?://[^/]+/([^/]+/[^/]+)/(?:issues|pull)/(\d+)$`)

func (g *graph) issueAt(url string) any {
	match := issuePathPattern.FindStringSubmatch(url)
	if match == nil {
		return notImplemented("resources other than issues and pull requests")
	}
	number, _ := strconv.Atoi(match[2])
	if r := g.repository(g.actor, match[1]); r != nil {
		return g.issueObject(r.byNumber[number])
	}
	return nil
}

func (g *graph) canSee(node any) bool {
	switch n := node.(type) {
	case *repository:
		return n.visibleTo(g.actor)
	case *issue:
		return g.canSee(n.repo)
	case *comment:
		return g.canSee(n.issue)
	case *review:
		return g.canSee(n.issue)
	case *event:
		return g.canSee(n.issue)
	case *milestone:
		return g.canSee(n.repo)
	case *release:
		return g.canSee(n.repo) && n.visibleTo(g.actor)
	case *project:
		return n.visibleTo(g.actor)
	case *card:
		return g.canSee(n.project)
	case *projectField:
		return slices.ContainsFunc(g.projects, func(p *project) bool {
			return g.canSee(p) && slices.Contains(p.fields, n)
		})
	}
	return node != nil
}

// lookup finds a node of the wanted type that the actor may see.
func lookup[T any](g *graph, id string) (T, error) {
	node, ok := g.nodes[id].(T)
	if !ok || !g.canSee(node) {
		var zero T
		return zero, notFound("Could not resolve to a node with the global id of '%s'", id)
	}
	return node, nil
}

func lookupAll[T any](g *graph, ids []string) ([]T, error) {
	nodes := make([]T, len(ids))
	for index, id := range ids {
		var err error
		if nodes[index], err = lookup[T](g, id); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (g *graph) node(id string) any {
	node, err := lookup[any](g, id)
	if err != nil {
		return err
	}
	switch n := node.(type) {
	case *account:
		return g.actorObject(n)
	case *repository:
		return g.repositoryObject(n)
	case *issue:
		return g.issueObject(n)
	case *comment:
		return g.commentObject(n)
	case *review:
		return g.reviewObject(n)
	case *event:
		return g.eventObject(n)
	case *label:
		return labelObject(n)
	case *milestone:
		return g.milestoneObject(n)
	case *release:
		return g.releaseObject(n)
	case *project:
		return g.projectObject(n)
	case *projectField:
		return g.fieldObject(n)
	case *card:
		return g.cardObject(n)
	}
	return notImplemented("looking up the node %s", id)
}

func (a *account) typeName() string {
	switch {
	case a.bot:
		return "Bot"
	case a.organization:
		return "Organization"
	}
	return "User"
}

func (g *graph) actorObject(a *account) *object {
	if a == nil {
		return nil
	}
	owned := func() []*project { return filter(g.projects, func(p *project) bool { return p.owner == a }) }
	return &object{a.typeName(), fields{
		"id": a.nodeID, "databaseId": a.id, "login": a.login, "name": nil, "url": g.url + "/" + a.login,
		"isViewer":   a == g.actor,
		"projectV2":  func(args *arguments) any { return g.projectNumbered(owned(), args.number("number")) },
		"projectsV2": func(args *arguments) any { return g.projectPage(args, owned()) },
		"repository": func(args *arguments) any { return g.repositoryNamed(a.login + "/" + args.text("name")) },
		"teams":      none("Team"),
	}}
}

// introspect lists the fields that the sandbox serves, for the types whose
// features gh probes.
func (g *graph) introspect(typeName string) any {
	blank := &issue{repo: g.repos[0]}
	var sample *object
	switch typeName {
	case "Issue":
		sample = g.issueObject(blank)
	case "PullRequest":
		blank.pull = &pull{}
		sample = g.issueObject(blank)
	case "Repository":
		sample = g.repositoryObject(blank.repo)
	case "StatusCheckRollupContextConnection":
		sample, _ = contextPage(&arguments{}, nil).(*object)
	case "Release":
		sample = g.releaseObject(&release{repo: blank.repo})
	case "WorkflowRun":
		sample = &object{}
	default:
		return notImplemented("introspection of %s", typeName)
	}
	names := filter(slices.Sorted(maps.Keys(sample.fields)), func(name string) bool {
		return arrivals[name].owner != typeName || !g.version.before(arrivals[name].since)
	})
	return &object{"__Type", fields{"name": typeName, "fields": func(a *arguments) any {
		a.ignore("includeDeprecated")
		return convert(names, func(name string) *object {
			return &object{"__Field", fields{"name": name}}
		})
	}}}
}
