package sandbox

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

var issueRoutes = []route{
	{"GET R/issues", roleRead, (*restCall).listIssues},
	{"POST R/issues", roleRead, (*restCall).postIssue},
	{"GET R/issues/events", roleRead, func(c *restCall) (*reply, error) { return c.listEvents(c.repo.events, true) }},
	{"GET R/issues/{issue}", roleRead, (*restCall).getIssue},
	{"PATCH R/issues/{issue}", roleRead, (*restCall).patchIssue},
	{"GET R/issues/{issue}/events", roleRead, func(c *restCall) (*reply, error) {
		return c.listEvents(c.issue.events, false)
	}},
	{"POST R/issues/{issue}/assignees", roleRead, (*restCall).addAssignees},
	{"DELETE R/issues/{issue}/assignees", roleRead, (*restCall).removeAssignees},
	{"GET R/issues/{issue}/labels", roleRead, func(c *restCall) (*reply, error) {
		return listed(c, c.issue.labels, labelAsJSON)
	}},
	{"POST R/issues/{issue}/labels", roleTriage, func(c *restCall) (*reply, error) { return c.changeLabels(union) }},
	{
		"PUT R/issues/{issue}/labels", roleTriage,
		func(c *restCall) (*reply, error) { return c.changeLabels(replacement) },
	},
	{"DELETE R/issues/{issue}/labels/{name...}", roleTriage, (*restCall).removeLabel},
}

// itemJSON is what issues and pull requests have in common.
type itemJSON struct {
	ID                int64          `json:"id"`
	NodeID            string         `json:"node_id"`
	Number            int            `json:"number"`
	Title             string         `json:"title"`
	Body              *string        `json:"body"`
	State             string         `json:"state"`
	User              *userJSON      `json:"user"`
	AuthorAssociation string         `json:"author_association"`
	Assignee          *userJSON      `json:"assignee"`
	Assignees         []*userJSON    `json:"assignees"`
	Labels            []*labelJSON   `json:"labels"`
	Milestone         *milestoneJSON `json:"milestone"`
	Comments          int            `json:"comments"`
	CreatedAt         time.Time      `json:"created_at"`
	UpdatedAt         time.Time      `json:"updated_at"`
	ClosedAt          *time.Time     `json:"closed_at"`
	URL               string         `json:"url"`
	HTMLURL           string         `json:"html_url"`
}

type issueJSON struct {
	itemJSON
	StateReason   *string             `json:"state_reason"`
	RepositoryURL string              `json:"repository_url"`
	SubIssues     subIssuesSummary    `json:"sub_issues_summary"`
	Dependencies  dependenciesSummary `json:"issue_dependencies_summary"`
	PullRequest   *pullMarkerJSON     `json:"pull_request,omitempty"`
}

type pullMarkerJSON struct {
	URL      string     `json:"url"`
	HTMLURL  string     `json:"html_url"`
	MergedAt *time.Time `json:"merged_at"`
}

func (i *issue) restState() string {
	if isOpen(i) {
		return "open"
	}
	return "closed"
}

func (c *restCall) itemJSON(i *issue) itemJSON {
	item := itemJSON{
		ID: i.id, NodeID: i.nodeID, Number: i.number, Title: i.title, Body: nullText(i.body), State: i.restState(),
		User: c.userJSON(i.author), AuthorAssociation: i.repo.association(i.author),
		Assignees: convert(i.assignees, c.userJSON), Labels: convert(i.labels, labelAsJSON),
		Milestone: c.milestoneJSON(i.milestone), Comments: len(i.comments),
		CreatedAt: i.createdAt, UpdatedAt: i.updatedAt, ClosedAt: nullTime(i.closedAt),
		URL: c.apiURL(i.repo, "/issues/%d", i.number), HTMLURL: c.issueURL(i),
	}
	if len(item.Assignees) > 0 {
		item.Assignee = item.Assignees[0]
	}
	return item
}

func (c *restCall) issueJSON(i *issue) *issueJSON {
	rendered := &issueJSON{
		itemJSON: c.itemJSON(i), StateReason: nullText(strings.ToLower(i.stateReason)),
		RepositoryURL: c.apiURL(i.repo, ""),
		SubIssues:     i.subIssuesSummary(), Dependencies: i.dependenciesSummary(),
	}
	if i.pull != nil {
		rendered.PullRequest = &pullMarkerJSON{
			c.apiURL(i.repo, "/pulls/%d", i.number), c.issueURL(i), nullTime(i.mergedAt()),
		}
	}
	return rendered
}

func (c *restCall) getIssue() (*reply, error) { return found(c.issueJSON(c.issue)) }

// inStateAndOrder applies the parameters that issues and pull requests share.
func (c *restCall) inStateAndOrder(all []*issue) ([]*issue, error) {
	state, stateErr := c.choice("state", "open", "closed", "all")
	order, orderErr := c.choice("sort", "created", "updated", "comments")
	direction, err := c.choice("direction", "desc", "asc")
	if err = cmp.Or(stateErr, orderErr, err); err != nil {
		return nil, err
	}
	key := issueOrders[map[string]string{
		"created": "CREATED_AT", "updated": "UPDATED_AT", "comments": "COMMENTS",
	}[order]]
	return sortedByTime(filter(all, func(i *issue) bool { return state == "all" || state == i.restState() }), key,
		direction == "desc"), nil
}

