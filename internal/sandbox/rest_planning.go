package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

var planningRoutes = []route{
	{"GET R/labels", roleRead, func(c *restCall) (*reply, error) { return listed(c, c.repo.labels, labelAsJSON) }},
	{"GET R/labels/{name...}", roleRead, func(c *restCall) (*reply, error) {
		return foundIfAny(labelAsJSON(c.repo.label(c.params["name"])))
	}},
	{"POST R/labels", roleWrite, withBody((*restCall).postLabel)},
	{"GET R/milestones", roleRead, (*restCall).listMilestones},
	{"GET R/milestones/{number}", roleRead, func(c *restCall) (*reply, error) {
		return foundIfAny(c.milestoneJSON(c.askedMilestone()))
	}},
	{"POST R/milestones", roleWrite, (*restCall).postMilestone},
	{"PATCH R/milestones/{number}", roleWrite, (*restCall).patchMilestone},
}

func foundIfAny[T any](value *T) (*reply, error) {
	if value == nil {
		return nil, errNotFound
	}
	return found(value)
}

type labelJSON struct {
	ID          int64  `json:"id"`
	NodeID      string `json:"node_id"`
	Name        string `json:"name"`
	Color       string `json:"color"`
	Description string `json:"description"`
}

func labelAsJSON(l *label) *labelJSON {
	if l == nil {
		return nil
	}
	return &labelJSON{l.id, l.nodeID, l.name, l.color, l.description}
}

func (c *restCall) postLabel(asked labelJSON) (*reply, error) {
	if asked.Name == "" || c.repo.label(asked.Name) != nil {
		return nil, unprocessable("name is blank or already exists")
	}
	l := c.labelNamed(c.repo, asked.Name)
	l.color, l.description = cmp.Or(asked.Color, l.color), asked.Description
	return created(labelAsJSON(l))
}

type milestoneJSON struct {
	ID          int64      `json:"id"`
	NodeID      string     `json:"node_id"`
	Number      int        `json:"number"`
	Title       string     `json:"title"`
	Description string     `json:"description"`
	State       string     `json:"state"`
	DueOn       *time.Time `json:"due_on"`
	CreatedAt   time.Time  `json:"created_at"`
}

func (c *restCall) milestoneJSON(m *milestone) *milestoneJSON {
	if m == nil {
		return nil
	}
	return &milestoneJSON{
		m.id, m.nodeID, m.number, m.title, m.description, strings.ToLower(string(m.state)), nullTime(m.dueOn),
		m.createdAt,
	}
}

func (c *restCall) askedMilestone() *milestone { return c.repo.milestone(int(c.id("number"))) }

func (c *restCall) listMilestones() (*reply, error) {
	state, stateErr := c.choice("state", "open", "closed", "all")
	direction, err := c.choice("direction", "asc", "desc")
	if err = cmp.Or(stateErr, err); err != nil {
		return nil, err
	}
	if order := c.option("sort"); order != "" && order != "due_on" {
		return nil, notImplemented("sorting milestones by %s", order)
	}
	matching := filter(c.repo.milestones, func(m *milestone) bool {
		return state == "all" || strings.EqualFold(state, string(m.state))
	})
	return listed(c, sortedByTime(matching, func(m *milestone) time.Time { return m.dueOn }, direction == "desc"),
		c.milestoneJSON)
}

// decodeMilestone lays the request over current, which is nil for a new one.
func (c *restCall) decodeMilestone(current *milestone) (*milestoneJSON, error) {
	asked := cmp.Or(c.milestoneJSON(current), &milestoneJSON{State: "open"})
	if err := c.decode(asked); err != nil {
		return nil, err
	}
	if asked.Title == "" || slices.ContainsFunc(c.repo.milestones, func(m *milestone) bool {
		return m != current && m.title == asked.Title
	}) {
		return nil, unprocessable("title is blank or already exists")
	}
	if asked.State != "open" && asked.State != "closed" {
		return nil, unprocessable("state must be open or closed")
	}
	return asked, nil
}

func (m *milestone) apply(asked *milestoneJSON) *milestone {
	m.title, m.description, m.state = asked.Title, asked.Description, itemState(strings.ToUpper(asked.State))
	m.dueOn = cmp.Or(asked.DueOn, &time.Time{}).UTC().Truncate(time.Second)
	return m
}

func (c *restCall) postMilestone() (*reply, error) {
	asked, err := c.decodeMilestone(nil)
	if err != nil {
		return nil, err
	}
	return created(c.milestoneJSON(c.milestoneNamed(c.repo, asked.Title, c.now()).apply(asked)))
}

func (c *restCall) patchMilestone() (*reply, error) {
	m := c.askedMilestone()
	if m == nil {
		return nil, errNotFound
	}
	asked, err := c.decodeMilestone(m)
	if err != nil {
		return nil, err
	}
	return found(c.milestoneJSON(m.apply(asked)))
}
