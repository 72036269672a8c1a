package engine

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake/model"
)

const (
	configMaxAge = 30 * time.Second
	homeMaxAge   = time.Hour
)

// prepare reads the repository and its config, unless that was just done.
func (e *Engine) prepare(ctx context.Context) error {
	if e.pinned {
		return nil
	}
	var beside sync.WaitGroup
	var home model.Home
	var data []byte
	var homeErr, err error
	readHome, readConfig := e.isStale(e.homeReadAt, homeMaxAge), e.isStale(e.configReadAt, configMaxAge)
	if readHome {
		beside.Go(func() { home, homeErr = e.source.Home(ctx) })
	}
	if readConfig {
		data, err = e.source.File(ctx, config.RepoPath)
	}
	beside.Wait()
	switch {
	case homeErr != nil && e.homeReadAt.IsZero():
		return homeErr
	case err != nil:
		return err
	case readHome && homeErr == nil:
		e.useHome(home)
	}
	if !readConfig {
		return nil
	}
	settings, err := config.ParseRepo(data)
	if err == nil {
		e.useConfig(settings)
		return nil
	} else if e.branch == nil {
		e.useConfig(config.SalvageRepo(data))
	}
	e.configReadAt = time.Time{}
	return brokenConfig{err}
}

func (e *Engine) useHome(home model.Home) {
	if e.homeReadAt = e.Now(); e.snapshot.Home != home {
		e.snapshot = model.NewSnapshot(home)
	}
}

// brokenConfig is a config that was read and is wrong. The state can be reached all the same.
type brokenConfig struct{ error }

func (b brokenConfig) Unwrap() error { return b.error }

// IsBrokenConfig reports whether an error is only that the repository's config is wrong.
func IsBrokenConfig(err error) bool {
	_, is := errors.AsType[brokenConfig](err)
	return is
}

func (e *Engine) isStale(at time.Time, maxAge time.Duration) bool {
	return e.Now().Sub(at).Abs() >= maxAge
}

func (e *Engine) useConfig(settings config.Repo) {
	if !settings.Backlog.SameSource(e.config.Backlog) {
		e.snapshot = model.NewSnapshot(e.snapshot.Home)
	}
	if settings.StateBranch != e.config.StateBranch {
		cache := filepath.Join(e.Folder(e.Dirs.Cache, e.Site.Repo), "state.git")
		e.branch = &statebranch.Branch{
			Name: settings.StateBranch, Remote: e.Site.Remote(e.Site.Repo), Git: e.Git(cache),
		}
		e.source.StateBranch = settings.StateBranch
	}
	e.config, e.configReadAt = settings, e.Now()
}
