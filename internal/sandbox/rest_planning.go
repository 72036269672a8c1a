package sandbox

import (
	"cmp"
	"net/http"
	"strings"
	"time"
)

var planningRoutes = []route{
	{"GET R/labels", roleRead, func(c *restCall) any { return listed(c, c.repo.labels, labelJSON) }},
	{"GET R/labels/{name...}", roleRead, func(c *restCall) any { return labelJSON(c.repo.label(c.params["name"])) }},
	{"POST R/labels", roleWrite, withBody(postLabel)},
	{"GET R/milestones", roleRead, listMilestones},
	{"GET R/milestones/{milestone}", roleRead, func(c *restCall) any { return milestoneJSON(c.milestone) }},
	{"POST R/milestones", roleWrite, saveMilestone},
	{"PATCH R/milestones/{milestone}", roleWrite, saveMilestone},
}

func labelJSON(l *label) fields {
	if l == nil {
		return nil
	}
	return l.json(fields{"name": l.name, "color": l.color, "description": l.description})
}

func postLabel(c *restCall, asked struct{ Name, Color, Description string }) any {
	if asked.Name == "" || c.repo.label(asked.Name) != nil {
		return unprocessable("name is blank or already exists")
	}
	l := c.labelNamed(c.repo, asked.Name)
	l.color, l.description = cmp.Or(asked.Color, l.color), asked.Description
	return created(labelJSON(l))
}

func (m *milestone) restState() string { return strings.ToLower(string(m.state)) }

func milestoneJSON(m *milestone) fields {
	if m == nil {
		return nil
	}
	return m.json(fields{
		"number": m.number, "title": m.title, "description": m.description, "state": m.restState(),
		"due_on": orNull(m.dueOn), "created_at": m.createdAt,
	})
}

func milestoneDue(m *milestone) time.Time { return m.dueOn }

func listMilestones(c *restCall) any {
	state, direction := c.choice("state", "open", "closed", "all"), c.choice("direction", "asc", "desc")
	if !isOneOf(c.option("sort"), "", "due_on") {
		return notImplemented("sorting milestones by %s", c.option("sort"))
	}
	matching := filter(c.repo.milestones, func(m *milestone) bool { return isOneOf(state, "all", m.restState()) })
	return listed(c, sortedByTime(matching, milestoneDue, direction == "desc"), milestoneJSON)
}

// saveMilestone lays the request over the milestone of the path, or over a new one.
func saveMilestone(c *restCall) any {
	m, status := cmp.Or(c.milestone, &milestone{state: stateOpen}), http.StatusOK
	asked := struct {
		Title, Description, State string
		DueOn                     *time.Time `json:"due_on"` // null clears it
	}{m.title, m.description, m.restState(), new(m.dueOn)}
	switch err := c.decode(&asked); {
	case err != nil:
		return err
	case asked.Title == "" || !isOneOf(c.repo.milestoneTitled(asked.Title), nil, m):
		return unprocessable("title is blank or already exists")
	case !isOneOf(asked.State, "open", "closed"):
		return unprocessable("state must be open or closed")
	case c.milestone == nil:
		m, status = c.milestoneNamed(c.repo, asked.Title), http.StatusCreated
	}
	m.title, m.description, m.state = asked.Title, asked.Description, itemState(strings.ToUpper(asked.State))
	m.dueOn = cmp.Or(asked.DueOn, &time.Time{}).UTC().Truncate(time.Second)
	return jsonReply(status, milestoneJSON(m))
}
