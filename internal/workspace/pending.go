package workspace

import (
	"context"
	"errors"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/wake"
)

type Store struct {
	Folder, Remote string
	Repo           wake.Repo
	Git            git.Repo
	StateBranch    string
	// Pushed are commits of an earlier version's worktrees that its journal saw on GitHub.
	Pushed []string
}
type Workspace struct{}

var errPending = errors.ErrUnsupported

func Main()                                                                {}
func Unpushed(ctx context.Context, folder string, pushed ...string) []Kept { return nil }
func (Store) Fetch(context.Context) error                                  { return errPending }
func (Store) Mirror() git.Repo                                             { return git.Repo{} }
func (Store) Ref(ctx context.Context, branch string) (string, error)       { return "", errPending }
func (Store) Open(context.Context, Spec) (*Workspace, error)               { return nil, errPending }
func (Store) FromCheckout(ctx context.Context, dir string, spec Spec) (*Workspace, Work, error) {
	return nil, Work{}, errPending
}
func (Store) Tidy(ctx context.Context, keep func(Spec) bool) error { return errPending }
func (*Workspace) Dir() string                                     { return "" }

// Branch is the branch that is really used, which differs from the spec's where GitHub cannot have that name.
func (*Workspace) Branch() string { return "" }
func (*Workspace) Base() string   { return "" }

// Grants are for the agent, for setup, and for every step but Prepare.
func (*Workspace) Grants() (read, write []string) { return nil, nil }

// PrepareGrants are for the launcher of Prepare alone. They also cover an earlier version's worktree.
func (*Workspace) PrepareGrants() (read, write []string)               { return nil, nil }
func (*Workspace) Close() error                                        { return nil }
func (*Workspace) Prepare(context.Context, Launcher) (Prepared, error) { return Prepared{}, errPending }
func (*Workspace) Copy(patterns []string) error                        { return errPending }
func (*Workspace) SetupDone(recipe string) bool                        { return false }
func (*Workspace) MarkSetup(recipe string) error                       { return errPending }
func (*Workspace) Collect(context.Context, Launcher) (Work, error)     { return Work{}, errPending }
func (*Workspace) Peek(context.Context, Launcher) (Work, error)        { return Work{}, errPending }
func (*Workspace) Guard(context.Context, Work, proof.Rules) (proof.Verdict, error) {
	return proof.Verdict{}, errPending
}
func (*Workspace) Push(context.Context, Launcher, Work, PushOptions) (head string, err error) {
	return "", errPending
}
func (*Workspace) Save(context.Context, Work, proof.Verdict, PushOptions) (ref string, err error) {
	return "", errPending
}
func (*Workspace) Template(context.Context) string { return "" }
