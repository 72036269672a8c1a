package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/wake/list"
	"github.com/bmatcuk/doublestar/v4"
)

// Objects returns the repository that has the work's commits and GitHub's. No agent can write to it.
func (w *Workspace) Objects(ctx context.Context) git.Script { return w.script(ctx) }

// NewestBase fetches, and returns the base's commit.
func (w *Workspace) NewestBase(ctx context.Context) (string, error) {
	if err := w.store.Fetch(ctx); err != nil {
		return "", err
	}
	ref, err := w.store.Ref(ctx, w.Base())
	s := w.store.Mirror().Script(ctx)
	return s.Resolve(ref), cmp.Or(err, s.Err())
}

// Clean is a checkout that has nothing of an agent's but a commit.
type Clean struct {
	Dir    string // it must be empty, and its parent nobody else's
	Commit string
	Copy   []string // as for [Workspace.Copy]
}

// CheckOutClean makes such a checkout, with its submodules and LFS files. Its launcher needs
// what [Workspace.Grants] lets read, and the checkout's folder.
func (w *Workspace) CheckOutClean(ctx context.Context, launch Launcher, clean Clean) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	// The step is that of any workspace, on one that is made for it and then forgotten.
	scratch := &Workspace{
		store: w.store, spec: Spec{Base: w.spec.Base, Checkout: w.spec.Checkout}, side: unconfined,
		folder: w.folder, dir: clean.Dir, user: user{Identity: w.user.Identity},
	}
	if scratch.state.Head = clean.Commit; launch != nil {
		scratch.side = confined
	}
	op := scratch.begin(ctx, launch)
	request := op.request(inside.CheckOut)
	request.To, request.Force, request.Modules, request.LFS = clean.Commit, true, op.fetchModules(), op.fetchLFS()
	if op.run(request); op.Err() != nil {
		return op.Err()
	}
	return scratch.Copy(clean.Copy)
}

// SameFiles reports whether two commits have one tree.
func (w *Workspace) SameFiles(ctx context.Context, a, b string) bool {
	s := w.script(ctx)
	return a == b || len(s.Changes(a, b)) == 0 && s.Err() == nil
}

// agentsFiles are those that a harness loads as instructions or settings.
var agentsFiles = []string{
	"**/{agents,agents.override,claude,claude.local,gemini,soul}.md", "**/{.mcp.json,opencode.json,opencode.jsonc}",
	"**/{.claude,.codex,.gemini,.opencode,.agents,.cursor}{,/**}", "**/{.cursorrules,.env}",
	".github/{copilot-instructions.md,mcp.json,lsp.json}", ".github/{agents,copilot,hooks,instructions,skills}{,/**}",
}

// withBaseInstructions returns a commit on top of a pull request's head that has those files as the base has them,
// so that a change cannot instruct its own reviewer.
func (op *operation) withBaseInstructions(head string) string {
	changes := list.Only(op.Changes(op.tips.Base, head), func(change git.Change) bool {
		return slices.ContainsFunc(agentsFiles, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, strings.ToLower(change.Path))
		})
	})
	if len(changes) == 0 {
		return head
	}
	op.note("The instructions and settings for agents in this folder are the base's. " +
		"What the change does to them shows in its diff.")
	by := op.user.person("")
	return op.WriteCommit(git.Commit{
		Tree: op.Revert(head, changes), Parents: []string{head}, Author: by, Committer: by,
		Message: "Keep the base's instructions for the review\n",
	})
}
