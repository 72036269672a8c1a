package home

import (
	"os"
	"path/filepath"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
)

// Exposes says what a grant of a path would hand over that ends the confinement:
// the rights of its owner on GitHub, or gh-wake's own files. It is empty for any other path.
func Exposes(dirs config.Dirs, path string) string {
	own, _ := os.UserHomeDir()
	inHome := func(name string) string { return filepath.Join(own, filepath.FromSlash(name)) }
	if own != "" && harness.Within(path, own) {
		return "your whole home folder, with every credential in it"
	}
	for _, guarded := range []struct{ path, holds string }{
		{ghconfig.ConfigDir(), "gh's login"},
		{inHome(".config/gh"), "gh's login"},
		{inHome(".ssh"), "your ssh keys"},
		{os.Getenv("SSH_AUTH_SOCK"), "your ssh agent"},
		{inHome(".git-credentials"), "git's stored passwords"},
		{inHome(".config/git/credentials"), "git's stored passwords"},
		{inHome(".local/share/keyrings"), "your keyring"},
		{inHome("Library/Keychains"), "your keychain"},
		{"/proc", "the variables of your other programs"},
		{dirs.Config, "gh-wake's own config"},
		{dirs.State, "gh-wake's own files, and other agents' logins"},
		{dirs.Cache, "gh-wake's own files"},
	} {
		if filepath.IsAbs(guarded.path) && harness.Overlap(path, guarded.path) {
			return guarded.holds
		}
	}
	return ""
}
