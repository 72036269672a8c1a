package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/wake"
)

// Worktree is the checkout of one turn.
type Worktree struct {
	Repo  wake.Repo `json:"repo"`
	Dir   string    `json:"dir"`
	Base  string    `json:"base"`           // the ref of the branch that its work goes to
	Start string    `json:"start"`          // its commit when the turn began
	Safe  string    `json:"safe,omitempty"` // a commit of it that was seen to be pushed
}

func (w Worktree) baseBranch() string { return strings.TrimPrefix(w.Base, remoteRefs) }

// prepare returns a worktree for a turn: the one its branch already has, or a new one.
func (c clone) prepare(ctx context.Context, turn wake.Turn) (tree Worktree, err error) {
	tree.Repo = c.repo
	err = c.locked(ctx, func() error {
		if err := c.update(ctx); err != nil {
			return err
		}
		if tree.Base, err = c.remoteRef(ctx, turn.Base); err != nil {
			return err
		}
		from, err := c.remoteRef(ctx, cmp.Or(turn.From, tree.baseBranch()))
		if err != nil {
			return err
		}
		if _, err := c.run(ctx, "worktree", "prune"); err != nil {
			return err
		}
		if turn.Branch == "" {
			tree.Dir = filepath.Join(c.folder, "worktrees", fileName(fmt.Sprintf("%s-%d-%s", turn.Entry.Kind, turn.Entry.Item.Number, turn.Pulse.ID)))
			_, err = c.run(ctx, "worktree", "add", "--quiet", "--detach", tree.Dir, from)
		} else {
			tree.Dir, err = c.checkOut(ctx, turn.Branch, from)
		}
		if err == nil {
			tree.Start, err = c.in(ctx, tree.Dir, "rev-parse", "HEAD")
		}
		return err
	})
	return tree, err
}

func (c clone) checkOut(ctx context.Context, branch, from string) (string, error) {
	local, pushed := "refs/heads/"+branch, remoteRefs+branch
	if _, err := c.run(ctx, "check-ref-format", local); err != nil || strings.HasPrefix(branch, "-") {
		return "", fmt.Errorf("%q is no usable branch name; rename the branch", branch)
	}
	if c.has(ctx, pushed) {
		from = pushed
	}
	dir := cmp.Or(c.worktreeOf(ctx, local), filepath.Join(c.folder, "worktrees", fileName(branch)))
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		steps := [][]string{
			{"update-ref", local, from, ""},
			// With an upstream of its own name, a bare git push does the right thing.
			{"config", "branch." + branch + ".remote", "origin"}, {"config", "branch." + branch + ".merge", local},
			{"worktree", "add", "--quiet", dir, branch},
		}
		if c.has(ctx, local) {
			steps = steps[1:]
		}
		for _, args := range steps {
			if _, err := c.run(ctx, args...); err != nil {
				return "", err
			}
		}
	}
	// Where this cannot be done, the worktree holds work that the agent must see.
	_, _ = c.in(ctx, dir, "merge", "--quiet", "--ff-only", from)
	return dir, nil
}

// worktreeOf finds where a branch is checked out, which may be where an agent made it.
func (c clone) worktreeOf(ctx context.Context, ref string) string {
	listing, _ := c.run(ctx, "worktree", "list", "--porcelain")
	var dir string
	for line := range strings.SplitSeq(listing, "\n") {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			dir = filepath.FromSlash(path)
		} else if line == "branch "+ref {
			return dir
		}
	}
	return ""
}

// inspect reports whether a turn made a commit, and notes if all are pushed.
func (c clone) inspect(ctx context.Context, tree *Worktree) (committed bool) {
	head, err := c.in(ctx, tree.Dir, "rev-parse", "HEAD")
	if err != nil {
		return false
	}
	if unpushed, err := c.in(ctx, tree.Dir, "rev-list", "-1", head, "--not", "--remotes"); err == nil && unpushed == "" {
		tree.Safe = head
	}
	// Catching up with the base is no commit of the agent's.
	made, err := c.in(ctx, tree.Dir, "rev-list", "-1", head, "--not", tree.Start, tree.Base)
	return err == nil && made != ""
}

// workBranch returns the branch that a worktree is on, unless that is its base.
func (c clone) workBranch(ctx context.Context, tree Worktree) string {
	ref, _ := c.in(ctx, tree.Dir, "symbolic-ref", "--quiet", "HEAD") // it may be on none
	if branch := strings.TrimPrefix(ref, "refs/heads/"); branch != tree.baseBranch() {
		return branch
	}
	return ""
}

// remove deletes a worktree and its local branch, unless that would lose work.
func (c clone) remove(ctx context.Context, tree Worktree) (removed bool) {
	if _, err := os.Stat(tree.Dir); err != nil {
		return true
	}
	if head, _ := c.in(ctx, tree.Dir, "rev-parse", "HEAD"); head == "" || head != tree.Safe {
		return false
	}
	branch, _ := c.in(ctx, tree.Dir, "symbolic-ref", "--quiet", "HEAD")
	return c.locked(ctx, func() error {
		// Without --force, git refuses a worktree with edits or new files.
		if _, err := c.run(ctx, "worktree", "remove", tree.Dir); err != nil || branch == "" {
			return err
		}
		_, err := c.run(ctx, "update-ref", "-d", branch, tree.Safe)
		return err
	}) == nil
}

// fileName escapes text into a name that every file system keeps apart from others.
func fileName(text string) string {
	var name strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b >= 'a' && b <= 'z', b >= '0' && b <= '9', b == '-':
			name.WriteByte(b)
		case b == '/':
			name.WriteByte('_')
		default:
			fmt.Fprintf(&name, "+%02x", b)
		}
	}
	return name.String()
}
