package sandbox

import "time"

func (p *project) field(name string) *projectField {
	return find(p.fields, func(f *projectField) bool { return f.name == name })
}

func (p *project) requireWriter(a *account) error {
	if a.role < roleWrite {
		return forbidden("%s does not have the correct permissions to change this project.", a.login)
	}
	return nil
}

func (h *hub) insertCard(p *project, c *card, at time.Time) *card {
	c.entity, c.project, c.createdAt = h.register("PVTI", c), p, at
	c.values = map[*projectField]fieldValue{}
	p.cards = append(p.cards, c)
	if c.content != nil {
		c.content.cards = append(c.content.cards, c)
	}
	c.touch(at)
	return c
}

// addCard returns the card that content already has on the board, if any.
func (h *hub) addCard(p *project, content *issue) *card {
	if existing := find(content.cards, func(c *card) bool { return c.project == p }); existing != nil {
		return existing
	}
	return h.insertCard(p, &card{content: content}, h.now())
}

func (h *hub) deleteCard(c *card) {
	c.project.cards = without(c.project.cards, c)
	if c.content != nil {
		c.content.cards = without(c.content.cards, c)
	}
	delete(h.nodes, c.nodeID)
	c.touch(h.now())
}

func (c *card) touch(at time.Time) { c.updatedAt, c.project.updatedAt = at, at }

func (c *choice) endedBy(now time.Time) bool { return !now.Before(c.start.AddDate(0, 0, c.days)) }
