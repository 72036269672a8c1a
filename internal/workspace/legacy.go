package workspace

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
	"example.com/gh-wake/wake/list"
)

// Earlier versions kept one clone with a worktree for each branch. Agents
// could write to all of it, so it is only ever read as data.
const (
	oldClone     = "repo.git"
	oldWorktrees = "worktrees"
	oldRemotes   = "refs/remotes/origin/"
	importedName = "imported.json"

	// unjudged keeps a worktree unless a look at it says otherwise.
	unjudged = "it could not be checked"
)

// legacy is that clone, as its files describe it.
type legacy struct {
	folder    hostile.Folder
	refs      map[string]string
	damage    error
	worktrees []oldWorktree
	elsewhere []string            // worktrees that an agent made outside the folder for them
	imported  map[string]imported // by branch
}

type oldWorktree struct {
	dir, entry   string // its folder, and the clone's folder about it
	branch, head string
	stays        string // why it may not be removed
}

// imported is a branch whose work a workspace has taken in.
type imported struct {
	Tip    string `json:"tip"`
	Edits  string `json:"edits"`  // the commit with its worktree's files
	Record string `json:"record"` // the repository that has that commit
}

func readLegacy(folder hostile.Folder) legacy {
	old := legacy{folder: folder}
	_ = readJSON(filepath.Join(folder.Name(), importedName), &old.imported) // without it, more is kept
	if _, exists := folder.Type(oldClone); exists {
		old.refs, old.damage = ondisk.Refs(folder, oldClone)
	}
	entries := map[string]string{}
	for _, entry := range folder.List(oldClone + "/worktrees") {
		name := oldClone + "/worktrees/" + entry.Name()
		dir := path.Dir(filepath.ToSlash(strings.TrimSpace(folder.Text(name + "/gitdir"))))
		if local := oldWorktrees + "/" + path.Base(dir); strings.HasSuffix(dir, "/"+local) && folder.IsDir(local) {
			entries[local] = name
		} else if ondisk.Exists(filepath.Join(dir, ".git")) && filepath.IsAbs(dir) {
			old.elsewhere = append(old.elsewhere, filepath.FromSlash(dir))
		}
	}
	for _, entry := range folder.List(oldWorktrees) {
		if tree := (oldWorktree{dir: oldWorktrees + "/" + entry.Name(), stays: unjudged}); entry.IsDir() {
			if tree.entry = entries[tree.dir]; tree.entry != "" {
				tree.branch, tree.head = ondisk.Head(folder, tree.entry, old.refs)
				tree.branch = strings.TrimPrefix(tree.branch, mirror.Heads)
			}
			old.worktrees = append(old.worktrees, tree)
		}
	}
	return old
}

// pushed returns the commits that the old clone saw on GitHub's branch.
func (old legacy) pushed(branch string) []string {
	log := old.folder.Text(oldClone + "/logs/" + oldRemotes + branch)
	return append(git.ReflogTips(log, ""), old.refs[oldRemotes+branch])
}

// pendingLegacy returns what the old clone has of this workspace's branch, if that was not taken in yet.
func (w *Workspace) pendingLegacy() (found inside.Legacy, pushed []string, stray string) {
	folder, err := hostile.Open(w.store.Folder)
	if err != nil {
		return found, nil, ""
	}
	defer folder.Close()
	old := readLegacy(folder)
	tip := old.refs[mirror.Heads+w.spec.Branch]
	if _, done := old.imported[w.spec.Branch]; done || tip == "" || !folder.IsDir(oldClone) {
		return found, nil, ""
	}
	found = inside.Legacy{GitDir: filepath.Join(w.store.Folder, oldClone), Tip: tip}
	for _, tree := range old.worktrees {
		if dir := filepath.Join(w.store.Folder, tree.dir); tree.branch == w.spec.Branch {
			found.Worktree, found.Head = dir, tree.head
		} else if path.Base(tree.dir) == filename.Escape(w.spec.Branch) {
			stray = dir
		}
	}
	return found, old.pushed(w.spec.Branch), stray
}

// PrepareGrants are for the launcher of [Workspace.Prepare], and never for the agent. They
// differ from [Workspace.Grants] only while an earlier version's work is still to be taken in.
func (w *Workspace) PrepareGrants() (read, write []string) {
	read, write = w.Grants()
	found, _, _ := w.pendingLegacy()
	return remember(read, found.GitDir, found.Worktree), write
}

// importLegacy takes in the commits and edits that an earlier version left. What it cannot take stays where it is.
func (op *operation) importLegacy() {
	found, pushed, stray := op.pendingLegacy()
	if found.Tip == "" {
		return
	}
	if stray != "" {
		op.warn("An earlier version's worktree is not on its branch, so its edits stay in %s.", stray)
	}
	request, try := op.request(inside.Import), *op
	request.Legacy, try.Script = found, op.Try()
	report := try.run(request)
	if report.Head == "" || len(report.Refusals) > 0 {
		cause := fmt.Sprint(try.Err())
		if len(report.Refusals) > 0 {
			cause = report.Refusals[0].String()
		}
		op.warn("Not all of an earlier version's work could be taken in (%.400s). It stays in %s.",
			cause, cmp.Or(found.Worktree, found.GitDir))
	}
	if report.Head == "" {
		return
	}
	op.takeLFS(report.Head, found.GitDir)
	op.takeLFS(report.Head, op.gitDir())
	inWork := func(id string) bool { return git.IsID(id) && op.Contains(report.Head, id) }
	op.state.Known = remember(op.state.Known, list.Only(append(pushed, op.store.Pushed...), inWork)...)
	if op.Any(op.own()) && report.Head != op.state.Head {
		op.state.ToKeep = remember(op.state.ToKeep, report.Head)
	} else {
		// Which of GitHub's commits it had taken in is unknown, so it may overwrite none.
		op.state.advance(report.Head)
		op.state.saw("")
	}
	if op.persist() != nil {
		return
	}
	done := imported{Tip: found.Tip, Edits: report.Head, Record: op.record()}
	if len(report.Refusals) > 0 {
		done = imported{}
	}
	file := filepath.Join(op.store.Folder, importedName)
	op.Fail(filelock.With(op.Context(), file, func() error {
		all := map[string]imported{}
		_ = readJSON(file, &all) // a damaged list is begun anew
		all[op.spec.Branch] = done
		return writeJSON(file, all)
	}))
}
