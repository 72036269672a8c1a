package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/secrets"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/ondisk"
)

const (
	copiesName = "copies.json"

	// Secrets are looked for in this many copied files, of at most this size.
	maxSettingsFiles, maxSettingsSize = 200, 64 << 10
)

// copies is what was copied from the user's checkout. It lies where no agent can read it.
type copies struct {
	Patterns []string `json:"patterns"`
	Files    []string `json:"files"`
	Values   []string `json:"values"` // the secrets in them, as they were then
}

// copied is a file to copy, or a link with its target.
type copied struct{ name, link string }

func (w *Workspace) copies() (c copies) {
	_ = readJSON(filepath.Join(w.folder, copiesName), &c) // the guard's other rules still hold
	return c
}

// CopiedSecrets returns the secret values in the files that were copied in.
func (w *Workspace) CopiedSecrets() []string { return w.copies().Values }

// Copy brings in files of the user's checkout, such as .env, and leaves alone what the workspace
// has already. Git ignores them, and the guard refuses them and the secrets in them.
func (w *Workspace) Copy(patterns []string) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(patterns) == 0 {
		return nil
	}
	// A link in the repository must not lead a secret out of the workspace.
	if info, err := os.Lstat(w.dir); err != nil || !info.IsDir() || w.side == checkout {
		return fmt.Errorf("%s is no prepared workspace; prepare it first", w.dir)
	}
	target, err := ondisk.Open(w.dir)
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	source, record := os.DirFS(w.spec.Checkout), w.copies()
	files := map[string]copied{}
	for _, pattern := range patterns {
		if err := findMissing(source, pattern, target, files); err != nil {
			return fmt.Errorf("copy %q: %w", pattern, err)
		}
		record.Patterns = remember(record.Patterns, pattern)
	}
	names := slices.Sorted(maps.Keys(files))
	record.add(source, names)
	// The guard knows of a file before it is there.
	err = errors.Join(writeJSON(filepath.Join(w.folder, copiesName), record), exclude(target, record.Patterns))
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := copyFile(source, target, files[name]); err != nil {
			return fmt.Errorf("copy %q: %w; remove what is in its way in %s", name, err, w.dir)
		}
	}
	return nil
}

func findMissing(source fs.FS, pattern string, target ondisk.Folder, files map[string]copied) error {
	matches, err := fs.Glob(source, pattern)
	if err != nil || len(matches) == 0 {
		return errors.New("the checkout has no such file; restore it, or take it out of copy in this machine's config")
	}
	for _, match := range matches {
		err = errors.Join(err, fs.WalkDir(source, match, func(name string, entry fs.DirEntry, err error) error {
			switch _, missing := target.Lstat(name); {
			case err != nil:
				return err
			case entry.Name() == ".git" && entry.IsDir():
				return fs.SkipDir
			case missing != nil && entry.Type().IsRegular():
				files[name] = copied{name: name}
			case missing != nil && entry.Type()&fs.ModeSymlink != 0:
				link, err := fs.ReadLink(source, name)
				files[name] = copied{name, link}
				return err
			}
			return nil
		}))
	}
	return err
}

func (c *copies) add(source fs.FS, names []string) {
	c.Files = slices.Compact(slices.Sorted(slices.Values(append(c.Files, names...))))
	packages, read := regexp.MustCompile(`(^|/)(node_modules|vendor|\.?venv|site-packages)/`), 0
	for _, name := range names {
		if info, err := fs.Stat(source, name); err == nil && info.Mode().IsRegular() &&
			info.Size() <= maxSettingsSize &&
			read < maxSettingsFiles && !packages.MatchString(name) {
			text, _ := fs.ReadFile(source, name) // copying it will tell
			c.Values, read = append(c.Values, secrets.Values(string(text))...), read+1
		}
	}
	c.Values = slices.Compact(slices.Sorted(slices.Values(c.Values)))
}

func exclude(target ondisk.Folder, patterns []string) error {
	const name = ".git/info/exclude"
	if err := errors.Join(target.MkdirAll(path.Dir(name), 0o755), target.RemoveAll(name)); err != nil {
		return err
	}
	return create(target, name, 0o644, strings.NewReader(inside.ExcludeText(patterns)))
}

// copyFile copies what a pattern's own match leads to, and a link further down as a link.
func copyFile(source fs.FS, target ondisk.Folder, file copied) error {
	if err := target.MkdirAll(path.Dir(file.name), 0o755); err != nil {
		return err
	}
	if file.link != "" {
		return target.Symlink(file.link, file.name)
	}
	from, err := source.Open(file.name)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	return create(target, file.name, info.Mode().Perm(), from)
}

func create(target ondisk.Folder, name string, mode fs.FileMode, content io.Reader) error {
	file, err := target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, target.Remove(name))
	}
	return nil
}

// escapePattern returns the pattern that matches just one path.
func escapePattern(path string) string {
	return regexp.MustCompile(`[\\*?\[\]{}]`).ReplaceAllString(path, `\$0`)
}
