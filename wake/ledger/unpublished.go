package ledger

import (
	"fmt"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// So many closed items with unpublished work are kept for a person.
const keptUnpublished = 20

// NoteUnpublished tells a person that an item was closed while some work on it had reached no pull request.
func NoteUnpublished(l *Ledger, work model.Work, item model.Item) {
	left := work.Leftovers
	merged := slices.ContainsFunc(item.Closers, func(c model.Closer) bool {
		return c.State == model.Merged && c.Author == work.Login
	})
	if item.State == model.Missing || merged || !left.IsSaved() && !left.Stranded() {
		return
	}
	where := "only on its machine, on the branch " + left.Branch
	if left.IsSaved() {
		where = "on GitHub at " + left.Saved
	}
	notice := model.Notice{
		Kind: model.WaitUnpublished, Item: work.Item, Agent: work.Owner, At: l.Now,
		Why: fmt.Sprintf("it was closed, but %s has work on it that was never published, %s", work.Owner, where),
	}
	ForgetUnpublished(l, work.Item)
	l.State.Team.Unpublished = list.Tail(list.With(l.State.Team.Unpublished, notice), keptUnpublished)
	if !item.NotPlanned { // whoever has ruled it out needs no notification
		Announce(l, notice)
	}
	l.Changed = true
}

// ForgetUnpublished ends the wait that [NoteUnpublished] began, and reports whether there was one.
func ForgetUnpublished(l *Ledger, item model.Ref) bool {
	before := l.State.Team.Unpublished
	l.State.Team.Unpublished = list.Without(before, func(n model.Notice) bool { return n.Item == item })
	forgot := len(l.State.Team.Unpublished) < len(before)
	l.Changed = l.Changed || forgot
	return forgot
}
