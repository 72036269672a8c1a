package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake/model"
)

// A command must not hang on a question that nearly always has the answer no.
const formerNamePatience = 5 * time.Second

// joinedName returns the name under which this machine has joined a repository, if that has been renamed since. The
// machine's agents, journal and logins are all kept under that name. It asks GitHub only on a machine that has joined
// other repositories and not this one.
func joinedName(e *engine.Engine) (name model.Repo, renamed bool) {
	machine, err := e.Dirs.Machine()
	if err != nil || len(machine.For(e.Site.Host, e.Site.Repo)) > 0 {
		return "", false
	}
	ctx, cancel := context.WithTimeout(context.Background(), formerNamePatience)
	defer cancel()
	var asked []model.Repo
	for _, sub := range machine.Subscriptions {
		if !strings.EqualFold(sub.Host, e.Site.Host) || slices.ContainsFunc(asked, sub.Repo.Is) {
			continue
		}
		asked = append(asked, sub.Repo)
		if now, _ := e.Source().NameOf(ctx, sub.Repo); now.Is(e.Site.Repo) { // the command itself reports an outage
			return sub.Repo, true
		}
	}
	return "", false
}
