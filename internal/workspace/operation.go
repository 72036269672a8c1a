package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
)

// operation is one call of a workspace's method. Its git commands run in the record, and end at the first failure.
type operation struct {
	*Workspace
	git.Script
	tips     history.Tips // as the mirror had them when it began
	launcher Launcher
	options  PushOptions // only where it guards
	prepared Prepared    // what it has to tell
}

// begin reads the mirror, and chooses the branch's name anew if GitHub can no longer have it.
func (w *Workspace) begin(ctx context.Context, launch Launcher) *operation {
	op := &operation{Workspace: w, Script: w.script(ctx), launcher: launch}
	branches, base := op.inMirror().Refs(mirror.Heads), w.Base()
	from := cmp.Or(w.spec.From, base)
	if branches[base] == "" {
		op.Fail(w.store.noBranch(w.spec.Base))
	} else if branches[from] == "" && w.state.Head == "" {
		op.Fail(w.store.noBranch(from))
	}
	if w.spec.Branch != "" {
		w.state.Branch = usableName(cmp.Or(w.state.Branch, w.spec.Branch), branches, w.store.StateBranch)
	}
	op.tips = history.Tips{
		Branch: branches[w.state.Branch], Base: branches[base], From: cmp.Or(branches[from], branches[base]),
		Foreign: w.spec.Footing.Foreign(),
	}
	if !w.spec.Footing.IsZero() {
		op.tips.From = cmp.Or(w.state.Footing, op.tips.From)
	}
	return op
}

// usableName avoids a name that git cannot have beside another: wake/issue-2 beside wake, or wake/issue-2/x.
func usableName(name string, branches map[string]string, stateBranch string) string {
	others := append(slices.Collect(maps.Keys(branches)), stateBranch)
	clashes := func(other string) bool {
		return strings.HasPrefix(name, other+"/") || strings.HasPrefix(other, name+"/")
	}
	flat := strings.ReplaceAll(name, "/", "-")
	for n := 1; slices.ContainsFunc(others, clashes); n++ {
		if name = flat; n > 1 {
			name = fmt.Sprintf("%s-v%d", flat, n)
		}
	}
	return name
}

func (op *operation) inMirror() git.Script { return op.On(op.store.Mirror()) }

// position is the work, with every commit that its branch is known to have had on GitHub.
func (op *operation) position() history.Position {
	position := op.state.Position
	if op.state.Branch != "" {
		position.Known = slices.Concat(position.Known, op.store.mirror().FormerTips(op.state.Branch))
	}
	return position
}

// own is the range of the work's commits that GitHub never had.
func (op *operation) own() git.Range { return op.position().Own(op.tips) }

// note tells the agent.
func (op *operation) note(format string, args ...any) {
	op.prepared.Notes = remember(op.prepared.Notes, fmt.Sprintf(format, args...))
}

// warn tells both the agent and the person.
func (op *operation) warn(format string, args ...any) {
	op.note(format, args...)
	op.prepared.Warnings = remember(op.prepared.Warnings, fmt.Sprintf(format, args...))
}

// tell passes on what a step has to say.
func (op *operation) tell(report inside.Report) {
	op.prepared.Notes = remember(op.prepared.Notes, report.Notes...)
	op.prepared.Warnings = remember(op.prepared.Warnings, report.Warnings...)
}

// persist stores the state. After a failure it returns to the stored one, as git's answers since were not real.
func (op *operation) persist() error {
	if op.Err() == nil {
		op.Fail(op.writeState())
	}
	if op.Err() != nil {
		if stored, err := readState(op.folder); err == nil {
			op.state = stored
		}
	}
	return op.Err()
}
