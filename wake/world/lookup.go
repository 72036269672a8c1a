package world

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// How old a fact may be, counted from [Sources.Began].
const (
	ScanMaxAge    = 5 * time.Minute  // enough to rank
	FeedMaxAge    = time.Minute      // enough to wake somebody
	writerMaxAge  = 10 * time.Minute // roles change seldom
	failureMaxAge = time.Minute      // then a failed read is tried again
	maxBoardRepos = 10               // other repositories watched only because the board holds them
)

// lookup returns a fact's value, and asks for the fact if it was not read since
// the given time. A value that is too old is still returned: the plan is void
// anyway, and going on finds more of what it needs in the same round.
func lookup[T any, K comparable](
	w *World, about model.Repo, fact model.Fact[T], since time.Time, key K, list *[]K,
) (T, bool) {
	if !w.unasking && w.mustRead(about, fact.ReadAt(), fact.Err(), since) {
		if id := [2]any{list, key}; !w.asked[id] {
			w.asked[id] = true
			*list = append(*list, key)
		}
	}
	return fact.Get()
}

// Ask returns the fact for a query as read since a time, and whether it is known.
func Ask[V any](w *World, query model.QueryFor[V], since time.Time) (V, bool) {
	about := w.Home
	if foreign, is := query.(interface{ About() model.Repo }); is {
		about = foreign.About()
	}
	return lookup(w, about, model.FactOf(w.Snapshot, query), since, model.Query(query), &w.Needs.Queries)
}

// mustRead reports whether a read is missing or too old. One that is new enough and failed is a problem.
func (w *World) mustRead(about model.Repo, readAt time.Time, err error, since time.Time) bool {
	if err != nil {
		since = times.Latest(since, w.ago(failureMaxAge))
	}
	if readAt.IsZero() || readAt.Before(since) {
		return true
	}
	if err != nil {
		w.failed[about] = cmp.Or(w.failed[about], err)
		w.Problem(err)
	}
	return false
}

func (w *World) backlog() (model.Backlog, bool) {
	if KeepsScan(w) {
		return w.Snapshot.Backlog.Get()
	}
	return w.backlogSince(w.ago(ScanMaxAge))
}

// ExcuseBacklog makes a failed read of the backlog a warning, for the rest of the decision.
func (w *World) ExcuseBacklog() {
	if err := w.Snapshot.Backlog.Err(); err != nil {
		w.Warn("%v", err) // a problem that has been told is not noted again
	}
}

func (w *World) backlogSince(since time.Time) (model.Backlog, bool) {
	fact := w.Snapshot.Backlog
	w.Needs.Backlog = w.mustRead("", fact.ReadAt(), fact.Err(), since) || w.Needs.Backlog
	return fact.Get()
}

// Item returns an issue or pull request, as fresh as is needed to rank it.
func (w *World) Item(ref model.Ref) (model.Item, bool) {
	return w.ItemSince(ref, w.ago(ScanMaxAge))
}

// ItemOf is [World.Item] for what a record is about. The list of open pull requests already has all details of those.
func ItemOf(w *World, work model.Work) (model.Item, bool) {
	isPull := !work.Issue.IsZero() || work.Duty == model.DutyReview || work.Shown != ""
	if !isPull || work.Item.Repo != w.Home {
		return w.Item(work.Item)
	}
	pull, open := w.OpenPull(work.Item)
	if !open && !slices.Contains(w.Needs.Pulls, w.Home) {
		return w.Item(work.Item)
	}
	return model.Item{
		Ref: pull.Ref, IsPull: true, Title: pull.Title, URL: pull.URL, State: model.Open, Author: pull.Author,
		Private: w.Snapshot.Home.Private, CreatedAt: pull.CreatedAt,
	}, open
}

// RecentItem is as fresh as the feeds, for what waits on an item's end.
func (w *World) RecentItem(ref model.Ref) (model.Item, bool) {
	return w.ItemSince(ref, w.ago(FeedMaxAge))
}

