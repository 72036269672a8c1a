package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (g *graph) projectNumbered(all []*project, number int) any {
	if p := find(all, func(p *project) bool { return p.number == number && g.canSee(p) }); p != nil {
		return g.projectObject(p)
	}
	return notFound("Could not resolve to a ProjectV2 with the number %d.", number)
}

func (g *graph) projectPage(a *arguments, all []*project) any {
	byNumber := func(p *project) time.Time { return rank(p.number) }
	query := strings.ToLower(a.text("query"))
	if strings.Contains(query, ":") && query != "is:open" && query != "is:closed" {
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
		"CREATED_AT": func(p *project) time.Time { return p.createdAt },
		"UPDATED_AT": func(p *project) time.Time { return p.updatedAt },
	}, g.projectObject)
}

// byPosition applies the only order that fields and items have.
func byPosition[T any](a *arguments, kind string, all []T, build func(T) *object) any {
	return orderedPage(a, kind, all, timeKeys[T]{"POSITION": func(T) time.Time { return time.Time{} }}, build)
}

func (g *graph) projectObject(p *project) *object {
	path := fmt.Sprintf("/users/%s/projects/%d", p.owner.login, p.number)
	if p.owner.organization {
		path = fmt.Sprintf("/orgs/%s/projects/%d", p.owner.login, p.number)
	}
	return &object{"ProjectV2", fields{
		"id": p.nodeID, "databaseId": p.id, "number": p.number, "title": p.title, "url": g.url + path,
		"resourcePath": path,
		"closed":       p.closed, "public": !p.private, "template": false, "shortDescription": nil, "readme": nil,
		"createdAt": p.createdAt, "updatedAt": p.updatedAt, "viewerCanUpdate": p.requireWriter(g.actor) == nil,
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
		"items": func(a *arguments) any { return g.cardPage(a, p) },
	}}
}

func (g *graph) cardPage(a *arguments, p *project) any {
	matches, err := parseCardFilter(a.text("query"), p, g.now())
	if err != nil {
		return err
	}
	states := a.list("archivedStates")
	archived, current := slices.Contains(states, "ARCHIVED"),
		len(states) == 0 || slices.Contains(states, "NOT_ARCHIVED")
	cards := filter(p.cards, func(c *card) bool {
		return (c.archived && archived || !c.archived && current) && matches(c)
	})
	return byPosition(a, "ProjectV2Item", cards, g.cardObject)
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
			return convert(filter(field.choices, func(c *choice) bool { return c.endedBy(g.now()) == ended }),
				func(c *choice) *object {
					return &object{
						"ProjectV2IterationFieldIteration",
						fields{"id": c.id, "title": c.name, "startDate": c.start.Format(
							time.DateOnly), "duration": c.days},
					}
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
	var kind string
	content := lazily(g.issueObject, c.content)
	switch {
	case c.redactedFor(g.actor):
		kind = "REDACTED"
	case c.content == nil:
		kind, content = "DRAFT_ISSUE", lazily(draftObject, c)
	case c.content.pull != nil:
		kind = "PULL_REQUEST"
	default:
		kind = "ISSUE"
	}
	return &object{"ProjectV2Item", fields{
		"id": c.nodeID, "databaseId": c.id, "fullDatabaseId": strconv.FormatInt(c.id, 10), "type": kind,
		"isArchived": c.archived, "createdAt": c.createdAt, "updatedAt": c.updatedAt,
		"project":          lazily(g.projectObject, c.project),
		"content":          content,
		"fieldValueByName": func(a *arguments) any { return g.valueObject(c, c.project.field(a.text("name"))) },
		"fieldValues": func(a *arguments) any {
			values := convert(c.project.fields, func(field *projectField) *object { return g.valueObject(c, field) })
			return byPosition(a, "ProjectV2ItemFieldValue", without(values, nil), itself)
		},
	}}
}

func draftObject(c *card) *object {
	return &object{"DraftIssue", fields{
		"id": "DI" + strings.TrimPrefix(c.nodeID, "PVTI"), "title": c.draft, "body": "",
		"createdAt": c.createdAt, "updatedAt": c.createdAt, "assignees": none("User"),
	}}
}

// valueObject is a card's value in one column, or null.
func (g *graph) valueObject(c *card, field *projectField) *object {
	if field == nil || c.redactedFor(g.actor) {
		return nil
	}
	o := g.builtInValue(c, field.dataType)
	if value, ok := c.values[field]; ok {
		picked := value.choice
		o = &object{"ProjectV2ItemFieldSingleSelectValue", fields{"name": picked.name, "optionId": picked.id}}
		if field.dataType == iterationField {
			o = &object{"ProjectV2ItemFieldIterationValue", fields{
				"title": picked.name, "iterationId": picked.id, "startDate": picked.start.Format(time.DateOnly),
				"duration": picked.days,
			}}
		}
		maps.Copy(o.fields, fields{"updatedAt": value.updatedAt, "creator": lazily(g.actorObject, value.creator)})
	}
	if o != nil {
		o.fields["field"] = lazily(g.fieldObject, field)
	}
	return o
}

// builtInValue is a column that mirrors the card's content.
func (g *graph) builtInValue(c *card, dataType string) *object {
	i := c.content
	switch {
	case dataType == "TITLE" && i == nil:
		return &object{"ProjectV2ItemFieldTextValue", fields{"text": c.draft}}
	case i == nil:
	case dataType == "TITLE":
		return &object{"ProjectV2ItemFieldTextValue", fields{"text": i.title}}
	case dataType == "REPOSITORY":
		return &object{"ProjectV2ItemFieldRepositoryValue", fields{"repository": lazily(g.repositoryObject, i.repo)}}
	case dataType == "MILESTONE" && i.milestone != nil:
		return &object{"ProjectV2ItemFieldMilestoneValue", fields{"milestone": lazily(g.milestoneObject, i.milestone)}}
	case dataType == "LABELS" && len(i.labels) > 0:
		return &object{"ProjectV2ItemFieldLabelValue", fields{"labels": paged("Label", i.labels, labelObject)}}
	case dataType == "ASSIGNEES" && len(i.assignees) > 0:
		return &object{
			"ProjectV2ItemFieldUserValue", fields{"users": paged("User", filter(i.assignees, isPerson), g.actorObject)},
		}
	}
	return nil
}
