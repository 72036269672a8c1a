package ghsource

import (
	"context"
	"fmt"
	"time"

	"example.com/gh-wake/wake/model"
)

// Fingerprint changes when something on GitHub has probably changed.
type Fingerprint struct {
	issues, pulls, board time.Time
	cards                int
	checks               string
}

type newestChange struct {
	Nodes []struct{ UpdatedAt time.Time }
}

func (n newestChange) at() time.Time {
	if len(n.Nodes) == 0 {
		return time.Time{}
	}
	return n.Nodes[0].UpdatedAt.UTC()
}

type tally struct {
	State string
	Count int
}

type probedRepo struct {
	Issues       newestChange `graphql:"issues(first: 1, orderBy: {field: UPDATED_AT, direction: DESC})"`
	PullRequests newestChange `graphql:"pullRequests(first: 1, orderBy: {field: UPDATED_AT, direction: DESC})"`
	// A check that ends leaves no timestamp on its pull request, and after a failure the same state.
	Checked nodes[struct {
		StatusCheckRollup struct {
			State    string
			Contexts struct{ CheckRunCountsByState, StatusContextCountsByState []tally } `graphql:"contexts(first: 1)"`
		}
	}] `graphql:"checked: pullRequests(states: OPEN, first: 30, orderBy: {field: UPDATED_AT, direction: DESC})"`
}

// Probe takes a fingerprint for a point. It misses new blockers and the checks
// of older pull requests, so a caller must also read again on a timer.
func (c *Client) Probe(ctx context.Context, project model.NodeID) (Fingerprint, error) {
	var q struct {
		Repository probedRepo `graphql:"repository(owner: $owner, name: $name)"`
		Node       struct {
			Project struct {
				UpdatedAt time.Time
				Items     struct{ TotalCount int } `graphql:"items(first: 1)"`
			} `graphql:"... on ProjectV2"`
		} `graphql:"node(id: $id)"`
	}
	var err error
	if vars := repoVariables(c.Site.Repo); project != "" {
		vars["id"] = graphID(project)
		err = c.projects.query(ctx, &q, vars, graphError.hidden)
	} else {
		// Naming a field of Projects fails the whole query for a token without that scope.
		var boardless inRepo[probedRepo]
		err = c.home.query(ctx, &boardless, vars, hiddenIn("statusCheckRollup"))
		q.Repository = boardless.Repository
	}
	board := q.Node.Project
	return Fingerprint{
		issues: q.Repository.Issues.at(), pulls: q.Repository.PullRequests.at(), board: board.UpdatedAt.UTC(),
		cards: board.Items.TotalCount, checks: fmt.Sprint(q.Repository.Checked.Nodes),
	}, wrap(err, "probing %s for changes", c.Site.Repo)
}

// Settled reports whether the newest change is old enough that no later one
// can hide behind the same whole second.
func (f Fingerprint) Settled(now time.Time) bool {
	horizon := now.Add(-2 * time.Second)
	return f.issues.Before(horizon) && f.pulls.Before(horizon) && f.board.Before(horizon)
}
