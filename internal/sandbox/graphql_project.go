package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

func (g *graph) projectNumbered(a *arguments, all []*project) any {
	number := a.number("number")
	if p := find(all, func(p *project) bool { return p.number == number && g.canSee(p) }); p != nil {
		return g.projectObject(p)
	}
	return notFound("Could not resolve to a ProjectV2 with the number %d.", number)
}

func (g *graph) projectPage(a *arguments, all []*project) any {
	byNumber := func(p *project) time.Time { return rank(p.number) }
	query := strings.ToLower(a.text("query"))
	if strings.Contains(query, ":") && !isOneOf(query, "is:open", "is:closed") {
		return notImplemented("the project search %q", query)
	}
	visible := filter(all, func(p *project) bool {
		return g.canSee(p) && (query == "is:open" && !p.closed || query == "is:closed" && p.closed ||
			strings.Contains(strings.ToLower(p.title), query))
	})
	if !a.has("orderBy") {
		visible = sortedByTime(visible, byNumber, true)
	}
	byTitle := slices.Sorted(slices.Values(convert(visible, func(p *project) string { return p.title })))
	return orderedPage(a, "ProjectV2", visible, timeKeys[*project]{
		"NUMBER":     byNumber,
		"TITLE":      func(p *project) time.Time { return rank(slices.Index(byTitle, p.title)) },
		"CREATED_AT": createdAt[*project],
		"UPDATED_AT": updatedAt[*project],
	}, g.projectObject)
}

// byPosition applies the only order that fields and items have.
func byPosition[T any](a *arguments, kind string, all []T, build func(T) *object) any {
	return orderedPage(a, kind, all, timeKeys[T]{"POSITION": func(T) time.Time { return time.Time{} }}, build)
}

func (g *graph) projectObject(p *project) *object {
	owners := "users"
	if p.owner.organization {
		owners = "orgs"
	}
	path := fmt.Sprintf("/%s/%s/projects/%d", owners, p.owner.login, p.number)
	return p.object("ProjectV2", fields{
		"databaseId": p.id, "number": p.number, "title": p.title, "url": g.url + path,
		"resourcePath": path,
		"closed":       p.closed, "public": !p.private, "template": false, "shortDescription": nil, "readme": nil,
		"updatedAt": p.updatedAt, "viewerCanUpdate": p.requireWriter(g.actor) == nil,
		"owner": lazily(g.actorObject, p.owner),
		"fields": func(a *arguments) any {
			return byPosition(a, "ProjectV2FieldConfiguration", p.fields, g.fieldObject)
		},
		"field": func(a *arguments) any {
			if field := p.field(a.text("name")); field != nil {
				return g.fieldObject(field)
			}
			return notFound("Could not resolve to a Unions::ProjectV2FieldConfiguration with the name %s",
				a.text("name"))
		},
		"items": over(g.cardPage, p),
	})
}

func (g *graph) cardPage(a *arguments, p *project) any {
	matches, err := parseCardFilter(a.text("query"), p, g.at)
	if err != nil {
		return err
	}
	archived := slices.Contains(a.list("archivedStates"), "ARCHIVED")
	current := a.admits("archivedStates")("NOT_ARCHIVED")
	return byPosition(a, "ProjectV2Item", filter(p.cards, func(c *card) bool {
		return (c.archived && archived || !c.archived && current) && matches(c)
	}), g.cardObject)
}

