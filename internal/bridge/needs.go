package bridge

import (
	"context"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

// repository is the state branch and the rest of GitHub. The methods are those of [engine.Engine] and [liveRepository].
type repository interface {
	Now() time.Time
	Preview(context.Context, ...wake.Command) (engine.Result, error)
	Commit(context.Context, ...wake.Command) (engine.Result, error)
	Apply(context.Context, []model.Effect) (receipts []wake.Command, warnings []string)
	Do(context.Context, ...wake.Command) (engine.Result, error)
	Link(last engine.Result) turn.Link

	Head(context.Context) (string, error)
	Config(context.Context) (model.Config, error)
	Changed(context.Context) (bool, error)
	NextLook(polling schedule.Polling, changedAt time.Time) time.Time
	SetKeepScan(bool)
	OnTaking(func(model.Turn))
	Forget()
	ForgetUnmarked(probedAt time.Time)
}

// runner runs this machine's turns. See [turn.Runner].
type runner interface {
	Expect(context.Context, model.Turn, config.Subscription)
	Run(context.Context, model.Turn, config.Subscription, turn.Link) (journal.Record, error)
	Recover(context.Context, journal.Record, config.Subscription, turn.Link) (journal.Record, error)
	Work(context.Context, model.Job, config.Subscription, turn.Link) wake.JobDone
	CanConfine(context.Context) bool
	HasEnded(sub config.Subscription, sunset time.Time) bool
	Tidy(ctx context.Context, last engine.Result) error
}

// records keeps the turns for a bridge that comes after a crash. See [journal.Journal].
type records interface {
	Save(journal.Record) error
	Records() ([]journal.Record, error)
}

// liveRepository is the repository on GitHub.
type liveRepository struct {
	*engine.Engine
	changes engine.Changes
}

// Changed reports whether GitHub may have changed since the last call, for the price of one request.
func (r *liveRepository) Changed(ctx context.Context) (bool, error) {
	fingerprint, err := r.Probe(ctx)
	return err == nil && r.changes.Observe(fingerprint, r.Now()), err
}

func (r *liveRepository) SetKeepScan(keep bool) { r.KeepScan = keep }

func (r *liveRepository) OnTaking(expect func(model.Turn)) { r.Taking = expect }

// Link gives a turn its own ways to GitHub, since an engine serves one goroutine.
func (r *liveRepository) Link(last engine.Result) turn.Link {
	return turn.Link{Reader: r.Reader(last), Engine: r.Fork()}
}
