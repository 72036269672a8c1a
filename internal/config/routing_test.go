package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestReviewBotsAndSelections(t *testing.T) {
	for text, want := range map[string]string{
		"review-bots: [CodeRabbitAI, copilot, 'ours[bot]', 'coderabbit[bot]']": "[coderabbitai[bot] copilot-pull-request-reviewer[bot] ours[bot] coderabbit[bot]]",
		"\nreview-bots: coderabbit":                     `:2:14: review-bots: "coderabbit" is no known review bot; did you mean coderabbitai?`,
		"agents: {ada: {prefer: {Size: [S, 3]}}}":       "{[] [S 3] [] ",
		"agents:\n  ada:\n    exclude: {priorty: [P0]}": `:3:15: unknown key "priorty" under agents.ada.exclude, perhaps for priority;`,
	} {
		repo, err := ParseRepo([]byte(text))
		if got := fmt.Sprint(repo.ReviewBots, repo.Agents, err); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestASelectionKnowsItsLines(t *testing.T) {
	repo, err := ParseRepo([]byte("agents:\n  ada:\n    prefer:\n      size:\n        - S\n        - ' 3'\n      Priority: P0\n"))
	if got := fmt.Sprint(repo.Agents[0].Prefer.Lines, err); got != "map[3:6 P0:7 S:5] <nil>" {
		t.Error(got)
	}
}
