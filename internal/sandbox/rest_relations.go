package sandbox

import "net/http"

var relationRoutes = []route{
	{"GET R/issues/{issue}/parent", roleRead, getParent},
	{"GET R/issues/{issue}/sub_issues", roleRead, func(c *restCall) any { return c.listRelated(c.issue.subIssues) }},
	{"POST R/issues/{issue}/sub_issues", roleTriage, withBody(func(c *restCall, asked relationRequest) any {
		return c.relate(http.StatusCreated, asked.SubIssueID, func(child *issue) error {
			return c.issue.addSubIssue(child, asked.ReplaceParent)
		})
	})},
	{"DELETE R/issues/{issue}/sub_issue", roleTriage, withBody(func(c *restCall, asked relationRequest) any {
		return c.relate(http.StatusOK, asked.SubIssueID, c.issue.removeSubIssue)
	})},
	{"GET R/issues/{issue}/dependencies/blocked_by", roleRead, func(c *restCall) any {
		return c.listRelated(c.issue.blockedBy)
	}},
	{"GET R/issues/{issue}/dependencies/blocking", roleRead, func(c *restCall) any {
		return c.listRelated(c.issue.blocking)
	}},
	{"POST R/issues/{issue}/dependencies/blocked_by", roleTriage,
		withBody(func(c *restCall, asked relationRequest) any {
			return c.relate(http.StatusCreated, asked.IssueID, c.issue.addBlocker)
		})},
	{"DELETE R/issues/{issue}/dependencies/blocked_by/{id}", roleTriage, func(c *restCall) any {
		return c.relate(http.StatusOK, c.id("id"), c.issue.removeBlocker)
	}},
}

// relationRequest names the other issue by id, not by number.
type relationRequest struct {
	IssueID       int64 `json:"issue_id"`
	SubIssueID    int64 `json:"sub_issue_id"`
	ReplaceParent bool  `json:"replace_parent"`
}

// relate applies change to the issue that has id, and answers with the issue of the path.
func (c *restCall) relate(status int, id int64, change func(other *issue) error) any {
	for _, r := range c.repos {
		if other := withID(r.issues, id); other != nil && c.canSee(r) {
			return errorOr(change(other), jsonReply(status, getIssue(c)))
		}
	}
	return errNotFound
}

func (c *restCall) listRelated(issues []*issue) any {
	return listed(c, visible(c.act, issues), c.issueJSON)
}

func getParent(c *restCall) any {
	if parent := c.issue.parent; parent != nil && c.canSee(parent) {
		return c.issueJSON(parent)
	}
	return notFound("No parent issue found")
}
