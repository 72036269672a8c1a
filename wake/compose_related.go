package wake

import "slices"

// Related is another item that bears on a turn. Only its reference is set unless its text is trusted.
type Related struct {
	Item  Ref    `json:"item"`
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
}

// parentOf does not even name a parent that is more private than the work on own.
func (d *decision) parentOf(item Item, own Ref) *Related {
	if item.Parent.IsZero() || item.ParentPrivate && !d.worksInPrivate(own) {
		return nil
	}
	related := &Related{Item: item.Parent}
	if parent, err := d.readable(item.Parent, own); err == nil && d.vouchedFor(parent) {
		related.Title = parent.Title
	}
	return related
}

// relate adds the issue that a pull request is for, and the parent.
func (d *decision) relate(m *Material, item Item, text Text) {
	own := m.Turn.Entry.Item
	if ref := d.issueOf(own, text.Branch); !ref.IsZero() {
		m.Issue = &Related{Item: ref}
		issue, err := d.readable(ref, own)
		if err != nil {
			m.Partial = m.Partial || FaultOf(err) != Denied
			return
		}
		words, read := d.text(issue.Ref)
		if item, m.Partial = withEditOf(issue, words), m.Partial || !read; d.vouchedFor(item) {
			m.Issue.Title, m.Issue.Body = item.Title, d.forBrief(m, item.Ref.Repo, item.Author, words.Body)
		}
	}
	m.Parent = d.parentOf(item, own)
}

// issueOf returns the issue that a pull request was opened for, or else the first that it closes.
func (d *decision) issueOf(ref Ref, branch Branch) Ref {
	if issue := d.state.Work[Lock{Item: ref}].Issue; !issue.IsZero() {
		return issue
	}
	if branch.Commit == "" {
		return Ref{}
	}
	if pull, open := d.openPull(ref); open {
		if work, linked := d.issueWork(pull); linked {
			return work.Item
		}
	}
	for _, issue := range branch.Closes {
		if !slices.Contains(branch.PrivateKin, issue) || d.worksInPrivate(ref) {
			return issue
		}
	}
	return Ref{}
}

// forBrief leaves out what GitHub does not show of a stranger's text, as no writer can have vouched for that.
func (d *decision) forBrief(m *Material, repo Repo, author Login, markdown string) string {
	if d.trusted(repo, author) {
		return markdown
	}
	words, removed := Visible(markdown)
	m.Hidden += removed
	return words
}

// quote gives a stranger's review no verdict.
func (d *decision) quote(post Post) Quote {
	quote := Quote{ID: post.Thread, By: d.whoWrote(post.Remark), At: post.At, URL: post.URL, Path: post.Path, Line: post.Line}
	if d.trusted(post.Item.Repo, post.Author) {
		quote.Verdict = post.Verdict
	}
	return quote
}
