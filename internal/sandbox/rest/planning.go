package rest

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

var planningRoutes = routes{
	hub.RoleRead: {
		"GET R/labels":                 func(c *call) any { return listed(c, c.repo.Labels, labelJSON) },
		"GET R/labels/{name...}":       func(c *call) any { return labelJSON(c.repo.Label(c.params["name"])) },
		"GET R/milestones":             listMilestones,
		"GET R/milestones/{milestone}": func(c *call) any { return milestoneJSON(c.milestone) },
	},
	hub.RoleWrite: {
		"POST R/labels":                  withBody(postLabel),
		"POST R/milestones":              saveMilestone,
		"PATCH R/milestones/{milestone}": saveMilestone,
	},
}

func labelJSON(l *hub.Label) fields {
	if l == nil {
		return nil
	}
	return nodeJSON(l, fields{"name": l.Name, "color": l.Color, "description": l.Description})
}

func postLabel(c *call, asked struct{ Name, Color, Description string }) any {
	if asked.Name == "" || c.repo.Label(asked.Name) != nil {
		return hub.Unprocessable("name is blank or already exists")
	}
	l := c.repo.LabelNamed(c.Act, asked.Name)
	l.Color, l.Description = cmp.Or(asked.Color, l.Color), asked.Description
	return created(labelJSON(l))
}

func milestoneJSON(m *hub.Milestone) fields {
	if m == nil {
		return nil
	}
	return nodeJSON(m, fields{
		"number": m.Number, "title": m.Title, "description": m.Description, "state": m.RESTState(),
		"due_on": wire.OrNull(m.DueOn), "created_at": m.CreatedAt,
	})
}

func listMilestones(c *call) any {
	state, direction := c.choice("state", "open", "closed", "all"), c.choice("direction", "asc", "desc")
	if !lists.IsOneOf(c.option("sort"), "", "due_on") {
		return hub.NotImplemented("sorting milestones by %s", c.option("sort"))
	}
	matching := lists.Filter(c.repo.Milestones, func(m *hub.Milestone) bool {
		return lists.IsOneOf(state, "all", m.RESTState())
	})
	return listed(c, lists.SortedByTime(matching, hub.MilestoneDue, direction == "desc"), milestoneJSON)
}

// saveMilestone lays the request over the milestone of the path, or over a new one.
func saveMilestone(c *call) any {
	m, status := cmp.Or(c.milestone, &hub.Milestone{State: hub.Open}), http.StatusOK
	asked := struct {
		Title, Description, State string
		DueOn                     *time.Time `json:"due_on"` // null clears it
	}{m.Title, m.Description, m.RESTState(), new(m.DueOn)}
	switch err := c.Decode(&asked); {
	case err != nil:
		return err
	case asked.Title == "" || !lists.IsOneOf(c.repo.MilestoneTitled(asked.Title), nil, m):
		return hub.Unprocessable("title is blank or already exists")
	case !lists.IsOneOf(asked.State, "open", "closed"):
		return hub.Unprocessable("state must be open or closed")
	case c.milestone == nil:
		m, status = c.repo.MilestoneNamed(c.Act, asked.Title), http.StatusCreated
	}
	m.Title, m.Description, m.State = asked.Title, asked.Description, hub.State(strings.ToUpper(asked.State))
	m.DueOn = cmp.Or(asked.DueOn, &time.Time{}).UTC().Truncate(time.Second)
	return wire.JSON(status, milestoneJSON(m))
}
