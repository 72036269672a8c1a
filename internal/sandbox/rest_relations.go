package sandbox

var relationRoutes = []route{
	{"GET R/issues/{issue}/parent", roleRead, (*restCall).getParent},
	{"GET R/issues/{issue}/sub_issues", roleRead, func(c *restCall) (*reply, error) { return c.listRelated(c.issue.subIssues) }},
	{"POST R/issues/{issue}/sub_issues", roleTriage, (*restCall).postSubIssue},
	{"DELETE R/issues/{issue}/sub_issue", roleTriage, (*restCall).deleteSubIssue},
	{"GET R/issues/{issue}/dependencies/blocked_by", roleRead, func(c *restCall) (*reply, error) { return c.listRelated(c.issue.blockedBy) }},
	{"GET R/issues/{issue}/dependencies/blocking", roleRead, func(c *restCall) (*reply, error) { return c.listRelated(c.issue.blocking) }},
	{"POST R/issues/{issue}/dependencies/blocked_by", roleTriage, (*restCall).postBlocker},
	{"DELETE R/issues/{issue}/dependencies/blocked_by/{id}", roleTriage, (*restCall).deleteBlocker},
}

// relationRequest names the other issue by id, not by number.
type relationRequest struct {
	IssueID       int64 `json:"issue_id"`
	SubIssueID    int64 `json:"sub_issue_id"`
	ReplaceParent bool  `json:"replace_parent"`
}

// relate applies change to the issue that has id.
func (c *restCall) relate(id int64, change func(other *issue) error) error {
	for _, r := range c.repos {
		if other := find(r.issues, func(i *issue) bool { return i.id == id }); other != nil && r.visibleTo(c.actor) {
			return change(other)
		}
	}
	return errNotFound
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

func (c *restCall) postSubIssue() (*reply, error) {
	var asked relationRequest
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if err := c.relate(asked.SubIssueID, func(child *issue) error { return c.issue.addSubIssue(c.actor, child, asked.ReplaceParent) }); err != nil {
		return nil, err
	}
	return created(c.issueJSON(c.issue))
}

func (c *restCall) deleteSubIssue() (*reply, error) {
	var asked relationRequest
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if err := c.relate(asked.SubIssueID, func(child *issue) error { return c.issue.removeSubIssue(c.actor, child) }); err != nil {
		return nil, err
	}
	return c.getIssue()
}

func (c *restCall) postBlocker() (*reply, error) {
	var asked relationRequest
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if err := c.relate(asked.IssueID, func(blocker *issue) error { return c.issue.addBlocker(c.actor, blocker) }); err != nil {
		return nil, err
	}
	return created(c.issueJSON(c.issue))
}

func (c *restCall) deleteBlocker() (*reply, error) {
	if err := c.relate(c.id("id"), func(blocker *issue) error { return c.issue.removeBlocker(c.actor, blocker) }); err != nil {
		return nil, err
	}
	return c.getIssue()
}
