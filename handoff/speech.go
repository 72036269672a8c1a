package handoff

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// Keyed ends one of gh-wake's own comments with the key of its write.
func Keyed(comment string, w model.Write) string {
	return comment + "\n" + markdown.KeyMark(w.Key) + "\n"
}

// relayMark is the hidden mark of a write that holds no review's verdict.
func relayMark(w model.Write) string { return markdown.RelayMark(w, "", "") }

// relayed names the agent for the readers too, since the login that posts its words is often a person's.
func relayed(mark string, w model.Write, does string, parts ...string) string {
	return document(mark, fmt.Sprintf("**%s** %s", Literal(w.Agent), does), blocks(parts...))
}

// Comment returns what an agent says.
func (p Page) Comment(w model.Write, comment model.AgentComment) string {
	does, next := "has finished, without a change to the code.", ""
	switch {
	case comment.Closes:
		next = "_This task is closed, and its chain goes on. To ask for more, reopen it with a comment._"
	case comment.Result:
		next = "_If that settles it, close this issue. " +
			"A comment from somebody with write access sets the agents going again._"
	default:
		does = "says:"
	}
	return relayed(relayMark(w), w, does, comment.Text, next)
}

// Question returns what an agent asks.
func (p Page) Question(w model.Write, question model.Question) string {
	how := "_The work waits until somebody with write access replies here._"
	if question.GoesOn {
		how = "_No work waits for this. A reply from somebody with write access reaches the agent._"
	}
	if question.Handoff != "" {
		head := fmt.Sprintf("**%s** asks in its handoff:", Literal(question.Handoff))
		return Keyed(ownComment(head, question.Text, how, mentions(question.To)), w)
	}
	return relayed(relayMark(w), w, "asks:", question.Text, how, mentions(question.To))
}

func mentions(people []model.Login) string {
	return strings.Join(list.Map(people, func(login model.Login) string { return "@" + string(login) }), " ")
}

// Answer returns what a person has answered outside GitHub.
func (p Page) Answer(answer model.PersonsAnswer) string {
	head := fmt.Sprintf("**%s** answers %s:", Literal(answer.By), Literal(answer.To))
	return ownComment(head, Quote(answer.Text))
}

// Call returns the comment that notifies a person. It repeats what waits, since a phone shows no more.
func (p Page) Call(call model.CallNote) string {
	how := "_Reply here to answer._"
	if call.Kind != model.WaitQuestion {
		how = "_The comment above says how to go on._"
	}
	return ownComment(mentions([]model.Login{call.Login})+", "+reason(call.Why), how)
}

// Review returns an agent's review, which reads the same as a comment.
func (p Page) Review(w model.Write, review model.AgentReview) string {
	does := "approves "
	if review.Verdict == model.RequestChanges {
		does = "asks for changes to "
	}
	return relayed(markdown.RelayMark(w, review.Verdict, review.Head), w, does+Literal(review.Head)+".", review.Text)
}

// Issue returns the text of an issue that an agent files.
func (p Page) Issue(w model.Write, issue model.NewIssue) string {
	origin := fmt.Sprintf("_Filed by %s while working on #%d. "+
		"No agent is given it until somebody with write access comments on it, labels it or edits it._",
		Literal(w.Agent), w.Item.Number)
	if issue.Planned {
		origin = fmt.Sprintf("_Filed by %s for the plan on #%d. No agent is given it until that is approved._",
			Literal(w.Agent), w.Item.Number)
	}
	return document(relayMark(w), issue.Text, origin)
}
