package handoff

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/model"
)

// Definition writes a drafted chain as the YAML of its file.
func Definition(chain model.Chain) string {
	var out strings.Builder
	text := func(indent, key, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%s%s: %q\n", indent, key, value)
		}
	}
	text("", "title", chain.Title)
	text("", "issue", chain.Item.String())
	out.WriteString("waves:\n")
	for _, wave := range chain.Waves {
		text("  - ", "name", wave.Name)
		text("    ", "title", wave.Title)
		out.WriteString("    tasks:\n")
		for _, task := range wave.Tasks {
			text("      - ", "name", task.Name)
			text("        ", "title", task.Title)
			text("        ", "issue", task.Item.String())
			text("        ", "repo", string(task.Repo))
			if task.Body != task.Title {
				text("        ", "body", task.Body)
			}
		}
	}
	return out.String()
}
