package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

type briefResult struct {
	Item    *model.Ref   `json:"item"`
	NoSend  *string      `json:"noSend"`
	Text    string       `json:"text"`
	Resumed bool         `json:"resumed"`
	Budget  int          `json:"budget"`
	Parts   []brief.Part `json:"parts"`
}

func (a *app) briefCommand() *cobra.Command {
	var fresh bool
	cmd := &cobra.Command{
		Use:   "brief AGENT [ITEM]",
		Short: "Print what an agent would be sent, and each part's size",
		Long: `Composes the brief for the head of the agent's queue, or for an item, as this machine would: its compose
command runs too. Nothing is claimed or sent. The sizes go to standard error.
In a confined turn, it prints what that turn was told.`,
		Example: `  gh wake brief ada
  gh wake brief ada 12 --fresh`,
		Args: func(cmd *cobra.Command, args []string) error {
			if a.confined {
				return arguments("[AGENT]", "[ITEM]")(cmd, args)
			}
			return arguments("AGENT", "[ITEM]")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if a.confined {
				return a.verb(cmd.Context(), verbs.Brief{})
			}
			var query wake.PreviewBrief
			if query.Agent, err = model.ParseName(args[0]); err == nil && len(args) > 1 {
				query.Item, err = a.item(args[1])
			}
			if err != nil {
				return err
			}
			return a.brief(cmd.Context(), query, fresh)
		},
	}
	cmd.Flags().BoolVar(&fresh, "fresh", false, "show it as for a fresh session, also where one would be resumed")
	return a.withFormats(cmd)
}

func (a *app) brief(ctx context.Context, query wake.PreviewBrief, fresh bool) error {
	result, err := a.preview(ctx, query)
	if err != nil {
		return err
	}
	found := wake.ReportOf[*material.Material](result.Plan)
	e, taken := a.opened, found.Turn
	machine, err := e.Dirs.Machine()
	if err != nil {
		return err
	}
	sub, joined := machine.Find(e.Site.Host, e.Site.Repo, taken.Pulse.Agent)
	if sub.Adapter = cmp.Or(sub.Adapter, config.AdapterExec); !joined && found.NoSend == "" {
		a.screen.Remark("%s has not joined on this machine, so this is its brief as for the adapter exec.",
			taken.Pulse.Agent)
	}
	runner := turn.New(e)
	stop := a.busy("Reading the repository's files")
	composed, err := runner.Compose(ctx, turn.Order{Subscription: sub, Material: *found, Reader: e.Reader(result)})
	if stop(); err != nil {
		return err
	}
	shown := briefResult{Resumed: !fresh && runner.Resumes(taken, sub), Budget: composed.Budget}
	shown.Text, shown.Parts = composed.Brief.Text(shown.Resumed),
		append([]brief.Part{}, composed.Brief.Parts(shown.Resumed)...)
	if !taken.Entry.Item.IsZero() {
		shown.Item = &taken.Entry.Item
	}
	if composed.NoSend != "" {
		shown.NoSend = &composed.NoSend
	}
	return errors.Join(a.print(shown, func() error { return a.showBrief(shown) }), errors.Join(result.Problems...))
}

func (a *app) showBrief(shown briefResult) error {
	if shown.NoSend != nil {
		a.screen.Line("NO_SEND: %s", *shown.NoSend)
		return nil
	}
	if err := a.screen.Text(shown.Text); err != nil {
		return err
	}
	for _, part := range shown.Parts {
		var cut string
		if part.Cut > 0 {
			cut = fmt.Sprintf(", %d cut", part.Cut)
		}
		a.screen.Remark("%s: %d bytes%s", part.Name, part.Size, cut)
	}
	if a.screen.Remark("In all %d of %d bytes (brief.budget).", len(shown.Text), shown.Budget); shown.Resumed {
		a.screen.Remark("Its session would be resumed, and has had the standing parts; for those, pass --fresh.")
	}
	return nil
}
