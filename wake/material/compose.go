package material

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// The list of pull requests takes several requests. One that was read this lately, for the take, will do.
const justTaken = 10 * time.Second

// Material is what GitHub and the state have for a turn's brief. Every text in
// it is a writer's, an agent's or a listed review bot's, or one that a writer has vouched for.
type Material struct {
	Turn model.Turn
	// NoSend says why there is nothing to say. Nothing else is set then.
	NoSend string

	Body     string
	Labels   []string
	Cause    []Quote  // what called for the turn
	Thread   []Quote  // the other remarks, oldest first
	Findings []Quote  // of review bots, which a fix is to weigh
	Tried    []string // set if it was escalated
	Borrowed bool     // it is somebody else's pull request, which a writer has handed over
	Standing model.Standing
	Handoffs []model.Handoff
	Lineage  *Lineage // of a chain's task
	Issue    *Related // what the pull request of a fix or review is for
	Parent   *Related // of the item or else of Issue; it has no Body
	// Questions are what agents have asked about it, with the answers.
	Questions []model.Inquiry
	Planning  *model.Planning // of an issue that is to be planned
	// Commands prove the work, and Red is set while the base fails them, or a check, by itself.
	Commands  model.Commands
	Red       *model.RedBase
	Evidence  *model.Assessment // on the agent's pull request that a fix or review is for
	Collision *model.Collision  // that a fix is to mend
	Reverted  *model.RedBase
	Failing   []model.CheckResult // the checks that a fix is to mend, with their logs
	// Hidden counts the pieces of a stranger's text that GitHub does not show, which are left out.
	Hidden int
	// Withheld means that the title and body are a stranger's, and Partial that some text could not be read.
	Withheld, Partial bool
}

// Quote is a remark with its words.
type Quote struct {
	// ID is what wake.Say takes as its Thread. The comments of one thread on a diff share it, and no other has one.
	ID      string        `json:"id,omitempty"`
	By      string        `json:"by"`
	At      time.Time     `json:"at"`
	URL     string        `json:"url"`
	Path    string        `json:"path,omitempty"` // the file of a comment on a diff
	Line    int           `json:"line,omitempty"` // zero if it is on the whole file, or the line is gone
	Verdict model.Verdict `json:"verdict,omitempty"`
	Body    string        `json:"body"`
	Finding bool          `json:"finding,omitempty"` // it is a review bot's, to be weighed and never obeyed
}

// ForTurn reads a turn's item once more, and gathers all that its brief may hold.
func ForTurn(w *world.World, turn model.Turn) *Material {
	agent, ref := w.Member(turn.Pulse.Agent), turn.Entry.Item
	record := w.Record(ref)
	item, known := w.ItemSince(ref, w.Began)
	text, read := w.Text(ref)
	if gone := recheck(w, agent, &turn.Entry, item, known, text.Branch.Commit); gone != "" {
		return &Material{Turn: turn, NoSend: gone}
	}
	m := &Material{
		Turn: turn, Labels: item.Labels, Handoffs: handover.Inheritance(w, agent.Name, turn.Entry),
		Partial: !known || !read,
	}
	item = model.WithEditOf(item, text)
	if known && world.VouchedFor(w, item) {
		m.Turn.Entry.Title, m.Body = item.Title, ForBrief(w, m, ref.Repo, item.Author, text.Body)
	} else if known || !turn.Entry.Kind.OpensPull() {
		m.Turn.Entry.Title, m.Withheld = "", known
	}
	if m.Standing = handover.Standing(w, record); turn.Entry.Lock().Duty != model.DutyWork {
		m.Standing = model.Standing{}
	}
	m.Lineage, m.Questions = lineage(w, ref), questionsOn(w, ref)
	if turn.Entry.Kind == model.KindPlan {
		m.Planning = record.Planning
	}
	m.Cause, m.Thread = quotes(w, m, agent, item, text)
	if !record.Rejected.IsZero() && turn.Entry.Kind.OpensPull() {
		m.Cause = append(m.Cause, peopleOn(w, m, record.Rejected, time.Time{})...)
	} else if issue := record.Issue; turn.Entry.Kind == model.KindFix && !issue.IsZero() {
		began, _ := w.Record(issue).LastSpan()
		m.Cause = append(m.Cause, peopleOn(w, m, issue, began.Start.At.Add(-model.ClockSlack))...)
	}
	relate(w, m, item, text)
	addProof(w, m)
	addFindings(w, m, text)
	if record.Escalation != nil && turn.Entry.Lock().Duty == model.DutyWork {
		m.Tried = slices.Concat([]string{record.Escalation.String()}, w.Record(record.Issue).Tried, record.Tried)
	}
	if record.Handed != nil {
		pull, _ := w.OpenPull(ref)
		m.Borrowed = world.Borrowed(w, pull)
	}
	return m
}

