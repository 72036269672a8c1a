package wake

import (
	"cmp"
	"slices"
	"time"
)

// Material is what GitHub and the state have for a turn's brief. Every text in
// it is a writer's or an agent's, or one that a writer has vouched for.
type Material struct {
	Turn Turn
	// NoSend says why there is nothing to say. Nothing else is set then.
	NoSend string

	Body     string
	Labels   []string
	Cause    []Quote // what called for the turn
	Thread   []Quote // the other remarks, oldest first
	Standing Standing
	Handoffs []Handoff
	Lineage  *Lineage // of a chain's task
	Issue    *Related // what the pull request of a fix or review is for
	Parent   *Related // of the item or else of Issue; it has no Body
	// Hidden counts the pieces of a stranger's text that GitHub does not show, which are left out.
	Hidden int
	// Withheld means that the title and body are a stranger's, and Partial that some text could not be read.
	Withheld, Partial bool
}

// Quote is a remark with its words.
type Quote struct {
	// ID is what [Say] takes as its Thread. The comments of one thread on a diff share it, and no other has one.
	ID      string    `json:"id,omitempty"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
	URL     string    `json:"url"`
	Path    string    `json:"path,omitempty"` // the file of a comment on a diff
	Line    int       `json:"line,omitempty"` // zero if it is on the whole file, or the line is gone
	Verdict Verdict   `json:"verdict,omitempty"`
	Body    string    `json:"body"`
}

// Compose looks at the work of a taken turn once more, as it is now. It sets
// [Plan.Material] and is not meant to be committed.
type Compose struct {
	Turn Turn
}

func (c Compose) apply(d *decision) error {
	d.leniently(func() { d.plan.Material = d.material(c.Turn) })
	return nil
}

// Rehearse is [Compose] for the turn that an agent would get now, or would get
// on an item. It ignores whether the agent may be woken.
type Rehearse struct {
	Agent Name
	Item  Ref
}

func (c Rehearse) apply(d *decision) error {
	find := d.agent
	if len(d.roster().members) == 0 { // a brief can be looked at before anybody has joined
		find = d.speaker
	}
	agent, err := find(c.Agent)
	if err != nil {
		return err
	}
	d.settle()
	entry, err := d.rehearsedEntry(agent, c.Item)
	if err != nil || entry.Item.IsZero() {
		d.plan.Material = &Material{NoSend: d.whyNoWork(agent, queuePart{newItems: d.roomForItems() > 0})}
		return err
	}
	pulse := d.state.Agents[agent.Name].Pulse
	if pulse == nil {
		pulse = &Pulse{ID: "p000000000000", Agent: agent.Name, Type: d.pulseType(agent.Name, entry, d.active(agent).On), Tally: d.tally()}
	}
	return Compose{d.take(agent, *pulse, entry, "")}.apply(d)
}

func (d *decision) rehearsedEntry(agent member, ref Ref) (Entry, error) {
	if ref.IsZero() {
		queue := d.queue(agent, queuePart{limit: 1, newItems: d.roomForItems() > 0})
		if len(queue) == 0 && len(d.plan.Problems) > 0 {
			return Entry{}, d.plan.Problems[0]
		}
		return append(queue, Entry{})[0], nil
	}
	ref, duties := d.spelled(ref), d.duties(agent)
	if i := slices.IndexFunc(duties, func(e Entry) bool { return e.Item == ref }); i >= 0 {
		return duties[i], nil
	}
	item, known := d.item(ref)
	if found := d.backlogObstacle(item); !known || found.Kind != "" {
		return Entry{}, d.refuseClaim(ref, found)
	}
	return d.backlogEntry(item), nil
}

func (d *decision) material(turn Turn) *Material {
	agent, ref := d.member(turn.Pulse.Agent), turn.Entry.Item
	item, known := d.itemSince(ref, d.Began)
	text, read := d.text(ref)
	if gone := d.recheck(agent, &turn.Entry, item, known); gone != "" {
		return &Material{Turn: turn, NoSend: gone}
	}
	m := &Material{Turn: turn, Labels: item.Labels, Handoffs: d.inheritance(agent.Name, turn.Entry), Partial: !known || !read}
	item = withEditOf(item, text)
	if known && d.vouchedFor(item) {
		m.Turn.Entry.Title, m.Body = item.Title, d.forBrief(m, ref.Repo, item.Author, text.Body)
	} else if known || !turn.Entry.Kind.opensPull() {
		m.Turn.Entry.Title, m.Withheld = "", known
	}
	if m.Standing = d.standing(d.work(Lock{Item: ref})); turn.Entry.lock().Duty != DutyWork {
		m.Standing = Standing{}
	}
	m.Lineage = d.lineage(ref)
	m.Cause, m.Thread = d.quotes(m, agent, item, text)
	d.relate(m, item, text)
	return m
}

// recheck says why an entry is no work any more, or brings it up to date. What
// cannot be read now stands as it did when the pulse was taken.
func (d *decision) recheck(agent member, entry *Entry, item Item, known bool) (gone string) {
	if !known {
		return ""
	}
	if found := d.notOpen(item); found.Kind != "" {
		return item.Ref.String() + " " + found.Why
	}
	if entry.Kind.opensPull() {
		if found := d.labelled(item); found.Kind != "" {
			return item.Ref.String() + " " + found.Why
		}
		return ""
	}
	_, sawFeed := d.activitySince(item.Ref.Repo, d.Began)
	_, sawPulls := d.pullsSince(item.Ref.Repo, d.Began)
	list := map[Kind]func(member) []Entry{KindFix: d.fixes, KindReview: d.reviews, KindReply: d.replies}[entry.Kind]
	entries := list(agent)
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Item == entry.Item }); i >= 0 {
		entry.Why, entry.URL, entry.since = cmp.Or(entry.Why, entries[i].Why), entries[i].URL, entries[i].since
		return ""
	}
	if !sawFeed || !sawPulls || slices.ContainsFunc(d.thread(item.Ref), func(r Remark) bool { return d.roleUnknown(item.Ref.Repo, r.Author) }) {
		return ""
	}
	return map[Kind]string{KindFix: "it needs no fix any more", KindReview: "it needs no review any more", KindReply: "the mention has been answered"}[entry.Kind]
}

func (d *decision) quotes(m *Material, agent member, item Item, text Text) (cause, thread []Quote) {
	entry := m.Turn.Entry
	for _, post := range text.Posts {
		if post.Ours || post.Body == "" && post.Verdict == "" || !d.speaksToAgents(post.Remark) && !d.vouchCovers(item, post) {
			continue
		}
		quote := d.quote(post)
		quote.Body = d.forBrief(m, entry.Item.Repo, post.Author, post.Body)
		// A review's comments on the diff are part of what it asks for.
		feedback := entry.Kind == KindFix && entry.URL != "" && d.voice(post.Remark) != agent.Name && (!post.At.Before(entry.since) || post.Review != "" && post.Review == reviewAt(text, entry.URL))
		if post.URL == entry.URL || feedback {
			cause = append(cause, quote)
		} else {
			thread = append(thread, quote)
		}
	}
	return cause, thread
}

func reviewAt(text Text, url string) string {
	for _, post := range text.Posts {
		if post.URL == url {
			return post.Review
		}
	}
	return ""
}
