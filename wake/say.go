package wake

import (
	"cmp"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

// Say comments on an agent's item.
type Say struct {
	Agent  model.Name
	Item   model.Ref     // zero for that of its turn, or of its only claim
	Pulse  model.PulseID // set if it comes from a turn, which must be live
	Text   string
	Thread string // the id of a review comment to answer
	// ReadAt is when its turn last saw the item's comments. It is zero if that is unknown.
	ReadAt time.Time
}

func (c Say) apply(d *decision) error {
	if err := model.CheckText("the comment", c.Text, publish.MaxCommentBytes, true); err != nil {
		return err
	}
	s, err := publish.SpeakOn(d.Ledger, c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	if err := checkAllRead(d.World, s, c.ReadAt); err != nil {
		return err
	}
	thread, err := reviewThread(d.World, s.Lock.Item, strings.ToLower(strings.TrimSpace(c.Thread)))
	err = cmp.Or(err, publish.CountPost(d.Ledger, &s, &s.Used.Comments, publish.MaxTurnComments, "comment"))
	if err != nil {
		return err
	}
	publish.KeepResult(d.Ledger, s.Lock, c.Text)
	d.Enqueue(s.Lock.Item, s.Name, model.AgentComment{
		Text: publish.FitToPost(d.World, c.Text, model.MaxTextBytes), Thread: thread,
	})
	return nil
}

// checkAllRead refuses an answer that would settle a person's comment which the agent has not seen.
func checkAllRead(w *world.World, s publish.Speaker, readAt time.Time) error {
	ref := s.Lock.Item
	if readAt.IsZero() || !s.InTurn || w.PulseOf(s.Name).Claimed.Kind.OpensPull() {
		return nil
	}
	w.ActivitySince(ref.Repo, w.Began)
	w.PullsSince(ref.Repo, w.Began)
	turn, had := w.Work(s.Lock).LastSpan()
	for _, remark := range w.Thread(ref) {
		during := had && turn.Start.Precedes(remark.ID, remark.At)
		if during && !remark.At.Before(readAt.Truncate(time.Second)) && world.ByPerson(w, remark) {
			return fault.Failed.Errorf(
				"%s has just written on %s, so nothing was posted; run gh wake read, and then answer all of it",
				model.Person(remark.Author), ref)
		}
	}
	return nil
}

// reviewThread checks that an id is that of a remark on the item. Only a comment on the diff has a
// thread, so any other is answered by a plain comment.
func reviewThread(w *world.World, ref model.Ref, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	text, known := w.Text(ref)
	post, found := list.Find(text.Posts, func(post model.Post) bool { return post.ID == id })
	switch {
	case !known:
		return "", w.Unreadable(ref.String())
	case !found:
		return "", fault.Misused.Errorf("%s has no comment with the id %q; for the ids, run: gh wake read", ref,
			prose.Clip(id))
	case post.Path == "":
		return "", nil
	}
	return id, nil
}
