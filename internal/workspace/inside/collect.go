package inside

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
)

// unfinished are the files by which git remembers an operation that is under way.
var unfinished = []string{
	"rebase-merge", "rebase-apply", "sequencer", "MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "AUTO_MERGE", "REBASE_HEAD",
	"CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_START", "BISECT_LOG", "BISECT_TERMS", "BISECT_NAMES", "refs/bisect",
}

// place is where a turn has left the repository.
type place struct {
	tip, head string // of the item's branch, and of HEAD
	branch    string // that HEAD is on, if any
	halfway   bool   // in a rebase or on an unborn branch, where the files are no state of the work
}

func (r *repo) place(s git.Script) place {
	p := place{tip: r.tip(s), head: s.Resolve("HEAD")}
	if name, ok := strings.CutPrefix(strings.TrimSpace(readFile(r.gitPath("HEAD"))), "ref: refs/heads/"); ok {
		p.branch = name
	}
	p.halfway = r.rebasing() || p.head == "" && p.branch != r.Branch
	p.head = cmp.Or(p.head, p.tip)
	return p
}

func (r *repo) rebasing() bool {
	return exists(r.gitPath("rebase-merge")) || exists(r.gitPath("rebase-apply"))
}

// own is the range of a commit's ancestors that were made here since the last collection.
func (r *repo) own(commit string, not ...string) git.Range {
	return git.Since(commit, slices.Concat(r.Known, not, []string{"--remotes"})...)
}

func (r *repo) collect(s git.Script) {
	p := r.place(s)
	r.mendIndex(s, p.head)
	if s.Resolve("HEAD") == "" {
		r.point(s, p.head)
	}
	all := r.commitEdits(s, p.head)
	r.quit(s)
	switch stray := r.stray(p, all); {
	case p.halfway:
		r.note("A rebase or the like was left half done, and is undone. What it had reached is on the branch %s.",
			r.keep(s, all))
		r.moveTo(s, p.tip)
	case p.branch == r.Branch || r.continues(s, p, stray):
		r.point(s, all)
	default:
		r.transplant(s, p, stray)
	}
	r.report.Head, r.report.Pushed = s.Run("rev-parse", "HEAD"), r.lastPush(r.Branch)
	r.noteOtherWork(s)
}

// stray is the range of what was made away from the item's branch. The agent's push does not make it another's.
func (r *repo) stray(p place, all string) git.Range {
	if p.branch != "" && r.lastPush(p.branch) != "" {
		return r.own(all, p.tip, "--exclude=origin/"+p.branch)
	}
	return r.own(all, p.tip)
}

// continues reports whether work elsewhere can simply become the branch: it loses nothing, and brings nobody else's.
func (r *repo) continues(s git.Script, p place, stray git.Range) bool {
	made := len(s.List(stray))
	return made > 0 && made == len(s.List(git.Since(stray.Head, p.tip, r.Base))) &&
		(s.Contains(stray.Head, p.tip) || s.Contains(r.Base, p.tip))
}

// transplant returns to the item's branch, and brings along what was made elsewhere.
func (r *repo) transplant(s git.Script, p place, stray git.Range) {
	commits := s.List(stray, "--reverse", "--topo-order", "--no-merges")
	if len(commits) == 0 {
		r.moveTo(s, p.tip)
		return
	}
	kept := r.keep(s, stray.Head)
	r.moveTo(s, p.tip)
	where := cmp.Or(p.branch, "no branch")
	if !s.Works(append([]string{"cherry-pick", "--keep-redundant-commits", "--allow-empty-message"}, commits...)...) {
		r.quit(s)
		r.moveTo(s, p.tip)
		r.note("Work was left on %s, and conflicts with %s. It is on the branch %s.", where, r.Branch, kept)
		return
	}
	s.Run("update-ref", "-d", "refs/heads/"+kept)
	if p.branch != "" && !strings.HasPrefix(p.branch, KeptPrefix) {
		s.Run("update-ref", "-d", "refs/heads/"+p.branch)
	}
	r.note("Work was left on %s, and is now on %s.", where, r.Branch)
}

// quit forgets an operation that is under way. Git itself first moves its automatic stash to the real one.
func (r *repo) quit(s git.Script) {
	if r.rebasing() {
		s.Works("rebase", "--quit")
	}
	if exists(r.gitPath("MERGE_AUTOSTASH")) {
		s.Works("merge", "--quit")
	}
	for _, name := range unfinished {
		s.Fail(os.RemoveAll(r.gitPath(name)))
	}
}

func (r *repo) lastPush(branch string) string {
	pushes := git.ReflogTips(readFile(r.gitPath("logs/refs/remotes/origin/"+branch)), "update by push")
	if len(pushes) == 0 || r.Confined {
		return ""
	}
	return pushes[len(pushes)-1]
}

func (r *repo) peek(s git.Script) {
	p := r.place(s)
	if r.report.Head = p.tip; p.halfway {
		r.note("A rebase is under way, so this is about %s as it was before that.", r.Branch)
		return
	}
	dir, err := os.MkdirTemp("", "wake-index-")
	if s.Fail(err); err != nil {
		return
	}
	defer func() { _ = os.RemoveAll(dir) }()
	index := filepath.Join(dir, "index")
	s = s.On(s.Repo.WithEnv("GIT_INDEX_FILE=" + index))
	if info, err := os.Lstat(r.gitPath("index")); err == nil {
		// Git tells by the index's own time which files it must read again.
		s.Fail(os.WriteFile(index, []byte(readFile(r.gitPath("index"))), 0o600))
		s.Fail(os.Chtimes(index, info.ModTime(), info.ModTime()))
	} else {
		s.Run("read-tree", p.head)
	}
	if all := r.commitEdits(s, p.head); p.branch == r.Branch || s.Any(r.stray(p, all)) {
		r.report.Head = all
	}
}

// Uncommitted is the note on a user's checkout that has such edits.
const Uncommitted = "The checkout has edits that are not committed, which are left out."

func (r *repo) export(s git.Script) {
	if r.report.Head = s.Run("rev-parse", "--verify", "HEAD^{commit}"); s.Run("status", "--porcelain") != "" {
		r.note(Uncommitted)
	}
	log := s.Try().Run("reflog", "show", "--format=- %H %gs", "refs/remotes/origin/"+r.Branch, "--")
	if pushes := git.ReflogTips(log, "update by push"); len(pushes) > 0 {
		r.report.Pushed = pushes[0]
	}
}

// importLegacy works in an empty repository, so that no setting or hook of the old clone is read.
func (r *repo) importLegacy(s git.Script) {
	if r.report.Head = r.Legacy.Tip; r.Legacy.Worktree != "" {
		s.Run("update-ref", "--no-deref", "HEAD", r.Legacy.Head)
		s.Fail(os.MkdirAll(filepath.Join(s.Repo.Dir, "info"), 0o700))
		exclude := readFile(filepath.Join(r.Legacy.GitDir, "info", "exclude")) + "\n" + ExcludeText(nil)
		s.Fail(os.WriteFile(filepath.Join(s.Repo.Dir, "info", "exclude"), []byte(exclude), 0o600))
		tree := s.Repo.In(r.Legacy.Worktree).WithEnv("GIT_WORK_TREE="+r.Legacy.Worktree).
			With("lfs.storage", r.gitPath("lfs"))
		for _, setting := range filter() {
			tree = tree.With(setting[0], setting[1])
		}
		s.On(tree).Run("read-tree", r.Legacy.Head)
		r.report.Head = r.commitEdits(s.On(tree), r.Legacy.Head)
	}
	r.send(s)
}
