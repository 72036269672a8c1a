package sandbox

import "net/http"

var relationRoutes = []route{
	{"GET R/issues/{issue}/parent", roleRead, (*restCall).getParent},
	{"GET R/issues/{issue}/sub_issues", roleRead, func(c *restCall) (*reply, error) {
		return c.listRelated(c.issue.subIssues)
	}},
	{"POST R/issues/{issue}/sub_issues", roleTriage, withBody((*restCall).postSubIssue)},
	{"DELETE R/issues/{issue}/sub_issue", roleTriage, withBody((*restCall).deleteSubIssue)},
	{"GET R/issues/{issue}/dependencies/blocked_by", roleRead, func(c *restCall) (*reply, error) {
		return c.listRelated(c.issue.blockedBy)
	}},
	{"GET R/issues/{issue}/dependencies/blocking", roleRead, func(c *restCall) (*reply, error) {
		return c.listRelated(c.issue.blocking)
	}},
	{"POST R/issues/{issue}/dependencies/blocked_by", roleTriage, withBody((*restCall).postBlocker)},
	{"DELETE R/issues/{issue}/dependencies/blocked_by/{id}", roleTriage, (*restCall).deleteBlocker},
}

// relationRequest names the other issue by id, not by number.
type relationRequest struct {
	IssueID       int64 `json:"issue_id"`
	SubIssueID    int64 `json:"sub_issue_id"`
	ReplaceParent bool  `json:"replace_parent"`
}

// relate applies change to the issue that has id, and answers with the issue of the path.
func (c *restCall) relate(status int, id int64, change func(actor *account, other *issue) error) (*reply, error) {
	for _, r := range c.repos {
		if other := find(r.issues, func(i *issue) bool { return i.id == id }); other != nil && r.visibleTo(c.actor) {
			err := change(c.actor, other)
			return jsonReply(status, c.issueJSON(c.issue)), err
		}
	}
	return nil, errNotFound
}

func (c *restCall) listRelated(issues []*issue) (*reply, error) {
	return listed(c, filter(issues, func(i *issue) bool { return i.repo.visibleTo(c.actor) }), c.issueJSON)
}

func (c *restCall) getParent() (*reply, error) {
	if parent := c.issue.parent; parent != nil && parent.repo.visibleTo(c.actor) {
		return found(c.issueJSON(parent))
	}
	return nil, notFound("No parent issue found")
}

func (c *restCall) postSubIssue(asked relationRequest) (*reply, error) {
	return c.relate(http.StatusCreated, asked.SubIssueID, func(actor *account, child *issue) error {
		return c.issue.addSubIssue(actor, child, asked.ReplaceParent)
	})
}

func (c *restCall) deleteSubIssue(asked relationRequest) (*reply, error) {
	return c.relate(http.StatusOK, asked.SubIssueID, c.issue.removeSubIssue)
}

func (c *restCall) postBlocker(asked relationRequest) (*reply, error) {
	return c.relate(http.StatusCreated, asked.IssueID, c.issue.addBlocker)
}

func (c *restCall) deleteBlocker() (*reply, error) {
	return c.relate(http.StatusOK, c.id("id"), c.issue.removeBlocker)
}
