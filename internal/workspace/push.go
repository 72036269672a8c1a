package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
)

const (
	pushAttempts = 3
	maxRefusals  = 50
)

// Guard judges the commits of some work that GitHub does not have yet.
func (w *Workspace) Guard(ctx context.Context, work Work, rules proof.Rules) (proof.Verdict, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s := w.script(ctx)
	verdict := w.guard(s, work.Head, w.tips(s), rules)
	verdict.Refusals = slices.Concat(work.Refusals, verdict.Refusals)
	verdict.Refusals = verdict.Refusals[:min(len(verdict.Refusals), maxRefusals)]
	return verdict, s.Err()
}

func (w *Workspace) guard(s git.Script, head string, tips history.Tips, rules proof.Rules) proof.Verdict {
	if s.Err() != nil {
		return proof.Verdict{}
	}
	copies := w.copies()
	rules.Secrets = rules.Secrets.With(copies.Values...)
	if w.user.hooks != "" {
		rules.Protect = append(slices.Clip(rules.Protect), escapePattern(w.user.hooks))
	}
	verdict, err := proof.Guard(s.Context(), proof.Branch{
		Repo: s.Repo, Head: head, Base: tips.Base, Trusted: tips.All(), Start: cmp.Or(w.state.Seen, w.state.Start),
		Copied: copies.Files, ReadLFS: w.lfs().Read,
		HasCommit: func(path, commit string) bool { return w.hasCommit(s, path, commit) },
	}, rules)
	s.Fail(err)
	return verdict
}

// Push puts collected work on its branch on GitHub, and returns the commit that this then has. It guards what it
// pushes, and is safe to repeat. Its own errors are [*GuardError], [*ConflictError] and [*PushError].
func (w *Workspace) Push(ctx context.Context, launch Launcher, work Work, opts PushOptions) (head string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err := w.mayPush(work); err != nil {
		return "", err
	}
	for attempt := 1; ; attempt++ {
		if err := w.store.Fetch(ctx); err != nil {
			return "", pushError(w.state.Branch, err)
		}
		err = w.pushOnce(w.script(ctx), opts)
		if failure, ok := errors.AsType[*git.Error](err); !ok || !failure.Says("stale info", "cannot lock ref") ||
			attempt == pushAttempts {
			break
		}
	}
	head, s := w.state.Head, w.script(ctx)
	if err == nil {
		w.dropSaves(s, "")
		_ = w.store.Fetch(ctx) // the next one does as well
	}
	// The workspace follows also after a failure, as the agent may be asked to mend what was tried.
	if w.side != checkout && w.tree().At != head && ctx.Err() == nil {
		request := w.request(inside.CheckOut, w.tips(s))
		request.Modules = w.modules(s)
		w.checkOut(s, launch, request)
	}
	if err = cmp.Or(err, w.commit(s)); err != nil {
		return "", err
	}
	return head, nil
}

func (w *Workspace) mayPush(work Work) error {
	branch := w.state.Branch
	switch {
	case branch == "":
		return errors.New("this turn only reads, and has no branch to push")
	case branch == w.Base() || branch == w.store.mirror().Default() || branch == w.store.StateBranch:
		return fmt.Errorf("gh-wake never pushes an agent's work to %s; move the work to a branch of its own", branch)
	case len(w.tree().Refusals) > 0:
		return &GuardError{proof.Verdict{Refusals: w.tree().Refusals}}
	}
	return w.isCollected(work)
}

// isCollected lets an earlier head through, which a repeat has after the first try rewrote the commits.
func (w *Workspace) isCollected(work Work) error {
	if work.Head != w.state.Head && !slices.Contains(w.state.Former, work.Head) {
		return errors.New("that work was not collected from this workspace; collect it first")
	}
	return nil
}

func (w *Workspace) pushOnce(s git.Script, opts PushOptions) error {
	tips := w.tips(s)
	aligned := w.align(s, w.position(), tips)
	verdict := w.guard(s, aligned.Head, tips, opts.Rules)
	switch {
	case s.Err() != nil:
		return s.Err()
	case aligned.Conflict != nil:
		return &ConflictError{w.state.Branch, aligned.Conflict.Error()}
	case aligned.Head != tips.Branch && !s.Any(git.Since(aligned.Head, tips.Base)):
		return cmp.Or(s.Err(), fmt.Errorf("the work has no commit that %s lacks; commit the change first", w.Base()))
	}
	w.state.advance(aligned.Head)
	if w.state.saw(tips.Branch); !verdict.Clean() {
		return cmp.Or(w.commit(s), error(&GuardError{verdict}))
	}
	// The result is stored before it is pushed, so that a repeat signs nothing twice.
	w.state.advance(w.rewrite(s, tips, opts.Disarm, w.user.signs))
	if w.state.Sent = true; w.user.signs {
		w.state.Signed = w.state.Head
	}
	if w.commit(s) != nil || w.state.Head == tips.Branch {
		return s.Err()
	}
	ref := mirror.Heads + w.state.Branch
	if err := w.send(s, w.state.Head, tips, "--force-with-lease="+ref+":"+tips.Branch,
		w.state.Head+":"+ref); err != nil {
		return pushError(w.state.Branch, err)
	}
	w.state.saw(w.state.Head)
	return w.commit(s)
}

// send uploads the LFS files of some work, and then pushes.
func (w *Workspace) send(s git.Script, head string, tips history.Tips, args ...string) error {
	try := s.Try()
	w.lfs().Upload(try, git.Since(head, tips.All()...))
	try.Run(slices.Concat(pushCommand, []string{w.store.Remote}, args)...)
	return try.Err()
}

var pushCommand = []string{"push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}

// rewrite disarms the new commits' messages and signs them, and touches no commit that needs neither.
func (w *Workspace) rewrite(s git.Script, tips history.Tips, disarm func(string) string, sign bool) string {
	signer := s.Repo
	for _, setting := range w.user.signing {
		signer = signer.With(setting[0], setting[1])
	}
	try := s.On(signer).Try()
	fresh := git.Since(w.state.Head, append(tips.All(), w.state.Signed)...)
	head := history.Rewrite(try, fresh, func(commit *git.Commit) bool {
		message := commit.Message
		if disarm != nil {
			commit.Message = disarm(message)
		}
		// A confined agent has no key, so a signature of its own is worth nothing.
		needed := sign && (!commit.Signed || w.side == confined)
		if commit.Signed = sign; sign {
			commit.Committer = w.user.person(commit.Committer.Date)
		}
		return needed || commit.Message != message
	})
	if err := try.Err(); sign && err != nil && s.Err() == nil {
		s.Fail(&PushError{Reason: Unsigned, Fault: FaultSetup, Ref: w.state.Branch, cause: err,
			Detail: "it could not be signed: " + err.Error(), cure: "unlock the signing key for the bridge"})
	}
	s.Fail(try.Err())
	return head
}
