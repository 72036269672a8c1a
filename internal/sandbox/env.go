package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
)

// The first, empty helper discards any that git has met before. The second
// reads the token when git runs, so GH_TOKEN=ada-bot git push acts as ada-bot.
const gitConfigFormat = `[user]
	name = %[1]s
	email = %[2]s
[init]
	defaultBranch = main
[sandbox]
	viewer = %[1]s
[credential]
	helper =
[credential "%[3]s"]
	helper = %[5]s
[credential "http://%[4]s"]
	helper = %[5]s
[http "http://%[4]s"]
	proxy = %[3]s
`

const credentialHelper = `"!f() { test $1 = get || return 0; echo username=x-access-token; echo \"password=${GH_TOKEN:-$(git config sandbox.viewer)}\"; }; f"`

// Env returns the KEY=VALUE pairs that point gh, git and gh-wake at the
// sandbox, to be appended to an environment. It creates the folders and files
// that they name under home.
func (s *Server) Env(home string) ([]string, error) {
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	viewer, gitConfig := s.hub.Viewer, filepath.Join(home, "gitconfig")
	env := []string{
		"GH_REPO=" + s.hub.Repos[0].FullName,
		"GH_HOST=" + hub.Host,
		"GH_TOKEN=" + viewer.Login,
		"GH_TELEMETRY=false",
		"GH_NO_UPDATE_NOTIFIER=1",
		"GH_NO_EXTENSION_UPDATE_NOTIFIER=1",
		"GITHUB_API_URL=" + s.URL(),
		"GITHUB_GRAPHQL_URL=" + s.URL() + "/graphql",
		"GITHUB_SERVER_URL=" + s.URL(),
		"GIT_CONFIG_GLOBAL=" + gitConfig,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
		"WAKE_STAY_AWAKE=off", // the machine's power is no part of a sandbox
		"HTTP_PROXY=" + s.URL(),
		"NO_PROXY=" + proxyExceptions(),
		"no_proxy=" + proxyExceptions(),
	}
	for variable, name := range map[string]string{
		"GH_CONFIG_DIR": "gh", "XDG_CONFIG_HOME": "config", "XDG_CACHE_HOME": "cache",
		"XDG_STATE_HOME": "state", "XDG_DATA_HOME": "data",
	} {
		dir := filepath.Join(home, name)
		env, err = append(env, variable+"="+dir), cmp.Or(err, os.MkdirAll(dir, 0o700))
	}
	config := fmt.Appendf(nil, gitConfigFormat, viewer.Login, hub.EmailOf(viewer), s.URL(), hub.Host, credentialHelper)
	if err = cmp.Or(err, os.WriteFile(gitConfig, config, 0o600)); err != nil {
		return nil, fmt.Errorf("prepare the sandbox's home: %w", err)
	}
	return env, nil
}

// proxyExceptions keeps the user's own, but for those that would take gh's
// host past the proxy.
func proxyExceptions() string {
	exceptions := []string{"127.0.0.1"}
	for entry := range strings.SplitSeq(os.Getenv("NO_PROXY"), ",") {
		entry = strings.TrimSpace(entry)
		if entry != exceptions[0] && !strings.HasSuffix("api."+hub.Host, strings.TrimLeft(entry, "*.")) {
			exceptions = append(exceptions, entry)
		}
	}
	return strings.Join(exceptions, ",")
}

// Clone clones the world's repository into dir, which must be empty or absent.
// It makes no request, so it neither shows in the log nor spends a fault.
func (s *Server) Clone(dir string) error {
	repo := s.hub.Repos[0]
	_, err := gitrepo.Repo{}.Raw("clone", "--quiet", "--template=", "--", repo.Git.Dir, dir)
	if err == nil {
		_, err = gitrepo.Repo{}.Raw("-C", dir, "remote", "set-url", "origin", repo.URL+".git")
	}
	if err != nil {
		return fmt.Errorf("clone %s: %w", repo.FullName, err)
	}
	return nil
}
