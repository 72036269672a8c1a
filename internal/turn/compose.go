package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	composerTimeout = time.Minute
	// Claude Code shows no more of what a hook adds to a prompt.
	sessionBudget = 10_000
)

// Composed is the outcome of composing: a brief, or why there is none.
type Composed struct {
	Author journal.Author
	Brief  brief.Brief
	Budget int
	NoSend string // why the agent is not prompted
	// Declined means that NoSend is the verdict of the composer, the command that join --compose names.
	Declined bool

	mute    bool // the composer gave no verdict of its own, as a broken one would
	tooLate bool // the time to start has passed
	library brief.Library
}

// Order is what a brief is composed from.
type Order struct {
	Subscription config.Subscription
	Material     material.Material
	Reader       *engine.Reader

	fetched  bool // the item's repository was fetched a moment ago
	prepared workspace.Prepared
}

func placeOf(sub config.Subscription) brief.Place {
	switch {
	case sub.Session:
		return brief.Session
	case sub.HasWorkspaces():
		return brief.Workspace
	}
	return brief.Remote
}

// compose looks at the turn's work once more, and makes its brief.
func (t *turn) compose(ctx context.Context) (composed Composed, err error) {
	defer func() { t.record.Author = cmp.Or(composed.Author, journal.ByWake) }()
	// The bridge may have learned of a sunset only in the commit that took this pulse.
	if t.sub.Session && t.HasEnded(t.sub, t.taken.SunsetAt) {
		return Composed{NoSend: "its open session has had its sunset"}, nil
	}
	plan, err := t.reader.Decide(ctx, wake.Compose{Turn: t.taken})
	if err != nil {
		return composed, fmt.Errorf("its work could not be looked at again: %w", err)
	}
	composed, err = t.Compose(ctx, Order{
		Subscription: t.sub, Material: *wake.ReportOf[*material.Material](plan), Reader: t.link.Reader,
		fetched: t.changes != nil, prepared: t.prepared,
	})
	if err != nil || composed.NoSend != "" {
		return composed, err
	}
	if composed.Author == journal.ByComposer {
		// A composer takes its time. If the work cannot be read now, it stands as it did before.
		if plan, err := t.reader.Decide(ctx, wake.Compose{Turn: t.taken}); err == nil {
			composed.NoSend = wake.ReportOf[*material.Material](plan).NoSend
		}
	}
	// By GitHub's clock, as a timer stands still while the machine sleeps.
	if composed.NoSend == "" && t.engine.Now().Sub(t.record.TakenAt) > startWithin {
		composed.NoSend, composed.tooLate = "its machine stood still until it was too late to start", true
	}
	return composed, nil
}

// Compose makes a brief, or says why none is to be sent. An error means that nothing may be sent.
func (r *Runner) Compose(ctx context.Context, order Order) (Composed, error) {
	composed := Composed{Author: journal.ByWake, NoSend: order.Material.NoSend}
	if composed.NoSend != "" {
		return composed, nil
	}
	sources := brief.Sources{
		Material: order.Material, Place: placeOf(order.Subscription), Budget: order.Reader.Config.Brief.Budget,
		Confined: order.Subscription.Confined(), Begun: order.prepared.Begun, Notes: order.prepared.Notes,
	}
	if sources.Place == brief.Session {
		sources.Budget = min(sources.Budget, sessionBudget)
	}
	r.addLocalReports(sources.Lineage)
	var err error
	if sources.Library, err = r.machine.library(ctx, order); err != nil {
		return composed, err
	}
	if command := order.Subscription.Compose; len(command) > 0 {
		composed.Author = journal.ByComposer
		composition, err := r.askComposer(ctx, order)
		if sources.Message = composition.Message; err != nil || composition.NoSend != "" {
			composed.NoSend, composed.Declined, composed.mute = composition.NoSend, err == nil, composition.Mute
			return composed, err
		}
	}
	composed.library, composed.Budget = sources.Library, sources.Budget
	composed.Brief, err = brief.Enrich(sources)
	return composed, err
}

// addLocalReports fills in those reports of a chain's earlier tasks that only this machine's journal has.
func (r *Runner) addLocalReports(lineage *material.Lineage) {
	if lineage == nil || !slices.ContainsFunc(lineage.Earlier, func(t model.Task) bool { return t.Report == "" }) {
		return
	}
	records, _ := r.Journal.Records() // the bridge has warned of those that are corrupt
	for _, record := range slices.Backward(records) {
		for i, task := range lineage.Earlier {
			if item := record.Entry.Item; task.Report == "" && record.Receipt != nil &&
				(item == task.Item || item == task.Pull) && record.Branch != "" {
				lineage.Earlier[i].SetReport(record.Receipt.Report)
			}
		}
	}
}

// library takes rules and skills from the item's repository, and what the config names from the joined one.
func (m thisMachine) library(ctx context.Context, order Order) (library brief.Library, err error) {
	repo, settings := order.Material.Turn.Entry.Item.Repo, order.Reader.Config.Brief
	own, err := m.defaultBranchOf(ctx, repo, order.Reader, order.fetched)
	home := own
	if err == nil && !repo.Is(order.Reader.Home.Repo) {
		home, err = m.defaultBranchOf(ctx, order.Reader.Home.Repo, order.Reader, false)
	}
	if err != nil {
		return library, err
	}
	var rulesErr, skillsErr error
	library.Files, rulesErr = own.rules(ctx, catalog.Of(order.Subscription).Loaded)
	if settings.Skills == nil {
		library.Skills, skillsErr = own.skills(ctx, skillFolders)
	} else {
		library.Skills, skillsErr = home.skills(ctx, settings.Skills)
	}
	return library, errors.Join(rulesErr, skillsErr, home.configured(ctx, settings, &library))
}

// askComposer runs the composer in an empty folder, so that it finds no repository's settings or files.
func (r *Runner) askComposer(ctx context.Context, order Order) (none brief.Composition, err error) {
	input, err := brief.ComposerInput(order.Material)
	if err != nil {
		return none, err
	}
	dir, err := os.MkdirTemp("", "gh-wake-compose-")
	if err != nil {
		return none, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, composerTimeout)
	defer cancel()
	command := order.Subscription.Compose
	output, err := harness.Filter(ctx, command, r.plainEnvironment(order.Material.Turn, order.Subscription), dir, input)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("it gave no answer in time, which is %s at most", times.Short(composerTimeout))
	}
	if err != nil {
		return none, fmt.Errorf(
			"the compose command %s failed (%w); mend it, or remove it with gh wake join --compose ''",
			filepath.Base(command[0]), err,
		)
	}
	return brief.ReadComposer(output), nil
}

// Resumes reports whether a turn would go on in an earlier session.
func (r *Runner) Resumes(turn model.Turn, sub config.Subscription) bool {
	return sub.HasWorkspaces() && r.Journal.SessionFor(turn, sub.Adapter).ID != ""
}
