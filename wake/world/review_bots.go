package world

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// IsFinding reports whether a remark is what a listed bot has found in a review. Its other comments and its answers
// in a thread are none, as anybody can make it say those.
func IsFinding(w *World, remark model.Remark) bool {
	return w.Config.IsReviewBot(remark.Author) && remark.Verdict != model.Approve && Voice(w, remark) == "" &&
		(remark.Finds || remark.Kind == model.Review && remark.Verdict == model.RequestChanges)
}

// OpenFindings returns what listed bots have found since the last push, and no turn has weighed. Unlike a person's
// request for changes, a bot's is settled by an answer or a finished turn.
func OpenFindings(w *World, pull model.Pull) (open []model.Remark) {
	if len(w.Config.ReviewBots) == 0 {
		return nil
	}
	for _, remark := range SincePush(w, pull) {
		switch {
		case IsFinding(w, remark):
			if !readInATurn(w, pull, remark) {
				open = append(open, remark)
			}
		case remark.Verdict == model.Approve && remark.Author.IsBot():
			// It may approve and still comment on the diff, in the same review.
			open = list.Without(open, func(old model.Remark) bool {
				return old.Author == remark.Author && model.ClearlyBefore(old.At, remark.At)
			})
		case remark.Envelope == nil && ByOwner(w, pull, remark) && !saidInAnUnfinishedTurn(w, pull, remark):
			// An answer settles only what its turn had been shown.
			turn, _ := list.Newest(w.Record(pull.Ref).Spans,
				func(s model.Span) bool { return s.Covers(s.Login, remark.ID, remark.At) })
			open = list.Only(open, func(old model.Remark) bool {
				return turn.Agent != "" && turn.Start.Precedes(old.ID, old.At)
			})
		}
	}
	return open
}

// BotRequests describes the requests for changes that bots, listed or not, have made and not taken back.
func BotRequests(w *World, pull model.Pull) []string {
	var standing []model.Remark
	for _, remark := range w.Thread(pull.Ref) {
		if remark.Kind != model.Review || remark.Verdict == "" || !remark.Author.IsBot() || Voice(w, remark) != "" {
			continue
		}
		standing = list.Without(standing, func(old model.Remark) bool { return old.Author == remark.Author })
		if remark.Verdict == model.RequestChanges {
			standing = append(standing, remark)
		}
	}
	return list.Map(standing, func(r model.Remark) string { return WhoWrote(w, r) + " asked for changes" })
}
