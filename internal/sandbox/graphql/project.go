package graphql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
)

func (g *graph) projectNumbered(a *arguments, all []*hub.Project) any {
	number := a.number("number")
	if p := lists.Find(all, func(p *hub.Project) bool { return p.Number == number && g.CanSee(p) }); p != nil {
		return p
	}
	return hub.NotFound("Could not resolve to a ProjectV2 with the number %d.", number)
}

func (g *graph) projectPage(a *arguments, all []*hub.Project) any {
	byNumber := func(p *hub.Project) time.Time { return hub.NumberAsTime(p.Number) }
	query := strings.ToLower(a.text("query"))
	if strings.Contains(query, ":") && !lists.IsOneOf(query, "is:open", "is:closed") {
		return hub.NotImplemented("the project search %q", query)
	}
	visible := lists.Filter(all, func(p *hub.Project) bool {
		return g.CanSee(p) && (query == "is:open" && !p.Closed || query == "is:closed" && p.Closed ||
			strings.Contains(strings.ToLower(p.Title), query))
	})
	if !a.has("orderBy") {
		visible = lists.SortedByTime(visible, byNumber, true)
	}
	byTitle := slices.Sorted(slices.Values(lists.Map(visible, func(p *hub.Project) string { return p.Title })))
	return orderedPage(a, "ProjectV2", visible, timeKeys[*hub.Project]{
		"NUMBER":     byNumber,
		"TITLE":      func(p *hub.Project) time.Time { return hub.NumberAsTime(slices.Index(byTitle, p.Title)) },
		"CREATED_AT": hub.CreatedAt[*hub.Project],
		"UPDATED_AT": hub.UpdatedAt[*hub.Project],
	})
}

// byPosition applies the only order that fields and items have.
func byPosition[T any](a *arguments, kind string, all []T) any {
	return orderedPage(a, kind, all, timeKeys[T]{"POSITION": func(T) time.Time { return time.Time{} }})
}

func (g *graph) projectObject(p *hub.Project) *object {
	owners := "users"
	if p.Owner.Organization {
		owners = "orgs"
	}
	path := fmt.Sprintf("/%s/%s/projects/%d", owners, p.Owner.Login, p.Number)
	return nodeObject(p, "ProjectV2", fields{
		"databaseId": p.ID, "number": p.Number, "title": p.Title, "url": g.BaseURL + path,
		"resourcePath": path,
		"closed":       p.Closed, "public": !p.Private, "template": false, "shortDescription": nil, "readme": nil,
		"updatedAt": p.UpdatedAt, "viewerCanUpdate": p.RequireWriter(g.Actor) == nil,
		"owner": p.Owner,
		"fields": func(a *arguments) any {
			return byPosition(a, "ProjectV2FieldConfiguration", p.Fields)
		},
		"field": func(a *arguments) any {
			if field := p.Field(a.text("name")); field != nil {
				return field
			}
			return hub.NotFound("Could not resolve to a Unions::ProjectV2FieldConfiguration with the name %s",
				a.text("name"))
		},
		"items": over(g.cardPage, p),
	})
}

func (g *graph) cardPage(a *arguments, p *hub.Project) any {
	matches, err := parseCardFilter(a.text("query"), p, g.At)
	if err != nil {
		return err
	}
	archived := slices.Contains(a.list("archivedStates"), "ARCHIVED")
	current := a.admits("archivedStates")("NOT_ARCHIVED")
	return byPosition(a, "ProjectV2Item", lists.Filter(p.Cards, func(c *hub.Card) bool {
		return (c.Archived && archived || !c.Archived && current) && matches(c)
	}))
}

