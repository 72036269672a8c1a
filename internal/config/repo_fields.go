package config

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"github.com/bmatcuk/doublestar/v4"
)

// parseProtected takes a backslash for Windows' separator, as no pattern needs an escape.
func parseProtected(text string) (string, error) {
	pattern := strings.Trim(strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "./"), "/")
	switch {
	case strings.HasPrefix(pattern, "!"):
		return "", fmt.Errorf("%q is not allowed, as nothing can be taken out of the protected paths; remove it", text)
	case pattern == "" || pattern == "." || slices.Contains(strings.Split(pattern, "/"), "..") ||
		prose.OneLine(pattern) != pattern:
		return "", fmt.Errorf("%q is not allowed; give a path inside the repository, such as deploy/**", text)
	case !doublestar.ValidatePattern(pattern):
		return "", fmt.Errorf("%q is no valid pattern; close its brackets and braces, as in deploy/*.{yml,json}", text)
	}
	return pattern, nil
}

// ParseCISecrets reads the value of ci-secrets, and reports whether it allows them.
func ParseCISecrets(text string) (bool, error) {
	word, err := parseChoice(text, []string{"allow", "ask"})
	return word == "allow", err
}

// parseShellLine keeps a command's own line breaks, as a block of YAML may hold a small script.
func parseShellLine(line string) (string, error) {
	// Other keys take these words as a switch. Here the shell would run them, and fail every change.
	switched := slices.Contains([]string{"on", "off", "yes", "no", "none", "auto"}, strings.ToLower(line))
	if line == "" || switched || strings.ContainsRune(line, 0) {
		return "", fmt.Errorf("%q is no command; write one, such as npm test, or remove it", line)
	}
	return line, nil
}

// parseLand takes false for off, as many tools write YAML's off that way.
func parseLand(text string) (model.LandPolicy, error) {
	if on, err := ParseSwitch(text); err == nil && !on {
		return model.LandOff, nil
	}
	word, err := parseChoice(text, []string{"off", "approved", "reviewed"})
	return model.LandPolicy(word), err
}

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

var noWait = regexp.MustCompile(`(?i)^(?:off|no|none|false|0+ ?[smh]?)$`)

// parseWait reads a duration that may be switched off.
func parseWait(text string) (time.Duration, error) {
	if noWait.MatchString(text) {
		return 0, nil
	}
	return times.ParseDuration(text)
}
