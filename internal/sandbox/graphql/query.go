package graphql

import (
	"cmp"
	"regexp"
	"strconv"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// graph presents the hub as GraphQL objects, as one account may see them.
type graph struct{ *wire.Request }

func (g *graph) queryRoot(price cost, quota *wire.Window) *object {
	return &object{"Query", fields{
		"viewer": func() any {
			// The viewer is typed as a user even for an App.
			viewer := g.actorObject(g.Actor)
			viewer.typeName, viewer.Fields["login"] = "User", g.Actor.RESTLogin()
			return viewer
		},
		"node":  func(a *arguments) any { return g.node(a.text("id")) },
		"nodes": func(a *arguments) any { return lists.Map(a.list("ids"), g.node) },
		"repository": func(a *arguments) any {
			a.ignore("followRenames")
			return g.repositoryNamed(a.text("owner") + "/" + a.text("name"))
		},
		"repositoryOwner": func(a *arguments) any { return g.owner(a.text("login")) },
		"user":            g.ownerOfType("a", "User"),
		"organization":    g.ownerOfType("an", "Organization"),
		"rateLimit": &object{"RateLimit", fields{
			"cost": price.points(), "nodeCount": price.nodes,
			"limit": quota.Limit, "used": quota.Used, "remaining": quota.Remaining(), "resetAt": quota.Reset,
		}},
		"resource": func(a *arguments) any { return g.issueAt(a.text("url")) },
		"__type":   func(a *arguments) any { return g.introspect(a.text("name")) },
	}}
}

func (g *graph) owner(login string) *hub.Account {
	if a := g.Accounts[worldfile.AccountKey(login)]; a != nil && !a.Bot {
		return a
	}
	return nil
}

func (g *graph) ownerOfType(article, typeName string) resolver {
	return func(a *arguments) any {
		if owner := g.owner(a.text("login")); owner != nil && owner.TypeName() == typeName {
			return owner
		}
		return hub.NotFound("Could not resolve to %s %s with the login of '%s'.", article, typeName, a.text("login"))
	}
}

func (g *graph) repositoryNamed(fullName string) any {
	if r := g.Repository(fullName); r != nil {
		return r
	}
	return hub.NotFound("Could not resolve to a Repository with the name '%s'.", fullName)
}

var issuePathPattern = regexp.MustCompile(`^https?://[^/]+/([^/]+/[^/]+)/(?:issues|pull)/(\d+)$`)

func (g *graph) issueAt(url string) any {
	match := issuePathPattern.FindStringSubmatch(url)
	if match == nil {
		return hub.NotImplemented("resources other than issues and pull requests")
	}
	number, _ := strconv.Atoi(match[2])
	if r := g.Repository(match[1]); r != nil {
		return r.ByNumber[number]
	}
	return nil
}

func noSuchNode(id string) error {
	return hub.NotFound("Could not resolve to a node with the global id of '%s'", id)
}

// lookup finds a node of the wanted type that the actor may see.
func lookup[T hub.Node](g *graph, id string) (none T, err error) {
	if found, ok := g.Nodes[id].(T); ok && g.CanSee(found) {
		return found, nil
	}
	return none, noSuchNode(id)
}

func lookupAll[T hub.Node](g *graph, ids []string) (nodes []T, err error) {
	for _, id := range ids {
		found, missing := lookup[T](g, id)
		nodes, err = append(nodes, found), cmp.Or(err, missing)
	}
	return nodes, err
}

func (g *graph) node(id string) any {
	found, err := lookup[hub.Node](g, id)
	return wire.ErrorOr(err, found)
}

// objectOf is what a field shows that holds a node of the hub. A nil one is null.
func (g *graph) objectOf(node hub.Node) any {
	switch n := node.(type) {
	case *hub.Account:
		return lazily(g.actorObject, n)
	case *hub.Repository:
		return lazily(g.repositoryObject, n)
	case *hub.Issue:
		return lazily(g.issueObject, n)
	case *hub.Comment:
		return lazily(g.commentObject, n)
	case *hub.Review:
		return lazily(g.reviewObject, n)
	case *hub.Event:
		return lazily(eventObject, n)
	case *hub.Label:
		return lazily(labelObject, n)
	case *hub.Milestone:
		return lazily(milestoneObject, n)
	case *hub.Release:
		return lazily(releaseObject, n)
	case *hub.Project:
		return lazily(g.projectObject, n)
	case *hub.ProjectField:
		return lazily(g.fieldObject, n)
	case *hub.Card:
		return lazily(g.cardObject, n)
	}
	return hub.NotImplemented("looking up the node %s", node.Common().NodeID)
}

func (g *graph) actorObject(a *hub.Account) *object {
	owned := lists.Filter(g.Projects, func(p *hub.Project) bool { return p.Owner == a })
	return &object{a.TypeName(), fields{
		"id": a.NodeID, "databaseId": a.ID, "login": a.Login, "name": nil, "url": g.BaseURL + "/" + a.Login,
		"isViewer":   a == g.Actor,
		"projectV2":  over(g.projectNumbered, owned),
		"projectsV2": over(g.projectPage, owned),
		"repository": func(args *arguments) any { return g.repositoryNamed(a.Login + "/" + args.text("name")) },
		"teams":      none("Team"),
	}}
}

// introspect lists the fields that the sandbox serves, for the types whose
// features gh probes.
func (g *graph) introspect(typeName string) any {
	blank := &hub.Issue{}
	blank.Repo = g.Repos[0]
	var sample *object
	switch typeName {
	case "Issue":
		sample = g.issueObject(blank)
	case "PullRequest":
		blank.Pull = &hub.Pull{Issue: blank}
		sample = g.issueObject(blank)
	case "Repository":
		sample = g.repositoryObject(blank.Repo)
	case "StatusCheckRollupContextConnection":
		sample, _ = g.contextPage(&arguments{}, nil).(*object)
	case "Release":
		sample = releaseObject(&hub.Release{Entity: blank.Entity})
	case "WorkflowRun":
		sample = &object{}
	default:
		return hub.NotImplemented("introspection of %s", typeName)
	}
	names := lists.Filter(lists.SortedKeys(sample.Fields), func(name string) bool {
		return arrivals[name].owner != typeName || !g.Version.Before(arrivals[name].since)
	})
	served := lists.Map(names, func(name string) *object { return &object{"__Field", fields{"name": name}} })
	return &object{"__Type", fields{"name": typeName, "fields": ignoring(served, "includeDeprecated")}}
}
