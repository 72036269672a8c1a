package rest

import (
	"net/http"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/wire"
)

var relationRoutes = routes{
	hub.RoleRead: {
		"GET R/issues/{issue}/parent":     getParent,
		"GET R/issues/{issue}/sub_issues": func(c *call) any { return c.listRelated(c.issue.SubIssues) },
		"GET R/issues/{issue}/dependencies/blocked_by": func(c *call) any {
			return c.listRelated(c.issue.BlockedBy)
		},
		"GET R/issues/{issue}/dependencies/blocking": func(c *call) any {
			return c.listRelated(c.issue.Blocking)
		},
	},
	hub.RoleTriage: {
		"POST R/issues/{issue}/sub_issues": withBody(func(c *call, asked relationRequest) any {
			return c.relate(http.StatusCreated, asked.SubIssueID, func(child *hub.Issue) error {
				return c.issue.AddSubIssue(child, asked.ReplaceParent)
			})
		}),
		"DELETE R/issues/{issue}/sub_issue": withBody(func(c *call, asked relationRequest) any {
			return c.relate(http.StatusOK, asked.SubIssueID, c.issue.RemoveSubIssue)
		}),
		"POST R/issues/{issue}/dependencies/blocked_by": withBody(func(c *call, asked relationRequest) any {
			return c.relate(http.StatusCreated, asked.IssueID, c.issue.AddBlocker)
		}),
		"DELETE R/issues/{issue}/dependencies/blocked_by/{id}": func(c *call) any {
			return c.relate(http.StatusOK, c.id("id"), c.issue.RemoveBlocker)
		},
	},
}

// relationRequest names the other issue by id, not by number.
type relationRequest struct {
	IssueID       int64 `json:"issue_id"`
	SubIssueID    int64 `json:"sub_issue_id"`
	ReplaceParent bool  `json:"replace_parent"`
}

// relate applies change to the issue that has id, and answers with the issue of the path.
func (c *call) relate(status int, id int64, change func(other *hub.Issue) error) any {
	for _, r := range c.Repos {
		if other := hub.WithID(r.Issues, id); other != nil && c.CanSee(r) {
			return wire.ErrorOr(change(other), wire.JSON(status, getIssue(c)))
		}
	}
	return hub.ErrNotFound
}

func (c *call) listRelated(issues []*hub.Issue) any {
	return listed(c, hub.Visible(c.Act, issues), c.issueJSON)
}

func getParent(c *call) any {
	if parent := c.issue.Parent; parent != nil && c.CanSee(parent) {
		return c.issueJSON(parent)
	}
	return hub.NotFound("No parent issue found")
}
