package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/wake/list"
)

const (
	pushAttempts = 3
	maxRefusals  = 50
)

// Guard judges the commits of some work that GitHub does not have yet.
func (w *Workspace) Guard(ctx context.Context, work Work, rules proof.Rules) (proof.Verdict, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	op := w.beginGuarded(ctx, PushOptions{Rules: rules})
	verdict := op.guard(work.Head)
	verdict.Refusals = list.Head(slices.Concat(work.Refusals, verdict.Refusals), maxRefusals)
	return verdict, op.Err()
}

// beginGuarded adds to the caller's rules what only the workspace knows.
func (w *Workspace) beginGuarded(ctx context.Context, options PushOptions) *operation {
	options.Rules.Secrets = options.Rules.Secrets.With(w.CopiedSecrets()...)
	if w.user.hooks != "" {
		options.Rules.Protect = list.With(options.Rules.Protect, globSyntax.ReplaceAllString(w.user.hooks, `\$0`))
	}
	if options.Disarm == nil {
		options.Disarm = func(message string) string { return message }
	}
	op := w.begin(ctx, nil)
	op.options = options
	return op
}

var globSyntax = regexp.MustCompile(`[\\*?\[\]{}]`)

func (op *operation) guard(head string) proof.Verdict {
	if op.Err() != nil {
		return proof.Verdict{}
	}
	verdict, err := proof.Guard(op.Context(), proof.Branch{
		Repo: op.Repo, Head: head, Base: op.tips.Base, Trusted: op.tips.All(),
		Start: cmp.Or(op.state.Seen, op.state.Start), Copied: op.copies().Files,
		ReadLFS: op.lfs().Read, HasCommit: op.hasCommit,
	}, op.options.Rules)
	op.Fail(err)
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
	var op *operation
	for attempt := 1; ; attempt++ {
		if err := w.store.Fetch(ctx); err != nil {
			return "", pushError(w.state.Branch, err)
		}
		op = w.beginGuarded(ctx, opts)
		err = op.pushOnce()
		if !git.Said(err, "stale info", "cannot lock ref") || attempt == pushAttempts {
			break
		}
	}
	head = w.state.Head
	if err == nil {
		op.dropSaves("")
		_ = w.store.Fetch(ctx) // the next one does as well
	}
	// The workspace follows also after a failure, as the agent may be asked to mend what was tried.
	if w.side != checkout && w.tree().At != head && ctx.Err() == nil {
		op = w.begin(ctx, launch)
		request := op.request(inside.CheckOut)
		request.Modules = op.modules()
		op.checkOut(request)
	}
	if err = cmp.Or(err, op.persist()); err != nil {
		return "", err
	}
	return head, nil
}

func (w *Workspace) mayPush(work Work) error {
	branch := w.state.Branch
	switch {
	case branch == "":
		return errors.New("this turn only reads, and has no branch to push")
	case w.isReserved(branch):
		return fmt.Errorf("gh-wake never pushes an agent's work to %s; move the work to a branch of its own", branch)
	case len(w.tree().Refusals) > 0:
		return &GuardError{proof.Verdict{Refusals: w.tree().Refusals}}
	}
	return w.checkCollected(work)
}

// isReserved reports whether a branch is one that is never pushed to from a workspace.
func (w *Workspace) isReserved(branch string) bool {
	return branch == w.Base() || branch == w.store.mirror().Default() || branch == w.store.StateBranch
}

// checkCollected lets an earlier head through, which a repeat has after the first try rewrote the commits.
func (w *Workspace) checkCollected(work Work) error {
	if work.Head != w.state.Head && !slices.Contains(w.state.Former, work.Head) {
		return errors.New("that work was not collected from this workspace; collect it first")
	}
	return nil
}

func (op *operation) pushOnce() error {
	aligned := op.align(op.position())
	verdict := op.guard(aligned.Head)
	switch {
	case op.Err() != nil:
		return op.Err()
	case aligned.Conflict != nil:
		return &ConflictError{op.state.Branch, aligned.Conflict.Error()}
	case aligned.Head != op.tips.Branch && !op.Any(git.Since(aligned.Head, op.tips.Base)):
		return cmp.Or(op.Err(), fmt.Errorf("the work has no commit that %s lacks; commit the change first", op.Base()))
	}
	op.state.advance(aligned.Head)
	if op.state.saw(op.tips.Branch); !verdict.Clean() {
		return cmp.Or(op.persist(), error(&GuardError{verdict}))
	}
	// The result is stored before it is pushed, so that a repeat signs nothing twice.
	op.state.advance(op.rewrite(op.user.signs))
	if op.state.Sent = true; op.user.signs {
		op.state.Signed = op.state.Head
	}
	if op.persist() != nil || op.state.Head == op.tips.Branch {
		return op.Err()
	}
	ref := mirror.Heads + op.state.Branch
	lease := "--force-with-lease=" + ref + ":" + op.tips.Branch
	if err := op.send(op.state.Head, lease, op.state.Head+":"+ref); err != nil {
		return pushError(op.state.Branch, err)
	}
	op.state.saw(op.state.Head)
	return op.persist()
}

// send uploads the LFS files of some work, and then pushes.
func (op *operation) send(head string, args ...string) error {
	try := op.Try()
	op.lfs().Upload(try, op.tips.Beyond(head))
	try.Run(op.store.pushArgs(args...)...)
	return try.Err()
}

// pushArgs returns git's arguments for a push.
func (st Store) pushArgs(args ...string) []string {
	return append([]string{"push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", st.Remote}, args...)
}

// rewrite disarms the new commits' messages and signs them, and touches no commit that needs neither.
func (op *operation) rewrite(sign bool) string {
	try := op.On(op.Repo.WithAll(op.user.signing)).Try()
	tips := op.tips
	if tips.From == op.state.Footing {
		tips.From = "" // its merges were made here
	}
	fresh := tips.Beyond(op.state.Head, op.state.Signed)
	head := history.Rewrite(try, fresh, func(commit *git.Commit) bool {
		message := commit.Message
		commit.Message = op.options.Disarm(message)
		// A confined agent has no key, so a signature of its own is worth nothing.
		needed := sign && (!commit.Signed || op.side == confined)
		if commit.Signed = sign; sign {
			commit.Committer = op.user.person(commit.Committer.Date)
		}
		return needed || commit.Message != message
	})
	if err := try.Err(); sign && err != nil && op.Err() == nil {
		op.Fail(&PushError{Advice{Unsigned, FaultSetup, "unlock the signing key for the bridge"},
			op.state.Branch, "it could not be signed: " + err.Error(), err})
	}
	op.Fail(try.Err())
	return head
}
