package harness

import (
	"os"
	"path"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake/list"
)

// These tie a process to the session from which the bridge happened to be started.
var sessionVariables = []string{
	"CLAUDECODE", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_SESSION_ATTENDED",
	"CODEX_THREAD_ID",
}

// HasKey reports whether an environment has a variable that pays for the harness's turns.
func (d Descriptor) HasKey(env []string) bool {
	return slices.ContainsFunc(slices.Concat(d.Login.Variables, d.Login.Billing), func(name string) bool {
		return proc.Lookup(env, name) != ""
	})
}

// Withheld names the billing variables of an environment that the harness does not get.
func (d Descriptor) Withheld(sub config.Subscription, env []string) []string {
	return list.Without(d.Login.Billing, func(name string) bool {
		return proc.Lookup(env, name) == "" || slices.Contains(sub.BillingEnv, name)
	})
}

// Environment returns what the harness gets of an environment when it runs unconfined.
func (d Descriptor) Environment(sub config.Subscription, env []string) []string {
	if sub.Adapter == config.AdapterExec {
		return env
	}
	drop := append(d.Withheld(sub, env), sessionVariables...)
	return list.Without(env, func(entry string) bool { return slices.Contains(drop, NameOf(entry)) })
}

// NameOf returns the NAME of NAME=value.
func NameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// Matches reports whether a name fits one of the patterns, which are those of [path.Match].
func Matches(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are constants
		return matched
	})
}

// SetVariables names this process's variables that fit one of the patterns.
func SetVariables(patterns []string) []string {
	return list.Only(list.Map(os.Environ(), NameOf), func(name string) bool { return Matches(name, patterns) })
}
