package wake

import (
	"cmp"
	"slices"
)

// ReadItem reads an issue or pull request for an agent. It sets [Plan.Reading] and changes nothing.
type ReadItem struct {
	Agent Name // may be empty, for a person
	Item  Ref  // zero means the item of the agent's turn or claim
}

// Reading is an issue or pull request as an agent may see it.
type Reading struct {
	Item   Ref       `json:"item"`
	URL    string    `json:"url"`
	State  ItemState `json:"state"`
	Author string    `json:"author"`
	// Withheld means that a stranger opened it and no writer has vouched for it. Then
	// its title, body and branch are left out, and all that its checks say.
	Withheld bool     `json:"withheld"`
	Title    string   `json:"title"`
	Body     string   `json:"body"`
	Labels   []string `json:"labels"`
	Parent   *Related `json:"parent"`
	Pull     *Branch  `json:"pull"` // nil for an issue

	Comments []Quote        `json:"comments"` // and reviews, oldest first
	Threads  []ReviewThread `json:"threads"`
	Checks   []CheckResult  `json:"checks"`
	// ChecksUnreadable says why Checks is unknown.
	ChecksUnreadable string  `json:"checksUnreadable,omitempty"`
	LeftOut          LeftOut `json:"leftOut"`
}

// ReviewThread is a comment on a diff with its answers.
type ReviewThread struct {
	ID       string  `json:"id"` // what [Say] takes as its Thread
	Path     string  `json:"path"`
	Line     int     `json:"line"` // zero if it is on the whole file, or the line is gone
	Comments []Quote `json:"comments"`
}

// LeftOut counts what a reading lacks.
type LeftOut struct {
	Strangers int `json:"strangers"` // comments by people without write access, or whose role is unreadable
	Hidden    int `json:"hidden"`    // pieces of text that GitHub does not show
	Older     int `json:"older"`     // comments and reviews beyond those that one read takes
}

func (c ReadItem) apply(d *decision) error {
	own := d.ownItem(c.Agent)
	if c.Item.IsZero() && own.IsZero() {
		return Misused.Errorf("there is no turn or claim to take the item from; name one: gh wake read ITEM")
	}
	item, err := d.readable(cmp.Or(c.Item, own), own)
	if err != nil {
		return err
	}
	text, known := d.text(item.Ref)
	if !known {
		return d.unreadable("the text of " + item.Ref.String())
	}
	d.leniently(func() { d.plan.Reading = d.reading(withEditOf(item, text), text, own) })
	return nil
}

// ownItem returns the item of an agent's turn, or else of its first claim.
func (d *decision) ownItem(name Name) Ref {
	if pulse := d.state.Agents[name].Pulse; pulse.live() {
		return pulse.Claimed.Item
	}
	for _, work := range d.claimsOf(name) {
		return work.Item
	}
	return Ref{}
}

// readable returns an item if whoever works on own may read it. The token may reach much more.
func (d *decision) readable(ref, own Ref) (Item, error) {
	if ref = d.spelled(ref); ref.Repo != d.home && ref.Repo != own.Repo {
		b := d.loadBoard()
		if b == nil {
			return Item{}, d.unreadable("the board")
		}
		at := slices.IndexFunc(b.Cards, func(c Card) bool { return c.Item.Number == ref.Number && c.Item.Repo.Is(ref.Repo) })
		if at < 0 {
			return Item{}, Denied.Errorf("%s is neither in %s nor on its board; ask a person for what you need of it", ref, d.home)
		}
		ref = b.Cards[at].Item
	}
	switch item, known := d.itemSince(ref, d.Began); {
	case !known:
		return Item{}, d.unreadable(ref.String())
	case item.State == Missing:
		return Item{}, Failed.Errorf("%s does not exist, or is hidden from this token; check its number", ref)
	case item.Private && !d.worksInPrivate(own):
		return Item{}, Denied.Errorf("%s is private, and this work is public; ask a person for what you need of it", ref)
	default:
		return item, nil
	}
}

// worksInPrivate reports whether all that is written for an item is known to stay private.
func (d *decision) worksInPrivate(own Ref) bool {
	if own.IsZero() || own.Repo == d.home {
		return d.Snapshot.Home.Private
	}
	item, _ := d.item(own)
	return item.Private && d.Snapshot.Home.Private
}

func (d *decision) reading(item Item, text Text, own Ref) *Reading {
	r := &Reading{
		Item: item.Ref, URL: item.URL, State: item.State, Author: string(person(item.Author)), Withheld: !d.vouchedFor(item),
		Labels: append([]string{}, text.Labels...), Parent: d.parentOf(item, own),
		Comments: []Quote{}, Threads: []ReviewThread{}, Checks: []CheckResult{}, LeftOut: LeftOut{Older: text.Older},
	}
	if !r.Withheld {
		r.Title, r.Body = item.Title, r.LeftOut.show(text.Body, d.trusted(item.Ref.Repo, item.Author))
	}
	for _, post := range text.Posts {
		trusted := d.trusted(item.Ref.Repo, post.Author)
		switch {
		case post.Body == "" && post.Verdict == "", trusted && post.Ours:
		case !trusted && !d.vouchCovers(item, post):
			r.LeftOut.Strangers++
		default:
			quote := d.quote(post)
			quote.Body = r.LeftOut.show(post.Body, trusted)
			r.add(quote)
		}
	}
	if item.IsPull {
		d.readPull(r, text.Branch, own)
	}
	return r
}

// show returns what GitHub shows of a text, and counts the rest.
func (l *LeftOut) show(markdown string, byWriter bool) string {
	words, removed := visibleOf(markdown, byWriter)
	l.Hidden += removed
	return words
}

func (r *Reading) add(quote Quote) {
	if quote.ID == "" {
		r.Comments = append(r.Comments, quote)
		return
	}
	at := slices.IndexFunc(r.Threads, func(thread ReviewThread) bool { return thread.ID == quote.ID })
	if at < 0 {
		at, r.Threads = len(r.Threads), append(r.Threads, ReviewThread{ID: quote.ID, Path: quote.Path, Line: quote.Line})
	}
	r.Threads[at].Comments = append(r.Threads[at].Comments, quote)
}

func (d *decision) readPull(r *Reading, branch Branch, own Ref) {
	branch.Closes = append([]Ref{}, without(branch.Closes, func(issue Ref) bool {
		return slices.Contains(branch.PrivateKin, issue) && !d.worksInPrivate(own)
	})...)
	key := Commit{r.Item.Repo, branch.Commit}
	checks, known := lookup(d, d.Snapshot.Checks[key], d.Began, key, &d.plan.Needs.Checks)
	if err := d.Snapshot.Checks[key].err; !known && err != nil {
		r.ChecksUnreadable = err.Error()
	}
	for _, check := range checks {
		if r.Withheld { // its code chooses their names and writes their logs
			check = CheckResult{State: check.State}
		}
		check.Summary = r.LeftOut.show(check.Summary, false)
		r.Checks = append(r.Checks, check)
	}
	if r.Withheld {
		branch.Head = ""
	}
	r.Pull = &branch
}
