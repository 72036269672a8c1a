package dispatch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake"
)

const (
	composerTimeout = time.Minute
	// Claude Code shows no more of what a hook adds to a prompt.
	sessionBudget = 10_000
)

// Author says who worded a draft.
type Author string

// The authors.
const (
	ByWake     Author = "gh-wake"
	ByComposer Author = "composer"
)

// Fate is what became of a draft or a report.
type Fate string

// The fates.
const (
	Delivered  Fate = "delivered"
	Suppressed Fate = "suppressed" // by gh-wake: the work had gone, or it could not be sent
	Declined   Fate = "NO_SEND"    // by the composer
	Unclosed   Fate = "unclosed"   // a report without its end, which is not posted
)

// Composed is the outcome of composing: a brief, or why there is none.
type Composed struct {
	Author Author
	Brief  brief.Brief
	Budget int
	NoSend string
	// Declined means that the composer gave that verdict.
	Declined bool

	mute    bool
	library brief.Library
}

// Order is a draft that is to be composed.
type Order struct {
	Subscription config.Subscription
	Material     wake.Material
	Home         wake.Home
	Settings     wake.BriefConfig

	fetched bool // the item's repository was, a moment ago
}

func placeOf(sub config.Subscription) brief.Place {
	switch {
	case sub.Session:
		return brief.Session
	case sub.HasWorktrees():
		return brief.Workspace
	}
	return brief.Remote
}

// Compose forms a message and decides whether to send it. An error means that nothing may be sent.
func (d *Dispatcher) Compose(ctx context.Context, order Order) (Composed, error) {
	composed := Composed{Author: ByWake, NoSend: order.Material.NoSend}
	if composed.NoSend != "" {
		return composed, nil
	}
	sources := brief.Sources{Material: order.Material, Place: placeOf(order.Subscription), Budget: order.Settings.Budget}
	if sources.Place == brief.Session {
		sources.Budget = min(sources.Budget, sessionBudget)
	}
	d.addLocalReports(sources.Lineage)
	var err error
	if sources.Library, err = d.library(ctx, order); err != nil {
		return composed, err
	}
	if command := order.Subscription.Compose; len(command) > 0 {
		composed.Author = ByComposer
		composition, err := d.askComposer(ctx, order)
		if sources.Message = composition.Message; err != nil || composition.NoSend != "" {
			composed.NoSend, composed.Declined, composed.mute = composition.NoSend, err == nil, composition.Mute
			return composed, err
		}
	}
	composed.library, composed.Budget = sources.Library, sources.Budget
	composed.Brief, err = brief.Enrich(sources)
	return composed, err
}

// addLocalReports brings in the earlier tasks' reports that were kept from the state branch.
func (d *Dispatcher) addLocalReports(lineage *wake.Lineage) {
	if lineage == nil || !slices.ContainsFunc(lineage.Earlier, func(t wake.Task) bool { return t.Report == "" }) {
		return
	}
	records, _ := d.Journal.Records() // the bridge has warned of those that are corrupt
	for _, record := range slices.Backward(records) {
		for i, task := range lineage.Earlier {
			if item := record.Entry.Item; task.Report == "" && record.Receipt != nil && (item == task.Item || item == task.Pull) && record.Branch != "" {
				lineage.Earlier[i].SetReport(record.Receipt.Report)
			}
		}
	}
}

// library takes rules and skills from the item's repository, and what is configured from home.
func (d *Dispatcher) library(ctx context.Context, order Order) (library brief.Library, err error) {
	repo, settings := order.Material.Turn.Entry.Item.Repo, order.Settings
	own, err := d.shelfOf(ctx, repo, order.Home, order.fetched)
	home := own
	if err == nil && !repo.Is(order.Home.Repo) {
		home, err = d.shelfOf(ctx, order.Home.Repo, order.Home, false)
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

// askComposer runs it in an empty folder, so that it finds no repository's settings or files.
func (d *Dispatcher) askComposer(ctx context.Context, order Order) (brief.Composition, error) {
	input, err := brief.ComposerInput(order.Material)
	if err != nil {
		return brief.Composition{}, err
	}
	dir, err := os.MkdirTemp("", "gh-wake-compose-")
	if err != nil {
		return brief.Composition{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, composerTimeout)
	defer cancel()
	command := order.Subscription.Compose
	output, err := harness.Filter(ctx, command, d.environment(order.Material.Turn, order.Subscription), dir, input)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("it gave no answer in time, which is %s at most", wake.Brief(composerTimeout))
	}
	if err != nil {
		return brief.Composition{}, fmt.Errorf("the compose command %s failed (%w); mend it, or remove it with gh wake join --compose ''", filepath.Base(command[0]), err)
	}
	return brief.ReadComposer(output), nil
}

// Resumes reports whether a turn would go on in an earlier session.
func (d *Dispatcher) Resumes(turn wake.Turn, sub config.Subscription) bool {
	return sub.HasWorktrees() && d.Journal.sessionFor(turn, sub.Adapter).ID != ""
}
