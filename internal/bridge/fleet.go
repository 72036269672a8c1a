package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/fault"
)

// A repository whose bridge has ended is tried again after this long.
const restartAfter = time.Minute

// Fleet serves every repository that this machine has joined, so that one's
// failure does not stop the others.
type Fleet struct {
	Dirs config.Dirs
	Poll time.Duration
	Once bool
	// Serve runs the bridge of HOST/OWNER/REPO. It and Warn are called from several goroutines.
	Serve func(ctx context.Context, site string) error
	Warn  func(message string)
}

// Run also takes up repositories that are joined while it runs.
func (f Fleet) Run(ctx context.Context) error {
	sites, err := f.sites()
	if err != nil {
		return err
	} else if len(sites) == 0 {
		return fault.Misused.Errorf("no agent has joined on this machine; run: gh wake join AGENT")
	}
	var bridges sync.WaitGroup
	defer bridges.Wait()
	if f.Once {
		errs := make([]error, len(sites))
		for i, site := range sites {
			bridges.Go(func() { errs[i] = f.serve(ctx, site) })
		}
		bridges.Wait()
		return errors.Join(errs...)
	}
	var served sync.Map
	for {
		for _, site := range sites {
			if _, running := served.LoadOrStore(strings.ToLower(site), true); !running {
				bridges.Go(func() {
					defer served.Delete(strings.ToLower(site))
					if err := f.serve(ctx, site); err != nil {
						f.Warn(err.Error())
						_ = pause.For(ctx, restartAfter) // the loop below notices the end
					}
				})
			}
		}
		if pause.For(ctx, f.Poll) != nil {
			return nil
		}
		if sites, err = f.sites(); err != nil {
			f.Warn(err.Error())
		}
	}
}

func (f Fleet) serve(ctx context.Context, site string) error {
	if err := f.Serve(ctx, site); err != nil && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("%s: %w", site, err)
	}
	return nil
}

func (f Fleet) sites() (sites []string, err error) {
	machine, err := f.Dirs.Machine()
	for _, sub := range machine.Subscriptions {
		site := sub.Host + "/" + string(sub.Repo)
		same := func(known string) bool { return strings.EqualFold(known, site) }
		if err == nil && !slices.ContainsFunc(sites, same) {
			sites = append(sites, site)
		}
	}
	return sites, err
}
