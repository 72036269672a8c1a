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

func (by act) insertCard(p *project, c *card) *card {
	c.project, c.values = p, map[*projectField]fieldValue{}
	if c.content != nil {
		add(&c.content.cards, c)
	}
	insert(by, nil, &p.cards, "PVTI", c).touch(by.at)
	return c
}

// addCard returns the card that content already has on the board, if any.
func (by act) addCard(p *project, content *issue) *card {
	if existing := find(content.cards, func(c *card) bool { return c.project == p }); existing != nil {
		return existing
	}
	return by.insertCard(p, &card{content: content})
}

func (by act) deleteCard(c *card) {
	remove(&c.project.cards, c)
	if c.content != nil {
		remove(&c.content.cards, c)
	}
	delete(by.nodes, c.nodeID)
	c.touch(by.at)
}

func (c *card) touch(at time.Time) { c.updatedAt, c.project.updatedAt = at, at }

func (c *choice) endedBy(now time.Time) bool { return !now.Before(c.start.AddDate(0, 0, c.days)) }