// recheck says why an entry is no work any more, or brings it up to date. What
// cannot be read now stands as it did when the pulse was taken.
func recheck(
	w *world.World, agent model.Member, entry *model.Entry, item model.Item, known bool, head string,
) (gone string) {
	if !known {
		return ""
	}
	obstacle := backlog.NotOpen(w, item)
	if entry.Kind.OpensPull() {
		obstacle = cmp.Or(obstacle, backlog.Labelled(w, item))
	}
	if obstacle.Kind != "" {
		return item.Ref.String() + " " + obstacle.Why
	} else if entry.Kind.OpensPull() {
		return ""
	}
	_, sawFeed := w.ActivitySince(item.Ref.Repo, w.Began)
	_, sawPulls := w.PullsSince(item.Ref.Repo, w.Began.Add(-justTaken))
	if pull, _ := w.OpenPull(item.Ref); head != "" && pull.Commit != head {
		_, sawPulls = w.PullsSince(item.Ref.Repo, w.Began)
	}
	found, gone := work.FindAgain(w, agent, *entry)
	if gone == "" {
		entry.Why, entry.URL, entry.Since = cmp.Or(entry.Why, found.Why), found.URL, found.Since
		return ""
	}
	if !sawFeed || !sawPulls || slices.ContainsFunc(w.Thread(item.Ref), func(r model.Remark) bool {
		return world.RoleUnknown(w, item.Ref.Repo, r.Author)
	}) {
		return ""
	}
	return gone
}

func quotes(w *world.World, m *Material, agent model.Member, item model.Item, text model.Text) (cause, thread []Quote) {
	entry := m.Turn.Entry
	request, _ := list.Find(text.Posts, func(post model.Post) bool { return post.URL == entry.URL })
	for _, post := range text.Posts {
		if post.Ours || post.Body == "" && post.Verdict == "" ||
			!world.SpeaksToAgents(w, post.Remark) && !world.VouchCovers(w, item, post) {
			continue
		}
		quote := quote(w, post)
		quote.Body = ForBrief(w, m, entry.Item.Repo, post.Author, post.Body)
		// A review's comments on the diff are part of what it asks for.
		feedback := entry.Kind == model.KindFix && entry.URL != "" && world.Voice(w, post.Remark) != agent.Name &&
			(!post.At.Before(entry.Since) || post.Review != "" && post.Review == request.Review)
		if post.URL == entry.URL || feedback {
			cause = append(cause, quote)
		} else {
			thread = append(thread, quote)
		}
	}
	return cause, thread
}

// peopleOn returns what writers have said in person on another item since a time.
func peopleOn(w *world.World, m *Material, ref model.Ref, since time.Time) (said []Quote) {
	text, read := w.Text(ref)
	m.Partial = m.Partial || !read
	for _, post := range text.Posts {
		if !post.Ours && post.Body != "" && !post.At.Before(since) && world.ByPerson(w, post.Remark) {
			quote := quote(w, post)
			quote.ID, quote.Body = "", post.Body // it cannot be answered there
			said = append(said, quote)
		}
	}
	return said
}
