package confine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/hostile"
)

// profile undoes what the system's own profile does to PATH in a login shell.
const profile = "# gh-wake writes this file afresh. The system's profile may have reset PATH.\n" +
	`if [ -n "${` + helper.PathVariable + `-}" ]; then export PATH="$` + helper.PathVariable + `"; fi` + "\n"

// prepareHome writes the files that shells and version managers look for.
// Earlier commands could put anything there, so no name in it is trusted.
func prepareHome(m machine, home string) error {
	own, _ := (view{}).follow(m.home())
	if private, _ := (view{}).follow(home); helper.Within(own.real, private.real) {
		return fmt.Errorf("%s is or holds your own home; name a folder for the confinement alone", home)
	} else if err := errors.Join(os.MkdirAll(home, 0o700), os.Chmod(home, 0o700)); err != nil {
		return err
	}
	root, err := hostile.Open(home)
	if err != nil {
		return err
	}
	defer root.Close()
	files := map[string]string{".profile": profile, ".bash_profile": profile, ".zprofile": profile}
	for _, path := range m.inHome(".tool-versions") {
		if versions, err := os.ReadFile(path); err == nil {
			files[filepath.Base(path)] = string(versions)
		}
	}
	for _, name := range []string{".bashrc", ".bash_login", ".bash_logout", ".zshenv", ".zshrc", ".zlogin"} {
		err = errors.Join(err, discard(root, name))
	}
	for name, text := range files {
		err = errors.Join(err, replace(root, name, text))
	}
	return err
}

// discard frees a name. What cannot be removed can still be renamed.
func discard(root hostile.Folder, name string) error {
	if root.RemoveAll(name) == nil {
		return nil
	}
	return root.Rename(name, name+"."+rand.Text())
}

// replace leaves a file that is right alone, as a shell of another box may be reading it.
func replace(root hostile.Folder, name, text string) error {
	if held := root.Tail(name, int64(len(text))+1); held != nil && string(held) == text {
		return nil
	} else if err := discard(root, name); err != nil {
		return err
	} else if err := root.Add(name, 0o600, strings.NewReader(text)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // another box is writing the same
}

// makeTemp makes a folder whose path is short, as that of a socket in it must fit in about 100 bytes.
func makeTemp() (string, error) {
	const longestParent = 30
	parent := os.TempDir()
	if len(parent) > longestParent || !filepath.IsAbs(parent) {
		parent = "/tmp"
	}
	temp, err := os.MkdirTemp(parent, "wake-")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(temp)
}
