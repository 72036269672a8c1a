package confine

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/proc"
)

// A planner turns a policy into a view.
type planner struct {
	view
	machine
	private []string // the user's own folders: a toolchain in one may show, but never the folder
	closed  []string // no toolchain in these shows
	search  []string // the folders of PATH
	seen    map[string]bool
}

// plan returns the files of a box, and the folders of its PATH.
func plan(m machine, policy Policy, temp string) (view, []string, error) {
	p := planner{view: newView(), machine: m, seen: map[string]bool{}}
	if err := p.grantWrites(append([]string{policy.Home, temp}, policy.Write...)); err != nil {
		return view{}, nil, err
	}
	p.hide(policy.Hide)
	for _, folder := range m.system {
		p.showSystem(folder)
	}
	for _, path := range slices.Concat(policy.Read, policy.Path) {
		if to, trusted := p.follow(path); trusted && to.info != nil && p.rules[to.real] != writable {
			p.set(to, readable)
		}
	}
	p.search = slices.Concat(policy.Path, absoluteFolders(proc.Lookup(slices.Concat(m.env, policy.Env), "PATH")))
	p.showToolchains()
	for _, folder := range policy.Path {
		p.showLinkedPrograms(folder, asked)
	}
	for _, program := range append([]string{m.self}, policy.Programs...) {
		p.showProgram(program, asked)
	}
	p.simplify()
	// A shell stops at a folder that it may not search, although a later one has the program.
	useless := func(folder string) bool { return !p.shows(folder) && !p.shownIn(folder) }
	return p.view, slices.DeleteFunc(p.search, useless), nil
}

// shownIn reports whether a folder that is hidden holds a program or a link that shows.
func (p planner) shownIn(folder string) bool {
	to, _ := p.follow(folder)
	return slices.ContainsFunc(p.pathsAndLinks(), func(path string) bool {
		return filepath.Dir(path) == to.real && p.shows(path)
	})
}

// grantWrites goes in two rounds, since one path may lead through another's folder under a different name.
func (p planner) grantWrites(paths []string) error {
	first := newView()
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if to, trusted := first.follow(path); trusted {
			first.set(to, writable)
		}
	}
	for _, path := range paths {
		to, trusted := first.follow(path)
		if !trusted {
			continue
		} else if to.info == nil {
			return fmt.Errorf("%s is to be writable but does not exist; make it, or join without that --write", path)
		} else if helper.Within(to.real, "/proc", "/sys") || to.real == "/" || to.real == "/dev" {
			return fmt.Errorf("%s cannot be writable in a confinement; name a folder or a file of your own", path)
		}
		p.set(to, writable)
	}
	return nil
}

func (p *planner) hide(paths []string) {
	put := func(rule access, paths []string) (real []string) {
		for _, path := range paths {
			if to, trusted := p.follow(path); trusted && filepath.IsAbs(path) && to.real != "/" {
				real = append(real, to.real)
				if p.rules[to.real] != writable {
					p.rules[to.real] = rule
				}
			}
		}
		return real
	}
	put(unreadable, p.secrets)
	p.private = put(hidden, p.privateFolders())
	p.closed = slices.DeleteFunc(put(hidden, slices.Concat(paths, p.credentials())), func(path string) bool {
		return slices.Contains(p.private, path)
	})
}

// showSystem shows a folder although the home may be in it, since the home's own rule is nearer.
func (p planner) showSystem(folder string) {
	to, trusted := p.follow(folder)
	if _, ruled := p.rules[to.real]; trusted && to.info != nil && !helper.Within(to.real, p.closed...) && !ruled {
		p.set(to, readable)
	} else if p.rules[to.real] >= readable {
		maps.Copy(p.links, to.links)
	}
}

// origin tells whether the policy named something, or it was only found on the machine.
type origin bool

const found, asked origin = false, true

// show makes a file or folder readable, unless that would show more than a tool.
func (p planner) show(path string, why origin) (place, bool) {
	to, trusted := p.follow(path)
	if !trusted || to.info == nil || !filepath.IsAbs(path) || why == found && helper.Within(to.real, p.closed...) {
		return to, false
	}
	if rule, ruled := p.rules[to.real]; ruled && rule < readable || !to.info.IsDir() && !to.info.Mode().IsRegular() {
		return to, false
	}
	if p.at(to.real) >= readable {
		maps.Copy(p.links, to.links)
		return to, true
	} else if to.info.IsDir() && p.holdsMore(to.real) {
		return to, false
	}
	p.set(to, readable)
	return to, true
}

// sharedFolders hold much besides tools.
var sharedFolders = []string{
	"/tmp", "/var/tmp", "/var/lib", "/run/user", "/mnt", "/media", "/srv", "/home", "/root", "/Users", "/Volumes",
	"/private/tmp", "/private/var/tmp", "/private/var/folders", "/dev/shm", "/proc",
}

// holdsMore reports whether a folder is a home, a folder that everybody uses, or a mere parent of such.
func (p planner) holdsMore(folder string) bool {
	return slices.ContainsFunc(slices.Concat(p.private, sharedFolders), func(other string) bool {
		return helper.Within(other, folder)
	})
}

// has looks for a name in a folder, without following a link.
func has(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}
