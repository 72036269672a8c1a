package turn

import (
	"path/filepath"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/wake/model"
)

// BindingOf returns the open session of a subscription. It needs no engine, so a hook may call it.
func BindingOf(dirs config.Dirs, sub config.Subscription) session.Binding {
	name := strings.ToLower(sub.Host + "/" + string(sub.Repo) + "/" + string(sub.Agent))
	return session.Binding{Dir: filepath.Join(dirs.State, "sessions", filename.Escape(name))}
}

// HasEnded reports whether an open session is from before a sunset. It compares
// ages, as this machine's clock is not GitHub's.
func (r *Runner) HasEnded(sub config.Subscription, sunset time.Time) bool {
	return !sunset.IsZero() && BindingOf(r.engine.Dirs, sub).Age() > r.engine.Now().Sub(sunset)
}

// AdapterOf returns what delivers a subscription's turns.
func AdapterOf(dirs config.Dirs, sub config.Subscription) (harness.Adapter, error) {
	if sub.Session {
		return BindingOf(dirs, sub).Deliver, nil
	}
	return catalog.New(sub)
}

// RouteOf returns what the team is told of a subscription.
func RouteOf(dirs config.Dirs, sub config.Subscription, machineID string) model.Route {
	return home.Of(dirs, sub).Route(machineID)
}

func (r *Runner) homeOf(sub config.Subscription) home.Home { return home.Of(r.engine.Dirs, sub) }