func (g *graph) fieldObject(field *hub.ProjectField) *object {
	f := fields{
		"id": field.NodeID, "databaseId": field.ID, "name": field.Name, "dataType": field.DataType,
		"isIssueField": false, "issueField": nil,
	}
	switch field.DataType {
	case hub.SingleSelectField:
		f["options"] = func(a *arguments) any {
			isWanted := a.admits("names")
			return lists.Map(lists.Filter(field.Choices, func(c *hub.Choice) bool { return isWanted(c.Name) }),
				func(c *hub.Choice) *object {
					return &object{
						"ProjectV2SingleSelectFieldOption",
						fields{"id": c.ID, "name": c.Name, "description": "", "color": "GRAY"},
					}
				})
		}
		return &object{"ProjectV2SingleSelectField", f}
	case hub.IterationField:
		iterations := func(ended bool) []*object {
			return lists.Map(lists.Filter(field.Choices, func(c *hub.Choice) bool { return c.EndedBy(g.At) == ended }),
				func(c *hub.Choice) *object {
					return &object{"ProjectV2IterationFieldIteration", iterationFields(c, "id")}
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

func (g *graph) cardObject(c *hub.Card) *object {
	kind, content := "ISSUE", any(c.Content)
	switch {
	case c.RedactedFor(g.Actor):
		kind = "REDACTED"
	case c.Content == nil:
		kind, content = "DRAFT_ISSUE", draftObject(c)
	case c.Content.Pull != nil:
		kind = "PULL_REQUEST"
	}
	return nodeObject(c, "ProjectV2Item", fields{
		"databaseId": c.ID, "fullDatabaseId": fmt.Sprint(c.ID), "type": kind,
		"isArchived": c.Archived, "updatedAt": c.UpdatedAt,
		"project":          c.Project,
		"content":          content,
		"fieldValueByName": func(a *arguments) any { return g.valueObject(c, c.Project.Field(a.text("name"))) },
		"fieldValues": func(a *arguments) any {
			values := lists.Map(c.Project.Fields, func(field *hub.ProjectField) *object {
				return g.valueObject(c, field)
			})
			return byPosition(a, "ProjectV2ItemFieldValue", lists.Without(values, nil))
		},
	})
}

func draftObject(c *hub.Card) *object {
	return &object{"DraftIssue", fields{
		"id": "DI" + strings.TrimPrefix(c.NodeID, "PVTI"), "title": c.Draft, "body": "",
		"createdAt": c.CreatedAt, "updatedAt": c.CreatedAt, "assignees": none("User"),
	}}
}

func iterationFields(c *hub.Choice, idKey string) fields {
	return fields{idKey: c.ID, "title": c.Name, "startDate": c.Start.Format(time.DateOnly), "duration": c.Days}
}

// valueObject is a card's value in one column, or null.
func (g *graph) valueObject(c *hub.Card, field *hub.ProjectField) *object {
	if field == nil || c.RedactedFor(g.Actor) {
		return nil
	}
	shown := func(kind string, f fields) *object {
		f["field"] = field
		return &object{"ProjectV2ItemField" + kind + "Value", f}
	}
	if value, ok := c.Values[field]; ok {
		f := fields{"updatedAt": value.UpdatedAt, "creator": value.Creator}
		if field.DataType == hub.IterationField {
			return shown("Iteration", f.With(iterationFields(value.Choice, "iterationId")))
		}
		return shown("SingleSelect", f.With(fields{"name": value.Choice.Name, "optionId": value.Choice.ID}))
	}
	// The other columns mirror the card's content.
	switch i, column := c.Content, field.DataType; {
	case column == "TITLE" && i == nil:
		return shown("Text", fields{"text": c.Draft})
	case i == nil:
	case column == "TITLE":
		return shown("Text", fields{"text": i.Title})
	case column == "REPOSITORY":
		return shown("Repository", fields{"repository": i.Repo})
	case column == "MILESTONE" && i.Milestone != nil:
		return shown("Milestone", fields{"milestone": i.Milestone})
	case column == "LABELS" && len(i.Labels) > 0:
		return shown("Label", fields{"labels": paged("Label", i.Labels)})
	case column == "ASSIGNEES" && len(i.Assignees) > 0:
		return shown("User", fields{"users": users(i.Assignees)})
	}
	return nil
}

func (g *graph) projectMutations() map[string]mutation {
	archive := func(archived bool) mutation {
		return g.onCard("", func(c *hub.Card, _ *arguments) any {
			c.Archived = archived
			c.Touch(g.At)
			return fields{"item": c}
		})
	}
	return map[string]mutation{
		"addProjectV2ItemById": onNode(g, "projectId contentId", func(p *hub.Project, input *arguments) any {
			content, err := lookup[*hub.Issue](g, input.text("contentId"))
			if err = cmp.Or(p.RequireWriter(g.Actor), err); err != nil {
				return err
			}
			return fields{"item": p.AddCard(g.Act, content)}
		}),
		"archiveProjectV2Item":   archive(true),
		"unarchiveProjectV2Item": archive(false),
		"deleteProjectV2Item": g.onCard("", func(c *hub.Card, _ *arguments) any {
			c.DeleteCard(g.Act)
			return fields{"deletedItemId": c.NodeID}
		}),
		"updateProjectV2ItemFieldValue": g.onValue("value", g.setValue),
		"clearProjectV2ItemFieldValue": g.onValue("", func(c *hub.Card, field *hub.ProjectField, _ *arguments) error {
			delete(c.Values, field)
			return nil
		}),
	}
}

func (g *graph) onCard(keys string, change func(*hub.Card, *arguments) any) mutation {
	return onNode(g, "projectId itemId "+keys, func(p *hub.Project, input *arguments) any {
		c, err := lookup[*hub.Card](g, input.text("itemId"))
		if err = cmp.Or(p.RequireWriter(g.Actor), err); err != nil {
			return err
		}
		if c.Project != p {
			return hub.Unprocessable("The item does not exist in the project")
		}
		return change(c, input)
	})
}

func (g *graph) onValue(keys string, change func(*hub.Card, *hub.ProjectField, *arguments) error) mutation {
	return g.onCard("fieldId "+keys, func(c *hub.Card, input *arguments) any {
		field, err := lookup[*hub.ProjectField](g, input.text("fieldId"))
		switch {
		case err != nil || field.Project != c.Project:
			return noSuchNode(input.text("fieldId"))
		case !lists.IsOneOf(field.DataType, hub.SingleSelectField, hub.IterationField):
			return hub.Unprocessable("The field of type %s is currently not supported.", field.DataType)
		case c.Archived:
			return hub.Unprocessable("The item is archived and cannot be updated")
		}
		if err := change(c, field, input); err != nil {
			return err
		}
		c.Touch(g.At)
		return fields{"projectV2Item": c}
	})
}

func (g *graph) setValue(c *hub.Card, field *hub.ProjectField, input *arguments) error {
	key, noun := "singleSelectOptionId", "single select option"
	if field.DataType == hub.IterationField {
		key, noun = "iterationId", "iteration"
	}
	value := input.input("value")
	id := value.text(key)
	picked := lists.Find(field.Choices, func(c *hub.Choice) bool { return c.ID == id })
	if picked == nil || value.unread() != "" {
		return hub.Unprocessable("The %s Id does not belong to the field", noun)
	}
	c.Values[field] = hub.FieldValue{Choice: picked, Creator: g.Actor, UpdatedAt: g.At}
	return nil
}
