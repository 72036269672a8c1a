// Package hooks adds gh-wake's hooks to a harness's settings, and takes them
// out. No other byte of the file changes. Begin with [Of].
package hooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/config"
)

const (
	maxSettingsBytes = 4 << 20
	// A new file starts with this, and a file that is left with only this is deleted.
	newSettings = "{\n}\n"
)

// Settings is the file in which a harness keeps the user's hooks.
type Settings struct {
	Adapter config.Adapter
	Path    string
}

// Of returns the settings of one of [config.SessionAdapters].
func Of(adapter config.Adapter) (Settings, error) {
	variable, folder, name := "CLAUDE_CONFIG_DIR", ".claude", "settings.json"
	if adapter == config.AdapterCodex {
		variable, folder, name = "CODEX_HOME", ".codex", "hooks.json"
	}
	home, err := os.UserHomeDir()
	if err != nil && os.Getenv(variable) == "" {
		return Settings{}, fmt.Errorf("the settings of %s cannot be found (%w); set %s", adapter, err, variable)
	}
	return Settings{adapter, filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, folder)), name)}, nil
}

// Program returns the gh-wake that the hooks run, or nothing unless all are there.
func (s Settings) Program() (string, error) {
	doc, err := s.read()
	if err != nil {
		return "", err
	}
	return doc.program(s.Adapter), nil
}

// Install makes the hooks run a gh-wake, and reports whether the file changed.
func (s Settings) Install(program string) (changed bool, err error) {
	return s.edit(func(doc *document) {
		if doc.program(s.Adapter) != filepath.ToSlash(program) {
			doc.remove(s.Adapter)
			doc.add(s.Adapter, commandLine(program, s.Adapter))
		}
	})
}

// Uninstall reports whether the file changed.
func (s Settings) Uninstall() (changed bool, err error) {
	return s.edit(func(doc *document) { doc.remove(s.Adapter) })
}

// Installed reports whether a harness's settings name any of our hooks. A file
// that cannot be parsed is no obstacle unless it does.
func Installed(adapter config.Adapter) (bool, error) {
	settings, err := Of(adapter)
	data, _ := os.ReadFile(settings.Path) // most machines lack one of the harnesses
	return bytes.Contains(data, []byte(verb(adapter))), err
}

// UninstallAll takes our hooks out of every harness, and returns the files that it changed.
func UninstallAll() (changed []string, err error) {
	for _, adapter := range config.SessionAdapters() {
		if installed, _ := Installed(adapter); !installed {
			continue
		}
		settings, _ := Of(adapter) // it was found just now
		removed, editErr := settings.Uninstall()
		if err = errors.Join(err, editErr); removed {
			changed = append(changed, settings.Path)
		}
	}
	return changed, err
}

func (s Settings) read() (*document, error) {
	if info, err := os.Stat(s.Path); err == nil && info.Size() > maxSettingsBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB, so it was left alone; make it smaller", s.Path,
			maxSettingsBytes>>20)
	}
	data, err := os.ReadFile(s.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(bytes.TrimSpace(bytes.TrimPrefix(data, bom))) == 0 {
		data = []byte(newSettings)
	}
	doc, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s was left alone: %w; mend it, and run this again", s.Path, err)
	}
	return doc, nil
}

func (s Settings) edit(change func(*document)) (changed bool, err error) {
	doc, err := s.read()
	if err != nil {
		return false, err
	}
	before := doc.root.String()
	change(doc)
	after := doc.root.String()
	switch info, _ := os.Lstat(s.Path); {
	case after == before:
		return false, nil
	case after == newSettings && info != nil && info.Mode().IsRegular():
		return true, os.Remove(s.Path)
	}
	return true, atomicfile.Write(s.Path, []byte(after))
}

// verb is the part of a command by which a hook is known as ours.
func verb(adapter config.Adapter) string { return " hook --for " + string(adapter) }

// commandLine is read by a shell, as the harnesses take nothing else. Its end keeps
// a gh-wake that is gone or broken from blocking a prompt or forcing a turn.
func commandLine(program string, adapter config.Adapter) string {
	if runtime.GOOS == "windows" {
		return `"` + filepath.ToSlash(program) + `"` + verb(adapter)
	}
	return "'" + strings.ReplaceAll(program, "'", `'\''`) + "'" + verb(adapter) + " 2>/dev/null || true"
}
