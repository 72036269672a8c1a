package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/wake/model"
)

// pick is the own diff of some work that does not fit on its footing, and that its agent is to make fit.
type pick struct {
	Commit    string   `json:"commit"`
	Onto      string   `json:"onto"`
	Marked    string   `json:"marked"` // the result, with its conflict markers
	Conflicts []string `json:"conflicts"`
}

func (op *operation) merger() history.Merger {
	return history.Merger{Script: op.Script, By: op.user.person("")}
}

func (op *operation) ownOf(head string) history.Own {
	return history.Own{Head: head, Base: op.tips.Base, Foreign: op.tips.Foreign}
}

// footing merges the base with what the work stands on.
func (op *operation) footing() (commit string, conflicts []string) {
	for _, tip := range op.spec.Footing.On {
		if op.Resolve(tip.Head) == "" {
			op.Fail(fmt.Errorf("%s, which it stands on, has changed meanwhile", tip.Pull))
		}
	}
	return op.merger().Footing(op.tips.Base, op.spec.Footing.Heads())
}

// standsRight reports whether a head has all that it must stand on, and nothing of what it no longer does.
func (op *operation) standsRight(head, footing string) bool {
	needed := op.spec.Footing.Heads()
	if op.spec.Footing.Fresh {
		needed = append(needed, op.tips.Base)
	}
	return !slices.ContainsFunc(needed, func(commit string) bool { return !op.Contains(head, commit) }) &&
		!op.merger().HoldsStale(op.ownOf(head), footing)
}

// findFooting makes the commit on which a turn's work must stand the one from which a new branch starts.
func (op *operation) findFooting() {
	if op.state.Footing = ""; op.spec.Footing.IsZero() {
		return
	}
	footing, conflicts := op.footing()
	if len(conflicts) > 0 {
		op.Fail(fmt.Errorf("what it stands on conflicts in %s, and must be mended first",
			model.DescribePaths(conflicts)))
	}
	op.state.Footing, op.tips.From = footing, footing
}

// moveOntoFooting rebases the work if it does not stand where it must. What conflicts is left to the agent.
func (op *operation) moveOntoFooting() {
	footing, head := op.state.Footing, op.state.Head
	if op.state.Pick = nil; footing == "" || op.standsRight(head, footing) {
		return
	}
	m, own := op.merger(), op.ownOf(head)
	onto := cmp.Or(model.NameAll(model.PullsOf(op.spec.Footing.On)), "the newest "+op.Base())
	moved, conflicts := m.Rebase(footing, own, false)
	if len(conflicts) > 0 {
		op.state.Pick = &pick{m.Squash(own), footing, moved, conflicts}
		moved = footing
		how := "keeping what both sides do"
		if without := op.spec.Footing.Without; len(without) > 0 {
			how = "leaving out the lines of " + model.NameAll(without) + " that the work's side still shows"
		}
		op.note("The work must stand on %s, and conflicts with that in %s. The branch is on top of that now, with a "+
			"cherry-pick of the whole work under way. Resolve its conflicts, %s, and commit.",
			onto, model.DescribePaths(conflicts), how)
	} else if moved != footing {
		op.note("The work must stand on %s, and has been rebased on that.", onto)
	}
	op.state.advance(moved)
	op.state.Start = footing
}

// dropUntouchedPick takes back a conflict that the agent has not begun on. The next turn sets it up anew.
func (op *operation) dropUntouchedPick() {
	p, head := op.state.Pick, op.state.Head
	if p == nil || op.Resolve(head+"^") != p.Onto ||
		op.Run("log", "-1", "--format=%s", head) != inside.EditsSubject {
		return
	}
	for _, change := range op.Changes(p.Marked, head) {
		if !slices.Contains(p.Conflicts, change.Path) {
			return
		}
	}
	unmarked := func(name string) bool {
		return !strings.Contains(op.Try().Run("cat-file", "blob", head+":"+name), "<<<<<<<")
	}
	if !slices.ContainsFunc(p.Conflicts, unmarked) {
		op.state.advance(p.Onto)
	}
}

// Rebased is a pull request's head as it must be to stand on the spec's footing.
type Rebased struct {
	Head string // empty if it may stay
	From string // the commit after which its own begin
	Base string
	// Conflicts are the paths in which it does not fit. With Below, it is the footing itself that has them.
	Conflicts []string
	Below     bool
}

// Rebase works that head out, and pushes nothing. With linear, it leaves no merge commit.
func (w *Workspace) Rebase(ctx context.Context, head string, linear bool) (Rebased, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	op := w.begin(ctx, nil)
	footing, conflicts := op.footing()
	result := Rebased{From: footing, Base: op.tips.Base, Conflicts: conflicts, Below: len(conflicts) > 0}
	own := op.ownOf(head)
	if result.Below || op.standsRight(head, footing) &&
		(!linear || len(op.List(git.Since(head, footing), "--merges")) == 0) {
		return result, op.Err()
	}
	m := op.merger()
	m.Repo = m.Repo.WithAll(op.user.signing)
	footing = op.signed(m.Script, op.ownOf(footing).Range())
	if result.Head, result.Conflicts = m.Rebase(footing, own, op.user.signs); len(result.Conflicts) > 0 {
		result.Head = ""
	} else if result.Head == footing {
		empty := m.Commit(footing+"^{tree}", "Keep this pull request, whose changes are all there already", footing)
		result.Head = op.signed(m.Script, git.Since(empty, footing))
	}
	result.From = footing
	return result, op.Err()
}

// signed returns a range's head, after its commits were signed if the user's git signs.
func (op *operation) signed(s git.Script, commits git.Range) string {
	if !op.user.signs {
		return commits.Head
	}
	return history.Rewrite(s, commits, func(commit *git.Commit) bool {
		commit.Signed = true
		return true
	})
}

// HeadOf returns where a branch was at the last fetch.
func (w *Workspace) HeadOf(ctx context.Context, branch string) string {
	return w.store.inMirror(ctx).Resolve(mirror.Heads + branch)
}

// Has reports whether a commit is there, or can be fetched although no branch has it any more.
func (w *Workspace) Has(ctx context.Context, commit string) bool {
	s := w.script(ctx)
	return git.IsID(commit) && (s.Resolve(commit) != "" ||
		s.Works("fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", w.store.Remote, commit))
}

// PushRebased replaces a branch's head, unless somebody has pushed to it meanwhile.
func (w *Workspace) PushRebased(ctx context.Context, branch, old, head string) error {
	if w.isReserved(branch) {
		return fmt.Errorf("gh-wake never rebases %s", branch)
	}
	s, ref := w.script(ctx), mirror.Heads+branch
	s.Run(w.store.pushArgs("--force-with-lease="+ref+":"+old, head+":"+ref)...)
	return pushError(branch, s.Err())
}

// PushTrain puts the train's commit where a person can fetch it.
func (w *Workspace) PushTrain(ctx context.Context, head string) error {
	if w.store.inMirror(ctx).Resolve(model.TrainRef) == head {
		return nil
	}
	s := w.script(ctx)
	s.Run(w.store.pushArgs("+" + head + ":" + model.TrainRef)...)
	return pushError(model.TrainRef, s.Err())
}
