package handoff

import (
	"fmt"

	"example.com/gh-wake/wake"
)

// Keyed ends one of gh-wake's own comments with the key of its write.
func Keyed(comment string, w wake.Write) string { return comment + "\n" + wake.KeyMark(w.Key) + "\n" }

// relayed names the agent for the readers too, since the login that posts its words is often a person's.
func relayed(mark string, w wake.Write, does string, parts ...string) string {
	return blocks(append([]string{mark, fmt.Sprintf("**%s** %s", Literal(string(w.Agent)), does)}, parts...)...) + "\n"
}

// Comment returns what an agent says.
func (p Page) Comment(w wake.Write, comment wake.AgentComment) string {
	mark := wake.RelayMark(w, "", "")
	if comment.Result {
		return relayed(mark, w, "has finished, without a change to the code.", comment.Text,
			"_If that settles it, close this issue. A comment from somebody with write access sets the agents going again._")
	}
	return relayed(mark, w, "says:", comment.Text)
}

// Question returns what an agent asks.
func (p Page) Question(w wake.Write, question wake.Question) string {
	how := "_The work waits until somebody with write access replies here._"
	if question.Mention != "" {
		how = "_To be heard, mention " + code("@"+question.Mention) + " in your reply._"
	}
	return relayed(wake.RelayMark(w, "", ""), w, "asks:", question.Text, how)
}

// Review returns an agent's review, which reads the same as a comment.
func (p Page) Review(w wake.Write, review wake.AgentReview) string {
	does := "approves "
	if review.Verdict == wake.RequestChanges {
		does = "asks for changes to "
	}
	return relayed(wake.RelayMark(w, review.Verdict, review.Head), w, does+Literal(review.Head)+".", review.Text)
}

// Issue returns the text of an issue that an agent files.
func (p Page) Issue(w wake.Write, issue wake.NewIssue) string {
	origin := fmt.Sprintf("_Filed by %s while working on #%d. No agent is given it until somebody with write access comments on it, labels it or edits it._",
		Literal(string(w.Agent)), w.Item.Number)
	return blocks(wake.RelayMark(w, "", ""), issue.Text, origin) + "\n"
}
