// Package ondisk reads an agent's repository as plain files, for where git may not run in it.
// It follows no link out of its folder, and never waits on a named pipe.
package ondisk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
)

const maxText = 64 << 20

// Folder is where the repositories lie. Names in it have forward slashes.
type Folder struct{ *os.Root }

// Open opens a folder.
func Open(dir string) (Folder, error) {
	root, err := os.OpenRoot(dir)
	return Folder{root}, err
}

// File opens a plain file.
func (f Folder) File(name string) (*os.File, error) {
	file, err := f.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(fmt.Errorf("%s is no plain file", name), file.Close())
	}
	return file, nil
}

// Text returns a plain file's content, or nothing.
func (f Folder) Text(name string) string {
	file, err := f.File(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, maxText)) // what is cut short matches nothing
	return string(text)
}

// IsDir reports whether a name is a folder, and no link to one.
func (f Folder) IsDir(name string) bool {
	info, err := f.Lstat(name)
	return err == nil && info.IsDir()
}

// List returns what is in a folder, or nothing.
func (f Folder) List(dir string) []fs.DirEntry {
	entries, _ := f.list(dir)
	return entries
}

func (f Folder) list(dir string) ([]fs.DirEntry, error) {
	if !f.IsDir(dir) {
		return nil, fmt.Errorf("%s is no folder", dir)
	}
	return fs.ReadDir(f.FS(), dir)
}

// Refs returns a repository's refs by their full names, without the symbolic ones.
func (f Folder) Refs(gitDir string) (map[string]string, error) {
	refs := map[string]string{}
	for line := range strings.Lines(f.Text(gitDir + "/packed-refs")) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); git.IsID(id) {
			refs[name] = id
		}
	}
	if !f.IsDir(gitDir) || !f.IsDir(gitDir+"/refs") {
		return refs, errors.New("its repository is damaged")
	}
	var damage error
	err := fs.WalkDir(f.FS(), gitDir+"/refs", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".lock") {
			return err
		}
		ref, text := strings.TrimPrefix(name, gitDir+"/"), f.Text(name)
		if id := strings.TrimSpace(text); git.IsID(id) {
			refs[ref] = id
		} else if !git.IsRef(text) {
			damage = fmt.Errorf("its ref %q is damaged", ref)
		}
		return nil
	})
	return refs, errors.Join(err, damage)
}

// Head returns the ref that a HEAD is on, if any, and its commit, if it has one.
func (f Folder) Head(gitDir string, refs map[string]string) (ref, commit string) {
	text := strings.TrimSpace(f.Text(gitDir + "/HEAD"))
	if ref, ok := strings.CutPrefix(text, "ref: "); ok {
		return ref, refs[ref]
	} else if git.IsID(text) {
		return "", text
	}
	return "", ""
}

// Holds reports whether a ref may be the only name of some work.
func Holds(ref string) bool { return ref == "refs/stash" || strings.HasPrefix(ref, "refs/heads/") }

// Remove deletes a folder, also where a tool has made its folders read-only.
func (f Folder) Remove(dir string) error { return hostile.Of(f.Root).Remove(dir) }
