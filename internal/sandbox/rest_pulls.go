package sandbox

import (
	"net/http"
	"strings"
)

var pullRoutes = []route{
	{"GET R/pulls", roleRead, listPulls},
	{"POST R/pulls", roleRead, withBody(postPull)},
	{"GET R/pulls/{pull}", roleRead, getPull},
	{"PATCH R/pulls/{pull}", roleRead, withBody(patchPull)},
	{"GET R/pulls/{pull}/merge", roleRead, func(c *restCall) any { return yesOrNo(c.issue.state == stateMerged) }},
	{"PUT R/pulls/{pull}/merge", roleWrite, withBody(putMerge)},
	{"GET R/pulls/{pull}/reviews", roleRead, func(c *restCall) any {
		return listed(c, c.issue.pull.reviews, c.reviewJSON)
	}},
	{"POST R/pulls/{pull}/reviews", roleRead, withBody(postReview)},
	{"GET R/pulls/{pull}/requested_reviewers", roleRead, func(c *restCall) any {
		return fields{"users": convert(c.issue.pull.requests, c.userJSON), "teams": []fields{}}
	}},
	{"POST R/pulls/{pull}/requested_reviewers", roleTriage, changeReviewers(union, http.StatusCreated)},
	{"DELETE R/pulls/{pull}/requested_reviewers", roleTriage, changeReviewers(difference, http.StatusOK)},
}

func (i *issue) headLabel() string {
	if i.pull.fromFork {
		return i.author.restLogin() + ":" + i.pull.head
	}
	return i.repo.owner.login + ":" + i.pull.head
}

func (c *restCall) pullJSON(i *issue) fields {
	p, repo, item := i.pull, repositoryJSON(c), c.itemJSON(i)
	head := fields{"label": i.headLabel(), "ref": p.head, "sha": p.headSHA, "repo": repo}
	if p.fromFork {
		head["repo"] = nil
	}
	return item.with(fields{
		"url": c.apiURL(i.repo, "/pulls/%d", i.number), "issue_url": item["url"], "draft": p.draft, "head": head,
		"base": fields{"label": i.repo.owner.login + ":" + p.base, "ref": p.base, "sha": p.baseSHA, "repo": repo},

		"requested_reviewers": convert(p.requests, c.userJSON),
		"merged_at":           i.mergedAt(), "merge_commit_sha": orNull(p.mergeSHA),
	})
}

// pullDetailJSON has what a list of pull requests leaves out.
func (c *restCall) pullDetailJSON(i *issue) fields {
	return c.pullJSON(i).with(fields{
		"merged": i.state == stateMerged, "merged_by": c.optionalUserJSON(i.pull.mergedBy),
		"mergeable_state": strings.ToLower(i.mergeState()),
		"mergeable":       fields{mergeableYes: true, mergeableNo: false}[i.askMergeable()],
	})
}

func getPull(c *restCall) any {
	if strings.HasSuffix(c.Header.Get("Accept"), ".diff") {
		diff, err := c.repo.git.raw("diff", c.issue.pull.baseSHA+"..."+c.issue.pull.headSHA)
		return errorOr(err, textReply(http.StatusOK, diff))
	}
	return c.pullDetailJSON(c.issue)
}

func listPulls(c *restCall) any {
	head := c.option("head")
	return listed(c, c.inStateAndOrder(filter(c.repo.pulls, func(i *issue) bool {
		// GitHub ignores a head that lacks its "owner:".
		return (!strings.Contains(head, ":") || head == i.headLabel()) && isOneOf(c.option("base"), "", i.pull.base)
	})), c.pullJSON)
}

func postPull(c *restCall, proposal pullProposal) any {
	i, err := c.createPull(c.repo, proposal)
	if err != nil {
		return err
	}
	return created(c.pullDetailJSON(i))
}

func patchPull(c *restCall, asked struct{ Base string }) any {
	if asked.Base != "" {
		if err := c.setBase(c.issue, asked.Base); err != nil {
			return err
		}
	}
	if err := c.applyChange(); err != nil {
		return err
	}
	return getPull(c)
}

func putMerge(c *restCall, asked mergeRequest) any {
	if err := c.merge(c.issue, asked); err != nil {
		return err
	}
	return fields{"sha": c.issue.pull.mergeSHA, "merged": true, "message": "Pull Request successfully merged"}
}

func (c *restCall) reviewJSON(r *review) fields {
	return c.postJSON(&r.post, fields{"state": r.state, "commit_id": r.commitSHA, "submitted_at": r.createdAt})
}

func postReview(c *restCall, asked reviewRequest) any {
	r, err := c.submitReview(c.issue, asked)
	if err != nil {
		return err
	}
	return c.reviewJSON(r)
}

type reviewersRequest struct {
	Reviewers []string
	Teams     []string `json:"team_reviewers"`
}

func changeReviewers(combine combination[*account], status int) handler {
	return withBody(func(c *restCall, asked reviewersRequest) any {
		if len(asked.Teams) > 0 {
			return notImplemented("teams")
		}
		err := c.setReviewers(c.issue, combine(c.issue.pull.requests, convert(asked.Reviewers, c.accountSpelled)))
		return errorOr(err, jsonReply(status, c.pullJSON(c.issue)))
	})
}
