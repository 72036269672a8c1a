package home

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/wake/list"
)

// A folder with more entries holds data, and not a tool's settings.
const maxLinkedFiles = 100

// linkGrants shows what is granted from the user's home at the same place in the private one,
// which is where npm looks for .npmrc.
func (h Home) linkGrants() error {
	own, err := os.UserHomeDir()
	if err != nil {
		return nil // then no grant is in it
	}
	record := filepath.Join(h.base(), "links")
	text, _ := os.ReadFile(record) // there is none before the first grant
	before, now := strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 }), h.grantedIn(own)
	if len(before)+len(now) == 0 {
		return nil
	}
	folder, err := open(h.Dir())
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, name := range before {
		if !slices.Contains(now, name) && folder.Target(name) == filepath.Join(own, name) {
			err = errors.Join(err, folder.Remove(name))
		}
	}
	for _, name := range now {
		if target := filepath.Join(own, name); folder.Target(name) != target {
			err = errors.Join(err, folder.Link(name, target))
		}
	}
	return errors.Join(err, atomicfile.Write(record, []byte(strings.Join(now, "\x00"))))
}

// grantedIn returns the names to link. Of a folder that may only be read, these are the files at its top:
// Maven keeps its settings and its cache in one folder, and the cache must stay writable.
func (h Home) grantedIn(own string) (names []string) {
	paths := slices.Clone(h.sub.Write)
	for _, path := range h.sub.Read {
		entries, err := os.ReadDir(path)
		if err != nil {
			paths = append(paths, path)
		}
		for _, entry := range list.Head(entries, maxLinkedFiles) {
			if !entry.IsDir() {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	slices.Sort(paths)
	for _, path := range paths {
		name, _ := filepath.Rel(own, path) // then it is not local
		name = filepath.ToSlash(name)
		shown := slices.ContainsFunc(names, func(other string) bool { return strings.HasPrefix(name+"/", other+"/") })
		if _, err := os.Stat(path); err == nil && filepath.IsLocal(name) && !shown {
			names = append(names, name)
		}
	}
	return names
}
