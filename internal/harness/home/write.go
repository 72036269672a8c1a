package home

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/hostile"
)

// Most harnesses load these from HOME by themselves. Setup and tests can write
// there too, and what they left would run with the model's login.
var loadedFromHome = []string{".agents", ".node_modules", ".node_libraries"}

// write gives the harness its settings and the links to what the user shares.
func (h Home) write(files map[string][]byte, links map[string]string, afresh bool) error {
	home, err := open(h.Dir())
	if err != nil {
		return err
	}
	defer home.Close()
	folder, err := open(h.Folder())
	if err != nil {
		return err
	}
	defer folder.Close()
	if afresh {
		err = sweep(folder, ".", h.harness.Folder)
		for _, name := range slices.Concat(loadedFromHome, h.harness.Folder.InHome) {
			err = errors.Join(err, home.Remove(name))
		}
	}
	for name, target := range h.harness.Folder.Links {
		err = errors.Join(err, folder.MakeDir(target), home.Link(name, filepath.Join(h.Folder(), target)))
	}
	place := func(name string) (hostile.Folder, string) {
		if inHome, ok := strings.CutPrefix(name, harness.InHome); ok {
			return home, inHome
		}
		return folder, name
	}
	for name, target := range links {
		in, name := place(name)
		err = errors.Join(err, in.Link(name, target))
	}
	for name, content := range files {
		in, name := place(name)
		err = errors.Join(err, in.Write(name, content))
	}
	return err
}

func open(dir string) (hostile.Folder, error) {
	// A turn can take the rights from its own folder.
	if err := cmp.Or(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return hostile.Folder{}, err
	}
	return hostile.Open(dir)
}

// sweep removes all below a folder but the harness's login and sessions, and those too if they are links or pipes.
func sweep(folder hostile.Folder, dir string, rules harness.Folder) (err error) {
	for _, entry := range folder.Names(dir, 0) {
		name := path.Join(dir, entry)
		kind, _ := folder.Type(name)
		kept := (kind.IsDir() || kind.IsRegular()) && isBelow(name, rules.Keep) && !harness.Matches(name, rules.Drop)
		switch {
		case kind.IsDir() && (leadsTo(name, rules.Keep) || kept && leadsTo(name, rules.Drop)):
			err = errors.Join(err, folder.MakeDir(name), sweep(folder, name, rules))
		case !kept:
			err = errors.Join(err, folder.Remove(name))
		}
	}
	return err
}

// isBelow reports whether a name, or a folder above it, fits one of the patterns.
func isBelow(name string, patterns []string) bool {
	return name != "." && (harness.Matches(name, patterns) || isBelow(path.Dir(name), patterns))
}

// leadsTo reports whether one of the patterns can fit a name below a folder.
func leadsTo(dir string, patterns []string) bool {
	for _, pattern := range patterns {
		for above := path.Dir(pattern); above != "."; above = path.Dir(above) {
			if harness.Matches(dir, []string{above}) {
				return true
			}
		}
	}
	return false
}
