package turn

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/secrets"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

const listedCommits = 50

// changes are the commits of one workspace, on their way through the guard to GitHub.
type changes struct {
	space commitStore
	box   *confine.Box // nil if the workspace is not confined
	rules proof.Rules

	mu   sync.Mutex // a verb may still be looking when the harness ends
	last *guarded   // what collect last found; nil once the agent has run again
}

// guarded is work with the guard's verdict on it.
type guarded struct {
	workspace.Work
	Verdict proof.Verdict
}

// newChanges sets the guard's rules. It also looks for the secrets that the agent is given.
func (r *Runner) newChanges(
	space commitStore, sub config.Subscription, settings model.Config, allowed []model.Content,
) *changes {
	scanner := Scanner(r.engine).With(r.homeOf(sub).Secrets()...)
	return &changes{space: space, rules: proof.Rules{Secrets: scanner, Protect: settings.Protect, Allowed: allowed}}
}

// No token of GitHub's is shorter, and a short value would be found in honest text.
const leastTokenBytes = 20

// Scanner returns a scanner for secrets that also knows an engine's tokens.
func Scanner(e *engine.Engine) *secrets.Scanner {
	return secrets.New(slices.DeleteFunc(e.KnownSecrets(), func(token string) bool {
		return len(token) < leastTokenBytes
	})...)
}

// redact hides all that the guard would refuse in a file, also the values of the copied files.
func (c *changes) redact(text string) string {
	return c.rules.Secrets.With(c.space.CopiedSecrets()...).Redact(text)
}

func (c *changes) launcher() workspace.Launcher {
	if c.box == nil {
		return nil
	}
	return c.box.Command
}

// collect takes the work out of the workspace, once the agent has ended, and guards it.
func (c *changes) collect(ctx context.Context) (guarded, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != nil {
		return *c.last, nil
	}
	work, err := c.space.Collect(ctx, c.launcher())
	if err != nil {
		return guarded{}, err
	}
	found, err := c.guard(ctx, work)
	if err == nil {
		c.last = &found
	}
	return found, err
}

// peek guards the work as it is while the agent runs.
func (c *changes) peek(ctx context.Context) (guarded, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work, err := c.space.Peek(ctx, c.launcher())
	if err != nil {
		return guarded{}, err
	}
	return c.guard(ctx, work)
}

func (c *changes) guard(ctx context.Context, work workspace.Work) (guarded, error) {
	verdict, err := c.space.Guard(ctx, work, c.rules)
	return guarded{work, verdict}, err
}

// forget makes the next collect look at the workspace again.
func (c *changes) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last = nil
}

func (c *changes) pushOptions() workspace.PushOptions {
	return workspace.PushOptions{Rules: c.rules, Disarm: markdown.DisarmCommit}
}

// submission completes what the agent said of its work. It has no head until that is pushed.
func (c *changes) submission(ctx context.Context, work guarded, words model.Submission) model.Submission {
	words.Branch, words.Base, words.Size, words.Template = c.space.Branch(), work.Base, work.Size, c.space.Template(ctx)
	words.On, words.From = work.On, work.From
	words.Unconfined = c.box == nil
	if !words.Declared {
		listed := list.Head(work.Subjects, listedCommits)
		words.Title, words.Body = "", c.redact("- "+strings.Join(listed, "\n- "))
	}
	return words
}

// push puts clean work on its branch, unless it is there, and returns what asks for its pull request.
func (c *changes) push(ctx context.Context, work guarded, words model.Submission) (_ *model.Submission, err error) {
	submission := c.submission(ctx, work, words)
	if work.OwnBranch != "" {
		submission.Branch, submission.Head = work.OwnBranch, work.Head
	} else if submission.Head, err = c.space.Push(ctx, c.launcher(), work.Work, c.pushOptions()); err != nil {
		return nil, err
	}
	return &submission, nil
}

// bind lets a proof stand for the commit that was pushed, if signing and disarming have changed none of its files.
func (c *changes) bind(ctx context.Context, proof *model.ProofResult, pushed string) {
	if proof != nil && c.space.SameFiles(ctx, proof.Head, pushed) {
		proof.Head = pushed
	}
}

// save keeps work that is not pushed where another machine can go on with it, and says what it is.
func (c *changes) save(ctx context.Context, work guarded) (*model.Leftovers, error) {
	leftovers := &model.Leftovers{Branch: c.space.Branch(), Refused: work.refusals()}
	if !work.unpushed() {
		return leftovers, nil
	}
	for _, subject := range slices.Backward(work.Subjects) {
		leftovers.Commits = append(leftovers.Commits, c.redact(subject))
	}
	var err error
	leftovers.Saved, err = c.space.Save(ctx, work.Work, work.Verdict, c.pushOptions())
	return leftovers, err
}

func (c *changes) protected(
	ctx context.Context, work guarded, words model.Submission, patchRef string,
) *model.ProtectedChange {
	return &model.ProtectedChange{
		Contents: work.Verdict.Protected, Patch: work.Verdict.Patch, PatchRef: patchRef,
		Submission: c.submission(ctx, work, words),
	}
}

func (g guarded) unpushed() bool { return g.Ahead && !g.Pushed && g.OwnBranch == "" }

func (g guarded) refused() bool { return len(g.Verdict.Refusals) > 0 }

func (g guarded) refusals() []string { return list.Map(g.Verdict.Refusals, proof.Refusal.String) }

var errNothingToSubmit = errors.New(
	"there is no change and no answer to submit; commit your work, or give your answer with --body",
)
