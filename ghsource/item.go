package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// itemBasics is what issues and pull requests have in common.
type itemBasics struct {
	ID model.NodeID
	itemRef
	Title     string
	URL       string
	CreatedAt time.Time
	ClosedAt  time.Time
	Author    actor
}

// editable is what both the details and the text of an item need.
type editable struct {
	LastEditedAt time.Time
	Editor       actor
	Labels       nodes[named] `graphql:"labels(first: 100)"`
}

type named struct{ Name string }

func (n named) name() string { return n.Name }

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
	State       model.ItemState
	StateReason string
	Body        string
	editable
	Parent struct {
		itemRef
		Body                     string
		IssueDependenciesSummary struct{ TotalBlockedBy int }
	}
	changeMarks
	SubIssues struct{ TotalCount int } // without a page it is free

	AssignedActors nodes[actor]        `graphql:"assignedActors(first: 10)"`
	BlockedBy      nodes[relatedIssue] `graphql:"blockedBy(first: 50)"`
	Closers        nodes[struct {
		itemRef
		State    model.ItemState
		ClosedAt time.Time
		Author   actor
	}] `graphql:"closedByPullRequestsReferences(first: 20, includeClosedPrs: true)"`
	TimelineItems nodes[changeNode] `graphql:"timelineItems(last: 30, itemTypes: [ASSIGNED_EVENT, UNASSIGNED_EVENT, LABELED_EVENT, UNLABELED_EVENT, RENAMED_TITLE_EVENT, REOPENED_EVENT])"`
}

// cut reports whether an issue lacks the events that gave it its labels or assignees.
// GitHub empties the timelines of too large an answer, and gives no error.
func (n itemNode) cut() bool {
	return len(n.Issue.TimelineItems.Nodes) == 0 && len(n.Issue.Labels.Nodes)+len(n.Issue.AssignedActors.Nodes) > 0
}

