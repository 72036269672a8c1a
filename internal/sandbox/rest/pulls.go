package rest

import (
	"net/http"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

var pullRoutes = routes{
	hub.RoleRead: {
		"GET R/pulls":              listPulls,
		"POST R/pulls":             withBody(postPull),
		"GET R/pulls/{pull}":       getPull,
		"PATCH R/pulls/{pull}":     withBody(patchPull),
		"GET R/pulls/{pull}/merge": func(c *call) any { return yesOrNo(c.issue.State == hub.Merged) },
		"GET R/pulls/{pull}/reviews": func(c *call) any {
			return listed(c, c.pull.Reviews, c.reviewJSON)
		},
		"POST R/pulls/{pull}/reviews": withBody(postReview),
		"GET R/pulls/{pull}/requested_reviewers": func(c *call) any {
			return fields{"users": lists.Map(c.pull.Requests, c.userJSON), "teams": []fields{}}
		},
	},
	hub.RoleTriage: {
		"POST R/pulls/{pull}/requested_reviewers":   changeReviewers(lists.Union, http.StatusCreated),
		"DELETE R/pulls/{pull}/requested_reviewers": changeReviewers(lists.Difference, http.StatusOK),
	},
	hub.RoleWrite: {
		"PUT R/pulls/{pull}/merge":                   withBody(putMerge),
		"PUT R/pulls/{pull}/update-branch":           withBody(updateBranch),
		"PUT R/pulls/{pull}/reviews/{id}/dismissals": withBody(dismissReview),
	},
}

func (c *call) pullJSON(i *hub.Issue) fields {
	p, repo, item := i.Pull, repositoryJSON(c), c.itemJSON(i)
	head := fields{"label": p.HeadLabel(), "ref": p.Head, "sha": p.HeadSHA, "repo": repo}
	if p.FromFork {
		head["repo"] = nil
	}
	return item.With(fields{
		"url": c.apiURL(i.Repo, "/pulls/%d", i.Number), "issue_url": item["url"], "draft": p.Draft, "head": head,
		"base": fields{"label": i.Repo.Owner.Login + ":" + p.Base, "ref": p.Base, "sha": p.BaseSHA, "repo": repo},

		"requested_reviewers": lists.Map(p.Requests, c.userJSON),
		"merged_at":           p.MergedAt(), "merge_commit_sha": wire.OrNull(p.MergeSHA),
	})
}

// pullDetailJSON has what a list of pull requests leaves out.
func (c *call) pullDetailJSON(i *hub.Issue) fields {
	test := i.Pull.ReadMergeability()
	return c.pullJSON(i).With(fields{
		"merged": i.State == hub.Merged, "merged_by": c.optionalUserJSON(i.Pull.MergedBy),
		"mergeable_state": strings.ToLower(test.Status()),
		"mergeable":       fields{hub.MergeableYes: true, hub.MergeableNo: false}[test.Mergeable()],
	})
}

func getPull(c *call) any {
	if strings.HasSuffix(c.Header.Get("Accept"), ".diff") {
		diff, err := c.repo.Git.Raw("diff", c.pull.BaseSHA+"..."+c.pull.HeadSHA)
		return wire.ErrorOr(err, wire.Text(http.StatusOK, diff))
	}
	return c.pullDetailJSON(c.issue)
}

func listPulls(c *call) any {
	head := c.option("head")
	return listed(c, c.inStateAndOrder(lists.Filter(c.repo.Issues, func(i *hub.Issue) bool {
		// GitHub ignores a head that lacks its "owner:".
		return hub.IsPull(i) && (!strings.Contains(head, ":") || head == i.Pull.HeadLabel()) &&
			lists.IsOneOf(c.option("base"), "", i.Pull.Base)
	})), c.pullJSON)
}

func postPull(c *call, proposal hub.PullProposal) any {
	i, err := c.repo.CreatePull(c.Act, proposal)
	if err != nil {
		return err
	}
	return created(c.pullDetailJSON(i))
}

func patchPull(c *call, asked struct{ Base string }) any {
	if asked.Base != "" {
		if err := c.pull.SetBase(c.Act, asked.Base); err != nil {
			return err
		}
	}
	if err := c.applyChange(); err != nil {
		return err
	}
	return getPull(c)
}

func putMerge(c *call, asked hub.MergeRequest) any {
	if err := c.pull.Merge(c.Act, asked); err != nil {
		return err
	}
	return fields{"sha": c.pull.MergeSHA, "merged": true, "message": "Pull Request successfully merged"}
}

type updateRequest struct {
	ExpectedHead string `json:"expected_head_sha"`
}

func updateBranch(c *call, asked updateRequest) any {
	return wire.ErrorOr(c.pull.UpdateBranch(c.Act, asked.ExpectedHead, false),
		wire.JSON(http.StatusAccepted, fields{"message": "Updating pull request branch.", "url": c.pull.URL}))
}

func dismissReview(c *call, asked struct{ Message string }) any {
	review := hub.WithID(c.pull.Reviews, c.id("id"))
	if review == nil {
		return hub.ErrNotFound
	} else if err := review.Dismiss(c.Act, asked.Message); err != nil {
		return err
	}
	return c.reviewJSON(review)
}

func (c *call) reviewJSON(r *hub.Review) fields {
	return c.postJSON(&r.Post, fields{"state": r.State, "commit_id": r.CommitSHA, "submitted_at": r.CreatedAt})
}

func postReview(c *call, asked hub.ReviewRequest) any {
	r, err := c.pull.SubmitReview(c.Act, asked)
	if err != nil {
		return err
	}
	return c.reviewJSON(r)
}

type reviewersRequest struct {
	Reviewers []string
	Teams     []string `json:"team_reviewers"`
}

func changeReviewers(combine lists.Combination[*hub.Account], status int) handler {
	return withBody(func(c *call, asked reviewersRequest) any {
		if len(asked.Teams) > 0 {
			return hub.NotImplemented("teams")
		}
		err := c.pull.SetReviewers(c.Act, combine(c.pull.Requests, lists.Map(asked.Reviewers, c.accountSpelled)))
		return wire.ErrorOr(err, wire.JSON(status, c.pullJSON(c.issue)))
	})
}
