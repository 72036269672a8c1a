package cli

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// After this long, check-ins are left to the bridge or the next hook.
const sendTimeout = 2 * time.Minute

// hookCommand is what the harnesses run. It touches only this machine's files,
// and whatever goes wrong, it says nothing and exits 0.
func (a *app) hookCommand() *cobra.Command {
	var kind string
	var send bool
	cmd := &cobra.Command{
		Use:    "hook --for HARNESS",
		Hidden: true,
		Args:   cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if send {
				return a.sendCheckins(cmd.Context())
			}
			if answer := hook(config.Adapter(kind)); answer != (session.Answer{}) {
				_ = json.NewEncoder(a.screen.Out).Encode(answer)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&kind, "for", "", "the `harness` that runs it")
	cmd.Flags().BoolVar(&send, "send", false, "send an agent's waiting check-ins")
	return cmd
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

func (a *app) sendCheckins(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	agent, err := a.speaker()
	if err != nil {
		return err
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	return turn.BindingOf(e.Dirs, config.Subscription{
		Host: e.Site.Host, Repo: e.Site.Repo, Agent: agent,
	}).Send(agent, func(checkins ...wake.Command) error {
		_, err := e.Do(ctx, checkins...)
		return err
	})
}
