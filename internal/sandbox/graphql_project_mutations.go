package sandbox

func (g *graph) projectMutations() map[string]mutation {
	archive := func(archived bool) mutation {
		return g.onCard("", func(c *card, _ *arguments) (fields, error) {
			c.archived = archived
			c.touch(g.now())
			return fields{"item": g.cardObject(c)}, nil
		})
	}
	return map[string]mutation{
		"addProjectV2ItemById": g.onProject("contentId", func(p *project, input *arguments) (fields, error) {
			content, err := lookup[*issue](g, input.text("contentId"))
			if err != nil {
				return nil, err
			}
			return fields{"item": g.cardObject(g.addCard(p, content))}, nil
		}),
		"archiveProjectV2Item":   archive(true),
		"unarchiveProjectV2Item": archive(false),
		"deleteProjectV2Item": g.onCard("", func(c *card, _ *arguments) (fields, error) {
			g.deleteCard(c)
			return fields{"deletedItemId": c.nodeID}, nil
		}),
		"updateProjectV2ItemFieldValue": g.onValue("value", g.setValue),
		"clearProjectV2ItemFieldValue": g.onValue("", func(c *card, field *projectField, _ *arguments) error {
			delete(c.values, field)
			return nil
		}),
	}
}

func (g *graph) onProject(keys string, change func(*project, *arguments) (fields, error)) mutation {
	return mutation{"projectId " + keys, func(input *arguments) (fields, error) {
		p, err := lookup[*project](g, input.text("projectId"))
		if err != nil {
			return nil, err
		}
		if err := p.requireWriter(g.actor); err != nil {
			return nil, err
		}
		return change(p, input)
	}}
}

func (g *graph) onCard(keys string, change func(*card, *arguments) (fields, error)) mutation {
	return g.onProject("itemId "+keys, func(p *project, input *arguments) (fields, error) {
		c, err := lookup[*card](g, input.text("itemId"))
		if err != nil {
			return nil, err
		}
		if c.project != p {
			return nil, unprocessable("The item does not exist in the project")
		}
		return change(c, input)
	})
}

func (g *graph) onValue(keys string, change func(*card, *projectField, *arguments) error) mutation {
	return g.onCard("fieldId "+keys, func(c *card, input *arguments) (fields, error) {
		field := find(c.project.fields, func(f *projectField) bool { return f.nodeID == input.text("fieldId") })
		switch {
		case field == nil:
			return nil, notFound("Could not resolve to a node with the global id of '%s'", input.text("fieldId"))
		case field.dataType != singleSelectField && field.dataType != iterationField:
			return nil, unprocessable("The field of type %s is currently not supported.", field.dataType)
		case c.archived:
			return nil, unprocessable("The item is archived and cannot be updated")
		}
		if err := change(c, field, input); err != nil {
			return nil, err
		}
		c.touch(g.now())
		return fields{"projectV2Item": g.cardObject(c)}, nil
	})
}

func (g *graph) setValue(c *card, field *projectField, input *arguments) error {
	key, noun := "singleSelectOptionId", "single select option"
	if field.dataType == iterationField {
		key, noun = "iterationId", "iteration"
	}
	value := input.input("value")
	id := value.text(key)
	picked := find(field.choices, func(c *choice) bool { return c.id == id })
	if picked == nil || value.unread() != "" {
		return unprocessable("The %s Id does not belong to the field", noun)
	}
	c.values[field] = fieldValue{picked, g.actor, g.now()}
	return nil
}
