package confine

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
)

// access is what a command may do with a path and with all below it.
type access int

const (
	hidden     access = iota
	unreadable        // a secret of the system, whose name may show
	readable
	writable
)

// A view is the files of a box. Of the rules above a path, the nearest decides.
// No rule and no link lies below a writable folder, where a command could redirect it.
type view struct {
	rules map[string]access // by real path
	links map[string]string // the links that lead to those paths, and what they hold
}

func newView() view { return view{map[string]access{}, map[string]string{}} }

func (v view) at(path string) access {
	for ; ; path = filepath.Dir(path) {
		if rule, found := v.rules[path]; found || path == filepath.Dir(path) {
			return rule
		}
	}
}

// above is the access that a path would have without its own rule.
func (v view) above(path string) access {
	if path == filepath.Dir(path) {
		return hidden
	}
	return v.at(filepath.Dir(path))
}

// paths has each folder before what lies in it.
func (v view) paths() []string { return slices.Sorted(maps.Keys(v.rules)) }

func (v view) pathsAndLinks() []string { return slices.AppendSeq(v.paths(), maps.Keys(v.links)) }

// A place is where a path leads.
type place struct {
	real  string
	info  os.FileInfo       // nil if nothing is there
	links map[string]string // those on the way
}

const mostLinks = 40

// follow resolves a path's links. It stops at a writable folder and returns no place,
// since a command chooses where the links in there lead.
func (v view) follow(path string) (p place, trusted bool) {
	p = place{real: "/", links: map[string]string{}}
	rest, followed := strings.Split(path, "/"), 0
	for len(rest) > 0 {
		name := rest[0]
		if rest = rest[1:]; name == "" || name == "." {
			continue
		} else if v.rules[p.real] == writable {
			return place{}, false
		}
		next := filepath.Join(p.real, name)
		target, err := os.Readlink(next)
		if err != nil {
			p.real = next
			continue
		} else if followed++; followed > mostLinks {
			return place{}, false
		}
		p.links[next], rest = target, append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			p.real = "/"
		}
	}
	p.info, _ = os.Lstat(p.real) // an error leaves none
	return p, true
}

func (v view) set(p place, rule access) {
	v.rules[p.real] = rule
	maps.Copy(v.links, p.links)
}

// shows reports whether a path can be read inside.
func (v view) shows(path string) bool {
	p, trusted := v.follow(path)
	return !trusted || v.at(p.real) >= readable
}

// simplify drops the rules that change nothing.
func (v view) simplify() {
	for _, path := range v.paths() {
		if above := v.above(path); above == writable || above == v.rules[path] {
			delete(v.rules, path)
		}
	}
}

// split lists what can be read at or below a path, for a mechanism that cannot
// make an exception inside a folder. Folders whose names may show come apart.
func (v view) split(path string) (read, list []string) {
	var exceptions []access
	for other, rule := range v.rules {
		if rule < readable && other != path && helper.Within(other, path) {
			exceptions = append(exceptions, rule)
		}
	}
	if len(exceptions) == 0 {
		return []string{path}, nil
	} else if !slices.Contains(exceptions, hidden) {
		list = []string{path}
	}
	entries, _ := os.ReadDir(path) // what cannot be listed stays hidden
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if _, ruled := v.rules[child]; ruled || entry.Type()&os.ModeSymlink != 0 {
			continue
		} else if !entry.IsDir() {
			read = append(read, child)
			continue
		}
		moreRead, moreList := v.split(child)
		read, list = append(read, moreRead...), append(list, moreList...)
	}
	return read, list
}
