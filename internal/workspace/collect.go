package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/lfs"
	"example.com/gh-wake/internal/workspace/ondisk"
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
	s := w.script(ctx)
	tips := w.tips(s)
	notes := w.collect(s, launch, tips).Notes
	work := w.describe(s, w.state.Head, tips)
	work.Notes, work.Refusals = notes, w.tree().Refusals
	return work, w.commit(s)
}

// Peek returns what [Workspace.Collect] would, while the agent runs. It changes none of its refs or files.
func (w *Workspace) Peek(ctx context.Context, launch Launcher) (Work, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s := w.script(ctx)
	tips := w.tips(s)
	var report inside.Report
	if w.spec.Branch != "" && w.side != checkout && !w.tree().Moving {
		report = w.run(s, launch, w.request(inside.Peek, tips))
		w.takeLFS(s, report.Head, tips, w.gitDir())
	}
	work := w.describe(s, cmp.Or(report.Head, w.state.Head), tips)
	work.Notes, work.Refusals, w.peeked = report.Notes, report.Refusals, report.Published
	return work, s.Err()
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
	s := w.script(ctx)
	tips := w.tips(s)
	if w.tree().At == "" {
		// Nothing says that the checkout has seen the branch, so nothing on that may be overwritten.
		w.state.Seen, w.state.Start = "", ""
	}
	w.state.TurnStart = tips.Branch
	report := w.run(s, nil, w.request(inside.Export, tips))
	w.takeLFS(s, report.Head, tips, gitDir)
	notes := append(report.Notes, w.adopt(s, report, tips)...)
	work := w.describe(s, w.state.Head, tips)
	work.Notes, work.Refusals = notes, report.Refusals
	if err := w.commit(s); err != nil {
		return nil, Work{}, errors.Join(err, w.Close())
	}
	return w, work, nil
}

func (w *Workspace) gitDir() string { return filepath.Join(w.dir, ".git") }

func (w *Workspace) collect(s git.Script, launch Launcher, tips history.Tips) inside.Report {
	if w.spec.Branch == "" || w.side == checkout {
		return inside.Report{}
	}
	if s.Fail(w.makeFolders()); w.tree().Moving {
		return inside.Report{}
	}
	report := w.run(s, launch, w.request(inside.Collect, tips))
	w.takeLFS(s, report.Head, tips, w.gitDir())
	report.Notes = append(report.Notes, w.adopt(s, report, tips)...)
	return report
}

// adopt makes a repository's commit the head. The head may have moved on since that
// repository last had it: by a turn on the other side, or by being rewritten for GitHub.
func (w *Workspace) adopt(s git.Script, report inside.Report, tips history.Tips) (notes []string) {
	tree, head, got := w.tree(), w.state.Head, report.Head
	tree.Refusals, tree.Published = report.Refusals, report.Published
	if got == "" || s.Err() != nil {
		return nil
	}
	if w.side != confined && git.IsID(report.Pushed) && report.Pushed != tree.Pushed {
		tree.Pushed = report.Pushed
		w.state.saw(report.Pushed)
	}
	at := tree.At
	if tree.At = got; at == "" {
		tree.Branch = w.state.Branch
	}
	switch {
	case got == at:
	case at == "" || head == at || s.Contains(got, head):
		w.state.advance(got)
	case s.Contains(got, at):
		made := git.Since(got, append(tips.All(), at)...)
		if replayed, conflict := history.Replay(s, made, head, tips); conflict == nil {
			w.state.advance(replayed)
		} else {
			w.state.Aside = remember(w.state.Aside, got)
			notes = append(notes, keptNote("The newest commits do not fit on what another turn did meanwhile", got))
		}
	case len(s.Changes(at, head)) == 0:
		w.state.advance(got)
	default:
		// It has rewritten its commits without seeing the head, which may be a person's, so none is overwritten.
		if s.Any(w.position().Own(tips)) {
			w.state.Aside = remember(w.state.Aside, head)
		}
		w.state.advance(got)
		w.state.saw("")
	}
	w.state.Former = remember(w.state.Former, got)
	return notes
}

func keptNote(cause, commit string) string {
	return fmt.Sprintf("%s. That work is kept on the local branch %s.", cause, inside.KeptBranch(commit))
}

// takeLFS copies the files that the new pointers stand for out of a repository.
func (w *Workspace) takeLFS(s git.Script, head string, tips history.Tips, gitDir string) {
	if head == "" {
		return
	}
	// The folder above is ours, so whatever the agent has put in the place of its own stays inside that.
	above := filepath.Dir(filepath.Dir(gitDir))
	folder, err := ondisk.Open(above)
	if s.Fail(err); err != nil {
		return
	}
	defer func() { _ = folder.Close() }()
	name := filepath.ToSlash(strings.TrimPrefix(gitDir, strings.TrimSuffix(above, string(filepath.Separator)))[1:])
	if !folder.IsDir(name + "/lfs/objects") {
		return
	}
	for _, pointer := range lfs.Added(s, git.Since(head, tips.All()...)) {
		s.Fail(w.lfs().Take(folder, name, pointer))
	}
}