func (n itemNode) item() model.Item {
	issue := n.Issue
	item := model.Item{
		Ref: issue.ref(), ID: issue.ID, IsPull: n.Typename == "PullRequest",
		Title: markdown.VisibleLine(issue.Title), URL: issue.URL, State: cmp.Or(issue.State, n.Pull.State),
		Author:  issue.Author.login(),
		Private: issue.Repository.IsPrivate, CreatedAt: issue.CreatedAt, ClosedAt: issue.ClosedAt,
		NotPlanned: notPlanned(issue.StateReason),
		Revision:   issue.revision(), OpenSubIssues: issue.revision().OpenSubIssues,
		Assignees: list.Map(issue.AssignedActors.Nodes, actor.login), Labels: list.Map(issue.Labels.Nodes, named.name),
	}
	if !item.IsPull {
		item.Wording = model.WordingOf(issue.Title, issue.Body)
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
	if item.State == model.Open {
		// A parent waits for its sub-issues, so they cannot wait for it.
		item.NamedBlockers = list.Without(markdown.NamedBlockers(issue.Body, item.Ref.Repo),
			func(ref model.Ref) bool { return ref == item.Ref || ref == item.Parent })
	}
	if issue.Parent.IssueDependenciesSummary.TotalBlockedBy > 0 ||
		len(markdown.NamedBlockers(issue.Parent.Body, item.Parent.Repo)) > 0 {
		item.BlockedParent = related(issue.Parent.itemRef)
	}
	readable := 0
	for _, blocker := range issue.BlockedBy.Nodes {
		if blocker.State != "" {
			readable++
		}
		if blocker.State == model.Open {
			item.Blockers = append(item.Blockers, related(blocker.itemRef))
		} else if notPlanned(blocker.StateReason) {
			item.DroppedBlockers = append(item.DroppedBlockers, related(blocker.itemRef))
		}
	}
	item.HiddenBlockers = readable < max(len(issue.BlockedBy.Nodes), issue.IssueDependenciesSummary.TotalBlockedBy)
	for _, pull := range issue.Closers.Nodes {
		if pull.State != "" {
			item.Closers = append(item.Closers, model.Closer{
				Ref: related(pull.itemRef), State: pull.State, Author: pull.Author.login(),
				ClosedAt: pull.ClosedAt,
			})
		}
	}
	for _, node := range issue.TimelineItems.Nodes {
		if change := node.change(); change.Kind != "" {
			item.Changes = append(item.Changes, change)
		}
	}
	if at := issue.LastEditedAt; !at.IsZero() {
		item.Changes = append(item.Changes, model.Change{
			ID: fmt.Sprint("edit", at.Unix()), Kind: model.Edited, Actor: issue.Editor.login(), At: at,
		})
		slices.SortStableFunc(item.Changes, func(a, b model.Change) int { return a.At.Compare(b.At) })
	}
	return item
}

// items reads the details of up to a page of items of one repository.
func (c *Client) items(ctx context.Context, refs []model.Ref) (items []model.Item, err error) {
	repo, found := refs[0].Repo, map[model.NodeID]model.Item{}
	ids, err := c.resolve(ctx, refs)
	if err == nil {
		err = c.apiFor(repo).details(ctx, existing(ids), found)
	}
	for i, id := range ids {
		item, ok := found[id]
		if !ok || !item.Ref.Repo.Is(repo) { // deleted, or transferred
			item = model.Item{Ref: refs[i], State: model.Missing}
		}
		items = append(items, item)
	}
	if err == nil {
		err = c.addNamedBlockers(ctx, items)
	}
	return items, wrap(err, "reading items of %s", repo)
}

// details adds some items to found. A query that times out, or was cut, is sent again in halves.
func (a *api) details(ctx context.Context, ids []model.NodeID, found map[model.NodeID]model.Item) error {
	var parents []model.NodeID
	for size := maxPage; len(ids) > 0; {
		batch := list.Head(ids, size)
		hiddenParent := map[string]bool{} // by index
		answers, err := queryNodes[itemNode](ctx, a, batch, variables{}, func(e graphError) bool {
			if e.under("parent") && len(e.Path) > 1 {
				hiddenParent[fmt.Sprint(e.Path[1])] = true
			}
			return e.missing() || e.hiddenIn("blockedBy", "parent")
		})
		if (errors.Is(err, errUnavailable) || slices.ContainsFunc(answers, itemNode.cut)) && len(batch) > minPage {
			size = len(batch) / 2
			continue
		} else if err != nil {
			return err
		} else if len(answers) < len(batch) {
			return fmt.Errorf("asked for %d and got %d; try again later", len(batch), len(answers))
		}
		for i, node := range answers {
			if item := node.item(); item.ID != "" {
				item.HiddenBlockers = item.HiddenBlockers || hiddenParent[strconv.Itoa(i)]
				found[item.ID] = item
				if item.OpenSubIssues > 0 || node.Issue.SubIssues.TotalCount > node.Issue.SubIssuesSummary.Total {
					parents = append(parents, item.ID)
				}
			}
		}
		ids = ids[len(batch):]
	}
	return a.recount(ctx, parents, found)
}

// recount counts open sub-issues one by one, as a parent's summary trails them by up to a minute.
func (a *api) recount(ctx context.Context, parents []model.NodeID, found map[model.NodeID]model.Item) error {
	families, err := a.families(ctx, parents)
	for _, family := range families {
		item, known := found[family.Issue.ID]
		children := list.Only(family.Issue.SubIssues.Nodes, func(child subIssue) bool { return child.State != "" })
		open := len(list.Only(children, func(child subIssue) bool { return child.State == model.Open }))
		if len(children) < family.Issue.SubIssuesSummary.Total {
			open = max(open, item.OpenSubIssues) // only the summary knows of those that the token cannot see
		}
		if item.OpenSubIssues = open; known {
			found[item.ID] = item
		}
	}
	return err
}
