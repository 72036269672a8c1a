package brief

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

// questions puts the newest first, and each answer before its question, as a cut takes the end.
func questions(all []model.Inquiry) string {
	var blocks []string
	for _, q := range slices.Backward(all) {
		var answer string
		switch {
		case q.Answer != "":
			answer = fmt.Sprintf("%s answered:\n%s", inert(string(q.By)), quoted(q.Answer))
		case q.By != "":
			answer = inert(string(q.By)) + " answered in a comment; for it, use gh wake read."
		case q.Parks:
			answer = "A writer set the work going again without an answer. Look for one in the item's text, " +
				"and otherwise decide it yourself and say how."
		default:
			answer = "Nobody has answered yet, so do not ask again."
		}
		blocks = append(blocks, fmt.Sprintf("%s\n\nThe question of %s was:\n%s", answer, inert(string(q.Agent)),
			quoted(strings.TrimSpace(q.WithOptions()))))
	}
	return strings.Join(blocks, "\n\n")
}
