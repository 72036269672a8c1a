package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// After this long, check-ins are left to the bridge or the next hook.
const sendTimeout = 2 * time.Minute

// hookCommand is what the harnesses run. It touches only this machine's files,
// and whatever goes wrong, it says nothing and exits 0.
var hookCommand = command{
	Group: verbs.AsAgent, Run: hookOptions{}, NoRepo: true, NoJSON: true, Hidden: true,
	Use:    "hook --for HARNESS",
	Adjust: func(_ *app, cmd *cobra.Command) { cmd.Args = cobra.ArbitraryArgs },
}

type hookOptions struct {
	Harness string `flag:"for" help:"the {harness} that runs it"`
	Send    bool   `flag:"send" help:"send an agent's waiting check-ins"`
}

func (opts hookOptions) run(a *app) error {
	if opts.Send {
		return a.sendCheckins()
	}
	if answer := hook(config.Adapter(opts.Harness)); answer != (session.Answer{}) {
		_ = json.NewEncoder(a.Screen.Out).Encode(answer)
	}
	return nil
}

func hook(kind config.Adapter) session.Answer {
	event, wakeable := session.ReadEvent(kind, os.Stdin, os.Getenv)
	dirs, err := config.FindDirs()
	if err != nil || !wakeable {
		return session.Answer{}
	}
	named, _ := model.ParseName(os.Getenv("WAKE_AGENT")) // without one, the folder decides
	sub, answer := turn.NoteEvent(dirs, kind, named, event)
	if self, err := os.Executable(); err == nil && sub != nil && turn.BindingOf(dirs, *sub).HasUnsent() {
		// The bridge sends them too.
		_ = proc.Detach(self, "hook", "--send", "--repo", sub.Host+"/"+string(sub.Repo), "--as", string(sub.Agent))
	}
	return answer
}

func (a *app) sendCheckins() error {
	ctx, cancel := context.WithTimeout(a.Ctx, sendTimeout)
	defer cancel()
	agent, err := verbs.OnlyAgent(a.self())
	if err = cmp.Or(err, a.open()); err != nil {
		return err
	}
	return turn.BindingOf(a.Engine.Dirs, a.subscription(agent)).Send(agent, func(checkins ...wake.Command) error {
		_, err := a.Engine.Do(ctx, checkins...)
		return err
	})
}
