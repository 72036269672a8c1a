package handoff

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const planVerdicts = "Nothing starts until somebody with write access comments one of these here. " +
	"You may edit, close or add sub-issues first.\n\n" +
	"- `/wake plan approve`, which may go on with a note for every task\n" +
	"- `/wake plan revise`, followed by what should change\n" +
	"- `/wake plan drop`"

// Plan returns the comment that shows a plan and asks for its approval.
func (p Page) Plan(plan model.PlanNote) string {
	quoted := func(text string) string {
		if text == "" {
			return ""
		}
		return Quote(text)
	}
	head := fmt.Sprintf("**%s proposes a plan of %s.**", Literal(plan.Agent), prose.Plural(len(plan.Tasks), "task"))
	parts := []string{model.ReplyMark, head, planVerdicts, mentions(plan.To), quoted(plan.Summary)}
	for _, task := range plan.Tasks {
		after := "It can start at once."
		if len(task.BlockedBy) > 0 {
			after = "It comes after " + strings.Join(list.Map(task.BlockedBy, p.link), ", ") + "."
		}
		parts = append(parts, "#### "+p.link(task.Item)+" "+Literal(task.Title), after, quoted(task.Text))
	}
	return shortened(blocks(parts...))
}
