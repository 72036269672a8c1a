package config

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Dirs are the folders of gh-wake's own files on this machine.
type Dirs struct {
	Config, Cache, State string
}

// FindDirs goes by the XDG variables, and else by the system's habits.
func FindDirs() (Dirs, error) {
	config, errConfig := dir("XDG_CONFIG_HOME", os.UserConfigDir)
	cache, errCache := dir("XDG_CACHE_HOME", os.UserCacheDir)
	state, errState := dir("XDG_STATE_HOME", func() (string, error) {
		home, err := os.UserHomeDir()
		return filepath.Join(home, ".local", "state"), err
	})
	return Dirs{config, cache, state}, errors.Join(errConfig, errCache, errState)
}

func dir(variable string, fallback func() (string, error)) (base string, err error) {
	if base = os.Getenv(variable); base == "" {
		if base, err = fallback(); err != nil {
			return "", fmt.Errorf("no folder for gh-wake's files (%w); set %s", err, variable)
		}
	}
	return filepath.Abs(filepath.Join(base, "gh-wake"))
}

// MachineID returns this machine's name on the state branch. It is random, so
// that it reveals nothing, and is kept apart from the config, which people copy.
func (d Dirs) MachineID() (id string, err error) {
	path := filepath.Join(d.State, "machine-id")
	err = withLock(path, func() error {
		data, err := os.ReadFile(path)
		if id = strings.TrimSpace(string(data)); id != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		id = strings.ToLower(rand.Text()[:8])
		return WriteFile(path, []byte(id+"\n"))
	})
	return id, err
}

// WriteFile replaces a private file whole, so that a crash leaves the old or the new.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // it may live in somebody's dotfiles
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
