package home

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/secrets"
	"example.com/gh-wake/wake/list"
	"github.com/cli/go-gh/v2/pkg/auth"
)

var (
	gitHubToken = regexp.MustCompile(`\b(gh[pousr]_|github_pat_)\w+`)
	secretName  = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|AUTH|CRED(?:ENTIAL|S)|HEADERS|_PAT$|DSN`)
	// These only look like such a word.
	otherWord = regexp.MustCompile(`(?i)AUTHORS?(?:_|$)|KEYCLOAK|KEYBOARD|KEYSPACE|KEYWORD`)
	// Such a variable may hold a commit's id, which looks like a key.
	commitName = regexp.MustCompile(`(?i)(?:^|_)(?:SHA|COMMIT|REV|REVISION|REF|VERSION)$`)
	// Databases for tests come with these passwords, and honest code and docs repeat them.
	usualPassword     = regexp.MustCompile(`^(?:\w+://\w+:)?(?:postgres|password|changeme|example|root|admin|test)(?:@[\w.:/-]+)?$`)
	passwordInAddress = regexp.MustCompile(`:[^/@\s]+@|(?i)password=`)
	// With a digit in it, such a word is taken for a key, whatever its variable's name.
	longWord = regexp.MustCompile(`[A-Za-z0-9]{16,}|[A-Za-z0-9+_]{20,}|[0-9a-f-]{36}`)
)

// HasGitHubToken reports whether a value holds what looks like a token for GitHub.
func HasGitHubToken(value string) bool { return gitHubToken.MatchString(value) }

// HasBridgeToken reports whether a value holds a token with which gh-wake itself writes to GitHub.
func (h Home) HasBridgeToken(value string) bool {
	holds := func(token string) bool {
		return token != "" && (value == token || slices.Contains(gitHubToken.FindAllString(value, -1), token))
	}
	names := append(config.GitHubTokenVariables(), "INPUT_TOKEN", "INPUT_PROJECT-TOKEN", "INPUT_COPILOT-TOKEN")
	if slices.ContainsFunc(names, func(name string) bool { return holds(os.Getenv(name)) }) {
		return true
	} else if !HasGitHubToken(value) {
		return false // asking gh takes its time
	}
	stored, _ := auth.TokenForHost(h.sub.Host)
	return holds(stored)
}

// passable returns those of the names whose variables are set. GitHub's tokens pass under no name.
func (h Home) passable(names []string) []string {
	return list.Only(list.SortedSet(names), func(name string) bool {
		value := os.Getenv(name)
		return value != "" && !slices.Contains(config.GitHubTokenVariables(), strings.ToUpper(name)) &&
			!h.HasBridgeToken(value)
	})
}

// variables returns NAME=value for those that are passable.
func (h Home) variables(names []string) []string {
	return list.Map(h.passable(names), func(name string) string { return name + "=" + os.Getenv(name) })
}

// granted names the variables of --env. One that the harness signs in with has rules of its own.
func (h Home) granted() []string {
	return list.Without(h.sub.Env, func(name string) bool {
		return slices.Contains(h.harness.Login.Billing, name) || name == h.harness.Folder.Variable
	})
}

// choices names the user's variables that choose a model.
func (h Home) choices() []string { return harness.SetVariables(h.harness.Folder.Choices) }

// logins names the variables that the harness may sign in with.
func (h Home) logins(settings harness.Settings) []string {
	names := slices.Concat(h.harness.Login.Variables, settings.Keys, h.sub.BillingEnv)
	return list.Without(names, func(name string) bool { return slices.Contains(settings.Blocked, name) })
}

// Variables names the user's variables that a turn gets: the plain
// ones, such as NODE_ENV=development or a choice of model, and those that may be secret.
func (h Home) Variables() (plain, secret []string) {
	settings, _ := h.Settings() // without them no turn starts
	choices := h.choices()
	for _, name := range h.passable(slices.Concat(choices, h.granted(), h.logins(settings))) {
		if value := os.Getenv(name); slices.Contains(choices, name) && !holdsKey(value) || !MaybeSecret(name, value) {
			plain = append(plain, name)
		} else {
			secret = append(secret, name)
		}
	}
	return plain, secret
}

// Secrets returns the values of the secret [Home.Variables], which must not leave in a commit or a comment.
func (h Home) Secrets() []string {
	_, secret := h.Variables()
	values := list.Without(list.Map(secret, os.Getenv), usualPassword.MatchString)
	return append(values, secrets.PasswordsIn(strings.Join(values, "\n"))...)
}

// MaybeSecret judges a variable by its name and by the shape of its value.
func MaybeSecret(name, value string) bool {
	if _, err := os.Stat(value); err == nil && filepath.IsAbs(value) {
		return false
	}
	isCommit := commitName.MatchString(name) && strings.Trim(value, "0123456789abcdef") == ""
	return secretName.MatchString(otherWord.ReplaceAllString(name, "_")) || holdsKey(value) && !isCommit
}

func holdsKey(value string) bool {
	return passwordInAddress.MatchString(value) ||
		slices.ContainsFunc(longWord.FindAllString(value, -1), func(word string) bool {
			return strings.ContainsAny(word, "0123456789")
		})
}
