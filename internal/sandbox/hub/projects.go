package hub

import (
	"time"

	"example.com/gh-wake/internal/sandbox/lists"
)

func (p *Project) Field(name string) *ProjectField {
	return lists.Find(p.Fields, func(f *ProjectField) bool { return f.Name == name })
}

func (p *Project) RequireWriter(a *Account) error {
	if a.role < RoleWrite {
		return Forbidden("%s does not have the correct permissions to change this project.", a.Login)
	}
	return nil
}

func (p *Project) insertCard(by Act, c *Card) *Card {
	c.Project, c.Values = p, map[*ProjectField]FieldValue{}
	if c.Content != nil {
		lists.Add(&c.Content.Cards, c)
	}
	Insert(by, nil, &p.Cards, "PVTI", c).Touch(by.At)
	return c
}

// AddCard returns the card that content already has on the board, if any.
func (p *Project) AddCard(by Act, content *Issue) *Card {
	if existing := lists.Find(content.Cards, func(c *Card) bool { return c.Project == p }); existing != nil {
		return existing
	}
	return p.insertCard(by, &Card{Content: content})
}

func (c *Card) DeleteCard(by Act) {
	lists.Remove(&c.Project.Cards, c)
	if c.Content != nil {
		lists.Remove(&c.Content.Cards, c)
	}
	delete(by.Nodes, c.NodeID)
	c.Touch(by.At)
}

func (c *Card) Touch(at time.Time) { c.UpdatedAt, c.Project.UpdatedAt = at, at }

func (c *Choice) EndedBy(now time.Time) bool { return !now.Before(c.Start.AddDate(0, 0, c.Days)) }
