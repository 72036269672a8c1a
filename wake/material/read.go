package material

import (
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Reading is an issue or pull request as an agent may see it.
type Reading struct {
	Item   model.Ref       `json:"item"`
	URL    string          `json:"url"`
	State  model.ItemState `json:"state"`
	Author string          `json:"author"`
	// Withheld means that a stranger opened it and no writer has vouched for it. Then
	// its title, body and branch are left out, and all that its checks say.
	Withheld bool          `json:"withheld"`
	Title    string        `json:"title"`
	Body     string        `json:"body"`
	Labels   []string      `json:"labels"`
	Parent   *Related      `json:"parent"`
	Pull     *model.Branch `json:"pull"` // nil for an issue

	Comments []Quote             `json:"comments"` // and reviews, oldest first
	Threads  []ReviewThread      `json:"threads"`
	Checks   []model.CheckResult `json:"checks"`
	// ChecksUnreadable says why Checks is unknown.
	ChecksUnreadable string  `json:"checksUnreadable,omitempty"`
	LeftOut          LeftOut `json:"leftOut"`
}

// ReviewThread is a comment on a diff with its answers.
type ReviewThread struct {
	ID       string  `json:"id"` // what wake.Say takes as its Thread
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

// OwnItem returns the item of an agent's turn, or else of its first claim.
func OwnItem(w *world.World, name model.Name) model.Ref {
	if pulse := w.PulseOf(name); pulse.Live() {
		return pulse.Claimed.Item
	}
	for _, work := range world.ClaimsOf(w, name) {
		return work.Item
	}
	return model.Ref{}
}

// Readable returns an item if whoever works on own may read it. The token may reach much more.
func Readable(w *world.World, ref, own model.Ref) (model.Item, error) {
	if ref = w.Spelled(ref); ref.Repo != w.Home && ref.Repo != own.Repo {
		b := w.LoadBoard()
		if b == nil {
			return model.Item{}, w.Unreadable("the board")
		}
		card, onBoard := list.Find(b.Cards, func(c model.Card) bool {
			return c.Item.Number == ref.Number && c.Item.Repo.Is(ref.Repo)
		})
		if !onBoard {
			return model.Item{}, fault.Denied.Errorf(
				"%s is neither in %s nor on its board; ask a person for what you need of it", ref, w.Home)
		}
		ref = card.Item
	}
	switch item, known := w.ItemSince(ref, w.Began); {
	case !known:
		return model.Item{}, w.Unreadable(ref.String())
	case item.State == model.Missing:
		return model.Item{},
			fault.Failed.Errorf("%s does not exist, or is hidden from this token; check its number", ref)
	case item.Private && !worksInPrivate(w, own):
		return model.Item{},
			fault.Denied.Errorf("%s is private, and this work is public; ask a person for what you need of it", ref)
	default:
		return item, nil
	}
}

// worksInPrivate reports whether all that is written for an item is known to stay private.
func worksInPrivate(w *world.World, own model.Ref) bool {
	if own.IsZero() || own.Repo == w.Home {
		return w.Snapshot.Home.Private
	}
	item, _ := w.Item(own)
	return item.Private && w.Snapshot.Home.Private
}

// Read gathers what an agent may see of an item. Own is the item that it is working on.
func Read(w *world.World, item model.Item, text model.Text, own model.Ref) *Reading {
	r := &Reading{
		Item: item.Ref, URL: item.URL, State: item.State, Author: string(model.Person(item.Author)),
		Withheld: !world.VouchedFor(w, item),
		Labels:   append([]string{}, text.Labels...), Parent: parentOf(w, item, own),
		Comments: []Quote{}, Threads: []ReviewThread{}, Checks: []model.CheckResult{},
		LeftOut: LeftOut{Older: text.Older},
	}
	if !r.Withheld {
		r.Title, r.Body = item.Title, r.LeftOut.show(text.Body, world.Trusted(w, item.Ref.Repo, item.Author))
	}
	for _, post := range text.Posts {
		trusted := world.Trusted(w, item.Ref.Repo, post.Author)
		switch {
		case post.Body == "" && post.Verdict == "", trusted && post.Ours:
		case !trusted && !world.VouchCovers(w, item, post) && (r.Withheld || !world.IsFinding(w, post.Remark)):
			r.LeftOut.Strangers++
		default:
			quote := quote(w, post)
			quote.Body = r.LeftOut.show(post.Body, trusted)
			r.add(quote)
		}
	}
	if answers := givenAnswers(w, item); len(answers) > 0 {
		r.Comments = append(r.Comments, answers...)
		slices.SortStableFunc(r.Comments, func(a, b Quote) int { return a.At.Compare(b.At) })
	}
	if item.IsPull {
		readPull(w, r, text.Branch, own)
	}
	return r
}

// show returns what GitHub shows of a text, and counts the rest.
func (l *LeftOut) show(body string, byWriter bool) string {
	words, removed := markdown.VisibleOf(body, byWriter)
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
		at, r.Threads = len(r.Threads),
			append(r.Threads, ReviewThread{ID: quote.ID, Path: quote.Path, Line: quote.Line})
	}
	r.Threads[at].Comments = append(r.Threads[at].Comments, quote)
}

func readPull(w *world.World, r *Reading, branch model.Branch, own model.Ref) {
	branch.Closes = append([]model.Ref{}, mayName(w, branch, own)...)
	query := model.ChecksOf{Commit: model.Commit{Repo: r.Item.Repo, SHA: branch.Commit}}
	checks, _ := world.Ask(w, query, w.Began)
	if err := model.FactOf(w.Snapshot, query).Err(); err != nil {
		r.ChecksUnreadable = err.Error()
	}
	for _, check := range checks {
		if r.Withheld { // its code chooses their names and writes their logs
			check = model.CheckResult{State: check.State}
		}
		check.Summary = r.LeftOut.show(check.Summary, false)
		r.Checks = append(r.Checks, check)
	}
	if r.Withheld {
		branch.Head = ""
	}
	r.Pull = &branch
}

// mayName returns those of the issues that a pull request closes which are no more private than the work on own.
func mayName(w *world.World, branch model.Branch, own model.Ref) []model.Ref {
	return list.Without(branch.Closes, func(issue model.Ref) bool {
		return slices.Contains(branch.PrivateKin, issue) && !worksInPrivate(w, own)
	})
}
