package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Home is read only once an hour. Under a name that it has lost, its items read as missing and its cards as
// another repository's, so a decision that has met either stands only once the name has been read again.

// decideUnderItsName is [Engine.decide] with that check. The shared claims are those of home.
func (e *Engine) decideUnderItsName(
	ctx context.Context, in *wake.Input, shared model.SharedClaims, commands []wake.Command,
) (plan wake.Plan, err error) {
	decide := func() {
		in.Snapshot = e.snapshot
		model.Answer(e.snapshot, model.ClaimsIn{Repo: e.snapshot.Home.Repo}, model.Read(shared, nil, e.Now()))
		plan, err = e.decide(ctx, *in, commands)
	}
	// With an old name, this process would rename the state back.
	if stored := in.State.Team.Home.Repo; e.pinned || stored == "" || stored == e.snapshot.Home.Repo {
		if decide(); err != nil || e.pinned || !e.mayBeRenamed(*in, plan) {
			return plan, err
		}
	}
	home, err := e.source.Home(ctx)
	if err != nil {
		return wake.Plan{}, err
	}
	e.useHome(home)
	for lock := range in.State.Work { // other repositories' renames show by their items
		if lock.Item.Repo != home.Repo && e.snapshot.Items[lock.Item].ReadAt().Before(in.Began) {
			delete(e.snapshot.Items, lock.Item)
		}
	}
	decide()
	return plan, err
}

func (e *Engine) mayBeRenamed(in wake.Input, plan wake.Plan) bool {
	home := e.snapshot.Home.Repo
	sinceHome := func(readAt time.Time) bool { return !readAt.Before(e.homeReadAt) }
	for ref, fact := range e.snapshot.Items {
		if item, _ := fact.Get(); ref.Repo == home && item.State == model.Missing && sinceHome(fact.ReadAt()) {
			return true
		}
	}
	if pulls, _ := e.snapshot.Pulls[home].Get(); len(pulls) > 0 && pulls[0].Ref.Repo != home {
		return true
	}
	known := in.State.Repos()
	return slices.ContainsFunc(plan.State.Repos(), func(repo model.Repo) bool {
		return repo != home && !slices.Contains(known, repo)
	})
}

// Names returns the names that are known to lead to home. There are several only after a rename.
func (e *Engine) Names() []model.Repo {
	if e.snapshot == nil {
		return []model.Repo{e.Site.Repo}
	}
	return slices.Compact([]model.Repo{e.Site.Repo, cmp.Or(e.snapshot.Home.Repo, e.NewName, e.Site.Repo)})
}
