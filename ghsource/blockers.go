package ghsource

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Anybody can name blockers in an issue, so one read follows them only so far. The others count as unreadable.
const maxBlockerRepos, maxBlockersOfRepo = 10, 500

// blockerState is how an item stands that another names as its blocker.
type blockerState struct {
	state            model.ItemState
	dropped, private bool
	parent           model.Ref
}

type namedBlocker struct {
	Issue struct {
		itemRef
		State       model.ItemState
		StateReason string
		Parent      itemRef
	} `graphql:"... on Issue"`
	Pull struct {
		itemRef
		State model.ItemState `graphql:"pullState: state"`
	} `graphql:"... on PullRequest"`
}

func notPlanned(reason string) bool { return reason == "NOT_PLANNED" || reason == "DUPLICATE" }

func (n namedBlocker) state() blockerState {
	if n.Pull.State != "" {
		return blockerState{
			state: n.Pull.State, dropped: n.Pull.State == model.Closed, private: n.Pull.Repository.IsPrivate,
		}
	}
	return blockerState{
		n.Issue.State, notPlanned(n.Issue.StateReason), n.Issue.Repository.IsPrivate, n.Issue.Parent.ref(),
	}
}

// addNamedBlockers gives the blockers that some items name in their texts the standing of those that are linked.
// It costs nothing while they are among the items themselves.
func (c *Client) addNamedBlockers(ctx context.Context, items []model.Item) error {
	states, wanted := map[model.Ref]blockerState{}, map[model.Repo][]model.Ref{}
	for _, item := range items {
		if item.State == model.Open {
			states[item.Ref] = blockerState{state: model.Open, private: item.Private, parent: item.Parent}
		}
	}
	for _, item := range items {
		for _, ref := range item.NamedBlockers {
			others, listed := wanted[ref.Repo]
			room := listed || ref.Repo == item.Ref.Repo || len(wanted) < maxBlockerRepos
			if _, known := states[ref]; !known && room && len(others) < maxBlockersOfRepo &&
				!slices.Contains(others, ref) {
				wanted[ref.Repo] = append(others, ref)
			}
		}
	}
	for _, repo := range slices.Sorted(maps.Keys(wanted)) {
		// Another repository that cannot be read holds up only the issues that name it.
		if err := c.readBlockers(ctx, wanted[repo], states); err != nil && repo.Is(items[0].Ref.Repo) {
			return err
		}
	}
	for i := range items {
		for _, ref := range items[i].NamedBlockers {
			blocker, read := states[ref]
			addBlocker(&items[i], ref, blocker, read)
		}
	}
	return nil
}

func (c *Client) readBlockers(ctx context.Context, refs []model.Ref, into map[model.Ref]blockerState) error {
	for batch := range slices.Chunk(refs, maxPage) {
		repo, fields := batch[0].Repo, list.Map(batch, func(ref model.Ref) string {
			return fmt.Sprintf("issueOrPullRequest(number: %d)", ref.Number)
		})
		found, err := queryAliased[namedBlocker](ctx, c.apiFor(repo), repoVariables(repo), fields,
			func(e graphError) bool { return e.missing() || e.hiddenIn("parent") })
		if err != nil {
			return err
		}
		for i, ref := range batch {
			into[ref] = found[i].state()
		}
	}
	return nil
}

func addBlocker(item *model.Item, ref model.Ref, blocker blockerState, read bool) {
	foreign := ref.Repo != item.Ref.Repo
	if foreign && blocker.private {
		item.PrivateKin = append(item.PrivateKin, ref)
	}
	switch {
	case !read, foreign && blocker.state == "":
		item.HiddenBlockers = true
	case blocker.parent == item.Ref: // a sub-issue holds it back already, and would inherit itself as a blocker
	case slices.Contains(item.Blockers, ref), slices.Contains(item.DroppedBlockers, ref):
	case blocker.state == model.Open:
		item.Blockers = append(item.Blockers, ref)
	case blocker.dropped:
		item.DroppedBlockers = append(item.DroppedBlockers, ref)
	}
}
