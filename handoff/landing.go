package handoff

import (
	"fmt"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Closing returns the comment with which an item is closed.
func (p Page) Closing(closing model.Closing) string {
	return ownComment(Literal(closing.Why))
}

// SentBack returns the comment that shows a person's note to its agent's other readers.
func (p Page) SentBack(back model.SentBack) string {
	return ownComment(Literal(string(model.Person(back.By)))+" sent this back:",
		markdown.Disarm(Quote(back.Note), nil))
}

// Revert returns the title and text of the pull request that reverts a culprit.
func (p Page) Revert(w model.Write, red model.RedBase) (title, body string) {
	title = prose.Cut(markdown.DisarmTitle(fmt.Sprintf("Revert %q", red.Culprit.Title)), model.MaxTitleLength)
	return title, document(relayMark(w), p.broke(red),
		"Nothing else lands until this is merged or closed. "+
			"Once it is merged, the issue goes back to its agent.")
}

// Return returns the comment with which a reverted change's issue is reopened.
func (p Page) Return(red model.RedBase) string {
	return ownComment(p.broke(red), "It was reverted by "+p.link(red.Issue)+", so this is open again.")
}

func (p Page) broke(red model.RedBase) string {
	text := fmt.Sprintf("The base is red since %s landed: %s.", p.link(red.Culprit.Pull), Literal(red.Why()))
	if red.Run != nil {
		return blocks(text, output(red.Run.Failure))
	}
	return blocks(text, Literal(red.Check.Says))
}
