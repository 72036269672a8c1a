package dispatch

import (
	"context"
	"errors"

	"example.com/gh-wake/wake"
)

// Tidy removes the worktrees of items that are done, unless they hold work that
// is not pushed, and the oldest turns of the journal. No turn may be starting
// meanwhile.
func (d *Dispatcher) Tidy(ctx context.Context, state wake.State) error {
	records, err := d.Journal.Records()
	needed, latest := map[string]bool{}, map[string]Worktree{}
	for _, record := range records {
		if tree := record.Worktree; tree != nil {
			_, tracked := state.Work[wake.Lock{Item: record.Entry.Item}]
			readOnly := record.Entry.Kind == wake.KindReview || record.Entry.Kind == wake.KindReply
			needed[tree.Dir] = needed[tree.Dir] || !record.Landed || tracked && !readOnly
			latest[tree.Dir] = *tree
		}
	}
	removed := map[string]bool{}
	for dir, tree := range latest {
		removed[dir] = !needed[dir] && d.clone(tree.Repo).remove(ctx, tree)
	}
	for i, record := range records {
		if record.Worktree != nil && removed[record.Worktree.Dir] {
			records[i].Worktree = nil
			err = errors.Join(err, d.Journal.Save(records[i]))
		}
	}
	return errors.Join(err, d.Journal.prune(records))
}
