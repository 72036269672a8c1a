package world

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Publishing reports whether the pull request of an issue is still in the outbox.
func Publishing(w *World, issue model.Ref) bool {
	return WaitsInOutbox(w, func(_ model.Write, pull model.PullRequest) bool { return pull.Issue == issue })
}

// unseenPulls counts the pull requests in the outbox that are not among the open ones yet.
func unseenPulls(w *World) (count int) {
	for _, write := range w.State.Outbox {
		if message, is := write.Message.(model.PullRequest); is && !message.Issue.IsZero() {
			if pull, opened := PullOf(w, w.Record(write.Item)); !opened || pull.Draft {
				count++
			}
		}
	}
	return count
}

// SpeechWaits reports whether an agent has dealt with a duty in words that GitHub does not show yet.
func SpeechWaits(w *World, name model.Name, entry model.Entry) bool {
	return !entry.Kind.OpensPull() && slices.ContainsFunc(w.State.Outbox, func(write model.Write) bool {
		switch write.Message.(type) {
		case model.AgentReview:
			return write.Item == entry.Item && (write.Agent == name || entry.Kind == model.KindReview)
		case model.AgentComment, model.Question:
			return write.Item == entry.Item && write.Agent == name && entry.Kind != model.KindReview
		}
		return false
	})
}

// FindWrite finds a write that is still in the outbox.
func (w *World) FindWrite(key string) (model.Write, bool) {
	return list.Newest(w.State.Outbox, func(write model.Write) bool { return write.Key == key })
}

// WaitsInOutbox reports whether a message of one type that matches has yet to reach GitHub.
func WaitsInOutbox[M model.Message](w *World, matches func(model.Write, M) bool) bool {
	return slices.ContainsFunc(w.State.Outbox, func(write model.Write) bool {
		message, is := write.Message.(M)
		return is && matches(write, message)
	})
}
