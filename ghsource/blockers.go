package ghsource

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/gh-wake/wake/model"
)

// Anybody can name blockers in an issue, so one read follows them only so far. The others count as unreadable.
const maxBlockerRepos, maxBlockersOfRepo = 10, 500

type relatedIssue struct {
	itemRef
	State       model.ItemState
	StateReason string
}

type namedBlocker struct {
	Issue struct {
		relatedIssue
		Parent itemRef
	} `graphql:"... on Issue"`
	Pull struct {
		itemRef
		State model.ItemState `graphql:"pullState: state"`
	} `graphql:"... on PullRequest"`
}

func notPlanned(reason string) bool { return reason == "NOT_PLANNED" || reason == "DUPLICATE" }

// item has only what tells how a blocker stands.
func (n namedBlocker) item() model.Item {
	return model.Item{
		State:      cmp.Or(n.Pull.State, n.Issue.State),
		NotPlanned: n.Pull.State == model.Closed || notPlanned(n.Issue.StateReason),
		Private:    n.Issue.Repository.IsPrivate, // githubv4 fills a field in every fragment that selects it
		Parent:     n.Issue.Parent.ref(),
	}
}

// addNamedBlockers gives the blockers that some items name in their texts the standing of those that are linked.
// It costs nothing while they are among the items themselves.
func (c *Client) addNamedBlockers(ctx context.Context, items []model.Item) error {
	blockers, wanted := map[model.Ref]model.Item{}, map[model.Repo][]model.Ref{}
	for _, item := range items {
		if item.State == model.Open {
			blockers[item.Ref] = item
		}
	}
	for _, item := range items {
		for _, ref := range item.NamedBlockers {
			others, listed := wanted[ref.Repo]
			room := listed || ref.Repo == item.Ref.Repo || len(wanted) < maxBlockerRepos
			if _, known := blockers[ref]; !known && room && len(others) < maxBlockersOfRepo &&
				!slices.Contains(others, ref) {
				wanted[ref.Repo] = append(others, ref)
			}
		}
	}
	for _, repo := range slices.Sorted(maps.Keys(wanted)) {
		// Another repository that cannot be read holds up only the issues that name it.
		if err := c.readBlockers(ctx, wanted[repo], blockers); err != nil && repo.Is(items[0].Ref.Repo) {
			return err
		}
	}
	for i := range items {
		for _, ref := range items[i].NamedBlockers {
			blocker, read := blockers[ref]
			addBlocker(&items[i], ref, blocker, read)
		}
	}
	return nil
}

func (c *Client) readBlockers(ctx context.Context, refs []model.Ref, into map[model.Ref]model.Item) error {
	for batch := range slices.Chunk(refs, maxPage) {
		found, err := queryByNumber[namedBlocker](ctx, c, batch, missingOrHiddenIn("parent"))
		if err != nil {
			return err
		}
		for i, ref := range batch {
			into[ref] = found[i].item()
		}
	}
	return nil
}

func addBlocker(item *model.Item, ref model.Ref, blocker model.Item, read bool) {
	foreign := ref.Repo != item.Ref.Repo
	if foreign && blocker.Private {
		item.PrivateKin = append(item.PrivateKin, ref)
	}
	switch {
	case !read, foreign && blocker.State == "":
		item.HiddenBlockers = true
	case blocker.Parent == item.Ref: // a sub-issue holds it back already, and would inherit itself as a blocker
	case slices.Contains(item.Blockers, ref), slices.Contains(item.DroppedBlockers, ref):
	case blocker.State == model.Open:
		item.Blockers = append(item.Blockers, ref)
	case blocker.NotPlanned:
		item.DroppedBlockers = append(item.DroppedBlockers, ref)
	}
}
