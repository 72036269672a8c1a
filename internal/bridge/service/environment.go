package service

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/wake/list"
)

// Only these variables are written to disk. Of the XDG variables they include only the
// folders: the others describe one desktop session, and would go stale.
var (
	pathVariable = regexp.MustCompile(
		`^(XDG_[A-Z]+_HOME|GH_CONFIG_DIR|CLAUDE_CONFIG_DIR|(CODEX|COPILOT|GEMINI_CLI)_HOME|OPENCODE_CONFIG|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS)$`)
	textVariable  = regexp.MustCompile(`^(XDG_[A-Z]+_DIRS|GH_HOST|LANG|SSL_CERT_DIR|NO_PROXY|no_proxy)$`)
	proxyVariable = regexp.MustCompile(`^((HTTPS?|ALL)_PROXY|(https?|all)_proxy)$`)
)

// carry picks the variables that a service gets, besides PATH.
func carry(environ []string) (carried []Variable, warnings []string) {
	for _, entry := range slices.Sorted(slices.Values(environ)) {
		switch name, value, _ := strings.Cut(entry, "="); {
		case value == "":
		case proxyVariable.MatchString(name) && strings.Contains(value, "@"):
			warnings = append(warnings,
				name+" holds a login, so the service does not get it; use a local proxy that needs none")
		case pathVariable.MatchString(name):
			absolute, _ := filepath.Abs(value) // it fails only where the current folder is gone
			carried = append(carried, Variable{name, cmp.Or(absolute, value)})
		case textVariable.MatchString(name), proxyVariable.MatchString(name):
			carried = append(carried, Variable{name, value})
		}
	}
	return carried, warnings
}

// With these a confined turn finds its mechanism, its toolchains, their registries and the machine's certificates.
var toolVariables = []string{
	confine.Variable, "SHELL", "CC", "CXX", "CGO_ENABLED", "GOROOT", "GOFLAGS", "GOTOOLCHAIN", "GOPRIVATE",
	"GOPROXY", "GONO*", "GOSUMDB",
	"JAVA_HOME", "MAVEN_HOME", "DOTNET_ROOT", "ANDROID_HOME", "DEVELOPER_DIR", "SDKROOT", "HOMEBREW_PREFIX",
	"LOCALE_ARCHIVE",
	"RUSTUP_*", "NVM_DIR", "FNM_DIR", "VOLTA_HOME", "SDKMAN_DIR", "*ENV_ROOT", "*ENV_VERSION", "ASDF_*DIR",
	"MISE_DATA_DIR",
	"NPM_CONFIG_REGISTRY", "npm_config_registry", "COREPACK_NPM_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "PIP_*INDEX_URL",
	"UV_INDEX_URL", "UV_DEFAULT_INDEX", "*_CA_BUNDLE", "*_CAINFO", "GIT_SSL_CAPATH", "NIX_SSL_CERT_FILE", "PIP_CERT",
	"DENO_CERT",
	"NPM_CONFIG_CAFILE", "npm_config_cafile",
}

// forConfinedTurns picks what confined turns get of this shell's variables, but nothing that may be a secret.
func forConfinedTurns(dirs config.Dirs, machine config.Machine, carried []Variable) (more []Variable) {
	var names []string
	for _, sub := range list.Only(machine.Subscriptions, config.Subscription.Confined) {
		plain, _ := home.Of(dirs, sub).Variables()
		names = slices.Concat(names, plain, list.Without(harness.SetVariables(toolVariables), func(name string) bool {
			return strings.Contains(os.Getenv(name), "@") || home.MaybeSecret(name, os.Getenv(name))
		}))
	}
	for _, name := range notCarried(names, carried) {
		if value := os.Getenv(name); !strings.ContainsFunc(value, unicode.IsControl) {
			more = append(more, Variable{name, value})
		}
	}
	return more
}

// notCarried returns, in order and once each, the names that are set in this shell and not for the service.
func notCarried(names []string, carried []Variable) []string {
	return list.Only(list.SortedSet(names), func(name string) bool {
		return os.Getenv(name) != "" && valueOf(carried, name) == ""
	})
}

func valueOf(env []Variable, name string) string {
	found, _ := list.Find(env, func(v Variable) bool { return v.Name == name })
	return found.Value
}
