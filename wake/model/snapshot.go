package model

import (
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/times"
)

// A board with more cards is too dear to read again at every change.
const largeBoard = 1000

// Fact is a value that may have been unreadable. The zero Fact is unread.
type Fact[T any] struct {
	value  T
	err    error
	readAt time.Time
}

// Read records the outcome of a read that began at the given time.
func Read[T any](value T, err error, at time.Time) Fact[T] {
	if err != nil {
		return Fact[T]{err: err, readAt: at}
	}
	return Fact[T]{value: value, readAt: at}
}

// Get returns the value and whether it is known.
func (f Fact[T]) Get() (T, bool) { return f.value, f.err == nil && !f.readAt.IsZero() }

// Err returns why the read failed, if it did.
func (f Fact[T]) Err() error { return f.err }

// ReadAt returns when the read began.
func (f Fact[T]) ReadAt() time.Time { return f.readAt }

// Snapshot is what has been read from GitHub so far. Start from [NewSnapshot].
type Snapshot struct {
	Home      Home
	Backlog   Fact[Backlog]
	Cards     map[NodeID]Fact[Card]
	Items     map[Ref]Fact[Item]
	Pulls     map[Repo]Fact[[]Pull] // the open ones
	Activity  map[Repo]Fact[Activity]
	Assigned  map[RepoLogin]Fact[[]Ref] // open issues
	Writers   map[RepoLogin]Fact[bool]
	SubIssues map[Ref]Fact[[]Ref]

	answers map[Query]any      // each a Fact
	earlier map[Ref]Fact[Item] // a large board's items, from before GitHub changed
}

// NewSnapshot returns a snapshot in which nothing but home is read.
func NewSnapshot(home Home) *Snapshot {
	return &Snapshot{
		Home:      home,
		Cards:     map[NodeID]Fact[Card]{},
		Items:     map[Ref]Fact[Item]{},
		Pulls:     map[Repo]Fact[[]Pull]{},
		Activity:  map[Repo]Fact[Activity]{},
		Assigned:  map[RepoLogin]Fact[[]Ref]{},
		Writers:   map[RepoLogin]Fact[bool]{},
		SubIssues: map[Ref]Fact[[]Ref]{},
		answers:   map[Query]any{},
	}
}

// Needs lists the facts that a decision lacks, or has only in too old a form.
type Needs struct {
	Backlog   bool
	Cards     []NodeID
	Items     []Ref
	Pulls     []Repo
	Activity  []Repo
	Assigned  []RepoLogin
	Writers   []RepoLogin
	SubIssues []Ref
	Queries   []Query
}

// Empty reports whether the decision had all that it needed.
func (n Needs) Empty() bool {
	listed := len(n.Cards) + len(n.Items) + len(n.Pulls) + len(n.Activity) + len(n.Assigned) + len(n.Writers)
	return listed+len(n.SubIssues)+len(n.Queries) == 0 && !n.Backlog
}

// Large reports whether the board has too many cards to be read again at every change.
func (s *Snapshot) Large() bool { return len(s.Backlog.value.Cards) > largeBoard }

// AfterChange returns what is worth keeping once GitHub is known to have changed.
func (s *Snapshot) AfterChange() *Snapshot {
	fresh := NewSnapshot(s.Home)
	fresh.Writers = s.Writers
	if !s.Large() {
		return fresh
	}
	fresh.Backlog, fresh.Cards, fresh.earlier = s.Backlog, s.Cards, map[Ref]Fact[Item]{}
	for _, card := range s.Backlog.value.Cards {
		if fact := s.LastRead(card.Item); card.Open && !fact.ReadAt().IsZero() {
			fresh.earlier[card.Item] = fact
		}
	}
	return fresh
}

// Unchanged is AfterChange for a time at which no issue or pull request of home has changed since it was read. It
// keeps, as read at that time, what could not have changed without that showing there or in the next scan.
func (s *Snapshot) Unchanged(at time.Time) *Snapshot {
	fresh := s.AfterChange()
	keep := func(ref Ref) {
		item, known := s.Items[ref].Get()
		foreign := func(c Closer) bool { return c.Ref.Repo != s.Home.Repo }
		if known && ref.Repo == s.Home.Repo && item.Parent.IsZero() && len(item.NamedBlockers) == 0 &&
			!slices.ContainsFunc(item.Closers, foreign) {
			fresh.Items[ref] = Read(item, nil, times.Latest(at, s.Items[ref].readAt))
		}
	}
	for _, card := range s.Backlog.value.Cards {
		keep(card.Item)
	}
	for key, fact := range s.Assigned {
		if key.Repo == s.Home.Repo && fact.err == nil {
			fresh.Assigned[key] = Read(fact.value, nil, times.Latest(at, fact.readAt))
		}
	}
	return fresh
}

// SetBacklog stores a scan, and drops the details that it shows to be out of date.
func (s *Snapshot) SetBacklog(scan Fact[Backlog]) {
	s.Backlog = scan
	for _, card := range scan.value.Cards {
		fact := s.Items[card.Item]
		if card.Open && !fact.value.IsPull && fact.readAt.Before(scan.readAt) && fact.value.Revision != card.Revision {
			delete(s.Items, card.Item)
		}
	}
}

// Clone returns a snapshot of the board and the feeds that another goroutine may fill.
func (s *Snapshot) Clone() *Snapshot {
	clone := NewSnapshot(s.Home)
	clone.Backlog, clone.Cards, clone.Items, clone.earlier = s.Backlog, maps.Clone(s.Cards), maps.Clone(s.Items),
		s.earlier
	clone.Writers, clone.Pulls, clone.Activity = maps.Clone(s.Writers), maps.Clone(s.Pulls), maps.Clone(s.Activity)
	return clone
}

// LastRead returns an item as it was last read, also if that was before GitHub changed.
func (s *Snapshot) LastRead(ref Ref) Fact[Item] {
	if fact, read := s.Items[ref]; read {
		return fact
	}
	return s.earlier[ref]
}
