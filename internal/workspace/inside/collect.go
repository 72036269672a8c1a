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

func (r *repo) place() place {
	p := place{tip: r.tip(), head: r.Resolve("HEAD")}
	if name, ok := strings.CutPrefix(strings.TrimSpace(r.read("HEAD")), "ref: refs/heads/"); ok {
		p.branch = name
	}
	p.halfway = r.rebasing() || p.head == "" && p.branch != r.Branch
	p.head = cmp.Or(p.head, p.tip)
	return p
}

func (r *repo) rebasing() bool {
	return r.has("rebase-merge") || r.has("rebase-apply")
}

// own is the range of a commit's ancestors that were made here since the last collection.
func (r *repo) own(commit string, not ...string) git.Range {
	return git.Since(commit, slices.Concat(r.Known, not, []string{"--remotes"})...)
}

func (r *repo) collect() {
	p := r.place()
	r.mendIndex(p.head)
	if r.Resolve("HEAD") == "" {
		r.point(p.head)
	}
	all := r.commitEdits(p.head)
	r.quit()
	switch stray := r.stray(p, all); {
	case p.halfway:
		r.note("A rebase or the like was left half done, and is undone. What it had reached is on the branch %s.",
			r.keep(all))
		r.moveTo(p.tip)
	case p.branch == r.Branch || r.continues(p, stray):
		r.point(all)
	default:
		r.transplant(p, stray)
	}
	r.report.Head, r.report.Pushed = r.Run("rev-parse", "HEAD"), r.lastPush(r.Branch)
	r.noteOtherWork()
}

// stray is the range of what was made away from the item's branch. The agent's push does not make it another's.
func (r *repo) stray(p place, all string) git.Range {
	if p.branch != "" && r.lastPush(p.branch) != "" {
		return r.own(all, p.tip, "--exclude=origin/"+p.branch)
	}
	return r.own(all, p.tip)
}

// continues reports whether work elsewhere can simply become the branch: it loses nothing, and brings nobody else's.
func (r *repo) continues(p place, stray git.Range) bool {
	made := len(r.List(stray))
	return made > 0 && made == len(r.List(git.Since(stray.Head, p.tip, r.Base))) &&
		(r.Contains(stray.Head, p.tip) || r.Contains(r.Base, p.tip))
}

// transplant returns to the item's branch, and brings along what was made elsewhere.
func (r *repo) transplant(p place, stray git.Range) {
	commits := r.List(stray, "--reverse", "--topo-order", "--no-merges")
	if len(commits) == 0 {
		r.moveTo(p.tip)
		return
	}
	kept := r.keep(stray.Head)
	r.moveTo(p.tip)
	where := cmp.Or(p.branch, "no branch")
	if !r.Works(append([]string{"cherry-pick", "--keep-redundant-commits", "--allow-empty-message"}, commits...)...) {
		r.quit()
		r.moveTo(p.tip)
		r.note("Work was left on %s, and conflicts with %s. It is on the branch %s.", where, r.Branch, kept)
		return
	}
	r.Run("update-ref", "-d", "refs/heads/"+kept)
	if p.branch != "" && !strings.HasPrefix(p.branch, KeptPrefix) {
		r.Run("update-ref", "-d", "refs/heads/"+p.branch)
	}
	r.note("Work was left on %s, and is now on %s.", where, r.Branch)
}

// quit forgets an operation that is under way. Git itself first moves its automatic stash to the real one.
func (r *repo) quit() {
	if r.rebasing() {
		r.Works("rebase", "--quit")
	}
	if r.has("MERGE_AUTOSTASH") {
		r.Works("merge", "--quit")
	}
	r.remove(unfinished...)
}

func (r *repo) lastPush(branch string) string {
	pushes := git.ReflogTips(r.read("logs/refs/remotes/origin/"+branch), "update by push")
	if len(pushes) == 0 || r.Confined {
		return ""
	}
	return pushes[len(pushes)-1]
}

func (r *repo) peek() {
	p := r.place()
	if r.report.Head = p.tip; p.halfway {
		r.note("A rebase is under way, so this is about %s as it was before that.", r.Branch)
		return
	}
	dir, err := os.MkdirTemp("", "wake-index-")
	if r.Fail(err); err != nil {
		return
	}
	index, plain := filepath.Join(dir, "index"), r.Repo
	r.Repo = plain.WithEnv("GIT_INDEX_FILE=" + index)
	defer func() { r.Repo, _ = plain, os.RemoveAll(dir) }()
	if info, err := os.Lstat(r.gitPath("index")); err == nil {
		// Git tells by the index's own time which files it must read again.
		r.Fail(os.WriteFile(index, []byte(r.read("index")), 0o600))
		r.Fail(os.Chtimes(index, info.ModTime(), info.ModTime()))
	} else {
		r.Run("read-tree", p.head)
	}
	if all := r.commitEdits(p.head); p.branch == r.Branch || r.Any(r.stray(p, all)) {
		r.report.Head = all
	}
}

// Uncommitted is the note on a user's checkout that has such edits.
const Uncommitted = "The checkout has edits that are not committed, which are left out."

func (r *repo) export() {
	if r.report.Head = r.Run("rev-parse", "--verify", "HEAD^{commit}"); r.Run("status", "--porcelain") != "" {
		r.note(Uncommitted)
	}
	log := r.Try().Run("reflog", "show", "--format=- %H %gs", "refs/remotes/origin/"+r.Branch, "--")
	if pushes := git.ReflogTips(log, "update by push"); len(pushes) > 0 {
		r.report.Pushed = pushes[0]
	}
}