// ItemSince returns an issue or pull request as read since a time.
func (w *World) ItemSince(ref model.Ref, since time.Time) (model.Item, bool) {
	return lookup(w, ref.Repo, w.Snapshot.Items[ref], since, ref, &w.Needs.Items)
}

// Pulls returns a repository's open pull requests.
func (w *World) Pulls(repo model.Repo) ([]model.Pull, bool) {
	return w.PullsSince(repo, w.ago(FeedMaxAge))
}

// PullsSince is [World.Pulls] as read since a time.
func (w *World) PullsSince(repo model.Repo, since time.Time) ([]model.Pull, bool) {
	pulls, known := lookup(w, repo, w.Snapshot.Pulls[repo], since, repo, &w.Needs.Pulls)
	return withoutOwnDrafts(w, repo, pulls), known
}

// Activity returns a repository's recent comments, issues and pushes.
func (w *World) Activity(repo model.Repo) (model.Activity, bool) {
	return w.ActivitySince(repo, w.ago(FeedMaxAge))
}

// ActivitySince is [World.Activity] as read since a time.
func (w *World) ActivitySince(repo model.Repo, since time.Time) (model.Activity, bool) {
	return lookup(w, repo, w.Snapshot.Activity[repo], since, repo, &w.Needs.Activity)
}

// Assigned returns the open issues of an agent's own login in the watched repositories.
func Assigned(w *World, agent model.Member) []model.Ref {
	return assignedSince(w, agent, w.ago(FeedMaxAge))
}

func assignedSince(w *World, agent model.Member, since time.Time) []model.Ref {
	if agent.OwnLogin == "" || agent.OwnLogin.IsBot() {
		return nil
	}
	var all []model.Ref
	for _, repo := range watched(w) {
		key := model.RepoLogin{Repo: repo, Login: agent.OwnLogin}
		refs, _ := lookup(w, repo, w.Snapshot.Assigned[key], since, key, &w.Needs.Assigned)
		all = append(all, refs...)
	}
	return all
}

// watched lists the repositories where agents may have been at work: home,
// those of stored items and, once the board is in use, some of its others.
func watched(w *World) []model.Repo {
	others := slices.Clone(Records(w).repos)
	if w.Board != nil && len(w.Roster().ByLogin) > 0 {
		others = append(others, w.Board.repos...)
	}
	slices.Sort(others)
	return append([]model.Repo{w.Home}, slices.Compact(others)...)
}

// Text returns an item's body and comments, as read during this operation.
func (w *World) Text(ref model.Ref) (model.Text, bool) {
	return Ask(w, model.TextOf{Item: ref}, w.Began)
}

// Spelled returns a reference as GitHub spells it, whatever case it was typed in. Zero stays zero.
func (w *World) Spelled(ref model.Ref) model.Ref {
	if ref.Repo.Is(w.Home) {
		return model.Ref{Repo: w.Home, Number: ref.Number}
	}
	for lock := range w.State.Work {
		if lock.Item.Repo.Is(ref.Repo) {
			return model.Ref{Repo: lock.Item.Repo, Number: ref.Number}
		}
	}
	if item, ok := w.Snapshot.Items[ref].Get(); ok && item.Ref.Repo.Is(ref.Repo) {
		return item.Ref
	}
	return ref
}

// SubIssues returns an issue's sub-issues.
func (w *World) SubIssues(ref model.Ref) ([]model.Ref, bool) {
	return lookup(w, ref.Repo, w.Snapshot.SubIssues[ref], w.ago(FeedMaxAge), ref, &w.Needs.SubIssues)
}

// Definitions returns the chains that the default branch defines.
func (w *World) Definitions() ([]model.Definition, bool) {
	return Ask(w, model.ChainDefinitions{}, w.ago(FeedMaxAge))
}

// Reread makes sure that what an entry rests on was read during this
// operation, and reports whether it could be.
func Reread(w *World, ref model.Ref) bool {
	item, ok := w.ItemSince(ref, w.Began)
	if card, onBoard := CardOf(w, ref); onBoard && card.ID != "" {
		_, known := CardSince(w, card.ID, w.Began)
		ok = ok && known
	}
	return ok && item.State == model.Open
}
