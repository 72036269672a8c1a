package demo

import (
	"context"
	"fmt"

	"github.com/google/go-github/v62/github"
)

func (d *demo) openPulls(ctx context.Context) ([]*github.PullRequest, error) {
	pulls, _, err := d.github.PullRequests.List(ctx, d.owner, d.name, nil)
	return pulls, err
}

// runChecks is CI's part. It fails one issue's first commit, and passes all others.
func (d *demo) runChecks(ctx context.Context) error {
	open, err := d.openPulls(ctx)
	for _, pull := range open {
		check := &github.RepoStatus{State: new("success"), Context: new("tests")}
		if pull.Head.GetRef() == fmt.Sprint("wake/issue-", failingIssue) && !d.failed {
			check.State, d.failed = new("failure"), true
		}
		_, _, err := d.github.Repositories.CreateStatus(ctx, d.owner, d.name, pull.Head.GetSHA(), check)
		if err != nil {
			return err
		}
	}
	return err
}

// mergeAll is the maintainer's part.
func (d *demo) mergeAll(ctx context.Context) error {
	open, err := d.openPulls(ctx)
	for _, pull := range open {
		if _, _, err := d.github.PullRequests.Merge(ctx, d.owner, d.name, pull.GetNumber(), "", nil); err != nil {
			return err
		}
		d.merged++
	}
	return err
}
