package inside

import (
	"os"
	"path/filepath"

	"example.com/gh-wake/internal/git"
)

// Legacy is a branch in an earlier version's clone. Worktree may be empty.
type Legacy struct{ GitDir, Worktree, Tip, Head string }

// importLegacy works in an empty repository, so that no setting or hook of the old clone is read.
func (r *repo) importLegacy(empty git.Script) {
	old := r.Legacy
	if r.Script, r.report.Head = empty, old.Tip; old.Worktree != "" {
		r.Run("update-ref", "--no-deref", "HEAD", old.Head)
		info := filepath.Join(empty.Repo.Dir, "info")
		r.Fail(os.MkdirAll(info, 0o700))
		exclude := readFile(filepath.Join(old.GitDir, "info", "exclude")) + "\n" + ExcludeText(nil)
		r.Fail(os.WriteFile(filepath.Join(info, "exclude"), []byte(exclude), 0o600))
		r.Repo = r.Repo.In(old.Worktree).WithEnv("GIT_WORK_TREE="+old.Worktree).
			With("lfs.storage", r.gitPath("lfs")).WithAll(lfsFilter())
		r.Run("read-tree", old.Head)
		r.report.Head = r.commitEdits(old.Head)
		r.Script = empty
	}
	r.send()
}
