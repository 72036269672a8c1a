package backlog

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Circle returns the blocker through which an issue waits for itself. It follows only issues that read knows, and that
// nobody has begun or parked. Complete is false if there were some that read did not know.
func Circle(
	w *world.World, item model.Item, read func(model.Ref) (model.Item, bool),
) (through model.Ref, complete bool) {
	seen, complete := map[model.Ref]bool{}, true
	var leadsBack func(model.Ref) bool
	leadsBack = func(ref model.Ref) bool {
		if ref == item.Ref || ref == item.Parent { // a parent waits for its sub-issues
			return true
		}
		record := w.Record(ref)
		if seen[ref] || !record.Pull.IsZero() || record.Claim != nil || record.Parked != nil {
			return false
		}
		blocker, known := read(ref)
		seen[ref], complete = true, complete && known
		return slices.ContainsFunc(blocker.Blockers, leadsBack)
	}
	through, _ = list.Find(item.Blockers, leadsBack)
	return through, complete
}