func (g *graph) fieldObject(field *projectField) *object {
	f := fields{
		"id": field.nodeID, "databaseId": field.id, "name": field.name, "dataType": field.dataType,
		"isIssueField": false, "issueField": nil,
	}
	switch field.dataType {
	case singleSelectField:
		f["options"] = func(a *arguments) any {
			isWanted := a.admits("names")
			return convert(filter(field.choices, func(c *choice) bool { return isWanted(c.name) }),
				func(c *choice) *object {
					return &object{
						"ProjectV2SingleSelectFieldOption",
						fields{"id": c.id, "name": c.name, "description": "", "color": "GRAY"},
					}
				})
		}
		return &object{"ProjectV2SingleSelectField", f}
	case iterationField:
		iterations := func(ended bool) []*object {
			return convert(filter(field.choices, func(c *choice) bool { return c.endedBy(g.at) == ended }),
				func(c *choice) *object {
					return &object{"ProjectV2IterationFieldIteration", c.iterationFields("id")}
				})
		}
		f["configuration"] = &object{
			"ProjectV2IterationFieldConfiguration",
			fields{"iterations": iterations(false), "completedIterations": iterations(true)},
		}
		return &object{"ProjectV2IterationField", f}
	}
	return &object{"ProjectV2Field", f}
}

func (g *graph) cardObject(c *card) *object {
	kind, content := "ISSUE", lazily(g.issueObject, c.content)
	switch {
	case c.redactedFor(g.actor):
		kind = "REDACTED"
	case c.content == nil:
		kind, content = "DRAFT_ISSUE", lazily(draftObject, c)
	case c.content.pull != nil:
		kind = "PULL_REQUEST"
	}
	return c.object("ProjectV2Item", fields{
		"databaseId": c.id, "fullDatabaseId": fmt.Sprint(c.id), "type": kind,
		"isArchived": c.archived, "updatedAt": c.updatedAt,
		"project":          lazily(g.projectObject, c.project),
		"content":          content,
		"fieldValueByName": func(a *arguments) any { return g.valueObject(c, c.project.field(a.text("name"))) },
		"fieldValues": func(a *arguments) any {
			values := convert(c.project.fields, func(field *projectField) *object { return g.valueObject(c, field) })
			return byPosition(a, "ProjectV2ItemFieldValue", without(values, nil), itself)
		},
	})
}

func draftObject(c *card) *object {
	return &object{"DraftIssue", fields{
		"id": "DI" + strings.TrimPrefix(c.nodeID, "PVTI"), "title": c.draft, "body": "",
		"createdAt": c.createdAt, "updatedAt": c.createdAt, "assignees": none("User"),
	}}
}

func (c *choice) iterationFields(idKey string) fields {
	return fields{idKey: c.id, "title": c.name, "startDate": c.start.Format(time.DateOnly), "duration": c.days}
}

// valueObject is a card's value in one column, or null.
func (g *graph) valueObject(c *card, field *projectField) *object {
	if field == nil || c.redactedFor(g.actor) {
		return nil
	}
	shown := func(kind string, f fields) *object {
		f["field"] = lazily(g.fieldObject, field)
		return &object{"ProjectV2ItemField" + kind + "Value", f}
	}
	if value, ok := c.values[field]; ok {
		f := fields{"updatedAt": value.updatedAt, "creator": lazily(g.actorObject, value.creator)}
		if field.dataType == iterationField {
			return shown("Iteration", f.with(value.choice.iterationFields("iterationId")))
		}
		return shown("SingleSelect", f.with(fields{"name": value.choice.name, "optionId": value.choice.id}))
	}
	// The other columns mirror the card's content.
	switch i, column := c.content, field.dataType; {
	case column == "TITLE" && i == nil:
		return shown("Text", fields{"text": c.draft})
	case i == nil:
	case column == "TITLE":
		return shown("Text", fields{"text": i.title})
	case column == "REPOSITORY":
		return shown("Repository", fields{"repository": lazily(g.repositoryObject, i.repo)})
	case column == "MILESTONE" && i.milestone != nil:
		return shown("Milestone", fields{"milestone": g.milestoneObject(i.milestone)})
	case column == "LABELS" && len(i.labels) > 0:
		return shown("Label", fields{"labels": paged("Label", i.labels, labelObject)})
	case column == "ASSIGNEES" && len(i.assignees) > 0:
		return shown("User", fields{"users": g.users(i.assignees)})
	}
	return nil
}
