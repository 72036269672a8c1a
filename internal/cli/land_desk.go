package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/cli/go-gh/v2/pkg/term"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view/morning"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

func hasTerminal() bool {
	return term.IsTerminal(os.Stdin) && term.IsTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

// walk shows the train in the terminal, and returns what the person has decided.
func (a *app) walk() (outcome morning.Outcome, err error) {
	desk := &landDesk{fetched: map[model.Repo]bool{}}
	if desk.engine, err = openEngine(a.repo, desk.warn); err != nil { // a warning must not be printed over the view
		return outcome, err
	}
	defer func() {
		// The view cancels what is under way as it ends. Wait, so that no git is left behind.
		desk.deciding.Lock()
		desk.diffing.Lock()
		for message := range desk.warnings.Range {
			a.Screen.Warn("%s", message)
		}
	}()
	stop := a.Screen.Busy("Reading the train")
	train, err := desk.Train(a.Ctx)
	stop()
	if err != nil {
		return outcome, err
	} else if len(train.Pulls) == 0 {
		return morning.Outcome{Land: true}, nil // an earlier landing may have its last steps left
	}
	return morning.Run(a.Ctx, morning.Options{
		Source: desk, Repo: desk.engine.Site.Repo, Train: train, Color: a.Screen.Color, Clock: a.Screen.Clock,
	})
}

// landDesk is the [morning.Source] of an engine.
type landDesk struct {
	engine   *engine.Engine
	warnings sync.Map
	deciding sync.Mutex // guards the engine
	diffing  sync.Mutex // guards the rest
	fetched  map[model.Repo]bool
	reader   *engine.Reader // of the last train
}

func (d *landDesk) warn(message string) { d.warnings.Store(message, true) }

func (d *landDesk) Train(ctx context.Context) (*explain.TrainReport, error) {
	d.deciding.Lock()
	defer d.deciding.Unlock()
	d.engine.Forget()
	result, err := d.engine.Preview(ctx, wake.Train{})
	if err != nil {
		return nil, err
	}
	for _, problem := range result.Problems {
		d.warn(problem.Error())
	}
	d.diffing.Lock()
	defer d.diffing.Unlock()
	clear(d.fetched)
	d.reader = d.engine.Reader(result)
	return wake.ReportOf[*explain.TrainReport](result.Plan), nil
}

func (d *landDesk) Judge(ctx context.Context, command wake.Command) ([]string, error) {
	d.deciding.Lock()
	defer d.deciding.Unlock()
	result, err := d.engine.Do(ctx, command)
	if err != nil {
		return nil, err
	}
	said := slices.Concat(result.Notes, result.Warnings)
	if _, dropped := command.(wake.Drop); dropped {
		if err := verbs.RebuildTrain(ctx, d.engine); err != nil && !errors.Is(err, context.Canceled) {
			said = append(said, err.Error())
		}
	}
	return said, result.Failure()
}

func (d *landDesk) Diff(ctx context.Context, a model.Assessment, base, since string) (diff morning.Diff, err error) {
	d.diffing.Lock()
	defer d.diffing.Unlock()
	repo := a.Pull.Repo
	store := turn.New(d.engine).Store(repo, d.reader)
	if !repo.Is(d.reader.Home.Repo) {
		base = "" // its default branch
	}
	if !d.fetched[repo] {
		if err := store.Fetch(ctx); err != nil {
			return diff, err
		}
		d.fetched[repo] = true
	}
	diff.Text, diff.Cut, err = store.Diff(ctx, a.Evidence, base, since)
	return diff, err
}

func (d *landDesk) Open(item model.Ref) error { return browse(itemURL(d.engine.Site)(item)) }
