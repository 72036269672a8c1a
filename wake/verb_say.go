package wake

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Say comments on an agent's item.
type Say struct {
	Agent  Name
	Item   Ref     // zero for that of its turn, or of its only claim
	Pulse  PulseID // set if it comes from a turn, which must be live
	Text   string
	Thread string // the id of a review comment to answer
	// ReadAt is when its turn last saw the item's comments. It is zero if that is unknown.
	ReadAt time.Time
}

// AgentComment is the [Message] of [Say], and of a submission that is an answer.
type AgentComment struct {
	Text   string `json:"text"`
	Thread string `json:"thread,omitempty"`
	Result bool   `json:"result,omitempty"` // it ends the work on an issue
}

func (c Say) apply(d *decision) error {
	if err := checkText("the comment", c.Text, maxCommentBytes, true); err != nil {
		return err
	}
	s, err := d.speakOn(c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	if err := d.checkAllRead(s, c.ReadAt); err != nil {
		return err
	}
	thread, err := d.reviewThread(s.lock.Item, strings.ToLower(strings.TrimSpace(c.Thread)))
	if err = cmp.Or(err, d.use(&s, &s.used.Comments, maxTurnComments, "comment")); err != nil {
		return err
	}
	d.enqueue(s.lock.Item, s.Name, AgentComment{Text: d.fitToPost(c.Text, maxTextBytes), Thread: thread})
	return nil
}

// checkAllRead refuses an answer that would settle a person's comment which the agent has not seen.
func (d *decision) checkAllRead(s speaker, readAt time.Time) error {
	ref := s.lock.Item
	if readAt.IsZero() || !s.inTurn || d.state.Agents[s.Name].Pulse.Claimed.Kind.opensPull() {
		return nil
	}
	d.activitySince(ref.Repo, d.Began)
	d.pullsSince(ref.Repo, d.Began)
	spans := d.work(s.lock).Spans
	for _, remark := range d.thread(ref) {
		during := len(spans) > 0 && spans[len(spans)-1].Start.precedes(remark.ID, remark.At)
		if during && !remark.At.Before(readAt.Truncate(time.Second)) && d.byPerson(remark) {
			return Failed.Errorf("%s has just written on %s, so nothing was posted; run gh wake read, and then answer all of it",
				person(remark.Author), ref)
		}
	}
	return nil
}

// reviewThread checks that an id is that of a remark on the item. Only a comment on the diff has a
// thread, so any other is answered by a plain comment.
func (d *decision) reviewThread(ref Ref, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	text, known := d.text(ref)
	i := slices.IndexFunc(text.Posts, func(post Post) bool { return post.ID == id })
	switch {
	case !known:
		return "", d.unreadable(ref.String())
	case i < 0:
		return "", Misused.Errorf("%s has no comment with the id %q; for the ids, run: gh wake read", ref, clip(id))
	case text.Posts[i].Path == "":
		return "", nil
	}
	return id, nil
}

func (AgentComment) kind() messageKind       { return "comment" }
func (AgentComment) describe(w Write) string { return "a comment of " + string(w.Agent) }

func (AgentComment) wanted(d *decision, w Write) (still, known bool) { return d.whileThere(w) }
func (AgentComment) arrived(d *decision, w Write, receipt Sent)      { d.noteRelayed(w, receipt) }
