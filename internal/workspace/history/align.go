// Package history moves and rewrites an agent's commits, in a bare repository that gh-wake
// owns. It needs no working tree, and never changes a commit that is on GitHub.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"example.com/gh-wake/internal/git"
)

// Position is some work, and what GitHub had when it was made.
type Position struct {
	Head  string   `json:"head"`
	Start string   `json:"start,omitempty"` // the commit of another branch on which it began
	Seen  string   `json:"seen,omitempty"`  // its branch on GitHub, when it last took that in
	Known []string `json:"known,omitempty"` // further commits that GitHub once had
}

// Tips are GitHub's commits now. Branch is empty where GitHub has none.
type Tips struct {
	Branch, Base, From string
	Foreign            []string // the heads of the pull requests that the work stands on, or did
}

// All returns them as a list.
func (t Tips) All() []string { return append([]string{t.Branch}, t.Others()...) }

// Others are all but that of the work's own branch.
func (t Tips) Others() []string { return append([]string{t.Base, t.From}, t.Foreign...) }

// Beyond returns the range of a head's commits that neither the tips nor some further commits have.
func (t Tips) Beyond(head string, further ...string) git.Range {
	return git.Since(head, append(t.All(), further...)...)
}

// Target is the commit on which new work stands.
func (t Tips) Target() string { return cmp.Or(t.Branch, t.From) }

// Own returns the range of the commits that GitHub never had.
func (p Position) Own(tips Tips) git.Range {
	return tips.Beyond(p.Head, append([]string{p.Start, p.Seen}, p.Known...)...)
}

// Aligned is work that has taken in GitHub's changes.
type Aligned struct {
	Head    string
	Removed bool // it had commits that GitHub no longer has, and has them no more
	// Conflict is why the work does not fit. Head is then GitHub's commit.
	Conflict error
}

// Align gives work the commits that were pushed meanwhile, and takes out those that were removed.
func Align(s git.Script, p Position, tips Tips) Aligned {
	own := p.Own(tips)
	hasRemoved := func(head string) bool {
		return len(s.List(tips.Beyond(head))) > len(s.List(git.Since(head, own.Not...)))
	}
	if p.Head == tips.Target() {
		return Aligned{Head: p.Head}
	}
	result := Aligned{Head: tips.Target(), Removed: hasRemoved(p.Head)}
	moved, hasTip := tips.Branch != p.Seen, s.Contains(p.Head, tips.Branch)
	switch {
	case !s.Any(own):
	case moved && p.Seen != "" && !s.Contains(p.Head, p.Seen) && (!hasTip || s.Contains(p.Seen, tips.Branch)):
		// Copies of pushed commits cannot be told from new work, and a person may have removed just those.
		result.Conflict = errors.New("the work has rewritten commits that were pushed")
	case !result.Removed && (!moved || hasTip || tips.Branch == ""):
		result.Head = p.Head
	default:
		head, conflict := Replay(s, own, tips.Target(), tips)
		if conflict != nil {
			result.Conflict = conflict
		} else if hasRemoved(head) {
			result.Conflict = errors.New("the work has merged commits that were removed")
		} else {
			result.Head = head
		}
	}
	return result
}

// Replay makes a range's changes again on another commit, and leaves out those that it has already.
func Replay(s git.Script, r git.Range, onto string, tips Tips) (head string, conflict error) {
	head = onto
	for _, commit := range s.Commits(r, "--first-parent") {
		merged, echo := mergedIn(s, commit, r, head, tips)
		if echo {
			continue
		}
		patch := Diff(s, commit.FirstParent(), commit.ID)
		tree, ok := Apply(s, head, patch)
		if !ok {
			return "", fmt.Errorf("commit %.10s conflicts with it", commit.ID)
		}
		if patch != "" && len(merged) == 0 && tree == s.Run("rev-parse", head+"^{tree}") {
			continue
		}
		commit.Tree, commit.Parents, commit.Signed = tree, append([]string{head}, merged...), false
		head = s.WriteCommit(commit)
	}
	return head, nil
}

// mergedIn returns the further parents that a replayed merge needs. An echo is a merge
// of the branch's own earlier state, which the new footing replaces.
func mergedIn(s git.Script, commit git.Commit, r git.Range, head string, tips Tips) (parents []string, echo bool) {
	for _, parent := range commit.Parents[min(1, len(commit.Parents)):] {
		if !s.Any(git.Since(parent, r.Not...)) && s.Any(git.Since(parent, tips.Others()...)) {
			return nil, true
		}
		if !s.Contains(head, parent) {
			parents = append(parents, parent)
		}
	}
	return parents, false
}

// Diff returns a patch that [Apply] takes.
func Diff(s git.Script, from, to string) string {
	return s.Feed("", "diff-tree", "-p", "--binary", "--full-index", "--no-renames",
		"--ignore-submodules=none", from, to, "--")
}

// Apply returns a commit's tree with a patch applied, by a three-way merge where that is needed.
func Apply(s git.Script, commit, patch string) (tree string, ok bool) {
	try := s.On(withoutMergeDrivers(s.Repo)).Try()
	tree = try.EditTree(commit, func(index git.Script) {
		if patch == "" {
			return
		}
		merge := index.Try()
		merge.Feed(patch, "apply", "--cached", "--3way", "--whitespace=nowarn")
		if git.Said(merge.Err(), "cannot be used together") {
			index.Feed(patch, "apply", "--cached", "--whitespace=nowarn") // git 2.31
		} else {
			index.Fail(merge.Err())
		}
	})
	return tree, try.Err() == nil
}

// withoutMergeDrivers keeps a change's own .gitattributes from choosing one of the user's merge programs.
func withoutMergeDrivers(repo git.Repo) git.Repo {
	return repo.WithEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
}

// Rewrite stores each commit of a range again that edit changes, and all that follow it.
// The same range and edit give the same commits, unless they are signed.
func Rewrite(s git.Script, r git.Range, edit func(*git.Commit) (changed bool)) string {
	now := map[string]string{}
	for _, commit := range s.Commits(r) {
		moved := false
		for i, parent := range commit.Parents {
			if id, ok := now[parent]; ok {
				commit.Parents[i], moved = id, true
			}
		}
		if edit(&commit) || moved {
			now[commit.ID] = s.WriteCommit(commit)
		}
	}
	return cmp.Or(now[r.Head], r.Head)
}
