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
			for _, field := range [][2]string{
				{"title", task.Title}, {"issue", task.Item.String()}, {"repo", string(task.Repo)},
			} {
				text("        ", field[0], field[1])
			}
			if task.Body != task.Title {
				text("        ", "body", task.Body)
			}
		}
	}
	return out.String()
}
