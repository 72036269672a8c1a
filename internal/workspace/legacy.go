package workspace

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
)

// Earlier versions kept one clone with a worktree for each branch. Agents
// could write to all of it, so it is only ever read as data.
const (
	oldClone     = "repo.git"
	oldWorktrees = "worktrees"
	oldRemotes   = "refs/remotes/origin/"
	importedName = "imported.json"
)

// legacy is that clone, as its files describe it.
type legacy struct {
	refs      map[string]string
	damage    error
	worktrees []oldWorktree
	elsewhere []string            // worktrees that an agent made outside the folder for them
	imported  map[string]imported // by branch
}

type oldWorktree struct{ dir, entry, ref, head string }

// imported is a branch whose work a workspace has taken in.
type imported struct {
	Tip    string `json:"tip"`
	Edits  string `json:"edits"`  // the commit with its worktree's files
	Record string `json:"record"` // the repository that has that commit
}

func readLegacy(folder ondisk.Folder) (old legacy) {
	old.imported = map[string]imported{}
	_ = readJSON(filepath.Join(folder.Name(), importedName), &old.imported) // without it, more is kept
	if _, err := folder.Lstat(oldClone); err == nil {
		old.refs, old.damage = folder.Refs(oldClone)
	}
	entries := map[string]string{}
	for _, entry := range folder.List(oldClone + "/worktrees") {
		name := oldClone + "/worktrees/" + entry.Name()
		dir := path.Dir(filepath.ToSlash(strings.TrimSpace(folder.Text(name + "/gitdir"))))
		if local := oldWorktrees + "/" + path.Base(dir); strings.HasSuffix(dir, "/"+local) && folder.IsDir(local) {
			entries[local] = name
		} else if exists(filepath.Join(dir, ".git")) && filepath.IsAbs(dir) {
			old.elsewhere = append(old.elsewhere, filepath.FromSlash(dir))
		}
	}
	for _, entry := range folder.List(oldWorktrees) {
		if tree := (oldWorktree{dir: oldWorktrees + "/" + entry.Name()}); entry.IsDir() {
			if tree.entry = entries[tree.dir]; tree.entry != "" {
				tree.ref, tree.head = folder.Head(tree.entry, old.refs)
			}
			old.worktrees = append(old.worktrees, tree)
		}
	}
	return old
}

// pushed returns the commits that the old clone saw on GitHub's branch.
func (old legacy) pushed(folder ondisk.Folder, branch string) []string {
	log := folder.Text(oldClone + "/logs/" + oldRemotes + branch)
	return append(git.ReflogTips(log, ""), old.refs[oldRemotes+branch])
}

// pending returns what the old clone has of this workspace's branch, if that was not taken in yet.
func (w *Workspace) pending() (found inside.Legacy, pushed []string, stray string) {
	folder, err := ondisk.Open(w.store.Folder)
	if err != nil {
		return found, nil, ""
	}
	defer func() { _ = folder.Close() }()
	old, ref := readLegacy(folder), mirror.Heads+w.spec.Branch
	if _, done := old.imported[w.spec.Branch]; done || old.refs[ref] == "" || !folder.IsDir(oldClone) {
		return found, nil, ""
	}
	found = inside.Legacy{GitDir: filepath.Join(w.store.Folder, oldClone), Tip: old.refs[ref]}
	for _, tree := range old.worktrees {
		if dir := filepath.Join(w.store.Folder, tree.dir); tree.ref == ref {
			found.Worktree, found.Head = dir, tree.head
		} else if path.Base(tree.dir) == filename.Escape(w.spec.Branch) {
			stray = dir
		}
	}
	return found, old.pushed(folder, w.spec.Branch), stray
}

// PrepareGrants are for the launcher of [Workspace.Prepare], and never for the agent. They
// differ from [Workspace.Grants] only while an earlier version's work is still to be taken in.
func (w *Workspace) PrepareGrants() (read, write []string) {
	read, write = w.Grants()
	found, _, _ := w.pending()
	return remember(read, found.GitDir, found.Worktree), write
}

// importLegacy takes in the commits and edits that an earlier version left. What it cannot take stays where it is.
func (w *Workspace) importLegacy(s git.Script, launch Launcher, tips history.Tips, prepared *Prepared) {
	found, pushed, stray := w.pending()
	if found.Tip == "" {
		return
	}
	if stray != "" {
		prepared.warn(
			fmt.Sprintf("An earlier version's worktree is not on its branch, so its edits stay in %s.", stray))
	}
	request, try := w.request(inside.Import, tips), s.Try()
	request.Legacy = found
	report := w.run(try, launch, request)
	if report.Head == "" || len(report.Refusals) > 0 {
		cause := fmt.Sprint(try.Err())
		if len(report.Refusals) > 0 {
			cause = report.Refusals[0].String()
		}
		prepared.warn(fmt.Sprintf("Not all of an earlier version's work could be taken in (%.400s). It stays in %s.",
			cause, cmp.Or(found.Worktree, found.GitDir)))
	}
	if report.Head == "" {
		return
	}
	w.takeLFS(s, report.Head, tips, found.GitDir)
	w.takeLFS(s, report.Head, tips, w.gitDir())
	unrelated := func(id string) bool { return !git.IsID(id) || !s.Contains(report.Head, id) }
	pushed = slices.DeleteFunc(slices.Concat(pushed, w.store.Pushed), unrelated)
	w.state.Known = remember(w.state.Known, pushed...)
	if s.Any(w.position().Own(tips)) && report.Head != w.state.Head {
		w.state.Aside = remember(w.state.Aside, report.Head)
	} else {
		// Which of GitHub's commits it had taken in is unknown, so it may overwrite none.
		w.state.advance(report.Head)
		w.state.saw("")
	}
	if w.commit(s) == nil {
		done := imported{Tip: found.Tip, Edits: report.Head, Record: w.record()}
		if len(report.Refusals) > 0 {
			done = imported{}
		}
		s.Fail(w.store.markImported(s.Context(), w.spec.Branch, done))
	}
}
