package wake

import (
	"slices"
	"time"
)

// untrusted keeps a stranger's words from becoming a prompt on somebody's laptop.
func (d *decision) untrusted(item Item) obstacle {
	if d.trusted(item.Ref.Repo, item.Author) {
		return obstacle{}
	}
	// Only its author, which is our own token, and writers can edit such an issue.
	if p, placed := d.placeOf(item.Ref); placed && p.node().Made || d.state.Work[Lock{Item: item.Ref}].Opened {
		return obstacle{}
	}
	if d.roleUnknown(item.Ref.Repo, item.Author) {
		return because(ExcludedUnreadable, "cannot be judged, as its author's role is unreadable")
	}
	label := d.Config.Backlog.TrustLabel
	if label == "" {
		return because(ExcludedUntrusted, "was opened by somebody without write access; to allow such items, set backlog.trust-label")
	}
	if _, carries := firstShared(item.Labels, []string{label}); !carries {
		return because(ExcludedUntrusted, "was opened by somebody without write access, and lacks the label %q", label)
	}
	labelling, ok := lastLabelling(item, label)
	if !ok || !d.vouches(item, labelling) {
		return because(ExcludedUntrusted, "carries %q, but no writer has set it since a stranger last edited the item; check the text and set the label again", label)
	}
	return obstacle{}
}

// vouches reports whether a writer made a change, and no stranger has edited
// the item since. An edit in the same second counts as later.
func (d *decision) vouches(item Item, change Change) bool {
	return d.trusted(item.Ref.Repo, change.Actor) && !slices.ContainsFunc(item.Changes, func(edit Change) bool {
		return edit.Kind == Edited && !edit.At.Before(change.At) && !d.trusted(item.Ref.Repo, edit.Actor)
	})
}

// assignment returns the event by which a writer gave an item to an agent's own login.
func (d *decision) assignment(agent member, item Item) (Change, bool) {
	if !slices.Contains(item.Assignees, agent.own) || d.state.Work[Lock{Item: item.Ref}].Mirror.assigns(agent.own) {
		return Change{}, false
	}
	change, ok := lastAssignment(item, agent.own)
	if !ok {
		// Too old to be among the latest changes: only the author can vouch.
		return Change{}, d.trusted(item.Ref.Repo, item.Author)
	}
	return change, d.trusted(item.Ref.Repo, change.Actor) && (d.trusted(item.Ref.Repo, item.Author) || d.vouches(item, change))
}

// stillTrusted reports whether a claimed item may go into another prompt: a
// stranger can edit it between two turns.
func (d *decision) stillTrusted(agent member, item Item) bool {
	if d.untrusted(item).Kind == "" {
		return true
	}
	_, assigned := d.assignment(agent, item)
	return assigned
}

// writer reports whether login may write to repo, and whether that is known.
// A bot is no writer unless it is an agent: anybody can make one speak.
func (d *decision) writer(repo Repo, login Login) (is, known bool) {
	if _, isAgent := d.roster().byLogin[login]; login == "" || login.IsBot() {
		return isAgent, true
	}
	key := Member{repo, login}
	return lookup(d, d.Snapshot.Writers[key], d.Began.Add(-writerMaxAge), key, &d.plan.Needs.Writers)
}

// trusted reports whether login is known to be an agent's or a writer's.
func (d *decision) trusted(repo Repo, login Login) bool {
	if d.roster().logins[login] {
		return true
	}
	is, _ := d.writer(repo, login)
	return is
}

// roleUnknown reports whether login can be neither trusted nor ruled out.
func (d *decision) roleUnknown(repo Repo, login Login) bool {
	if d.roster().logins[login] {
		return false
	}
	_, known := d.writer(repo, login)
	return !known
}

// mayBeWriter errs on the side of leaving an item alone.
func (d *decision) mayBeWriter(repo Repo, login Login) bool {
	return d.trusted(repo, login) || d.roleUnknown(repo, login)
}

// titleOf keeps a stranger's words out of what agents are given.
func (d *decision) titleOf(item Item) string {
	if !d.vouchedFor(item) {
		return ""
	}
	return scrub(item.Title)
}

// vouchedFor reports whether an item's own text may go into a prompt.
func (d *decision) vouchedFor(item Item) bool {
	return d.untrusted(item).Kind == "" || slices.ContainsFunc(d.roster().members, func(m member) bool { return m.own != "" && d.stillTrusted(m, item) })
}

// vouchedAt returns when a writer last vouched for a stranger's issue, by its label or by assigning an agent.
func (d *decision) vouchedAt(item Item) (at time.Time) {
	label := d.Config.Backlog.TrustLabel
	if _, carries := firstShared(item.Labels, []string{label}); carries {
		if labelling, ok := lastLabelling(item, label); ok && d.vouches(item, labelling) {
			at = labelling.At
		}
	}
	for _, agent := range d.roster().members {
		if change, ok := d.assignment(agent, item); ok && agent.own != "" {
			at = latest(at, change.At)
		}
	}
	return at
}

// vouchCovers reports whether a post is the reporter's, and stood there as it is when a writer vouched for the issue.
func (d *decision) vouchCovers(item Item, post Post) bool {
	if post.Author == "" || post.Author != item.Author || post.Folded || item.IsPull || d.trusted(item.Ref.Repo, post.Author) {
		return false
	}
	return latest(post.At, post.EditedAt).Before(d.vouchedAt(item))
}
