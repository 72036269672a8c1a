package ghsource

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"unicode"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/rollup"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

// GitHub refuses a longer description of a status.
const maxStatusRunes = 140

// ShowEvidence sets the status of a pull request's head, and brings its text up to date. Both are safe to repeat.
func (c *Client) ShowEvidence(ctx context.Context, a model.Assessment, withEvidence func(body string) string) error {
	pull, err := c.getPull(ctx, a.Pull)
	if err != nil {
		return wrap(err, "reading %s", a.Pull)
	}
	if body := withEvidence(pull.GetBody()); body != pull.GetBody() && pull.GetHead().GetSHA() == a.Evidence.Head {
		err = c.editPull(ctx, a.Pull, github.PullRequest{Body: &body})
	}
	if a.Draft != nil && *a.Draft != pull.GetDraft() && isOpen(pull) {
		err = errors.Join(err, c.SetDraft(ctx, a.Pull, *a.Draft))
	}
	return errors.Join(wrap(err, "updating %s", a.Pull), c.setStatus(ctx, a, pull.GetHTMLURL()))
}

func (c *Client) setStatus(ctx context.Context, found model.Assessment, url string) error {
	state := "pending" // what nobody could check is neither a pass nor the change's failure
	switch {
	case found.State == model.PullProven && len(found.StandsOn) == 0 && !found.Moved:
		state = "success"
	case found.State == model.PullFailing || found.State == model.PullColliding:
		state = "failure"
	}
	headline := []rune(strings.Map(func(r rune) rune { return min(r, unicode.ReplacementChar) }, // it takes no emoji
		prose.OneLine(found.Headline())))
	if len(headline) > maxStatusRunes {
		headline = append(headline[:maxStatusRunes-1], '…')
	}
	repo := found.Pull.Repo
	status := &github.RepoStatus{
		State: &state, Context: new(model.ProofContext), Description: new(string(headline)), TargetURL: &url,
	}
	_, _, err := c.apiFor(repo).rest.Repositories.CreateStatus(ctx, repo.Owner(), repo.Name(), found.Evidence.Head,
		status)
	if hasStatus(err, http.StatusForbidden) {
		return fault.Denied.Errorf("this token may not set the status %s in %s; give it statuses: write",
			model.ProofContext, repo)
	}
	return wrap(err, "setting the status of %s", found.Pull)
}

var commitID = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

// Health reads a branch's newest commit and its checks, for one point. A commit's full id may stand in for the branch.
func (c *Client) Health(ctx context.Context, repo model.Repo, branch string) (health model.BranchHealth, err error) {
	type branchHead struct {
		Object struct {
			Oid    string
			Commit struct {
				Tree              struct{ Oid string }
				StatusCheckRollup rollupNode
			} `graphql:"... on Commit"`
		} `graphql:"object(expression: $revision)"`
	}
	revision := branch
	if !commitID.MatchString(branch) {
		revision = "refs/heads/" + branch
	}
	head, err := queryRepo[branchHead](ctx, c, repo, variables{"revision": githubv4.String(revision)},
		hiddenIn("statusCheckRollup"))
	target := head.Object
	reports := list.Map(target.Commit.StatusCheckRollup.Contexts.Nodes, checkNode.report)
	for _, report := range reports {
		// Of a check that has run again, only the last run counts.
		same := list.Only(reports, func(other rollup.Report) bool { return other.Name == report.Name })
		sum := rollup.Of(same, nil)
		check := model.CheckResult{Name: report.Name, State: sum.Checks}
		for _, failed := range sum.Failing {
			check.Says = failed.Says
		}
		health.Checks = append(health.Checks, check)
	}
	health.Commit, health.Tree = target.Oid, target.Commit.Tree.Oid
	return health, wrap(err, "reading the branch %s of %s", branch, repo)
}
