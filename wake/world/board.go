package world

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Board is the backlog, ranked by what the scan tells.
type Board struct {
	model.Backlog
	byItem           map[model.Ref]int // index into Cards
	byID             map[model.NodeID]int
	ready, readyNext map[string]bool // by option id
	Ranked           []*model.Card   // of Cards
	Examined         int             // the details of Ranked[:Examined] are read
	LeftOut          map[Exclusion]int
	repos            []model.Repo
}

// LoadBoard returns the ranked backlog, or nil while it is unknown.
func (w *World) LoadBoard() *Board {
	if w.Board != nil {
		return w.Board
	}
	backlog, ok := w.backlog()
	if !ok {
		return nil
	}
	backlog.Cards = backlog.WithNext()
	size := len(backlog.Cards)
	b := &Board{
		Backlog: backlog, byItem: make(map[model.Ref]int, size), byID: make(map[model.NodeID]int, size),
		ready: readyColumns(w, backlog), LeftOut: map[Exclusion]int{},
	}
	w.Board, w.traces = b, nil // more repositories may be watched now
	if backlog.Next != nil {
		b.readyNext = readyColumns(w, *backlog.Next)
	}
	if len(b.Statuses) > 0 && !slices.ContainsFunc(b.Statuses, func(o model.Option) bool { return b.ready[o.ID] }) {
		w.Warn("no Status of the board counts as ready, so nothing can be picked up; " +
			"name its ready columns under backlog.statuses in .github/wake.yml")
	}
	for i, card := range b.Cards {
		b.byItem[card.Item], b.byID[card.ID] = i, i
		card = asLastRead(w, card) // or one that a claim has just moved back would be left out
		obstacle := CardObstacle(w, card)
		if b.Project == "" { // the scan has the labels, which saves reading the others' details
			obstacle = cmp.Or(obstacle, Unlabelled(w, card.Labels))
		}
		if obstacle.Kind == "" {
			b.Ranked = append(b.Ranked, &b.Cards[i])
		} else if !card.Ahead {
			b.LeftOut[obstacle.Kind]++
		}
		if repo := card.Item.Repo; card.Open && repo != "" && repo != w.Home && !TooPrivate(w, card.Private) &&
			len(b.repos) < maxBoardRepos && !slices.Contains(b.repos, repo) {
			b.repos = append(b.repos, repo)
		}
	}
	b.rank()
	return b
}

func readyColumns(w *World, backlog model.Backlog) map[string]bool {
	ready := map[string]bool{}
	for _, option := range backlog.Statuses {
		ready[option.ID] = isAmong(option, w.Config.Backlog.Statuses)
	}
	return ready
}

func isAmong(column model.Option, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return prose.SameName(name, column.Name) })
}

// Ready reports whether a Status of a card's board is a ready one. Two boards may use one id for different columns.
func (b *Board) Ready(card model.Card, status string) bool {
	if card.Ahead {
		return b.readyNext[status]
	}
	return b.ready[status]
}

func (b *Board) rank() {
	type place struct {
		at, release, unblocks int
		priority              float64
	}
	places, priorityOf := make([]place, len(b.Ranked)), b.ranks()
	for i, card := range b.Ranked {
		places[i] = place{at: i, unblocks: card.Unblocks, priority: priorityOf(*card)}
		if card.Ahead {
			places[i].release = 1
		}
	}
	slices.SortFunc(places, func(x, y place) int {
		return cmp.Or(x.release-y.release, cmp.Compare(x.priority, y.priority), y.unblocks-x.unblocks, x.at-y.at)
	})
	b.Ranked = list.Map(places, func(p place) *model.Card { return b.Ranked[p.at] })
}

// TooPrivate reports whether the state branch would reveal a private item.
func TooPrivate(w *World, private bool) bool { return private && !w.Snapshot.Home.Private }

// CardOf returns an item's card as it was last read.
func CardOf(w *World, ref model.Ref) (model.Card, bool) {
	if b := w.LoadBoard(); b != nil {
		if i, ok := b.byItem[ref]; ok {
			return asLastRead(w, b.Cards[i]), true
		}
	}
	return model.Card{}, false
}

func asLastRead(w *World, card model.Card) model.Card {
	fact := w.Snapshot.Cards[card.ID]
	if reread, known := fact.Get(); known && fact.ReadAt().After(w.Snapshot.Backlog.ReadAt()) {
		card.Archived, card.Status, card.StatusAt = reread.Archived, reread.Status, reread.StatusAt
	}
	return card
}

// CardSince returns a card, of this board or an earlier one, as read since a time.
func CardSince(w *World, id model.NodeID, since time.Time) (model.Card, bool) {
	b := w.LoadBoard()
	if b == nil {
		return model.Card{}, false // to a token without access every card looks deleted
	}
	if i, ok := b.byID[id]; ok && !w.Snapshot.Backlog.ReadAt().Before(since) {
		return CardOf(w, b.Cards[i].Item)
	}
	return lookup(w, "", w.Snapshot.Cards[id], since, id, &w.Needs.Cards)
}

// BoardIsSecret reports whether the board is private although the state branch is public.
func BoardIsSecret(w *World) bool {
	b := w.Board
	return b != nil &&
		TooPrivate(w, b.Release.Private || b.Next != nil && b.Next.Cards != nil && b.Next.Release.Private)
}

// CurrentRelease returns the release that the backlog belongs to, or nil if that is unreadable.
func CurrentRelease(w *World) *model.Release {
	if b := w.LoadBoard(); b != nil {
		return &b.Release
	}
	return nil
}
