package ledger

import (
	"cmp"
	"reflect"
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// A branch is known to hold at most so many commits of others. They are forgotten after each rebase.
const keptBorrowed = 200

// PutStack stores what an item's work stands on, with its issue and with its pull request.
func PutStack(l *Ledger, item model.Ref, next model.Stack) {
	record := l.Record(item)
	pull, _ := world.PullOf(l.World, record)
	for _, ref := range []model.Ref{item, record.Issue, record.Pull, pull.Ref} {
		if kin, tracked := l.State.Work[model.Lock{Item: ref}]; (tracked || ref == item) &&
			!reflect.DeepEqual(kin.Stack, next) {
			kin = l.Record(ref)
			kin.Stack = next
			l.PutWork(kin)
		}
	}
}

// Borrow returns where an item's work must stand, and notes that its branch may hold those commits from now on.
func Borrow(l *Ledger, item model.Ref) model.Footing {
	footing, next := stack.StandingOf(l.World, item).Footing, stack.Of(l.World, item)
	for _, head := range footing.Heads() {
		if !slices.Contains(next.Borrowed, head) {
			next.Borrowed = list.Tail(list.With(next.Borrowed, head), keptBorrowed)
			PutStack(l, item, next)
		}
	}
	return footing
}

// standOnBlockers follows the claim of an issue.
func standOnBlockers(l *Ledger, issue model.Ref) {
	item, _ := l.Item(issue)
	supports, found := backlog.Supports(l.World, item)
	if next := stack.Of(l.World, issue); found.Kind == "" && len(next.On)+len(supports) > 0 {
		next.On = supports
		PutStack(l, issue, next)
		Borrow(l, issue)
	}
}

// FootingFor returns where a turn's work is to stand. A pull request that has collided now gives way.
func FootingFor(l *Ledger, entry model.Entry) model.Footing {
	record := l.Record(entry.Item)
	if entry.Lock().Duty != model.DutyWork || entry.Item.Repo != l.Home {
		return model.Footing{}
	}
	var collides bool
	if entry.Kind == model.KindFix {
		pull, _ := l.OpenPull(entry.Item)
		collides = giveWay(l, pull)
	}
	footing := Borrow(l, entry.Item)
	footing.Fresh = collides || record.Reverted != nil
	return footing
}

func giveWay(l *Ledger, pull model.Pull) bool {
	collision, collides := evidence.CollisionOf(l.World, pull)
	collides = collides && collision.Behind.IsZero()
	next := stack.Of(l.World, pull.Ref)
	// Going back must lose neither what this turn does for another reason, nor what somebody else has pushed.
	onlyThat := collides && work.TroubleOf(l.World, pull).Why == collision.String()
	if !onlyThat || world.EvidenceOn(l.World, pull).Unguarded {
		next = next.WithNoWayBack()
	}
	var before string
	if onlyThat {
		before = pull.Commit
	}
	for _, tip := range collision.With {
		if collides && !slices.ContainsFunc(next.On, func(s model.Support) bool { return s.Pull == tip.Pull }) {
			next.On = list.With(next.On, model.Support{
				Pull: tip.Pull, Issue: l.Record(tip.Pull).Issue, Collided: true, Before: before,
			})
		}
	}
	if len(next.On) > 0 {
		PutStack(l, pull.Ref, next)
	}
	return collides
}

// SettleStack keeps a pull request a draft while it stands on others, and forgets what it no longer holds.
func SettleStack(l *Ledger, pull model.Pull) {
	next := stack.Of(l.World, pull.Ref)
	if next.IsZero() {
		return
	}
	place, e := stack.StandingOf(l.World, pull.Ref), world.EvidenceOn(l.World, pull)
	if !l.AllRead(pull.Ref.Repo) {
		return
	}
	if !stack.Moved(l.World, pull) && place.Waits == "" && !e.Misfit() {
		next.On, next.Borrowed = place.Supports, place.Heads()
	}
	next.Draft = len(next.On) > 0 || next.Draft && (pull.Withheld || pull.Draft)
	PutStack(l, pull.Ref, next)
}

// StandAlone lets a pull request go on without what it stood on and was closed.
func StandAlone(l *Ledger, ref model.Ref) bool {
	place, next := stack.StandingOf(l.World, ref), stack.Of(l.World, ref)
	if place.Waits == "" || !l.AllRead(ref.Repo) {
		return false
	}
	next.On = slices.Clone(next.On)
	for i, support := range next.On {
		if _, open := l.OpenPull(support.Pull); !open {
			next.On[i].Collided = true
		}
	}
	PutStack(l, ref, next)
	record := l.Record(ref)
	if record.Evidence != nil {
		record.Evidence = new(*record.Evidence)
		record.Evidence.Placed = false
		l.PutWork(record)
	}
	return true
}

// CloseAsLanded closes a pull request whose work has reached the base in another way, and its issue.
func CloseAsLanded(l *Ledger, pull model.Pull, why string) {
	if issue, has := world.IssueWork(l.World, pull); has {
		l.Enqueue(issue.Item, "", model.Closing{Why: why}) // first, or it would be parked for its closed pull request
	}
	record := l.Record(pull.Ref)
	record.Closing = true
	l.PutWork(record)
	l.Enqueue(pull.Ref, "", model.Closing{Why: why, Pull: true})
	l.Log(model.Event{Type: model.EventLanded, Agent: world.Owner(l.World, pull), Item: pull.Ref, Detail: why})
}

// CloseCarried closes the pull requests that the merge of a closed item's work has taken to the base with it. After a
// squash, GitHub leaves those open. It reports whether all that this needs was known.
func CloseCarried(l *Ledger, closed model.Work) (known bool) {
	// Either of the two records may have the evidence, and either may be closed first.
	merged := cmp.Or(closed.Pull, closed.Item)
	e := cmp.Or(l.Record(merged).Evidence, closed.Evidence, l.Record(closed.Issue).Evidence)
	if e == nil || len(e.On) == 0 || closed.Pull.IsZero() && closed.Issue.IsZero() {
		return true
	}
	state, sawMerge := world.Ask(l.World, model.MergeStateOf{Pull: merged}, l.Began)
	if _, known := l.PullsSince(merged.Repo, l.Began); !known || !sawMerge {
		return false
	} else if state.State != model.Merged || state.Head != e.Head || state.Base != evidence.BaseOf(l.World) {
		return true // whoever has changed it may have taken the others out
	}
	carried := list.Without(stack.Within(l.World, *e), func(pull model.Pull) bool {
		return world.RuledOut(l.World, pull) || l.Record(pull.Ref).Claim != nil
	})
	if !l.AllRead(merged.Repo) {
		return false
	}
	for _, pull := range carried {
		CloseAsLanded(l, pull, pull.Ref.String()+" has landed as a part of "+merged.String()+".")
	}
	return true
}
