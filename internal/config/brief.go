package config

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"example.com/gh-wake/wake/prose"
)

// The least leaves room beside a brief's fixed parts, and the most fits into one argument.
const minBudget, maxBudget = 6_000, 100_000

func parseBudget(text string) (int, error) {
	bytes, percent := parseAmount(text)
	if percent || bytes < minBudget || bytes > maxBudget {
		return 0, fmt.Errorf("%q is not allowed; use a size from %dkB to %dkB", text, minBudget/1000, maxBudget/1000)
	}
	return int(bytes), nil
}

func parseRepoPath(text string) (string, error) {
	clean := path.Clean(strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "/"))
	if !fs.ValidPath(clean) || clean == "." || prose.OneLine(clean) != clean {
		return "", fmt.Errorf("%q is not allowed; give a path inside the repository, such as docs/rules.md", text)
	}
	return clean, nil
}
