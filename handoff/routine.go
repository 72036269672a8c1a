package handoff

import (
	"fmt"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// Routine returns the text of a routine's issue. The words are the default branch's, and stay as they are.
func Routine(w model.Write, issue model.RoutineIssue) string {
	return document(markdown.KeyMark(w.Key), issue.Text, fmt.Sprintf(
		"<sub>Opened by the routine %s of `.github/wake.yml`, which opens no other while this is open.</sub>",
		code(string(issue.Routine))))
}
