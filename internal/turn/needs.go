package turn

import (
	"context"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// reader is a turn's read-only way to GitHub. See [engine.Reader].
type reader interface {
	Decide(context.Context, wake.Command) (wake.Plan, error)
	State(context.Context) (model.State, error)
}

// machine has the clones and the harnesses with which turns work.
type machine interface {
	openWorkspace(context.Context, *turn, workspace.Spec) (space, error)
	library(context.Context, Order) (brief.Library, error)
	adapter(config.Subscription) (harness.Adapter, error)
	prover(*turn) prover
}

// space is the repository in which an agent works. See [workspace.Workspace].
type space interface {
	commitStore
	Dir() string
	Base() string
	Grants() (read, write []string)
	PrepareGrants() (read, write []string)
	Prepare(context.Context, workspace.Launcher) (workspace.Prepared, error)
	PrepareNext(context.Context)
	SetupDone(recipe string) bool
	SetUp(recipe string, steps func() error) error
	Copy(patterns []string) error
	Close() error
}

// commitStore is the part of a [workspace.Workspace] that hands out its commits and pushes them.
type commitStore interface {
	Branch() string
	CopiedSecrets() []string
	Template(context.Context) string
	SameFiles(ctx context.Context, a, b string) bool
	Collect(context.Context, workspace.Launcher) (workspace.Work, error)
	Peek(context.Context, workspace.Launcher) (workspace.Work, error)
	Guard(context.Context, workspace.Work, proof.Rules) (proof.Verdict, error)
	Push(context.Context, workspace.Launcher, workspace.Work, workspace.PushOptions) (head string, err error)
	Save(context.Context, workspace.Work, proof.Verdict, workspace.PushOptions) (ref string, err error)
}

// thisMachine is the real [machine].
type thisMachine struct{ *Runner }

func (m thisMachine) openWorkspace(ctx context.Context, t *turn, spec workspace.Spec) (space, error) {
	store := m.Store(t.repo(), t.link.Reader)
	store.Fetched = m.wasFetched(t.taken.Pulse)
	return store.Open(ctx, spec)
}

func (m thisMachine) adapter(sub config.Subscription) (harness.Adapter, error) {
	return AdapterOf(m.engine.Dirs, sub)
}
