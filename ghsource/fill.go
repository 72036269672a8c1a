package ghsource

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/gh-wake/wake/model"
)

// GitHub allows 100 requests at once, but asks for far fewer.
const maxParallelReads = 6

// Fill reads what a decision needs into the snapshot.
func (c *Client) Fill(ctx context.Context, snapshot *model.Snapshot, needs model.Needs, config model.Config) {
	f, home := &filler{snapshot: snapshot, at: c.Now()}, snapshot.Home
	f.group.SetLimit(maxParallelReads)
	repoOf := func(ref model.Ref) model.Repo { return ref.Repo }
	if needs.Backlog {
		f.start(func() {
			backlog, err := c.Backlog(ctx, home, config.Backlog)
			f.mu.Lock()
			defer f.mu.Unlock()
			snapshot.SetBacklog(model.Read(backlog, err, f.at))
		})
	}
	readEach(ctx, f, needs.Pulls, snapshot.Pulls, c.pulls)
	for _, query := range needs.Queries {
		f.start(func() {
			switch q := query.(type) {
			case model.TextOf:
				answer(f, q)(c.text(ctx, q.Item))
			case model.ChecksOf:
				answer(f, q)(c.checks(ctx, q.Commit))
			case model.HealthOf:
				answer(f, q)(c.Health(ctx, q.Repo, q.Branch))
			case model.PushesTo:
				answer(f, q)(c.pushesTo(ctx, q.Repo, q.Branch))
			case model.MergeRulesOf:
				answer(f, q)(c.mergeRules(ctx, q.Branch))
			case model.MergeStateOf:
				answer(f, q)(c.mergeState(ctx, q.Pull))
			case model.NameOf:
				answer(f, q)(c.NameOf(ctx, q.Repo))
			case model.PublishedTags:
				answer(f, q)(c.releases(ctx, home.Repo))
			case model.LeftIn:
				answer(f, q)(c.leftIn(ctx, home.Repo, q.Release, config.Backlog))
			case model.LabelledIssues:
				answer(f, q)(c.labelled(ctx, home.Repo, q.Label))
			}
		})
	}
	readBatches(ctx, f, batches(needs.SubIssues, repoOf), snapshot.SubIssues, c.subIssues)
	readEach(ctx, f, needs.Writers, snapshot.Writers, c.isWriter)
	readEach(ctx, f, needs.Activity, snapshot.Activity,
		func(ctx context.Context, repo model.Repo) (model.Activity, error) {
			return c.activity(ctx, repo, f.at.Add(-config.Lookback()))
		})
	readBatches(ctx, f, slices.Chunk(needs.Cards, maxPage), snapshot.Cards, c.cards)
	readBatches(ctx, f, batches(needs.Items, repoOf), snapshot.Items, c.items)
	readBatches(ctx, f, batches(needs.Assigned, func(m model.RepoLogin) model.Repo { return m.Repo }),
		snapshot.Assigned, c.assigned)
	_ = f.group.Wait() // failures are stored as unknown facts
}

type filler struct {
	snapshot *model.Snapshot
	group    errgroup.Group
	at       time.Time
	mu       sync.Mutex // guards the snapshot's maps
}

// start runs a read beside the others.
func (f *filler) start(read func()) {
	f.group.Go(func() error {
		read()
		return nil
	})
}

// answer returns the function that stores the outcome of a query's read.
func answer[V any](f *filler, query model.QueryFor[V]) func(V, error) {
	return func(value V, err error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		model.Answer(f.snapshot, query, model.Read(value, err, f.at))
	}
}

func readEach[K comparable, V any](
	ctx context.Context, f *filler, keys []K, into map[K]model.Fact[V], read func(context.Context, K) (V, error),
) {
	readBatches(ctx, f, slices.Chunk(keys, 1), into, func(ctx context.Context, one []K) ([]V, error) {
		value, err := read(ctx, one[0])
		return []V{value}, err
	})
}

// readBatches stores one value for each key of a batch, or the batch's error.
func readBatches[K comparable, V any](
	ctx context.Context, f *filler, all iter.Seq[[]K], into map[K]model.Fact[V],
	read func(context.Context, []K) ([]V, error),
) {
	for keys := range all {
		f.start(func() {
			values, err := read(ctx, keys)
			if err != nil {
				values = make([]V, len(keys))
			}
			f.mu.Lock()
			defer f.mu.Unlock()
			for i, key := range keys {
				into[key] = model.Read(values[i], err, f.at)
			}
		})
	}
}

// batches groups keys by repository, and cuts each group to what one query may ask for.
func batches[K any](keys []K, repoOf func(K) model.Repo) iter.Seq[[]K] {
	groups := map[model.Repo][]K{}
	for _, key := range keys {
		groups[repoOf(key)] = append(groups[repoOf(key)], key)
	}
	var all [][]K
	for _, group := range groups {
		all = slices.AppendSeq(all, slices.Chunk(group, maxPage))
	}
	return slices.Values(all)
}
