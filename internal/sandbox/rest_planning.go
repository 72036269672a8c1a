package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

var planningRoutes = []route{
	{"GET R/labels", roleRead, func(c *restCall) (*reply, error) { return listed(c, c.repo.labels, labelAsJSON) }},
	{"GET R/labels/{name...}", roleRead, func(c *restCall) (*reply, error) { return foundIfAny(labelAsJSON(c.repo.label(c.params["name"]))) }},
	{"POST R/labels", roleWrite, (*restCall).postLabel},
	{"GET R/milestones", roleRead, (*restCall).listMilestones},
	{"GET R/milestones/{number}", roleRead, func(c *restCall) (*reply, error) { return foundIfAny(c.milestoneJSON(c.askedMilestone())) }},
	{"POST R/milestones", roleWrite, (*restCall).postMilestone},
	{"PATCH R/milestones/{number}", roleWrite, (*restCall).patchMilestone},
	{"GET R/releases", roleRead, (*restCall).listReleases},
	{"GET R/releases/latest", roleRead, func(c *restCall) (*reply, error) { return foundIfAny(c.releaseJSON(c.repo.latestRelease())) }},
	{"GET R/releases/tags/{tag...}", roleRead, func(c *restCall) (*reply, error) { return foundIfAny(c.releaseJSON(c.releaseTagged(c.params["tag"]))) }},
	{"GET R/releases/{id}", roleRead, func(c *restCall) (*reply, error) { return foundIfAny(c.releaseJSON(c.askedRelease())) }},
	{"POST R/releases", roleWrite, (*restCall).postRelease},
	{"PATCH R/releases/{id}", roleWrite, (*restCall).patchRelease},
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

func (c *restCall) postLabel() (*reply, error) {
	var asked labelJSON
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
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
	return &milestoneJSON{m.id, m.nodeID, m.number, m.title, m.description, strings.ToLower(string(m.state)), nullTime(m.dueOn), m.createdAt}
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
	matching := filter(c.repo.milestones, func(m *milestone) bool { return state == "all" || strings.EqualFold(state, string(m.state)) })
	return listed(c, sortedByTime(matching, func(m *milestone) time.Time { return m.dueOn }, direction == "desc"), c.milestoneJSON)
}

// decodeMilestone lays the request over current, which is nil for a new one.
func (c *restCall) decodeMilestone(current *milestone) (*milestoneJSON, error) {
	asked := cmp.Or(c.milestoneJSON(current), &milestoneJSON{State: "open"})
	if err := c.decode(asked); err != nil {
		return nil, err
	}
	if asked.Title == "" || slices.ContainsFunc(c.repo.milestones, func(m *milestone) bool { return m != current && m.title == asked.Title }) {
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

type releaseJSON struct {
	ID          int64      `json:"id"`
	NodeID      string     `json:"node_id"`
	Tag         string     `json:"tag_name"`
	Target      string     `json:"target_commitish"`
	Name        string     `json:"name"`
	Body        string     `json:"body"`
	Draft       bool       `json:"draft"`
	Prerelease  bool       `json:"prerelease"`
	Author      *userJSON  `json:"author"`
	CreatedAt   time.Time  `json:"created_at"`
	PublishedAt *time.Time `json:"published_at"`
	URL         string     `json:"url"`
	HTMLURL     string     `json:"html_url"`
}

func (c *restCall) releaseJSON(r *release) *releaseJSON {
	if r == nil {
		return nil
	}
	return &releaseJSON{
		ID: r.id, NodeID: r.nodeID, Tag: r.tag, Target: defaultBranch, Name: r.name, Body: r.body, Draft: r.draft, Prerelease: r.prerelease,
		Author: c.userJSON(r.author), CreatedAt: r.createdAt, PublishedAt: nullTime(r.publishedAt()),
		URL: c.apiURL(r.repo, "/releases/%d", r.id), HTMLURL: c.releaseURL(r),
	}
}

func (c *restCall) releaseTagged(tag string) *release {
	return find(c.repo.releases, func(r *release) bool { return r.tag == tag && !r.draft })
}

func (c *restCall) askedRelease() *release {
	return find(c.repo.releasesFor(c.actor), func(r *release) bool { return r.id == c.id("id") })
}

func (c *restCall) listReleases() (*reply, error) {
	releases := c.repo.releasesFor(c.actor)
	slices.Reverse(releases)
	return listed(c, releases, c.releaseJSON)
}

// editRelease lays the request over r, and leaves r alone if that fails.
func (c *restCall) editRelease(r *release) error {
	asked := c.releaseJSON(r)
	if err := c.decode(asked); err != nil {
		return err
	}
	if same := c.releaseTagged(asked.Tag); !validRefName(asked.Tag) || same != nil && same != r {
		return unprocessable("tag_name is not a valid tag or already has a release")
	}
	edited := *r
	edited.tag, edited.name, edited.body, edited.draft, edited.prerelease = asked.Tag, asked.Name, asked.Body, asked.Draft, asked.Prerelease
	if err := c.ensureTag(c.act(), &edited, cmp.Or(asked.Target, defaultBranch)); err != nil {
		return err
	}
	*r = edited
	return nil
}

func (c *restCall) postRelease() (*reply, error) {
	r := &release{repo: c.repo, author: c.actor, createdAt: c.now()}
	if err := c.editRelease(r); err != nil {
		return nil, err
	}
	r.entity = c.register("RE", r)
	c.repo.releases = append(c.repo.releases, r)
	return created(c.releaseJSON(r))
}

func (c *restCall) patchRelease() (*reply, error) {
	r := c.askedRelease()
	if r == nil {
		return nil, errNotFound
	}
	if err := c.editRelease(r); err != nil {
		return nil, err
	}
	return found(c.releaseJSON(r))
}
