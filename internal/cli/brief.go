package cli

import (
	"cmp"
	"fmt"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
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

var briefCommand = command{
	Group: verbs.Look, Run: briefOptions{}, NoRepo: true, InTurn: true,
	Use:   "brief AGENT [ITEM]",
	Short: "Print what an agent would be sent, and each part's size",
	Long: `Composes the brief for the head of the agent's queue, or for an item, as this machine would: its compose
command runs too. Nothing is claimed or sent. The sizes go to standard error.
In a confined turn, it prints what that turn was told.`,
	Example: `  gh wake brief ada
  gh wake brief ada 12 --fresh`,
	Adjust: func(a *app, cmd *cobra.Command) {
		if a.confined {
			cmd.Args = arguments("[AGENT]", "[ITEM]")
		}
	},
}

type briefOptions struct {
	Agent string        `arg:"AGENT"`
	Item  verbs.Subject `arg:"[ITEM]"`
	Fresh bool          `flag:"fresh" help:"show it as for a fresh session, also where one would be resumed"`
}

func (opts briefOptions) run(a *app) (err error) {
	if a.confined {
		return a.Relay(verbs.Brief{})
	}
	var query wake.PreviewBrief
	if query.Agent, err = model.ParseName(opts.Agent); err == nil {
		err = a.open()
	}
	if err == nil && opts.Item != "" {
		query.Item, err = a.HomeItem(opts.Item)
	}
	if err != nil {
		return err
	}
	result, err := a.Preview(query)
	if err != nil {
		return err
	}
	found := wake.ReportOf[*material.Material](result.Plan)
	e, taken := a.Engine, found.Turn
	machine, err := e.Dirs.Machine()
	if err != nil {
		return err
	}
	sub, joined := machine.Find(e.Site.Host, e.Site.Repo, taken.Pulse.Agent)
	sub.Adapter = cmp.Or(sub.Adapter, config.AdapterExec)
	if !joined && found.NoSend == "" {
		a.Screen.Remark("%s has not joined on this machine, so this is its brief as for the adapter exec.",
			taken.Pulse.Agent)
	}
	runner := turn.New(e)
	stop := a.Screen.Busy("Reading the repository's files")
	composed, err := runner.Compose(a.Ctx, turn.Order{Subscription: sub, Material: *found, Reader: e.Reader(result)})
	stop()
	if err != nil {
		return err
	}
	shown := briefResult{
		Item: view.OrNull(taken.Entry.Item), NoSend: view.OrNull(composed.NoSend),
		Resumed: !opts.Fresh && runner.Resumes(taken, sub), Budget: composed.Budget,
	}
	shown.Text, shown.Parts = composed.Brief.Text(shown.Resumed), view.OrEmpty(composed.Brief.Parts(shown.Resumed))
	return result.Failure(a.Print(shown, func() error { return a.showBrief(shown) }))
}

func (a *app) showBrief(shown briefResult) error {
	if shown.NoSend != nil {
		a.Screen.Line("NO_SEND: %s", *shown.NoSend)
		return nil
	}
	if err := a.Screen.Text(shown.Text); err != nil {
		return err
	}
	for _, part := range shown.Parts {
		var cut string
		if part.Cut > 0 {
			cut = fmt.Sprintf(", %d cut", part.Cut)
		}
		a.Screen.Remark("%s: %d bytes%s", part.Name, part.Size, cut)
	}
	a.Screen.Remark("In all %d of %d bytes (brief.budget).", len(shown.Text), shown.Budget)
	if shown.Resumed {
		a.Screen.Remark("Its session would be resumed, and has had the standing parts; for those, pass --fresh.")
	}
	return nil
}
