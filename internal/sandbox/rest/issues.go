package rest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

var issueRoutes = routes{
	hub.RoleRead: {
		"GET R/issues":                      listIssues,
		"POST R/issues":                     withBody(postIssue),
		"GET R/issues/events":               func(c *call) any { return c.listEvents(c.repo.Events, true) },
		"GET R/issues/{issue}":              getIssue,
		"PATCH R/issues/{issue}":            func(c *call) any { return wire.ErrorOr(c.applyChange(), getIssue(c)) },
		"GET R/issues/{issue}/events":       func(c *call) any { return c.listEvents(c.issue.Events, false) },
		"POST R/issues/{issue}/assignees":   changeAssignees(lists.Union, http.StatusCreated),
		"DELETE R/issues/{issue}/assignees": changeAssignees(lists.Difference, http.StatusOK),
		"GET R/issues/{issue}/labels":       func(c *call) any { return listed(c, c.issue.Labels, labelJSON) },
	},
	hub.RoleTriage: {
		"POST R/issues/{issue}/labels":             changeLabels(lists.Union),
		"PUT R/issues/{issue}/labels":              changeLabels(lists.Replacement),
		"DELETE R/issues/{issue}/labels/{name...}": removeLabel,
	},
}

// itemJSON is what issues and pull requests have in common.
func (c *call) itemJSON(i *hub.Issue) fields {
	return c.postJSON(&i.Post, fields{
		"number": i.Number, "title": i.Title, "body": wire.OrNull(i.Body), "state": i.RESTState(),
		"assignee": c.optionalUserJSON(cmp.Or(i.Assignees...)), "assignees": lists.Map(i.Assignees, c.userJSON),
		"labels": lists.Map(i.Labels, labelJSON), "milestone": milestoneJSON(i.Milestone), "comments": len(i.Comments),
		"created_at": i.CreatedAt, "updated_at": i.UpdatedAt, "closed_at": wire.OrNull(i.ClosedAt),
		"url": c.apiURL(i.Repo, "/issues/%d", i.Number),
	})
}

func (c *call) issueJSON(i *hub.Issue) fields {
	shown := c.itemJSON(i)
	if i.Pull != nil {
		shown["pull_request"] = fields{
			"url": c.apiURL(i.Repo, "/pulls/%d", i.Number), "html_url": i.URL, "merged_at": i.Pull.MergedAt(),
		}
	}
	return shown.With(fields{
		"state_reason": wire.OrNull(strings.ToLower(i.StateReason)), "repository_url": c.apiURL(i.Repo, ""),
		"sub_issues_summary":         c.SubIssuesSummary(i, "percent_completed"),
		"issue_dependencies_summary": i.DependenciesSummary("blocked_by", "total_blocked_by", "total_blocking"),
	})
}

func getIssue(c *call) any { return c.issueJSON(c.issue) }

// inStateAndOrder applies the parameters that issues and pull requests share.
func (c *call) inStateAndOrder(all []*hub.Issue) []*hub.Issue {
	state := c.choice("state", "open", "closed", "all")
	order := strings.ToUpper(c.choice("sort", "created", "updated", "comments"))
	all = lists.Filter(all, func(i *hub.Issue) bool { return lists.IsOneOf(state, "all", i.RESTState()) })
	return lists.SortedByTime(all, hub.IssueOrders[strings.Replace(order, "ED", "ED_AT", 1)],
		c.choice("direction", "desc", "asc") == "desc")
}

