package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/wake/list"
)

const savedRefs = "refs/wake/saved/"

// Each save has a ref of its own, so two machines never overwrite each other's.
func (w *Workspace) savePrefix() string { return savedRefs + filename.Escape(w.state.Branch) + "/" }

// Save keeps unfinished work on GitHub, where it starts no CI: as commits if the guard finds nothing,
// and else as a patch without what it refused. The ref is empty if GitHub has it all. It is safe to repeat.
func (w *Workspace) Save(
	ctx context.Context, work Work, verdict proof.Verdict, opts PushOptions,
) (ref string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err := w.checkCollected(work); err != nil || w.state.Branch == "" {
		return "", err
	}
	op := w.beginGuarded(ctx, opts)
	if !op.Any(op.own()) {
		return "", op.Err()
	}
	// The caller's verdict may be of an earlier head, or hold what only GitHub refused.
	found := op.guard(w.state.Head)
	if verdict.Clean() && found.Clean() && len(w.tree().Refusals) == 0 {
		w.state.advance(op.rewrite(false))
		ref, err = op.save(w.state.Head, nil)
		// What GitHub does not take as commits, such as a workflow, it may take as a patch.
		if failure, ok := errors.AsType[*PushError](err); !ok || failure.Reason == Denied ||
			failure.Reason == Unreachable {
			return ref, err
		}
	}
	return op.save(op.patch())
}

func (op *operation) save(content string, patch *history.Patch) (ref string, err error) {
	id := history.Save{Position: op.state.Position, Patch: patch}.Write(op.Script, content, op.saver())
	if err := op.persist(); err != nil {
		return "", err
	}
	ref = fmt.Sprintf("%s%.12s", op.savePrefix(), id)
	if err := op.send(content, "+"+id+":"+ref); err != nil {
		return "", pushError(ref, err)
	}
	op.state.Saves = append(slices.DeleteFunc(op.state.Saves, func(old save) bool { return old.Ref == ref }),
		save{Ref: ref, Head: op.state.Head, Partial: patch != nil && len(patch.LeftOut) > 0})
	op.dropSaves(ref)
	return ref, op.persist()
}

// saver is the user at the head's date, so that saving the same work twice gives the same commit.
func (op *operation) saver() git.Person {
	for _, head := range op.Commits(git.Since(op.state.Head), "-1") {
		return op.user.person(head.Committer.Date)
	}
	return op.user.person("")
}

// patch squashes the work into one commit, and takes out of that each file that the guard refuses.
func (op *operation) patch() (string, *history.Patch) {
	own, by, left := op.own(), op.saver(), op.tree().Refusals
	patch := &history.Patch{Parents: op.Boundary(own), Message: op.patchMessage(own)}
	if len(patch.Parents) == 0 {
		patch.Parents = []string{op.tips.Target()}
	}
	squash := git.Commit{Tree: op.state.Head + "^{tree}", Parents: patch.Parents, Message: patch.Message,
		Author: by, Committer: by}
	// The patch holds none of its parents' own commits, so those are not judged.
	judge := func(commit string) []proof.Refusal {
		return slices.DeleteFunc(op.guard(commit).Refusals, func(r proof.Refusal) bool {
			return r.Commit != "" && r.Commit != commit
		})
	}
	content := op.WriteCommit(squash)
	if refusals := judge(content); len(refusals) > 0 {
		refused := map[string]bool{}
		for _, refusal := range refusals {
			refused[refusal.File()], refusal.Commit = true, ""
			left = list.With(left, refusal)
		}
		isRefused := func(change git.Change) bool { return refused[change.Path] }
		squash.Tree = op.Revert(content, list.Only(op.Changes(patch.Parents[0], content), isRefused))
		if content = op.WriteCommit(squash); len(judge(content)) > 0 {
			op.Fail(&GuardError{proof.Verdict{Refusals: list.Head(refusals, maxRefusals)}})
		}
	}
	for _, refusal := range list.Head(left, maxRefusals) {
		text := op.options.Rules.Secrets.Redact(fmt.Sprintf("%q %s", refusal.Path, refusal.Cause))
		patch.LeftOut = append(patch.LeftOut, op.options.Disarm(text))
	}
	return content, patch
}

func (op *operation) patchMessage(own git.Range) string {
	joined := history.JoinMessages(op.Commits(own, "--no-merges", "--max-count=100"))
	message := op.options.Rules.Secrets.Redact(cmp.Or(joined, "Merge"))
	return op.options.Disarm(fmt.Sprintf("%.20000s\n", message))
}

// dropSaves deletes the saves whose work is in the head, which GitHub has just got. One that stays is tried again.
func (op *operation) dropSaves(keep string) {
	done := func(old save) bool { return !old.NotInHead && old.Ref != keep }
	deletions := list.Map(list.Only(op.state.Saves, done), func(old save) string { return ":" + old.Ref })
	if len(deletions) > 0 && op.Works(op.store.pushArgs(deletions...)...) {
		op.state.Saves = slices.DeleteFunc(op.state.Saves, done)
	}
}
