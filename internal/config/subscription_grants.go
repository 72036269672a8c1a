package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/gh-wake/internal/confine"
)

// GitHubTokenVariables names the variables in which gh and a runner keep a token for GitHub.
func GitHubTokenVariables() []string {
	return []string{
		"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
		"WAKE_PROJECT_TOKEN", "WAKE_COPILOT_TOKEN", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
	}
}

// ParseGrantedPath reads a path that a confined agent may read or write. It may begin with ~/.
func ParseGrantedPath(text string) (string, error) {
	if home, err := os.UserHomeDir(); err == nil && (text == "~" || strings.HasPrefix(text, "~/")) {
		text = home + text[1:]
	}
	if !filepath.IsAbs(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", fmt.Errorf("%q is no absolute path; write it like /srv/data or ~/.npmrc", text)
	}
	return filepath.Clean(text), nil
}

// ParseGrantedVariable reads the name of a variable that a confined agent gets. Its case
// counts, as in npm_config_registry. The error leaves other text out, which may be a key.
func ParseGrantedVariable(text string) (string, error) {
	switch name := strings.ToUpper(text); {
	case !variableName.MatchString(text):
		return "", errors.New("give a variable's name alone, such as DATABASE_URL; its value is never stored")
	case slices.Contains(GitHubTokenVariables(), name):
		return "", fmt.Errorf(
			"%s would give the agent your rights on GitHub; leave it out, or choose --permissions bypass", name)
	case name == "HOME" || name == "PATH" || name == "TMPDIR":
		return "", fmt.Errorf("the confinement sets %s itself; leave it out", name)
	}
	return text, nil
}

// ParseGrantedHost reads a host that a confined agent may reach.
func ParseGrantedHost(text string) (string, error) {
	host, err := confine.ParseHost(text)
	return host.String(), err
}