func listIssues(c *call) any {
	if c.option("mentioned") != "" || c.option("type") != "" {
		return hub.NotImplemented("filtering issues by mention or type")
	}
	since, assignee := c.ParseSince(c.option("since")), c.option("assignee")
	labels := lists.Without(strings.Split(c.option("labels"), ","), "")
	return listed(c, c.inStateAndOrder(lists.Filter(c.repo.Issues, func(i *hub.Issue) bool {
		return !i.UpdatedAt.Before(since) && lists.Count(labels, i.HasLabel) == len(labels) &&
			i.InMilestone(c.option("milestone")) && i.Author.Matches(c.option("creator")) &&
			(assignee == "none" && len(i.Assignees) == 0 || i.HasAssignee(assignee))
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
func (c *call) planTriage(change issueChange) (apply func(*hub.Issue), err error) {
	if c.repo.RoleOf(c.Actor) < hub.RoleTriage {
		return func(*hub.Issue) {}, nil
	}
	number, _ := strconv.Atoi(strings.Trim(string(change.Milestone), `"`))
	m, logins := c.repo.Milestone(number), change.Assignees
	if m == nil && !lists.IsOneOf(string(change.Milestone), "", "null") {
		return nil, hub.Unprocessable("milestone %s does not exist", change.Milestone)
	}
	if change.Assignee != "" {
		logins = append(logins, change.Assignee)
	}
	for _, login := range logins {
		if !c.repo.CanBeAssigned(c.accountSpelled(login)) {
			return nil, hub.Unprocessable("%s cannot be assigned", login)
		}
	}
	return func(i *hub.Issue) {
		if change.Labels != nil {
			i.SetLabels(c.Act, c.labelsNamed(change.Labels))
		}
		if logins != nil {
			i.SetAssignees(c.Act, lists.Map(logins, c.accountSpelled))
		}
		if change.Milestone != nil {
			i.Milestone = m
			i.Touch(c.At)
		}
	}, nil
}

func (c *call) labelsNamed(names []labelName) []*hub.Label {
	return lists.Map(lists.Without(names, ""), func(name labelName) *hub.Label {
		return c.repo.LabelNamed(c.Act, string(name))
	})
}

func postIssue(c *call, change issueChange) any {
	triage, err := c.planTriage(change)
	if err != nil {
		return err
	}
	i, err := c.repo.CreateIssue(c.Act, *cmp.Or(change.Title, new("")), *cmp.Or(change.Body, new("")))
	if err != nil {
		return err
	}
	triage(i)
	return created(c.issueJSON(i))
}

func (c *call) applyChange() error {
	var change issueChange
	if err := cmp.Or(c.issue.RequireAuthorOr(c.Actor, hub.RoleTriage), c.Decode(&change)); err != nil {
		return err
	}
	triage, err := c.planTriage(change)
	if err == nil {
		err = c.issue.EditText(c.Act, change.Title, change.Body)
	}
	if err == nil && change.State != "" {
		err = c.issue.SetState(c.Act, hub.State(strings.ToUpper(change.State)), strings.ToUpper(change.StateReason))
	}
	if err == nil {
		triage(c.issue)
	}
	return err
}

func changeAssignees(combine lists.Combination[*hub.Account], status int) handler {
	return withBody(func(c *call, asked struct{ Assignees []string }) any {
		c.issue.SetAssignees(c.Act, combine(c.issue.Assignees, lists.Map(asked.Assignees, c.accountSpelled)))
		return wire.JSON(status, getIssue(c))
	})
}

func changeLabels(combine lists.Combination[*hub.Label]) handler {
	return func(c *call) any {
		// The list may come bare or inside an object.
		var asked struct{ Labels []labelName }
		if c.Decode(&asked.Labels) != nil {
			if err := c.Decode(&asked); err != nil {
				return err
			}
		}
		c.issue.SetLabels(c.Act, combine(c.issue.Labels, c.labelsNamed(asked.Labels)))
		return lists.Map(c.issue.Labels, labelJSON)
	}
}

func removeLabel(c *call) any {
	if !c.issue.HasLabel(c.params["name"]) {
		return hub.NotFound("Label does not exist")
	}
	c.issue.SetLabels(c.Act, lists.Without(c.issue.Labels, c.repo.Label(c.params["name"])))
	return lists.Map(c.issue.Labels, labelJSON)
}

// listEvents gives a repository's events newest first, each with its issue.
func (c *call) listEvents(events []*hub.Event, repoWide bool) any {
	return listed(c, lists.SortedByTime(events, hub.CreatedAt, repoWide), func(e *hub.Event) fields {
		actor := c.optionalUserJSON(e.Author)
		shown := nodeJSON(e, fields{"event": e.Kind, "actor": actor, "created_at": e.CreatedAt})
		byActor := func(subjectKey, actorKey string) {
			if shown[subjectKey] = c.userJSON(e.Subject); actor != nil {
				shown[actorKey] = actor
			}
		}
		switch e.Kind {
		case hub.EventAssigned, hub.EventUnassigned:
			byActor("assignee", "assigner")
		case hub.EventReviewAsked, hub.EventReviewNotAsked:
			byActor("requested_reviewer", "review_requester")
		case hub.EventLabeled, hub.EventUnlabeled:
			shown["label"] = labelJSON(e.Label)
		case hub.EventRenamed:
			shown["rename"] = fields{"from": e.From, "to": e.To}
		}
		if repoWide {
			shown["issue"] = c.issueJSON(e.Issue)
		}
		return shown
	})
}
