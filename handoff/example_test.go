package handoff_test

import (
	"fmt"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/model"
)

func ExampleParse() {
	written := handoff.Render(model.Handoff{Agent: "ada", Notes: model.Notes{Summary: "The index works.", Questions: []string{"Should it stem?"}}})
	notes := handoff.Parse(written)
	fmt.Println(notes.Summary, notes.Questions)
	// Output: The index works. [Should it stem?]
}
