package sandbox

import (
	"net/http"
	"strings"
	"time"
)

var pullRoutes = []route{
	{"GET R/pulls", roleRead, (*restCall).listPulls},
	{"POST R/pulls", roleRead, withBody((*restCall).postPull)},
	{"GET R/pulls/{pull}", roleRead, (*restCall).getPull},
	{"PATCH R/pulls/{pull}", roleRead, (*restCall).patchPull},
	{"GET R/pulls/{pull}/merge", roleRead, (*restCall).checkMerged},
	{"PUT R/pulls/{pull}/merge", roleWrite, withBody((*restCall).putMerge)},
	{"GET R/pulls/{pull}/reviews", roleRead, func(c *restCall) (*reply, error) {
		return listed(c, c.issue.pull.reviews, c.reviewJSON)
	}},
	{"POST R/pulls/{pull}/reviews", roleRead, withBody((*restCall).postReview)},
	{"GET R/pulls/{pull}/requested_reviewers", roleRead, (*restCall).getReviewers},
	{"POST R/pulls/{pull}/requested_reviewers", roleTriage, func(c *restCall) (*reply, error) {
		return c.changeReviewers(union, http.StatusCreated)
	}},
	{"DELETE R/pulls/{pull}/requested_reviewers", roleTriage, func(c *restCall) (*reply, error) {
		return c.changeReviewers(difference, http.StatusOK)
	}},
}

type pullJSON struct {
	itemJSON
	Draft              bool        `json:"draft"`
	Head               branchJSON  `json:"head"`
	Base               branchJSON  `json:"base"`
	RequestedReviewers []*userJSON `json:"requested_reviewers"`
	MergedAt           *time.Time  `json:"merged_at"`
	MergeCommitSHA     *string     `json:"merge_commit_sha"`
	IssueURL           string      `json:"issue_url"`
}

// pullDetailJSON has what a list of pull requests leaves out.
type pullDetailJSON struct {
	pullJSON
	Merged         bool      `json:"merged"`
	MergedBy       *userJSON `json:"merged_by"`
	Mergeable      *bool     `json:"mergeable"`
	MergeableState string    `json:"mergeable_state"`
}

type branchJSON struct {
	Label string          `json:"label"`
	Ref   string          `json:"ref"`
	SHA   string          `json:"sha"`
	Repo  *repositoryJSON `json:"repo"`
}

func (i *issue) headLabel() string {
	if i.pull.fromFork {
		return i.author.restLogin() + ":" + i.pull.head
	}
	return i.repo.owner.login + ":" + i.pull.head
}

func (c *restCall) pullJSON(i *issue) pullJSON {
	p, repo := i.pull, c.repositoryJSON(i.repo)
	rendered := pullJSON{
		itemJSON: c.itemJSON(i), Draft: p.draft,
		Head:               branchJSON{i.headLabel(), p.head, p.headSHA, repo},
		Base:               branchJSON{i.repo.owner.login + ":" + p.base, p.base, p.baseSHA, repo},
		RequestedReviewers: convert(p.requests, c.userJSON), MergedAt: nullTime(i.mergedAt()),
		MergeCommitSHA: nullText(p.mergeSHA),
	}
	rendered.IssueURL, rendered.URL = rendered.URL, c.apiURL(i.repo, "/pulls/%d", i.number)
	if p.fromFork {
		rendered.Head.Repo = nil
	}
	return rendered
}

func (c *restCall) pullDetailJSON(i *issue) pullDetailJSON {
	detail := pullDetailJSON{
		pullJSON: c.pullJSON(i), Merged: i.state == stateMerged,
		MergedBy: c.optionalUserJSON(i.pull.mergedBy), MergeableState: strings.ToLower(i.mergeState()),
	}
	if mergeable := i.askMergeable(); mergeable != mergeableUnknown {
		detail.Mergeable = new(mergeable == mergeableYes)
	}
	return detail
}

func (c *restCall) getPull() (*reply, error) {
	if strings.HasSuffix(c.Header.Get("Accept"), ".diff") {
		diff, err := c.repo.git.run(
			gitCall{args: []string{"diff", c.issue.pull.baseSHA + "..." + c.issue.pull.headSHA}})
		return textReply(http.StatusOK, diff), err
	}
	return found(c.pullDetailJSON(c.issue))
}

func (c *restCall) listPulls() (*reply, error) {
	head, base := c.option("head"), c.option("base")
	pulls, err := c.inStateAndOrder(filter(c.repo.pulls, func(i *issue) bool {
		// GitHub ignores a head that lacks its "owner:".
		return (!strings.Contains(head, ":") || head == i.headLabel()) && (base == "" || base == i.pull.base)
	}))
	if err != nil {
		return nil, err
	}
	return listed(c, pulls, c.pullJSON)
}

func (c *restCall) postPull(proposal pullProposal) (*reply, error) {
	i, err := c.createPull(c.act(), c.repo, proposal)
	if err != nil {
		return nil, err
	}
	return created(c.pullDetailJSON(i))
}

func (c *restCall) patchPull() (*reply, error) {
	var asked struct{ Base string }
	err := c.decode(&asked)
	if err == nil && asked.Base != "" {
		err = c.setBase(c.act(), c.issue, asked.Base)
	}
	if err == nil {
		err = c.applyChange()
	}
	if err != nil {
		return nil, err
	}
	return c.getPull()
}

func (c *restCall) checkMerged() (*reply, error) {
	if c.issue.state != stateMerged {
		return nil, errNotFound
	}
	return noContent(), nil
}

func (c *restCall) putMerge(asked mergeRequest) (*reply, error) {
	if err := c.merge(c.act(), c.issue, asked); err != nil {
		return nil, err
	}
	return found(struct {
		SHA     string `json:"sha"`
		Merged  bool   `json:"merged"`
		Message string `json:"message"`
	}{c.issue.pull.mergeSHA, true, "Pull Request successfully merged"})
}

type reviewJSON struct {
	ID                int64     `json:"id"`
	NodeID            string    `json:"node_id"`
	User              *userJSON `json:"user"`
	AuthorAssociation string    `json:"author_association"`
	State             string    `json:"state"`
	Body              string    `json:"body"`
	CommitID          string    `json:"commit_id"`
	SubmittedAt       time.Time `json:"submitted_at"`
	HTMLURL           string    `json:"html_url"`
}

func (c *restCall) reviewJSON(r *review) reviewJSON {
	return reviewJSON{
		r.id, r.nodeID, c.userJSON(r.author), c.repo.association(r.author), r.state, r.body, r.commitSHA,
		r.submittedAt, c.reviewURL(r),
	}
}

func (c *restCall) postReview(asked reviewRequest) (*reply, error) {
	r, err := c.submitReview(c.act(), c.issue, asked)
	if err != nil {
		return nil, err
	}
	return found(c.reviewJSON(r))
}

func (c *restCall) getReviewers() (*reply, error) {
	return found(struct {
		Users []*userJSON `json:"users"`
		Teams []struct{}  `json:"teams"`
	}{convert(c.issue.pull.requests, c.userJSON), []struct{}{}})
}

func (c *restCall) changeReviewers(combine combination[*account], status int) (*reply, error) {
	var asked struct {
		Reviewers []string `json:"reviewers"`
		Teams     []string `json:"team_reviewers"`
	}
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	if len(asked.Teams) > 0 {
		return nil, notImplemented("teams")
	}
	if err := c.setReviewers(c.act(), c.issue,
		combine(c.issue.pull.requests, convert(asked.Reviewers, c.accountSpelled))); err != nil {
		return nil, err
	}
	return jsonReply(status, c.pullJSON(c.issue)), nil
}
