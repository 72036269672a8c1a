package confine

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// passedVariables hold no secret and name none of the user's own folders. So do those that begin with LC_.
var passedVariables = []string{
	"LANG", "LANGUAGE", "TZ", "TERM", "COLORTERM", "NO_COLOR", "USER", "LOGNAME", "SHELL", "CI", "LOCALE_ARCHIVE",
	"CC", "CXX", "CGO_ENABLED", "GOFLAGS", "GOTOOLCHAIN", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOSUMDB",
	"RUSTUP_TOOLCHAIN", "PYENV_VERSION", "RBENV_VERSION", "NODENV_VERSION", "GOENV_VERSION",
}

// certificateVariables name the files of the authorities that the machine trusts.
var certificateVariables = []string{
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",
	"GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "PIP_CERT", "AWS_CA_BUNDLE", "CARGO_HTTP_CAINFO", "DENO_CERT",
	"NPM_CONFIG_CAFILE", "npm_config_cafile",
}

// registryVariables pass only while their addresses hold no credential.
var registryVariables = []string{
	"GOPROXY", "NPM_CONFIG_REGISTRY", "npm_config_registry", "COREPACK_NPM_REGISTRY", "YARN_NPM_REGISTRY_SERVER",
	"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX", "RUSTUP_DIST_SERVER",
}

// tokenVariables never pass, whoever asks.
var tokenVariables = []string{
	"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
	"ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
}

// A shorter word could be part of any value by chance.
const shortestToken = 16

// homeFolders are the variables that point into the private home.
var homeFolders = map[string]string{
	"HOME": ".", "XDG_CONFIG_HOME": ".config", "XDG_CACHE_HOME": ".cache",
	"XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state", "GRADLE_USER_HOME": ".gradle",
}

// environment builds the variables of a box. A later value for a name wins.
func environment(m machine, policy Policy, files view, temp string, search []string) (env []string) {
	for _, variable := range m.env {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "LC_") || slices.Contains(passedVariables, name) ||
			slices.Contains(certificateVariables, name) ||
			slices.Contains(registryVariables, name) && holdsNoCredential(value) {
			env = append(env, variable)
		}
	}
	for _, root := range toolRoots {
		if folder := m.toolRoot(root.variable, root.usual); filepath.IsAbs(folder) && files.shows(folder) {
			env = append(env, root.variable+"="+folder)
		}
	}
	for variable, folder := range homeFolders {
		env = append(env, variable+"="+filepath.Join(policy.Home, folder))
	}
	// Java asks the account for its home, and ignores TMPDIR.
	java := fmt.Sprintf(`JAVA_TOOL_OPTIONS=-Duser.home="%s" -Djava.io.tmpdir="%s"`, policy.Home, temp)
	env = append(env, "TMPDIR="+temp, "TMP="+temp, "TEMP="+temp, "TMPPREFIX="+temp+"/zsh",
		"XDG_RUNTIME_DIR="+temp, java)
	return append(append(env, policy.Env...), "PATH="+strings.Join(search, string(filepath.ListSeparator)))
}

// holdsNoCredential judges a list of addresses. Some registries put their token in the path.
func holdsNoCredential(addresses string) bool {
	for _, text := range strings.FieldsFunc(addresses, func(r rune) bool { return strings.ContainsRune(",| ", r) }) {
		address, err := url.Parse(text)
		if err != nil || strings.ContainsAny(text, "@?#") {
			return false
		}
		for part := range strings.SplitSeq(address.Path, "/") {
			if len(part) >= shortestToken && strings.ContainsAny(part, "0123456789") {
				return false
			}
		}
	}
	return true
}

// withoutTokens drops gh's variables, and any other that holds the value of one.
func (m machine) withoutTokens(env []string) []string {
	tokens := slices.DeleteFunc(m.values(tokenVariables...),
		func(token string) bool { return len(token) < shortestToken })
	return slices.DeleteFunc(env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return slices.Contains(tokenVariables, strings.ToUpper(name)) ||
			slices.ContainsFunc(tokens, func(token string) bool { return strings.Contains(value, token) })
	})
}

func checkVariables(env []string) error {
	for _, variable := range env {
		if name, _, has := strings.Cut(variable, "="); !has || name == "" || strings.ContainsRune(variable, 0) {
			return fmt.Errorf("%.40q is not a variable with a value; write NAME=value", name)
		}
	}
	return nil
}
