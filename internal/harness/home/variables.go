package home

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"github.com/cli/go-gh/v2/pkg/auth"
)

var (
	gitHubToken       = regexp.MustCompile(`\b(gh[pousr]_|github_pat_)\w+`)
	secretName        = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL|HEADERS|_PAT$|DSN`)
	passwordInAddress = regexp.MustCompile(`:[^/@\s]+@|(?i)password=`)
	// With a digit in it, such a word is taken for a key, whatever its variable's name.
	longWord = regexp.MustCompile(`[A-Za-z0-9+_]{20,}|[0-9a-f-]{36}`)
)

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
		if value != "" && !slices.Contains(config.GitHubTokenVariables(), strings.ToUpper(name)) &&
			!h.IsBridges(value) {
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
	return slices.DeleteFunc(slices.Concat(h.harness.Login.Variables, settings.Keys, h.sub.BillingEnv),
		func(name string) bool {
			return name == "" || slices.Contains(settings.Refused, name)
		})
}

// Variables returns the user's variables that a turn gets, as NAME=value: the plain
// ones, such as NODE_ENV=development or a choice of model, and those that may be secret.
func (h Home) Variables() (plain, secret []string) {
	settings, _ := h.Settings() // without them no turn starts
	choices := h.choices()
	for _, entry := range h.variables(slices.Concat(choices, h.granted(), h.logins(settings))) {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(choices, name) && !holdsKey(value) || !MaybeSecret(name, value) {
			plain = append(plain, entry)
		} else {
			secret = append(secret, entry)
		}
	}
	return plain, secret
}

// Secrets returns the values of the secret [Home.Variables], which must not leave in a commit or a comment.
func (h Home) Secrets() (values []string) {
	_, secret := h.Variables()
	for _, entry := range secret {
		_, value, _ := strings.Cut(entry, "=")
		values = append(values, value)
	}
	return values
}

// MaybeSecret judges a variable by its name and by the shape of its value.
func MaybeSecret(name, value string) bool {
	if _, err := os.Stat(value); err == nil && filepath.IsAbs(value) {
		return false
	}
	return secretName.MatchString(name) || holdsKey(value)
}

func holdsKey(value string) bool {
	return passwordInAddress.MatchString(value) ||
		slices.ContainsFunc(longWord.FindAllString(value, -1), func(word string) bool {
			return strings.ContainsAny(word, "0123456789")
		})
}
