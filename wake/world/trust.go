package world

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// Untrusted keeps a stranger's words from becoming a prompt on somebody's laptop.
func Untrusted(w *World, item model.Item) Obstacle {
	if Trusted(w, item.Ref.Repo, item.Author) {
		return Obstacle{}
	}
	// Only its author, which is our own token, and writers can edit such an issue.
	if p, placed := PlaceOf(w, item.Ref); placed && p.Node().Made || w.Record(item.Ref).Opened {
		return Obstacle{}
	}
	if !errandVouchedAt(w, item).IsZero() {
		return Obstacle{}
	}
	if RoleUnknown(w, item.Ref.Repo, item.Author) {
		return Because(ExcludedUnreadable, "cannot be judged, as its author's role is unreadable")
	}
	label := w.Config.Backlog.TrustLabel
	if label == "" {
		return Because(ExcludedUntrusted,
			"was opened by somebody without write access; to allow such items, set backlog.trust-label")
	}
	if _, carries := prose.FirstShared(item.Labels, []string{label}); !carries {
		return Because(ExcludedUntrusted, "was opened by somebody without write access, and lacks the label %q", label)
	}
	labelling, ok := model.LastLabelling(item, label)
	if !ok || !Vouches(w, item, labelling) {
		return Because(ExcludedUntrusted, "carries %q, but no writer has set it since a stranger last edited the "+
			"item; check the text and set the label again", label)
	}
	return Obstacle{}
}

// NeedsVouching reports whether an issue that was opened during the last turn on some work, an unconfined one, must
// wait for a person. Under a shared login it may well be the person's own. If it also has to be put into the release
// to become work, it gets the benefit of the doubt, but not what is opened in turn during the work on it.
func NeedsVouching(w *World, during model.Work, author model.Login, tagged model.Name) bool {
	span, _ := during.LastSpan()
	return author != "" && author == w.Member(span.Agent).OwnLogin || author == span.Login &&
		(tagged != "" || during.DuringTurn || w.Config.Backlog.Source == model.SourceIssues)
}

// Vouches reports whether a writer made a change, and no stranger has edited
// the item since. An edit in the same second counts as later.
func Vouches(w *World, item model.Item, change model.Change) bool {
	return Trusted(w, item.Ref.Repo, change.Actor) && !slices.ContainsFunc(item.Changes, func(edit model.Change) bool {
		return edit.Kind == model.Edited && !edit.At.Before(change.At) && !Trusted(w, item.Ref.Repo, edit.Actor)
	})
}

// Assignment returns the event by which a writer gave an item to an agent's own login.
func Assignment(w *World, agent model.Member, item model.Item) (model.Change, bool) {
	if !slices.Contains(item.Assignees, agent.OwnLogin) ||
		w.Record(item.Ref).Mirror.Assigns(agent.OwnLogin) {
		return model.Change{}, false
	}
	change, ok := model.LastAssignment(item, agent.OwnLogin)
	if !ok {
		// Too old to be among the latest changes: only the author can vouch.
		return model.Change{}, Trusted(w, item.Ref.Repo, item.Author)
	}
	return change, Trusted(w, item.Ref.Repo, change.Actor) &&
		(Trusted(w, item.Ref.Repo, item.Author) || Vouches(w, item, change))
}

// StillTrusted reports whether a claimed item may go into another prompt: a
// stranger can edit it between two turns.
func StillTrusted(w *World, agent model.Member, item model.Item) bool {
	if Untrusted(w, item).Kind == "" {
		return true
	}
	_, assigned := Assignment(w, agent, item)
	return assigned
}

// Writer reports whether login may write to repo, and whether that is known.
// A bot is no writer unless it is an agent: anybody can make one speak.
func Writer(w *World, repo model.Repo, login model.Login) (is, known bool) {
	if login == "" || login.IsBot() {
		return w.IsAgent(login), true
	}
	key := model.RepoLogin{Repo: repo, Login: login}
	return lookup(w, repo, w.Snapshot.Writers[key], w.ago(writerMaxAge), key, &w.Needs.Writers)
}

// Trusted reports whether login is known to be an agent's or a writer's.
func Trusted(w *World, repo model.Repo, login model.Login) bool {
	if w.Roster().Logins[login] {
		return true
	}
	is, _ := Writer(w, repo, login)
	return is
}

// RoleUnknown reports whether login can be neither trusted nor ruled out.
func RoleUnknown(w *World, repo model.Repo, login model.Login) bool {
	if w.Roster().Logins[login] {
		return false
	}
	_, known := Writer(w, repo, login)
	return !known
}

// MayBeWriter errs on the side of leaving an item alone.
func MayBeWriter(w *World, repo model.Repo, login model.Login) bool {
	return Trusted(w, repo, login) || RoleUnknown(w, repo, login)
}

// TitleOf keeps a stranger's words out of what agents are given.
func TitleOf(w *World, item model.Item) string {
	if !VouchedFor(w, item) {
		return ""
	}
	return prose.Scrub(item.Title)
}

// VouchedFor reports whether an item's own text may go into a prompt.
func VouchedFor(w *World, item model.Item) bool {
	return handedAsItIs(w, item) || Untrusted(w, item).Kind == "" ||
		slices.ContainsFunc(w.Roster().Members, func(m model.Member) bool {
			return m.OwnLogin != "" && StillTrusted(w, m, item)
		})
}

// vouchedAt returns when a writer last vouched for a stranger's issue, by its label or by giving it to an agent.
func vouchedAt(w *World, item model.Item) (at time.Time) {
	label := w.Config.Backlog.TrustLabel
	if _, carries := prose.FirstShared(item.Labels, []string{label}); carries {
		if labelling, ok := model.LastLabelling(item, label); ok && Vouches(w, item, labelling) {
			at = labelling.At
		}
	}
	for _, agent := range w.Roster().Members {
		if change, ok := Assignment(w, agent, item); ok && agent.OwnLogin != "" {
			at = times.Latest(at, change.At)
		}
	}
	return times.Latest(at, errandVouchedAt(w, item))
}

// errandVouchedAt returns when a writer asked an agent to do an issue, unless a stranger has edited it since.
func errandVouchedAt(w *World, item model.Item) (at time.Time) {
	if e := w.Record(item.Ref).Errand; e != nil && Vouches(w, item, model.Change{Actor: e.By, At: e.At}) {
		return e.At
	}
	return at
}

// VouchCovers reports whether a post is the reporter's, and stood there as it is when a writer vouched for the issue.
func VouchCovers(w *World, item model.Item, post model.Post) bool {
	if post.Author == "" || post.Author != item.Author || post.Folded || item.IsPull ||
		Trusted(w, item.Ref.Repo, post.Author) {
		return false
	}
	return times.Latest(post.At, post.EditedAt).Before(vouchedAt(w, item))
}
