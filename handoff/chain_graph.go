package handoff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

// A larger graph would be unreadable, and GitHub limits an issue's text. It then shows waves only.
const maxDrawnTasks = 60

var (
	unsafeInLabel = regexp.MustCompile(`[^\w .-]`)
	fills         = map[model.Stage]string{
		model.StageComplete: "done", model.StageSkipped: "done", model.StageRunning: "running",
		model.StageRetry:  "running",
		model.StageFailed: "failed", model.StagePartialFail: "failed",
	}
)

func box(id string, n model.Node) string {
	return fmt.Sprintf(`%s["%s: %s"]`, id, unsafeInLabel.ReplaceAllString(n.Name, ""),
		unsafeInLabel.ReplaceAllString(string(n.Stage), ""))
}

func filledBox(id string, n model.Node) string {
	return box(id, n) + ":::" + cmp.Or(fills[n.Stage], "waiting")
}

// graph has only names and states in its labels, and never anybody's text.
func graph(chain model.Chain) string {
	lines, ids := []string{"```mermaid", "flowchart LR"}, map[string]string{}
	var edges [][2]string // by key
	_, tasks := chain.Count()
	for i, wave := range chain.Waves {
		ids[wave.Name] = fmt.Sprint("w", i)
		if tasks > maxDrawnTasks {
			lines = append(lines, "  "+filledBox(ids[wave.Name], wave.Node))
		} else {
			lines = append(lines, "  subgraph "+box(ids[wave.Name], wave.Node))
		}
		for _, before := range wave.Gate.After {
			edges = append(edges, [2]string{before, wave.Name})
		}
		for j, task := range wave.Tasks {
			key := wave.Name + "/" + task.Name
			ids[key] = ids[wave.Name]
			if tasks <= maxDrawnTasks {
				ids[key] = fmt.Sprint("w", i, "t", j)
				lines = append(lines, "    "+filledBox(ids[key], task.Node))
			}
			for _, before := range task.Gate.After {
				edges = append(edges, [2]string{before, key})
			}
		}
		if tasks <= maxDrawnTasks {
			lines = append(lines, "  end")
		}
	}
	for _, edge := range edges {
		if line := "  " + ids[edge[0]] + " --> " + ids[edge[1]]; ids[edge[0]] != "" &&
			ids[edge[0]] != ids[edge[1]] && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines,
		"  classDef done fill:#1a7f37,color:#fff", "  classDef running fill:#0969da,color:#fff",
		"  classDef failed fill:#cf222e,color:#fff", "  classDef waiting fill:#6e7781,color:#fff", "```"), "\n")
}
