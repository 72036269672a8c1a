package inside

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
)

// withRepair mends the repository and does a step. If that fails, it does it again in a new one.
func (r *repo) withRepair(step func()) {
	if info, err := os.Lstat(r.gitPath("")); err != nil || info.IsDir() {
		whole, first := r.Script, r.Try()
		r.Script = first
		r.repair()
		step()
		if r.Script = whole; first.Err() == nil || r.Err() != nil {
			return
		}
		if git.Said(first.Err(), "No space left", "quota exceeded") {
			r.Fail(first.Err())
			return
		}
	}
	r.report = Report{}
	r.Fail(r.setAside())
	r.repair()
	step()
}

// setAside moves .git into a new one. The working files stay, and so become one new commit.
func (r *repo) setAside() error {
	holder, err := os.MkdirTemp(r.Dir, ".git-")
	if err != nil {
		return err
	}
	name := DamagedPrefix + strings.TrimPrefix(filepath.Base(holder), ".git-")
	if err := os.Rename(r.gitPath(""), filepath.Join(holder, name)); err != nil {
		return errors.Join(err, os.Remove(holder))
	}
	r.warn("The workspace's .git could not be used, and was made anew. The files are as they were, "+
		"and the old one is in .git/%s.", name)
	return os.Rename(holder, r.gitPath(""))
}

// repair makes the repository, or takes out of it whatever would stop or mislead git.
func (r *repo) repair() {
	if r.Err() != nil {
		return
	}
	r.sweepGitDir()
	r.sweepPipes()
	if !git.IsRef(r.read("HEAD")) {
		_ = os.RemoveAll(r.gitPath("HEAD"))
	}
	if !r.has("HEAD") || !r.has("objects") || !r.has("refs") {
		_ = os.RemoveAll(r.gitPath("config"))
		r.Run("init", "--quiet", "--template=", "--initial-branch="+cmp.Or(r.Branch, "none"))
	}
	r.write("config", r.config())
	r.write("objects/info/alternates", git.Alternates(r.Borrows))
	r.write("info/exclude", ExcludeText(r.Exclude))
	r.Fail(os.MkdirAll(r.gitPath("hooks"), 0o755))
}

// ExcludeText returns the file by which git ignores what was copied in, and what tools leave behind.
func ExcludeText(patterns []string) string {
	text := "**/.claude/settings.local.json\nnode_modules/\n__pycache__/\n"
	for _, pattern := range patterns {
		text += "/" + pattern + "\n"
	}
	return text
}

// sweepGitDir may remove every lock, because no other process runs in the workspace between turns.
func (r *repo) sweepGitDir() {
	redirections := []string{"commondir", "config.worktree", "shallow", "info/grafts", "info/attributes"}
	_ = filepath.WalkDir(r.gitPath(""), func(path string, entry fs.DirEntry, err error) error {
		name := filepath.ToSlash(strings.TrimPrefix(path, r.gitPath("")+string(filepath.Separator)))
		switch {
		case err != nil:
			return nil //nolint:nilerr // git's own error will name it
		case entry.IsDir() && (name == "hooks" || strings.HasPrefix(name, DamagedPrefix)):
			return fs.SkipDir
		case entry.IsDir():
			_ = os.Chmod(path, 0o755)
		case !entry.Type().IsRegular(), strings.HasSuffix(name, ".lock"), slices.Contains(redirections, name),
			strings.HasPrefix(name, "refs/replace/"), strings.HasPrefix(name, "refs/") && !git.IsRef(readFile(path)):
			_ = os.Remove(path)
		}
		return nil
	})
}

// sweepPipes removes named pipes where git would wait on them for ever.
func (r *repo) sweepPipes() {
	_ = filepath.WalkDir(r.Dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // git cannot read it either
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type()&fs.ModeNamedPipe != 0 &&
			(strings.HasPrefix(entry.Name(), ".git") || entry.Name() == ".lfsconfig"):
			_ = os.Remove(path)
		}
		return nil
	})
}

// tip returns the branch's commit. If its ref is lost, the reflog still knows it.
func (r *repo) tip() string {
	if tip := r.Resolve(r.ref()); tip != "" {
		return tip
	}
	for _, id := range slices.Backward(git.ReflogTips(r.read("logs/"+r.ref()), "")) {
		if r.Resolve(id) != "" {
			return id
		}
	}
	return r.At
}

// mendIndex makes a lost or unreadable index anew, which leaves the files alone.
func (r *repo) mendIndex(head string) {
	if !r.has("index") || !r.Works("ls-files", "--unmerged") {
		r.remove("index")
		r.Run("read-tree", head)
	}
}