func (c *restCall) listIssues() (*reply, error) {
	if c.option("mentioned") != "" || c.option("type") != "" {
		return nil, notImplemented("filtering issues by mention or type")
	}
	since, err := parseTimeParameter("since", c.option("since"))
	if err != nil {
		return nil, err
	}
	assignee, creator, milestone := c.option("assignee"), c.option("creator"), c.option("milestone")
	labels := without(strings.Split(c.option("labels"), ","), "")
	issues, err := c.inStateAndOrder(filter(c.repo.issues, func(i *issue) bool {
		return !i.updatedAt.Before(since) && len(filter(labels, i.hasLabel)) == len(labels) &&
			i.inMilestone(milestone) &&
			(assignee == "" || assignee == "none" && len(i.assignees) == 0 || i.isAssignedTo(assignee)) &&
			(creator == "" || i.author.is(creator))
	}))
	if err != nil {
		return nil, err
	}
	return listed(c, issues, c.issueJSON)
}

// labelName is a label in a request: a string, or an object with a name.
type labelName string

func (n *labelName) UnmarshalJSON(data []byte) error {
	var named struct{ Name string }
	if json.Unmarshal(data, &named) == nil {
		*n = labelName(named.Name)
		return nil
	}
	return json.Unmarshal(data, (*string)(n))
}

type issueChange struct {
	Title       *string         `json:"title"`
	Body        *string         `json:"body"`
	State       string          `json:"state"`
	StateReason string          `json:"state_reason"`
	Assignee    string          `json:"assignee"`
	Assignees   []string        `json:"assignees"`
	Labels      []labelName     `json:"labels"`
	Milestone   json.RawMessage `json:"milestone"` // null clears it
}

func (change issueChange) assignees() []string {
	if change.Assignee != "" {
		return append(change.Assignees, change.Assignee)
	}
	return change.Assignees
}

func (change issueChange) milestoneIn(r *repository) *milestone {
	number, _ := strconv.Atoi(strings.Trim(string(change.Milestone), `"`))
	return r.milestone(number)
}

func (c *restCall) decodeChange() (change issueChange, err error) {
	if err := c.decode(&change); err != nil || c.repo.roleOf(c.actor) < roleTriage {
		return change, err
	}
	if change.Milestone != nil && string(change.Milestone) != "null" && change.milestoneIn(c.repo) == nil {
		return change, unprocessable("milestone %s does not exist", change.Milestone)
	}
	for _, login := range change.assignees() {
		if !c.repo.canBeAssigned(c.accountSpelled(login)) {
			return change, unprocessable("%s cannot be assigned", login)
		}
	}
	return change, nil
}

// triage drops the changes of a caller who may not make them, as GitHub does.
func (c *restCall) triage(i *issue, change issueChange) {
	if c.repo.roleOf(c.actor) < roleTriage {
		return
	}
	if change.Labels != nil {
		c.setLabels(c.act(), i, c.labelsNamed(change.Labels))
	}
	if logins := change.assignees(); logins != nil {
		c.setAssignees(c.act(), i, convert(logins, c.accountSpelled))
	}
	if change.Milestone != nil {
		i.milestone = change.milestoneIn(c.repo)
		i.touch(c.now())
	}
}

func (c *restCall) labelsNamed(names []labelName) []*label {
	return convert(without(names, ""), func(name labelName) *label { return c.labelNamed(c.repo, string(name)) })
}

func (c *restCall) postIssue() (*reply, error) {
	change, err := c.decodeChange()
	if err != nil {
		return nil, err
	}
	i, err := c.createIssue(c.act(), c.repo, *cmp.Or(change.Title, new("")), *cmp.Or(change.Body, new("")))
	if err != nil {
		return nil, err
	}
	c.triage(i, change)
	return created(c.issueJSON(i))
}

func (c *restCall) applyChange() error {
	change, err := c.decodeChange()
	if err = cmp.Or(c.issue.requireAuthorOr(c.actor, roleTriage), err); err != nil {
		return err
	}
	if err := c.editText(c.act(), c.issue, change.Title, change.Body); err != nil {
		return err
	}
	if change.State != "" {
		if err := c.setState(c.act(), c.issue, itemState(strings.ToUpper(change.State)),
			strings.ToUpper(change.StateReason)); err != nil {
			return err
		}
	}
	c.triage(c.issue, change)
	return nil
}

func (c *restCall) patchIssue() (*reply, error) {
	if err := c.applyChange(); err != nil {
		return nil, err
	}
	return c.getIssue()
}

func (c *restCall) changeAssignees(combine combination[*account]) error {
	var asked struct{ Assignees []string }
	if err := c.decode(&asked); err != nil {
		return err
	}
	c.setAssignees(c.act(), c.issue, combine(c.issue.assignees, convert(asked.Assignees, c.accountSpelled)))
	return nil
}

func (c *restCall) addAssignees() (*reply, error) {
	if err := c.changeAssignees(union); err != nil {
		return nil, err
	}
	return created(c.issueJSON(c.issue))
}

func (c *restCall) removeAssignees() (*reply, error) {
	if err := c.changeAssignees(difference); err != nil {
		return nil, err
	}
	return c.getIssue()
}

func (c *restCall) changeLabels(combine combination[*label]) (*reply, error) {
	// The list may come bare or inside an object.
	var asked struct{ Labels []labelName }
	if c.decode(&asked.Labels) != nil {
		if err := c.decode(&asked); err != nil {
			return nil, err
		}
	}
	c.setLabels(c.act(), c.issue, combine(c.issue.labels, c.labelsNamed(asked.Labels)))
	return found(convert(c.issue.labels, labelAsJSON))
}

func (c *restCall) removeLabel() (*reply, error) {
	l := c.repo.label(c.params["name"])
	if !slices.Contains(c.issue.labels, l) {
		return nil, notFound("Label does not exist")
	}
	c.setLabels(c.act(), c.issue, without(c.issue.labels, l))
	return found(convert(c.issue.labels, labelAsJSON))
}
