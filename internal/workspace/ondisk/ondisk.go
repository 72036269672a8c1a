// Package ondisk reads an agent's repository as plain files, for where git may not run in it.
// It follows no link out of its folder, and never waits on a named pipe.
package ondisk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
)

// ErrDamaged is the error of a repository whose refs or HEAD cannot be read.
var ErrDamaged = errors.New("its repository is damaged")

// Exists reports whether anything has a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Refs returns a repository's refs by their full names, without the symbolic ones.
func Refs(f hostile.Folder, gitDir string) (map[string]string, error) {
	refs := map[string]string{}
	for line := range strings.Lines(f.Text(gitDir + "/packed-refs")) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); git.IsID(id) {
			refs[name] = id
		}
	}
	if !f.IsDir(gitDir) || !f.IsDir(gitDir+"/refs") {
		return refs, ErrDamaged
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
func Head(f hostile.Folder, gitDir string, refs map[string]string) (ref, commit string) {
	text := strings.TrimSpace(f.Text(gitDir + "/HEAD"))
	if ref, ok := strings.CutPrefix(text, "ref: "); ok {
		return ref, refs[ref]
	} else if git.IsID(text) {
		return "", text
	}
	return "", ""
}

// MayHoldWork reports whether a ref may be the only name of some work.
func MayHoldWork(ref string) bool {
	return ref == "refs/stash" || strings.HasPrefix(ref, "refs/heads/")
}
