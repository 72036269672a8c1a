package sandbox

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
)

var issueRoutes = []route{
	{"GET R/issues", roleRead, listIssues},
	{"POST R/issues", roleRead, withBody(postIssue)},
	{"GET R/issues/events", roleRead, func(c *restCall) any { return c.listEvents(c.repo.events, true) }},
	{"GET R/issues/{issue}", roleRead, getIssue},
	{"PATCH R/issues/{issue}", roleRead, func(c *restCall) any { return errorOr(c.applyChange(), getIssue(c)) }},
	{"GET R/issues/{issue}/events", roleRead, func(c *restCall) any { return c.listEvents(c.issue.events, false) }},
	{"POST R/issues/{issue}/assignees", roleRead, changeAssignees(union, http.StatusCreated)},
	{"DELETE R/issues/{issue}/assignees", roleRead, changeAssignees(difference, http.StatusOK)},
	{"GET R/issues/{issue}/labels", roleRead, func(c *restCall) any { return listed(c, c.issue.labels, labelJSON) }},
	{"POST R/issues/{issue}/labels", roleTriage, changeLabels(union)},
	{"PUT R/issues/{issue}/labels", roleTriage, changeLabels(replacement)},
	{"DELETE R/issues/{issue}/labels/{name...}", roleTriage, removeLabel},
}

func (i *issue) restState() string {
	if isOpen(i) {
		return "open"
	}
	return "closed"
}

// itemJSON is what issues and pull requests have in common.
func (c *restCall) itemJSON(i *issue) fields {
	return c.postJSON(&i.post, fields{
		"number": i.number, "title": i.title, "body": orNull(i.body), "state": i.restState(),
		"assignee": c.optionalUserJSON(cmp.Or(i.assignees...)), "assignees": convert(i.assignees, c.userJSON),
		"labels": convert(i.labels, labelJSON), "milestone": milestoneJSON(i.milestone), "comments": len(i.comments),
		"created_at": i.createdAt, "updated_at": i.updatedAt, "closed_at": orNull(i.closedAt),
		"url": c.apiURL(i.repo, "/issues/%d", i.number),
	})
}

func (c *restCall) issueJSON(i *issue) fields {
	shown := c.itemJSON(i)
	if i.pull != nil {
		shown["pull_request"] = fields{
			"url": c.apiURL(i.repo, "/pulls/%d", i.number), "html_url": i.url, "merged_at": i.mergedAt(),
		}
	}
	return shown.with(fields{
		"state_reason": orNull(strings.ToLower(i.stateReason)), "repository_url": c.apiURL(i.repo, ""),
		"sub_issues_summary":         i.subIssuesSummary("percent_completed"),
		"issue_dependencies_summary": i.dependenciesSummary("blocked_by", "total_blocked_by", "total_blocking"),
	})
}

func getIssue(c *restCall) any { return c.issueJSON(c.issue) }

// inStateAndOrder applies the parameters that issues and pull requests share.
func (c *restCall) inStateAndOrder(all []*issue) []*issue {
	state := c.choice("state", "open", "closed", "all")
	order := strings.ToUpper(c.choice("sort", "created", "updated", "comments"))
	return sortedByTime(filter(all, func(i *issue) bool { return isOneOf(state, "all", i.restState()) }),
		issueOrders[strings.Replace(order, "ED", "ED_AT", 1)], c.choice("direction", "desc", "asc") == "desc")
}

func listIssues(c *restCall) any {
	if c.option("mentioned") != "" || c.option("type") != "" {
		return notImplemented("filtering issues by mention or type")
	}
	since, assignee := c.parseSince(c.option("since")), c.option("assignee")
	labels := without(strings.Split(c.option("labels"), ","), "")
	return listed(c, c.inStateAndOrder(filter(c.repo.issues, func(i *issue) bool {
		return !i.updatedAt.Before(since) && count(labels, i.hasLabel) == len(labels) &&
			i.inMilestone(c.option("milestone")) && i.author.matches(c.option("creator")) &&
			(assignee == "none" && len(i.assignees) == 0 || i.hasAssignee(assignee))
	})), c.issueJSON)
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
	Title, Body     *string
	State, Assignee string
	StateReason     string `json:"state_reason"`
	Assignees       []string
	Labels          []labelName
	Milestone       json.RawMessage // null clears it
}

// planTriage checks the labels, assignees and milestone of a change, and returns how to set them.
// It drops those of a caller who may not set them, as GitHub does.
func (c *restCall) planTriage(change issueChange) (apply func(*issue), err error) {
	if c.repo.roleOf(c.actor) < roleTriage {
		return func(*issue) {}, nil
	}
	number, _ := strconv.Atoi(strings.Trim(string(change.Milestone), `"`))
	m, logins := c.repo.milestone(number), change.Assignees
	if m == nil && !isOneOf(string(change.Milestone), "", "null") {
		return nil, unprocessable("milestone %s does not exist", change.Milestone)
	}
	if change.Assignee != "" {
		logins = append(logins, change.Assignee)
	}
	for _, login := range logins {
		if !c.repo.canBeAssigned(c.accountSpelled(login)) {
			return nil, unprocessable("%s cannot be assigned", login)
		}
	}
	return func(i *issue) {
		if change.Labels != nil {
			c.setLabels(i, c.labelsNamed(change.Labels))
		}
		if logins != nil {
			c.setAssignees(i, convert(logins, c.accountSpelled))
		}
		if change.Milestone != nil {
			i.milestone = m
			i.touch(c.at)
		}
	}, nil
}

func (c *restCall) labelsNamed(names []labelName) []*label {
	return convert(without(names, ""), func(name labelName) *label { return c.labelNamed(c.repo, string(name)) })
}

func postIssue(c *restCall, change issueChange) any {
	triage, err := c.planTriage(change)
	if err != nil {
		return err
	}
	i, err := c.createIssue(c.repo, *cmp.Or(change.Title, new("")), *cmp.Or(change.Body, new("")))
	if err != nil {
		return err
	}
	triage(i)
	return created(c.issueJSON(i))
}

func (c *restCall) applyChange() error {
	var change issueChange
	if err := cmp.Or(c.issue.requireAuthorOr(c.actor, roleTriage), c.decode(&change)); err != nil {
		return err
	}
	triage, err := c.planTriage(change)
	if err == nil {
		err = c.editText(c.issue, change.Title, change.Body)
	}
	if err == nil && change.State != "" {
		err = c.setState(c.issue, itemState(strings.ToUpper(change.State)), strings.ToUpper(change.StateReason))
	}
	if err == nil {
		triage(c.issue)
	}
	return err
}

func changeAssignees(combine combination[*account], status int) handler {
	return withBody(func(c *restCall, asked struct{ Assignees []string }) any {
		c.setAssignees(c.issue, combine(c.issue.assignees, convert(asked.Assignees, c.accountSpelled)))
		return jsonReply(status, getIssue(c))
	})
}

func changeLabels(combine combination[*label]) handler {
	return func(c *restCall) any {
		// The list may come bare or inside an object.
		var asked struct{ Labels []labelName }
		if c.decode(&asked.Labels) != nil {
			if err := c.decode(&asked); err != nil {
				return err
			}
		}
		c.setLabels(c.issue, combine(c.issue.labels, c.labelsNamed(asked.Labels)))
		return convert(c.issue.labels, labelJSON)
	}
}

func removeLabel(c *restCall) any {
	if !c.issue.hasLabel(c.params["name"]) {
		return notFound("Label does not exist")
	}
	c.setLabels(c.issue, without(c.issue.labels, c.repo.label(c.params["name"])))
	return convert(c.issue.labels, labelJSON)
}
