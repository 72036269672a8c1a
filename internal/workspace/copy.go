package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/secrets"
	"example.com/gh-wake/internal/workspace/inside"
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
	target, err := hostile.Open(w.dir)
	if err != nil {
		return err
	}
	defer target.Close()
	source, record := os.DirFS(w.spec.Checkout), w.copies()
	files := map[string]string{} // for each name, its target if it is a link
	for _, pattern := range patterns {
		if err := findMissing(source, pattern, target, files); err != nil {
			return fmt.Errorf("copy %q: %w", pattern, err)
		}
		record.Patterns = remember(record.Patterns, pattern)
	}
	names := slices.Sorted(maps.Keys(files))
	record.add(source, names)
	// The guard knows of a file before it is there.
	err = errors.Join(writeJSON(filepath.Join(w.folder, copiesName), record),
		target.Write(".git/info/exclude", []byte(inside.ExcludeText(record.Patterns))))
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := copyFile(source, target, name, files[name]); err != nil {
			return fmt.Errorf("copy %q: %w; remove what is in its way in %s", name, err, w.dir)
		}
	}
	return nil
}

func findMissing(source fs.FS, pattern string, target hostile.Folder, files map[string]string) error {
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
				files[name] = ""
			case missing != nil && entry.Type()&fs.ModeSymlink != 0:
				files[name], err = fs.ReadLink(source, name)
			}
			return err
		}))
	}
	return err
}

var packages = regexp.MustCompile(`(^|/)(node_modules|vendor|\.?venv|site-packages)/`)

func (c *copies) add(source fs.FS, names []string) {
	c.Files = append(c.Files, names...)
	read := 0
	for _, name := range names {
		if info, err := fs.Stat(source, name); err == nil && info.Mode().IsRegular() &&
			info.Size() <= maxSettingsSize && read < maxSettingsFiles && !packages.MatchString(name) {
			text, _ := fs.ReadFile(source, name) // copying it will tell
			c.Values, read = append(c.Values, secrets.Values(string(text))...), read+1
		}
	}
	slices.Sort(c.Files)
	slices.Sort(c.Values)
	c.Files, c.Values = slices.Compact(c.Files), slices.Compact(c.Values)
}

// copyFile copies what a pattern's own match leads to, and a link further down as a link.
func copyFile(source fs.FS, target hostile.Folder, name, link string) error {
	if err := target.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	if link != "" {
		return target.Symlink(link, name)
	}
	from, err := source.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	return target.Add(name, info.Mode().Perm(), from)
}
