package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

// itemBasics is what issues and pull requests have in common.
type itemBasics struct {
	ID model.NodeID
	itemRef
	Title     string
	URL       string
	CreatedAt githubv4.DateTime
	ClosedAt  *githubv4.DateTime
	Author    actor
}

type itemNode struct {
	Typename string       `graphql:"__typename"`
	Issue    issueDetails `graphql:"... on Issue"`
	Pull     struct {
		itemBasics
		State model.ItemState `graphql:"pullState: state"`
	} `graphql:"... on PullRequest"`
}

// issueDetails has five connections, so a hundred issues cost five points.
type issueDetails struct {
	itemBasics
	State        model.ItemState
	StateReason  string
	LastEditedAt *githubv4.DateTime
	Editor       actor
	Parent       struct {
		itemRef
		IssueDependenciesSummary struct{ TotalBlockedBy int }
	}
	changeMarks

	AssignedActors struct{ Nodes []someActor }             `graphql:"assignedActors(first: 10)"`
	Labels         struct{ Nodes []struct{ Name string } } `graphql:"labels(first: 100)"`
	BlockedBy      struct {
		Nodes []struct {
			itemRef
			State model.ItemState
		}
	} `graphql:"blockedBy(first: 50)"`
	Closers struct {
		Nodes []struct {
			itemRef
			State    model.ItemState
			ClosedAt *githubv4.DateTime
			Author   actor
		}
	} `graphql:"closedByPullRequestsReferences(first: 20, includeClosedPrs: true)"`
	TimelineItems struct{ Nodes []changeNode } `graphql:"timelineItems(last: 30, itemTypes: [ASSIGNED_EVENT, UNASSIGNED_EVENT, LABELED_EVENT, UNLABELED_EVENT, RENAMED_TITLE_EVENT, REOPENED_EVENT])"`
}

func (n itemNode) item() model.Item {
	issue := n.Issue
	item := model.Item{
		Ref: issue.ref(), ID: issue.ID, IsPull: n.Typename == "PullRequest",
		Title: markdown.VisibleLine(issue.Title), URL: issue.URL, State: cmp.Or(issue.State, n.Pull.State),
		Author:  issue.Author.login(),
		Private: issue.Repository.IsPrivate, CreatedAt: issue.CreatedAt.Time, ClosedAt: timeOf(issue.ClosedAt),
		NotPlanned: issue.StateReason == "NOT_PLANNED" || issue.StateReason == "DUPLICATE",
		Revision:   issue.revision(), OpenSubIssues: issue.revision().OpenSubIssues,
	}
	related := func(other itemRef) model.Ref {
		if other.Repository.IsPrivate && other.Repository.NameWithOwner != item.Ref.Repo {
			item.PrivateKin = append(item.PrivateKin, other.ref())
		}
		return other.ref()
	}
	if issue.Parent.Number > 0 {
		item.Parent, item.ParentPrivate = issue.Parent.ref(), issue.Parent.Repository.IsPrivate
	}
	if issue.Parent.IssueDependenciesSummary.TotalBlockedBy > 0 {
		item.BlockedParent = related(issue.Parent.itemRef)
	}
	for _, assignee := range issue.AssignedActors.Nodes {
		item.Assignees = append(item.Assignees, assignee.login())
	}
	for _, label := range issue.Labels.Nodes {
		item.Labels = append(item.Labels, label.Name)
	}
	readable := 0
	for _, blocker := range issue.BlockedBy.Nodes {
		if blocker.State != "" {
			readable++
		}
		if blocker.State == model.Open {
			item.Blockers = append(item.Blockers, related(blocker.itemRef))
		}
	}
	item.HiddenBlockers = readable < max(len(issue.BlockedBy.Nodes), issue.IssueDependenciesSummary.TotalBlockedBy)
	for _, pull := range issue.Closers.Nodes {
		if pull.State != "" {
			item.Closers = append(item.Closers, model.Closer{
				Ref: related(pull.itemRef), State: pull.State, Author: pull.Author.login(),
				ClosedAt: timeOf(pull.ClosedAt),
			})
		}
	}
	for _, node := range issue.TimelineItems.Nodes {
		if change := node.change(); change.Kind != "" {
			item.Changes = append(item.Changes, change)
		}
	}
	if at := issue.LastEditedAt; at != nil {
		item.Changes = append(item.Changes, model.Change{
			ID: fmt.Sprint("edit", at.Unix()), Kind: model.Edited, Actor: issue.Editor.login(), At: at.Time,
		})
		slices.SortStableFunc(item.Changes, func(a, b model.Change) int { return a.At.Compare(b.At) })
	}
	return item
}

// items reads the details of up to a page of items of one repository.
func (c *Client) items(ctx context.Context, refs []model.Ref) ([]model.Item, error) {
	repo := refs[0].Repo
	ids, err := c.resolve(ctx, refs)
	var found map[model.NodeID]model.Item
	if err == nil {
		found, err = c.apiFor(repo).details(ctx, existing(ids))
	}
	if err != nil {
		return nil, fmt.Errorf("reading items of %s: %w", repo, err)
	}
	items := make([]model.Item, len(refs))
	for i, ref := range refs {
		item, ok := found[ids[i]]
		if !ok || !item.Ref.Repo.Is(repo) { // deleted, or transferred
			item = model.Item{Ref: ref, State: model.Missing}
		}
		items[i] = item
	}
	return items, nil
}

func (a *api) details(ctx context.Context, ids []model.NodeID) (map[model.NodeID]model.Item, error) {
	found := map[model.NodeID]model.Item{}
	for size := maxPage; len(ids) > 0; {
		var q struct {
			Nodes []itemNode `graphql:"nodes(ids: $ids)"`
		}
		batch := ids[:min(size, len(ids))]
		hiddenParent := map[string]bool{} // by index
		err := a.query(ctx, &q, variables{"ids": nodeIDs(batch)}, func(e graphError) bool {
			if e.under("parent") && len(e.Path) > 1 {
				hiddenParent[string(e.Path[1])] = true
			}
			return e.Type == notFound || e.hidden() && (e.under("blockedBy") || e.under("parent"))
		})
		if errors.Is(err, errUnavailable) && len(batch) > minPage {
			size = len(batch) / 2
			continue
		} else if err != nil {
			return nil, err
		}
		if len(q.Nodes) != len(batch) {
			return nil, fmt.Errorf("asked for %d and got %d; try again later", len(batch), len(q.Nodes))
		}
		for i, node := range q.Nodes {
			if item := node.item(); item.ID != "" {
				item.HiddenBlockers = item.HiddenBlockers || hiddenParent[strconv.Itoa(i)]
				found[item.ID] = item
			}
		}
		ids = ids[len(batch):]
	}
	return found, nil
}
