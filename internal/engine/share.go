package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"golang.org/x/sync/errgroup"
)

const (
	parallelFetches = 4
	settleAttempts  = 3
)

// withClaims runs a step on another repository's shared claims, with each token until one is let in.
func (e *Engine) withClaims(repo model.Repo, step func(*statebranch.Claims) error) error {
	cache := e.Git(filepath.Join(e.Folder(e.Dirs.Cache, repo), "claims.git"))
	err := step(statebranch.ClaimsAt(e.Site.Remote(repo), cache))
	if token := e.source.ProjectToken; token != nil && fault.Of(err) == fault.Denied {
		cache.Token = token.Value
		err = step(statebranch.ClaimsAt(e.Site.Remote(repo), cache))
	}
	return err
}

// fillShared reads the shared claims among some queries.
func (e *Engine) fillShared(ctx context.Context, queries ...model.Query) {
	var group errgroup.Group
	group.SetLimit(parallelFetches)
	for _, query := range queries {
		q, is := query.(model.ClaimsIn)
		if !is {
			continue
		}
		var shared model.SharedClaims
		var err error
		at := e.Now()
		defer func() { model.Answer(e.snapshot, q, model.Read(shared, err, at)) }()
		group.Go(func() error {
			err = e.withClaims(q.Repo, func(claims *statebranch.Claims) (err error) {
				shared, err = claims.Read(ctx)
				return err
			})
			if fault.Of(err) == fault.Denied {
				shared, err = model.SharedClaims{Closed: true}, nil
			} else if err != nil {
				err = fmt.Errorf("reading the claims of other teams in %s: %w", q.Repo, err)
			}
			return nil
		})
	}
	_ = group.Wait() // failures are stored as unknown facts
}

// swapShared replaces a repository's shared claims, and leaves in the snapshot what is then known of them.
func (e *Engine) swapShared(
	ctx context.Context, repo model.Repo, read model.SharedClaims, next []model.SharedClaim,
) error {
	query, at, shared := model.ClaimsIn{Repo: repo}, e.Now(), read
	err := e.withClaims(repo, func(claims *statebranch.Claims) (err error) {
		shared, err = claims.Swap(ctx, read, next, at)
		return err
	})
	switch {
	case errors.Is(err, statebranch.ErrLostRace):
		e.fillShared(ctx, query)
		return err
	case fault.Of(err) == fault.Denied:
		// Such a token cannot push work there either, so it brings no second turn to a branch.
		shared, err = read, nil
		shared.Closed = true
	case err != nil:
		err = fmt.Errorf("sharing a claim with the other teams of %s: %w", repo, err)
	}
	model.Answer(e.snapshot, query, model.Read(shared, err, at))
	return err
}

func (e *Engine) claimsIn(repo model.Repo) model.Fact[model.SharedClaims] {
	return model.FactOf(e.snapshot, model.ClaimsIn{Repo: repo})
}

// reserve shares the claims that a plan starts in other repositories. If it returns an error, the snapshot shows why,
// and the plan must be decided again.
func (e *Engine) reserve(ctx context.Context, sharing wake.Sharing) (warnings []string, err error) {
	for _, repo := range sharing.After.Repos() {
		if repo == e.snapshot.Home.Repo || len(sharing.Starting(repo)) == 0 {
			continue
		}
		read, known := e.claimsIn(repo).Get()
		if !known {
			return nil, fmt.Errorf("the claims of other teams in %s are unknown", repo)
		}
		if !read.Closed {
			if err := e.swapShared(ctx, repo, read, sharing.Reserved(repo, read.All)); err != nil {
				return nil, err
			}
		}
		if read, _ = e.claimsIn(repo).Get(); read.Closed {
			warnings = append(warnings, fmt.Sprintf("this token cannot push to %s, so another team that has its items "+
				"on a board does not see this claim; give the token write access there", repo))
		}
	}
	return warnings, nil
}

// settleShared renews and withdraws this team's claims in other repositories, once a plan stands.
// What fails is done by a later tick, or else runs out.
func (e *Engine) settleShared(ctx context.Context, sharing wake.Sharing) (warnings []string) {
	repos := slices.Concat(sharing.State.Repos(), sharing.After.Repos(), e.snapshot.SharedIn())
	for _, repo := range list.SortedSet(repos) {
		if repo == e.snapshot.Home.Repo {
			continue
		} else if e.claimsIn(repo).ReadAt().IsZero() && sharing.Changes(repo) {
			e.fillShared(ctx, model.ClaimsIn{Repo: repo})
		}
		for range settleAttempts {
			read, known := e.claimsIn(repo).Get()
			next, changed := sharing.Settled(repo, read.All)
			if !known || read.Closed || !changed {
				break
			}
			if err := e.swapShared(ctx, repo, read, next); err != nil && !errors.Is(err, statebranch.ErrLostRace) {
				warnings = append(warnings, err.Error()+"; a later tick tries again")
			}
		}
	}
	return warnings
}
