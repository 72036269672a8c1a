package brief

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// planNotes returns what people have said about a plan: to the agent that makes it, or to those that carry it out.
func planNotes(m material.Material) string {
	var blocks []string
	if m.Lineage != nil && m.Lineage.Note != "" {
		blocks = append(blocks, "The person who approved the plan added this, for every task:\n"+quoted(m.Lineage.Note))
	}
	if m.Planning != nil {
		for _, note := range m.Planning.Notes {
			blocks = append(blocks, "A person asks this of the plan:\n"+quoted(note))
		}
	}
	return strings.Join(blocks, "\n\n")
}

// earlierPlanning lists what turns before this one have filed.
func earlierPlanning(plan *model.Planning) string {
	if plan == nil {
		return ""
	}
	var blocks []string
	for _, task := range plan.Tasks {
		blocks = append(blocks, fmt.Sprintf("%s, %s, is in this plan already. Do not file it again.", task.Item,
			quote(task.Title)))
	}
	if len(plan.SentBack.Tasks) > 0 {
		blocks = append(blocks, strings.TrimSpace("The last plan was sent back, and its sub-issues are closed. "+
			"File all that the new one needs.\n"+quoted(plan.SentBack.Summary)))
	}
	for _, task := range plan.SentBack.Tasks {
		blocks = append(blocks, fmt.Sprintf("It had %s, %s\n%s", task.Item, quote(task.Title), quoted(task.Text)))
	}
	return strings.Join(blocks, "\n\n")
}
