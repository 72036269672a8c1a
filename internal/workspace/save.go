package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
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
	if err := w.isCollected(work); err != nil || w.state.Branch == "" {
		return "", err
	}
	s := w.script(ctx)
	tips := w.tips(s)
	if !s.Any(w.position().Own(tips)) {
		return "", s.Err()
	}
	// The caller's verdict may be of an earlier head, or hold what only GitHub refused.
	found := w.guard(s, w.state.Head, tips, opts.Rules)
	if verdict.Clean() && found.Clean() && len(w.tree().Refusals) == 0 {
		w.state.advance(w.rewrite(s, tips, opts.Disarm, false))
		ref, err = w.save(s, tips, w.state.Head, nil)
		// What GitHub does not take as commits, such as a workflow, it may take as a patch.
		if failure, ok := errors.AsType[*PushError](err); !ok || failure.Reason == Denied ||
			failure.Reason == Unreachable {
			return ref, err
		}
	}
	content, patch := w.patch(s, tips, opts)
	return w.save(s, tips, content, patch)
}

func (w *Workspace) save(
	s git.Script, tips history.Tips, content string, patch *history.Patch,
) (ref string, err error) {
	id := history.Save{Position: w.state.Position, Patch: patch}.Write(s, content, w.user.person(w.headDate(s)))
	if err := w.commit(s); err != nil {
		return "", err
	}
	ref = fmt.Sprintf("%s%.12s", w.savePrefix(), id)
	if err := w.send(s, content, tips, "+"+id+":"+ref); err != nil {
		return "", pushError(ref, err)
	}
	w.state.Saves = append(slices.DeleteFunc(w.state.Saves, func(old save) bool { return old.Ref == ref }),
		save{Ref: ref, Head: w.state.Head, Partial: patch != nil && len(patch.LeftOut) > 0})
	w.dropSaves(s, ref)
	return ref, w.commit(s)
}

// headDate dates a save, so that saving the same work twice gives the same commit.
func (w *Workspace) headDate(s git.Script) string {
	for _, head := range s.Commits(git.Since(w.state.Head), "-1") {
		return head.Committer.Date
	}
	return ""
}

// patch squashes the work into one commit, and takes out of that each file that the guard refuses.
func (w *Workspace) patch(s git.Script, tips history.Tips, opts PushOptions) (string, *history.Patch) {
	own, by, left := w.position().Own(tips), w.user.person(w.headDate(s)), w.tree().Refusals
	patch := &history.Patch{Parents: s.Footing(own), Message: w.patchMessage(s, own, opts)}
	if len(patch.Parents) == 0 {
		patch.Parents = []string{tips.Target()}
	}
	squash := git.Commit{Tree: w.state.Head + "^{tree}", Parents: patch.Parents, Message: patch.Message,
		Author: by, Committer: by}
	// The patch holds none of its parents' own commits, so those are not judged.
	judge := func(commit string) (refusals []proof.Refusal) {
		return slices.DeleteFunc(w.guard(s, commit, tips, opts.Rules).Refusals, func(r proof.Refusal) bool {
			return r.Commit != "" && r.Commit != commit
		})
	}
	content := s.WriteCommit(squash)
	if refusals := judge(content); len(refusals) > 0 {
		refused := map[string]bool{}
		for _, refusal := range refusals {
			refused[refusal.File()], refusal.Commit = true, ""
			left = append(slices.Clip(left), refusal)
		}
		passed := func(change git.Change) bool { return !refused[change.Path] }
		squash.Tree = s.Revert(content, slices.DeleteFunc(s.Changes(patch.Parents[0], content), passed))
		if content = s.WriteCommit(squash); len(judge(content)) > 0 {
			s.Fail(&GuardError{proof.Verdict{Refusals: refusals[:min(len(refusals), maxRefusals)]}})
		}
	}
	scanner := opts.Rules.Secrets.With(w.copies().Values...)
	for _, refusal := range left[:min(len(left), maxRefusals)] {
		text := scanner.Redact(fmt.Sprintf("%q %s", refusal.Path, refusal.Cause))
		patch.LeftOut = append(patch.LeftOut, disarmed(opts, text))
	}
	return content, patch
}

func (w *Workspace) patchMessage(s git.Script, own git.Range, opts PushOptions) string {
	var messages []string
	for _, commit := range s.Commits(own, "--no-merges", "--max-count=100") {
		messages = append(messages, strings.TrimSpace(commit.Message))
	}
	message := opts.Rules.Secrets.With(w.copies().Values...).Redact(cmp.Or(strings.Join(messages, "\n\n"), "Merge"))
	return disarmed(opts, fmt.Sprintf("%.20000s\n", message))
}

func disarmed(opts PushOptions, text string) string {
	if opts.Disarm == nil {
		return text
	}
	return opts.Disarm(text)
}

// dropSaves deletes the saves whose work is in the head, which GitHub has just got. One that stays is tried again.
func (w *Workspace) dropSaves(s git.Script, keep string) {
	done := func(old save) bool { return !old.Apart && old.Ref != keep }
	args := slices.Concat(pushCommand, []string{w.store.Remote})
	for _, old := range w.state.Saves {
		if done(old) {
			args = append(args, ":"+old.Ref)
		}
	}
	if slices.ContainsFunc(w.state.Saves, done) && s.Works(args...) {
		w.state.Saves = slices.DeleteFunc(w.state.Saves, done)
	}
}
