package sandbox

import "cmp"

func (g *graph) projectMutations() map[string]mutation {
	archive := func(archived bool) mutation {
		return g.onCard("", func(c *card, _ *arguments) any {
			c.archived = archived
			c.touch(g.at)
			return fields{"item": g.cardObject(c)}
		})
	}
	return map[string]mutation{
		"addProjectV2ItemById": onNode(g, "projectId contentId", func(p *project, input *arguments) any {
			content, err := lookup[*issue](g, input.text("contentId"))
			if err = cmp.Or(p.requireWriter(g.actor), err); err != nil {
				return err
			}
			return fields{"item": g.cardObject(g.addCard(p, content))}
		}),
		"archiveProjectV2Item":   archive(true),
		"unarchiveProjectV2Item": archive(false),
		"deleteProjectV2Item": g.onCard("", func(c *card, _ *arguments) any {
			g.deleteCard(c)
			return fields{"deletedItemId": c.nodeID}
		}),
		"updateProjectV2ItemFieldValue": g.onValue("value", g.setValue),
		"clearProjectV2ItemFieldValue": g.onValue("", func(c *card, field *projectField, _ *arguments) error {
			delete(c.values, field)
			return nil
		}),
	}
}

func (g *graph) onCard(keys string, change func(*card, *arguments) any) mutation {
	return onNode(g, "projectId itemId "+keys, func(p *project, input *arguments) any {
		c, err := lookup[*card](g, input.text("itemId"))
		if err = cmp.Or(p.requireWriter(g.actor), err); err != nil {
			return err
		}
		if c.project != p {
			return unprocessable("The item does not exist in the project")
		}
		return change(c, input)
	})
}

func (g *graph) onValue(keys string, change func(*card, *projectField, *arguments) error) mutation {
	return g.onCard("fieldId "+keys, func(c *card, input *arguments) any {
		field, err := lookup[*projectField](g, input.text("fieldId"))
		switch {
		case err != nil || field.project != c.project:
			return noSuchNode(input.text("fieldId"))
		case !isOneOf(field.dataType, singleSelectField, iterationField):
			return unprocessable("The field of type %s is currently not supported.", field.dataType)
		case c.archived:
			return unprocessable("The item is archived and cannot be updated")
		}
		if err := change(c, field, input); err != nil {
			return err
		}
		c.touch(g.at)
		return fields{"projectV2Item": g.cardObject(c)}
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
	c.values[field] = fieldValue{picked, g.actor, g.at}
	return nil
}
