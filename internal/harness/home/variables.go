package home

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"github.com/cli/go-gh/v2/pkg/auth"
)

var (
	gitHubToken = regexp.MustCompile(`\b(gh[pousr]_|github_pat_)\w+`)
	secretName  = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL|HEADERS|_PAT$|DSN`)
)

// A value this long with no space in it is taken for a key, whatever its name.
const keyLength = 24

// LooksLikeGitHubs reports whether a value holds what looks like a token for GitHub.
func LooksLikeGitHubs(value string) bool { return gitHubToken.MatchString(value) }

// IsBridges reports whether a value holds a token with which gh-wake itself writes to GitHub.
func (h Home) IsBridges(value string) bool {
	holds := func(token string) bool {
		return token != "" && (value == token || slices.Contains(gitHubToken.FindAllString(value, -1), token))
	}
	names := append(config.GitHubTokenVariables(), "INPUT_TOKEN", "INPUT_PROJECT-TOKEN", "INPUT_COPILOT-TOKEN")
	if slices.ContainsFunc(names, func(name string) bool { return holds(harness.Lookup(h.environ, name)) }) {
		return true
	} else if !LooksLikeGitHubs(value) {
		return false // asking gh takes its time
	}
	stored, _ := auth.TokenForHost(h.sub.Host)
	return holds(stored)
}

// variables returns NAME=value for those that are set. GitHub's tokens pass under no name.
func (h Home) variables(names []string) (env []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		value := harness.Lookup(h.environ, name)
		if value != "" && !slices.Contains(config.GitHubTokenVariables(), strings.ToUpper(name)) && !h.IsBridges(value) {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// granted names the variables of --env. One that the harness signs in with has rules of its own.
func (h Home) granted() []string {
	return slices.DeleteFunc(slices.Clone(h.sub.Env), func(name string) bool {
		return slices.Contains(h.harness.Login.Billing, name) || name == h.harness.Folder.Variable
	})
}

// choices names the user's variables that choose a model.
func (h Home) choices() (names []string) {
	for _, entry := range h.environ {
		if name, _, _ := strings.Cut(entry, "="); harness.Matches(name, h.harness.Folder.Choices) {
			names = append(names, name)
		}
	}
	return names
}

// logins names the variables that the harness may sign in with.
func (h Home) logins(settings harness.Settings) []string {
	return slices.DeleteFunc(slices.Concat(h.harness.Login.Variables, settings.Keys, h.sub.BillingEnv), func(name string) bool {
		return name == "" || slices.Contains(settings.Refused, name)
	})
}

// Variables names the user's variables that a turn gets: those that choose a model, and the rest, which may be secret.
func (h Home) Variables() (choices, others []string) {
	settings, _ := h.Settings() // without them no turn starts
	return h.choices(), append(h.granted(), h.logins(settings)...)
}

// Secrets returns what must not leave in a commit or a comment: the values of the
// variables that a turn gets, but for plain ones such as NODE_ENV=development.
func (h Home) Secrets() (values []string) {
	choices, others := h.Variables()
	for _, name := range append(choices, others...) {
		value := harness.Lookup(h.environ, name)
		address, err := url.Parse(value)
		switch {
		case err == nil && address.Host != "":
			if password, _ := address.User.Password(); password != "" || secretName.MatchString(name) {
				values = append(values, value)
			}
		case value == "" || filepath.IsAbs(value) && strings.Count(value, "/") > 2 || slices.Contains(choices, name):
		case secretName.MatchString(name) || len(value) >= keyLength && !strings.Contains(value, " "):
			values = append(values, value)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
