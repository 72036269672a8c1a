package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/mirror"
)

// tips reads the mirror, and chooses the branch's name anew if GitHub can no longer have it.
func (w *Workspace) tips(s git.Script) history.Tips {
	branches, from := w.inMirror(s).Refs(mirror.Heads), cmp.Or(w.spec.From, w.Base())
	if branches[w.Base()] == "" {
		s.Fail(w.store.noBranch(w.spec.Base))
	} else if branches[from] == "" && w.state.Head == "" {
		s.Fail(w.store.noBranch(from))
	}
	if w.spec.Branch != "" {
		w.state.Branch = usableName(cmp.Or(w.state.Branch, w.spec.Branch), branches, w.store.StateBranch)
	}
	return history.Tips{
		Branch: branches[w.state.Branch], Base: branches[w.Base()], From: cmp.Or(branches[from], branches[w.Base()]),
	}
}

// usableName avoids a name that git cannot have beside another: wake/issue-2 beside wake, or wake/issue-2/x.
func usableName(name string, branches map[string]string, stateBranch string) string {
	clashes := func(name string) bool {
		nested := func(other string) bool {
			return strings.HasPrefix(name, other+"/") || strings.HasPrefix(other, name+"/")
		}
		for other := range branches {
			if nested(other) {
				return true
			}
		}
		return nested(stateBranch)
	}
	flat := strings.ReplaceAll(name, "/", "-")
	for n := 1; clashes(name); n++ {
		if name = flat; n > 1 {
			name = fmt.Sprintf("%s-v%d", flat, n)
		}
	}
	return name
}

// position is the work, with every commit that its branch is known to have had on GitHub.
func (w *Workspace) position() history.Position {
	position := w.state.Position
	if w.state.Branch != "" {
		position.Known = slices.Concat(position.Known, w.store.mirror().FormerTips(w.state.Branch))
	}
	return position
}
