package ondisk

import (
	"crypto/sha1"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/workspace/lfs"
)

// Tree is a working tree, and the commit that it should equal.
type Tree struct {
	Dir     string
	Commit  string
	Exclude string // patterns of ignored files, beside those of its .gitignore files
	Others  Spans  // what was written then is no work
}

// comparison walks a tree level by level, so that it never enters an ignored folder.
type comparison struct {
	hostile.Folder
	Tree
	git      git.Script
	tracked  map[string]git.Entry
	folders  map[string]bool
	skeleton string // a folder of ours with the tree's .gitignore files, for git to answer from
}

// Edited reports whether a tree has a file that its commit lacks or has otherwise, or may have one.
// The script must be in a scratch repository that has the commit.
func Edited(s git.Script, f hostile.Folder, tree Tree) bool {
	c := comparison{f, tree, s, map[string]git.Entry{}, map[string]bool{}, filepath.Join(s.Repo.Dir, "skeleton")}
	s.Fail(os.RemoveAll(c.skeleton))
	s.Fail(os.MkdirAll(c.skeleton, 0o700))
	s.Fail(os.WriteFile(c.skeleton+".exclude", []byte(tree.Exclude), 0o600))
	for _, change := range s.Changes(git.EmptyTree, tree.Commit) {
		c.tracked[change.Path] = change.New
		for dir := path.Dir(change.Path); dir != "." && !c.folders[dir]; dir = path.Dir(dir) {
			c.folders[dir] = true
		}
	}
	for level := []string{"."}; len(level) > 0 && s.Err() == nil; {
		var same bool
		if level, same = c.compareLevel(level); !same {
			return true
		}
	}
	return len(c.tracked) > 0 || s.Err() != nil
}

func (c comparison) compareLevel(dirs []string) (next []string, same bool) {
	untracked := map[string]fs.DirEntry{}
	for _, dir := range dirs {
		entries, err := c.Entries(path.Join(c.Dir, dir))
		if err != nil {
			return nil, false
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			c.addToSkeleton(name, entry)
			want, isTracked := c.tracked[name]
			switch delete(c.tracked, name); {
			case name == ".git", c.byOthers(entry):
			case isTracked && !c.equals(name, entry, want):
				return nil, false
			case isTracked:
			case entry.IsDir() && c.folders[name]:
				next = append(next, name)
			default:
				untracked["./"+name] = entry
			}
		}
	}
	for _, name := range c.ignored(slices.Collect(maps.Keys(untracked))) {
		delete(untracked, name)
	}
	for name, entry := range untracked {
		if entry.IsDir() {
			next = append(next, path.Clean(name))
		} else if entry.Type().IsRegular() {
			return nil, false
		}
	}
	return next, true
}

func (c comparison) byOthers(entry fs.DirEntry) bool {
	if entry.IsDir() || len(c.Others) == 0 {
		return false
	}
	info, err := entry.Info()
	return err == nil && c.Others.Wrote(info)
}

func (c comparison) addToSkeleton(name string, entry fs.DirEntry) {
	if in := filepath.Join(c.skeleton, name); entry.IsDir() && entry.Name() != ".git" {
		c.git.Fail(os.MkdirAll(in, 0o700))
	} else if entry.Name() == ".gitignore" && !strings.Contains("/"+name, "/.git/") {
		c.git.Fail(os.WriteFile(in, []byte(c.Text(path.Join(c.Dir, name))), 0o600))
	}
}

func (c comparison) ignored(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	skeleton := c.git.Repo.In(c.skeleton).WithEnv("GIT_WORK_TREE="+c.skeleton).
		With("core.excludesFile", c.skeleton+".exclude")
	listing := c.git.On(skeleton).Try().Feed(git.Join(names, "\x00"), "check-ignore", "--no-index", "-z", "--stdin")
	return git.Split(listing, "\x00")
}

func (c comparison) equals(name string, entry fs.DirEntry, want git.Entry) bool {
	name = path.Join(c.Dir, name)
	switch {
	case want.Mode == git.ModeSubmodule:
		return entry.IsDir() && (len(c.List(name)) == 0 || c.submoduleIsClean(name, want.ID))
	case entry.Type()&fs.ModeSymlink != 0:
		target, err := c.Readlink(name)
		return err == nil && blobID(filepath.ToSlash(target)) == want.ID
	}
	if text := c.Text(name); blobID(text) == want.ID || blobID(strings.ReplaceAll(text, "\r\n", "\n")) == want.ID {
		return true
	}
	file, err := c.File(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return lfs.Same(c.git, want.ID, file)
}

// submoduleIsClean reports whether a submodule has no edit, and no commit that its remote lacks.
func (c comparison) submoduleIsClean(dir, pinned string) (clean bool) {
	gitDir := dir + "/.git"
	if link, ok := strings.CutPrefix(strings.TrimSpace(c.Text(gitDir)), "gitdir: "); ok {
		gitDir = path.Join(dir, link)
	}
	refs, err := Refs(c.Folder, gitDir)
	_, head := Head(c.Folder, gitDir, refs)
	if err != nil || head == "" {
		return false
	}
	published, own := []string{pinned}, []string{head}
	for ref, id := range refs {
		if MayHoldWork(ref) {
			own = append(own, id)
		} else if strings.HasPrefix(ref, "refs/remotes/") {
			published = append(published, id)
		}
	}
	c.git.Try().Scratch([]string{filepath.Join(c.Name(), gitDir, "objects")}, func(s git.Script) {
		clean = !slices.ContainsFunc(own, func(id string) bool { return s.Any(git.Since(id, published...)) }) &&
			!Edited(s, c.Folder, Tree{Dir: dir, Commit: head})
	})
	return clean
}

func blobID(content string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}
