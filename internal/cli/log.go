package cli

import (
	"context"

	"example.com/gh-wake/internal/dispatch"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

type logOptions struct {
	drafts bool
	limit  int
}

func (a *app) logCommand() *cobra.Command {
	var opts logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what happened, oldest first",
		Example: `  gh wake log --limit 20
  gh wake log --jq '.[] | select(.event == "pulse.ended")'
  gh wake log --drafts --limit 1`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.log(cmd.Context(), opts) },
	}
	cmd.Flags().BoolVar(&opts.drafts, "drafts", false, "show the prompts and output of this machine's turns")
	cmd.Flags().IntVarP(&opts.limit, "limit", "L", 0, "only the last `n` (default all)")
	return a.withFormats(cmd)
}

func (a *app) log(ctx context.Context, opts logOptions) error {
	if opts.limit < 0 {
		return wake.Misused.Errorf("--limit is %d; use a number above zero", opts.limit)
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	if opts.drafts {
		return a.drafts(e, opts.limit)
	}
	events, err := e.Log(ctx, opts.limit)
	if err != nil {
		return err
	}
	if len(events) == 0 && !a.format.wanted() {
		a.screen.Remark("Nothing has happened yet.")
	}
	return a.print(view.LogJSON(events), func() error { return a.screen.Log(events) })
}

func (a *app) drafts(e *engine.Engine, limit int) error {
	journal := dispatch.JournalOf(e)
	records, err := journal.Records()
	if err != nil {
		a.warn(err.Error())
	}
	drafts := []view.Draft{}
	for i, record := range records {
		if limit > 0 && i < len(records)-limit {
			continue
		}
		event := wake.Event{Seq: int64(i + 1), At: record.TakenAt, Type: "draft", Agent: record.Agent, Item: record.Entry.Item, Pulse: record.Pulse}
		if record.Receipt != nil {
			event.Outcome, event.Detail = string(record.Receipt.Outcome), record.Receipt.Detail
		}
		draft, said := view.NewDraft(event), journal.Draft(record)
		draft.Source, draft.Prompt, draft.Output, draft.Errors = record.Entry.Kind, said.Prompt, said.Output, said.Errors
		drafts = append(drafts, draft)
	}
	if len(drafts) == 0 && !a.format.wanted() {
		a.screen.Remark("This machine has run no turn yet.")
	}
	return a.print(drafts, func() error { return a.screen.Drafts(drafts) })
}
