package material

import (
	"cmp"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Related is another item that bears on a turn. Only its reference is set unless its text is trusted.
type Related struct {
	Item  model.Ref `json:"item"`
	Title string    `json:"title,omitempty"`
	Body  string    `json:"body,omitempty"`
}

// parentOf does not even name a parent that is more private than the work on own.
func parentOf(w *world.World, item model.Item, own model.Ref) *Related {
	if item.Parent.IsZero() || item.ParentPrivate && !worksInPrivate(w, own) {
		return nil
	}
	related := &Related{Item: item.Parent}
	if parent, err := Readable(w, item.Parent, own); err == nil && world.VouchedFor(w, parent) {
		related.Title = parent.Title
	}
	return related
}

// relate adds the issue that a pull request is for, and the parent.
func relate(w *world.World, m *Material, item model.Item, text model.Text) {
	own := m.Turn.Entry.Item
	if ref := issueOf(w, own, text.Branch); !ref.IsZero() {
		m.Issue = &Related{Item: ref}
		issue, err := Readable(w, ref, own)
		if err != nil {
			m.Partial = m.Partial || fault.Of(err) != fault.Denied
			return
		}
		words, read := w.Text(issue.Ref)
		if item, m.Partial = model.WithEditOf(issue, words), m.Partial || !read; world.VouchedFor(w, item) {
			m.Issue.Title, m.Issue.Body = item.Title, ForBrief(w, m, item.Ref.Repo, item.Author, words.Body)
		}
	}
	m.Parent = parentOf(w, item, own)
}

// issueOf returns the issue that a pull request was opened for, or else the first that it closes.
func issueOf(w *world.World, ref model.Ref, branch model.Branch) model.Ref {
	if issue := w.Record(ref).Issue; !issue.IsZero() {
		return issue
	}
	if branch.Commit == "" {
		return model.Ref{}
	}
	if pull, open := w.OpenPull(ref); open {
		if work, linked := world.IssueWork(w, pull); linked {
			return work.Item
		}
	}
	return cmp.Or(mayName(w, branch, ref)...) // the first, if any
}

// ForBrief leaves out what GitHub does not show of a stranger's text, as no writer can have vouched for that.
func ForBrief(w *world.World, m *Material, repo model.Repo, author model.Login, body string) string {
	if world.Trusted(w, repo, author) {
		return body
	}
	words, removed := markdown.Visible(body)
	m.Hidden += removed
	return words
}

// quote gives a stranger's review no verdict.
func quote(w *world.World, post model.Post) Quote {
	quote := Quote{
		ID: post.Thread, By: world.WhoWrote(w, post.Remark), At: post.At, URL: post.URL, Path: post.Path,
		Line: post.Line, Finding: world.IsFinding(w, post.Remark),
	}
	if world.Trusted(w, post.Item.Repo, post.Author) {
		quote.Verdict = post.Verdict
	}
	return quote
}
