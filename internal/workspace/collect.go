package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/lfs"
)

// Collect commits the edits that the agent left, and takes its commits out. It is safe to repeat.
// No process of the turn may be running.
func (w *Workspace) Collect(ctx context.Context, launch Launcher) (Work, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.side != confined && w.spec.Branch != "" {
		// The agent may have pushed. Without the network its commits are still taken out.
		_ = w.store.Fetch(ctx)
	}
	op := w.begin(ctx, launch)
	op.collect()
	return op.describe(w.state.Head, w.tree().Refusals), op.persist()
}

// Peek returns what [Workspace.Collect] would, while the agent runs. It changes none of its refs or files.
func (w *Workspace) Peek(ctx context.Context, launch Launcher) (Work, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	op := w.begin(ctx, launch)
	var report inside.Report
	if w.spec.Branch != "" && w.side != checkout && !w.tree().CheckingOut {
		report = op.takeOut(inside.Peek, w.gitDir())
	}
	w.peeked = report.Published
	return op.describe(cmp.Or(report.Head, w.state.Head), report.Refusals), op.Err()
}

// FromCheckout takes HEAD of the user's own checkout as a workspace's work. The checkout stays as it is.
func (st Store) FromCheckout(ctx context.Context, dir string, spec Spec) (*Workspace, Work, error) {
	user := git.Repo{Dir: dir}.Script(ctx)
	top := user.Run("rev-parse", "--show-toplevel")
	gitDir := user.Run("rev-parse", "--path-format=absolute", "--git-common-dir")
	if user.Resolve("HEAD") == "" {
		return nil, Work{}, fmt.Errorf("%s is in no checkout with a commit; run this where the work is committed", dir)
	}
	spec.Checkout, spec.Confined = top, false
	w, err := st.open(ctx, spec, checkout)
	if err != nil {
		return nil, Work{}, err
	}
	w.dir = top
	op := w.begin(ctx, nil)
	if w.tree().At == "" {
		// Nothing says that the checkout has seen the branch, so nothing on that may be overwritten.
		w.state.Seen, w.state.Start = "", ""
	}
	w.state.TurnStart = op.tips.Branch
	op.adopt(op.takeOut(inside.Export, gitDir))
	work := op.describe(w.state.Head, w.tree().Refusals)
	if err := op.persist(); err != nil {
		return nil, Work{}, errors.Join(err, w.Close())
	}
	return w, work, nil
}

func (w *Workspace) gitDir() string { return filepath.Join(w.dir, ".git") }

func (op *operation) collect() {
	if op.spec.Branch == "" || op.side == checkout {
		return
	}
	if op.Fail(op.makeFolders()); !op.tree().CheckingOut {
		op.adopt(op.takeOut(inside.Collect, op.gitDir()))
		op.dropUntouchedPick()
	}
}

// takeOut does a step that sends commits, and also copies their LFS files.
func (op *operation) takeOut(step inside.Step, gitDir string) inside.Report {
	report := op.run(op.request(step))
	op.tell(report)
	op.takeLFS(report.Head, gitDir)
	return report
}

// adopt makes a repository's commit the head. The head may have moved on since that
// repository last had it: by a turn on the other side, or by being rewritten for GitHub.
func (op *operation) adopt(report inside.Report) {
	tree, head, got := op.tree(), op.state.Head, report.Head
	tree.Refusals, tree.Published = report.Refusals, report.Published
	if got == "" || op.Err() != nil {
		return
	}
	if op.side != confined && git.IsID(report.Pushed) && report.Pushed != tree.Pushed {
		tree.Pushed = report.Pushed
		op.state.saw(report.Pushed)
	}
	at := tree.At
	if tree.At = got; at == "" {
		tree.Branch = op.state.Branch
	}
	switch {
	case got == at:
	case at == "" || head == at || op.Contains(got, head):
		op.state.advance(got)
	case op.Contains(got, at):
		made := op.tips.Beyond(got, at)
		if replayed, conflict := history.Replay(op.Script, made, head, op.tips); conflict == nil {
			op.state.advance(replayed)
		} else {
			op.state.ToKeep = remember(op.state.ToKeep, got)
			op.note("The newest commits do not fit on what another turn did meanwhile. "+keptOn, inside.KeptBranch(got))
		}
	case len(op.Changes(at, head)) == 0:
		op.state.advance(got)
	default:
		// It has rewritten its commits without seeing the head, which may be a person's, so none is overwritten.
		if op.Any(op.own()) {
			op.state.ToKeep = remember(op.state.ToKeep, head)
		}
		op.state.advance(got)
		op.state.saw("")
	}
	op.state.Former = remember(op.state.Former, got)
}

const keptOn = "That work is kept on the local branch %s."

// takeLFS copies the files that the new pointers stand for out of a repository.
func (op *operation) takeLFS(head, gitDir string) {
	if head == "" {
		return
	}
	// The folder above is ours, so whatever the agent has put in the place of its own stays inside that.
	above := filepath.Dir(filepath.Dir(gitDir))
	folder, err := hostile.Open(above)
	if op.Fail(err); err != nil {
		return
	}
	defer folder.Close()
	name, _ := filepath.Rel(above, gitDir) // the one is below the other
	name = filepath.ToSlash(name)
	if !folder.IsDir(name + "/lfs/objects") {
		return
	}
	for _, pointer := range lfs.Added(op.Script, op.tips.Beyond(head)) {
		op.Fail(op.lfs().Take(folder, name, pointer))
	}
}
