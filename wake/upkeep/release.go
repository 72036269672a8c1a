package upkeep

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// The state names so many of the issues that a release has left behind.
const namedLeftBehind = 50

// FollowRelease says what a release has left behind when the next begins, and offers the next when it has run dry.
// What is only observed rides along with the next change.
func FollowRelease(l *ledger.Ledger) {
	board, mark, readAt := l.Board, &l.State.Team.Release, l.Snapshot.Backlog.ReadAt()
	if board == nil || readAt.Before(mark.Since) { // an older scan would turn the release back
		return
	}
	now := model.ReleaseMark{ReleaseID: board.ReleaseID, Title: publicTitle(l.World, board.Release), Since: readAt}
	switch {
	case now.Number == 0:
		*mark = model.ReleaseMark{}
		return
	case now.ReleaseID == mark.ReleaseID:
		mark.Title = now.Title
	case now.Source != mark.Source || now.Field != mark.Field:
		*mark = now
	default:
		rollOver(l, now)
	}
	mark.Left.Items = list.Without(mark.Left.Items, func(ref model.Ref) bool {
		item, _ := l.Snapshot.Items[ref].Get()
		return inRelease(l.World, ref) || item.State == model.Closed
	})
	if len(mark.Left.Items) == 0 && mark.Left.More == 0 || l.Age(mark.Since) >= waits.LeftBehindShownFor {
		mark.Left = model.LeftBehind{}
	}
	offerNext(l, mark)
}

func publicTitle(w *world.World, release model.Release) string {
	return prose.Scrub(release.Public(w.Snapshot.Home).Title)
}

func inRelease(w *world.World, ref model.Ref) bool {
	_, is := world.CardOf(w, ref)
	return is
}

func rollOver(l *ledger.Ledger, now model.ReleaseMark) {
	before := l.State.Team.Release
	var cards []model.Card
	var known bool
	l.Leniently(func() { cards, known = world.Ask(l.World, model.LeftIn{Release: before.ReleaseID}, l.Began) })
	if !known {
		return
	}
	now.Left.Title = before.Title
	for _, card := range cards {
		switch {
		case inRelease(l.World, card.Item):
		case len(now.Left.Items) == namedLeftBehind || world.TooPrivate(l.World, card.Private):
			now.Left.More++
		default:
			now.Left.Items = append(now.Left.Items, card.Item)
		}
	}
	l.State.Team.Release = now
	l.Log(model.Event{Type: model.EventRelease, Detail: "from " + before.Title + " to " + now.Title})
	announce(l, model.WaitLeftBehind)
}

func offerNext(l *ledger.Ledger, mark *model.ReleaseMark) {
	census, next := backlog.Count(l.World), l.Board.Next
	claimed := l.WorkWhere(func(r model.Work) bool { return r.Claim != nil && r.Claim.Kind.OpensPull() })
	working := slices.ContainsFunc(claimed, func(r model.Work) bool { return inRelease(l.World, r.Item) })
	switch {
	case !l.AllRead() || census.LeftOut[world.ExcludedUnreadable] > 0 || mark.ReleaseID != l.Board.ReleaseID:
	case next == nil || l.Config.Backlog.NextRelease || working || census.Free+census.Unexamined > 0 ||
		census.LeftOut[world.ExcludedChain]+census.LeftOut[world.ExcludedErrand] > 0:
		mark.Next = ""
	default:
		if mark.Next = publicTitle(l.World, next.Release); !mark.Offered {
			mark.Offered = true
			announce(l, model.WaitNextRelease)
		}
	}
}

// announce tells the machines' notify commands of a wait that has no item to comment on.
func announce(l *ledger.Ledger, kind model.WaitKind) {
	for _, wait := range waits.OfRelease(l.World) {
		if wait.Kind == kind {
			l.Log(waits.Announcement(wait))
		}
	}
}
