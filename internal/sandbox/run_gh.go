package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ghWrapper runs the real gh. It makes "gh wake" work without taking the
// extension's name, and shows "gh pr" the remotes under gh's host, since gh
// disregards a remote on any other.
const ghWrapper = `#!/bin/sh
bin=${0%/*}
case $1 in
wake) [ -e "$XDG_DATA_HOME/gh/extensions/gh-wake" ] || { shift; exec "$bin/gh-wake" "$@"; } ;;
pr) export GIT_CONFIG_GLOBAL="$bin/../gh/gitconfig" ;;
esac
exec "$bin/../gh/gh" "$@"
`

const ghGitConfigFormat = `[include]
	path = ../home/gitconfig
[url "http://%s/"]
	insteadOf = %s/
`

// wrapGH puts ghWrapper in root's bin folder, where there is a gh and a shell.
func (s *Server) wrapGH(root string) error {
	gh, err := exec.LookPath("gh")
	if err != nil || runtime.GOOS == "windows" {
		return nil //nolint:nilerr // gh is optional
	}
	dir := filepath.Join(root, "gh")
	// A link would break an outer sandbox's wrapper, which looks beside itself.
	if hasContent(gh, ghWrapper) {
		gh = filepath.Join(filepath.Dir(gh), "..", "gh", "gh")
	}
	return errors.Join(
		os.Mkdir(dir, 0o700),
		os.Symlink(gh, filepath.Join(dir, "gh")),
		os.WriteFile(filepath.Join(dir, "gitconfig"), fmt.Appendf(nil, ghGitConfigFormat, ghHost, s.url), 0o600),
		os.WriteFile(filepath.Join(root, "bin", "gh"), []byte(ghWrapper), 0o700),
	)
}

func hasContent(path, content string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(content)) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && string(found) == content
}
