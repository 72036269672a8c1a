package sandbox

import (
	"cmp"
	"regexp"
	"strconv"
)

// graph presents the hub as GraphQL objects, as one account may see them.
type graph struct {
	act
	features string // the header GraphQL-Features
}

func (g *graph) queryRoot(price cost, quota *window) *object {
	return &object{"Query", fields{
		"viewer": func() any {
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
		"user":            g.ownerOfType("a", "User"),
		"organization":    g.ownerOfType("an", "Organization"),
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

func (g *graph) ownerOfType(article, typeName string) resolver {
	return func(a *arguments) any {
		if owner := g.owner(a.text("login")); owner != nil && owner.typeName() == typeName {
			return g.actorObject(owner)
		}
		return notFound("Could not resolve to %s %s with the login of '%s'.", article, typeName, a.text("login"))
	}
}

func (g *graph) repositoryNamed(fullName string) any {
	if r := g.repository(fullName); r != nil {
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
	if r := g.repository(match[1]); r != nil {
		return g.issueObject(r.byNumber[number])
	}
	return nil
}

func noSuchNode(id string) error {
	return notFound("Could not resolve to a node with the global id of '%s'", id)
}

// lookup finds a node of the wanted type that the actor may see.
func lookup[T node](g *graph, id string) (none T, err error) {
	if found, ok := g.nodes[id].(T); ok && g.canSee(found) {
		return found, nil
	}
	return none, noSuchNode(id)
}

func lookupAll[T node](g *graph, ids []string) (nodes []T, err error) {
	for _, id := range ids {
		found, missing := lookup[T](g, id)
		nodes, err = append(nodes, found), cmp.Or(err, missing)
	}
	return nodes, err
}

func (g *graph) node(id string) any {
	found, err := lookup[node](g, id)
	switch n := found.(type) {
	case nil:
		return err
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
		return releaseObject(n)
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
	owned := filter(g.projects, func(p *project) bool { return p.owner == a })
	return &object{a.typeName(), fields{
		"id": a.nodeID, "databaseId": a.id, "login": a.login, "name": nil, "url": g.url + "/" + a.login,
		"isViewer":   a == g.actor,
		"projectV2":  over(g.projectNumbered, owned),
		"projectsV2": over(g.projectPage, owned),
		"repository": func(args *arguments) any { return g.repositoryNamed(a.login + "/" + args.text("name")) },
		"teams":      none("Team"),
	}}
}

// introspect lists the fields that the sandbox serves, for the types whose
// features gh probes.
func (g *graph) introspect(typeName string) any {
	blank := &issue{}
	blank.repo = g.repos[0]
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
		sample = releaseObject(&release{entity: blank.entity})
	case "WorkflowRun":
		sample = &object{}
	default:
		return notImplemented("introspection of %s", typeName)
	}
	names := filter(sortedKeys(sample.fields), func(name string) bool {
		return arrivals[name].owner != typeName || !g.version.before(arrivals[name].since)
	})
	served := convert(names, func(name string) *object { return &object{"__Field", fields{"name": name}} })
	return &object{"__Type", fields{"name": typeName, "fields": ignoring(served, "includeDeprecated")}}
}
