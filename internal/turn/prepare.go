package turn

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const setupOutputLimit = 64 << 20

// prepare gives the turn its workspace, up to date with GitHub.
func (t *turn) prepare(ctx context.Context) error {
	if err := t.Journal.Save(t.record); err != nil || !t.sub.HasWorkspaces() {
		return err
	}
	work := journal.Work{Workspace: t.spec(), Allowed: t.taken.Allowed}
	err := t.open(ctx, work)
	if err == nil {
		err = t.catchUp(ctx)
	}
	if err != nil {
		return t.unprepared(err)
	}
	for _, warning := range t.prepared.Warnings {
		t.link.Warn(warning)
	}
	t.taken.Branch, t.taken.Base = t.space.Branch(), t.space.Base()
	t.updateRecord(func(r *journal.Record) { r.Work = &work })
	return nil
}

// unprepared ends a turn whose workspace is not ready. What is in it is no work of this turn's, so none is saved.
func (t *turn) unprepared(err error) error {
	t.changes = nil
	return fmt.Errorf("its workspace could not be prepared: %w", err)
}

func (t *turn) spec() workspace.Spec {
	entry := t.taken.Entry
	spec := workspace.Spec{
		Branch: t.taken.Branch, Base: t.taken.Base, From: t.taken.From, Footing: t.taken.Footing,
		Confined: t.sub.Confined(), Pull: pullToRead(entry),
		Identity: workspace.Identity{
			Name: string(t.taken.Pulse.Agent), Email: t.link.Reader.Home.ViewerEmail(t.engine.Site.Host),
		},
	}
	if t.repo().Is(t.taken.Home) {
		spec.Checkout = t.sub.Checkout
	}
	if spec.Branch == "" {
		spec.Name = fmt.Sprintf("%s-%d-%s", entry.Kind, entry.Item.Number, t.taken.Pulse.ID)
	}
	return spec
}

func pullToRead(entry model.Entry) int {
	if entry.Kind == model.KindReview {
		return entry.Item.Number
	}
	return 0
}

// open opens the workspace, and the confinement in which git and the setup commands run there.
func (t *turn) open(ctx context.Context, work journal.Work) error {
	space, err := t.machine.openWorkspace(ctx, t, work.Workspace)
	if err != nil {
		return err
	}
	t.onClose(func() { _ = space.Close() }) // the process's end frees it too
	t.space, t.changes = space, t.newChanges(space, t.sub, t.config, work.Allowed)
	if work.Workspace.Confined {
		t.changes.box, err = t.box(ctx, space.Grants)
	}
	return err
}

// box returns a confinement that has the agent's caches and some folders, but not its model's login.
func (t *turn) box(ctx context.Context, grants func() (read, write []string)) (*confine.Box, error) {
	policy, err := t.homeOf(t.sub).Policy()
	if err != nil {
		return nil, err
	}
	return t.openBox(ctx, policy, grants)
}

func (t *turn) openBox(
	ctx context.Context, policy confine.Policy, grants func() (read, write []string),
) (*confine.Box, error) {
	read, write := grants()
	policy.Read, policy.Write = append(read, policy.Read...), append(write, policy.Write...)
	box, err := confine.Open(ctx, policy)
	if err == nil {
		t.onClose(func() { _ = box.Close() }) // the system clears a temp folder that stays
	}
	return box, err
}

// catchUp brings GitHub's newer commits into the workspace.
func (t *turn) catchUp(ctx context.Context) (err error) {
	var launch workspace.Launcher
	if t.sub.Confined() {
		box, err := t.box(ctx, t.space.PrepareGrants)
		if err != nil {
			return err
		}
		launch = box.Command
	}
	t.prepared, err = t.space.Prepare(ctx, launch)
	return err
}

// setUp copies the files and runs the commands of the agent's copy and setup settings, once for each workspace.
func (t *turn) setUp(ctx context.Context) error {
	if t.changes == nil || len(t.sub.Copy)+len(t.sub.Setup) == 0 {
		return nil
	}
	space, recipe := t.space, fmt.Sprintf("%q %q\n", t.sub.Copy, t.sub.Setup)
	// A reply builds nothing, and copy and setup are meant for the repository that was joined.
	if kind := t.taken.Entry.Kind; kind.EndsInComment() || kind == model.KindPlan ||
		!t.repo().Is(t.taken.Home) || space.SetupDone(recipe) {
		return nil
	}
	err := space.SetUp(recipe, func() error {
		err := space.Copy(t.sub.Copy)
		for _, command := range t.sub.Setup {
			if err == nil {
				err = t.runSetup(ctx, command)
			}
		}
		return err
	})
	if err != nil {
		return t.unprepared(err)
	}
	return nil
}

func (t *turn) runSetup(ctx context.Context, command []string) error {
	job, name := t.newJob(harness.Limits{Output: setupOutputLimit}), filepath.Base(command[0])
	job.Command, job.Dir, job.Launch = command, t.space.Dir(), t.changes.launcher()
	job.Files.Stdout = job.Files.Stderr // the other is the harness's alone
	switch err := harness.ExecuteWithin(ctx, job); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("setup must end within %s, and %s did not; leave slow steps to the agent",
			times.Short(startWithin-harnessStart), name)
	case err != nil:
		denied := advice(t.sub.Agent, t.taken.Hosted, t.changes.box, harness.Tail(job.Files.Stderr))
		return fmt.Errorf("the setup command %s failed (%w); %s", name, err,
			strings.TrimPrefix(denied+"; see its output with gh wake log --drafts", "; "))
	}
	return nil
}
