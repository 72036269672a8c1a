package cli

import (
	"cmp"
	"context"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

type sunsetOptions struct {
	wake.Sunset
	file string
}

func (a *app) sunsetCommand() *cobra.Command {
	var opts sunsetOptions
	cmd := &cobra.Command{
		Use:   "sunset [AGENT]",
		Short: "End an agent's session with a handoff for its successor",
		Long: `Stores your notes with the state of the work and a pickup queue. The agent's next turn starts afresh
with them, and whoever takes one of its items gets them too. Everyone who can read the repository can read them.

A file is Markdown with the headings Summary, Decisions, Open questions and Do not pick up, or only a summary.`,
		Example: `  gh wake sunset --as ada --summary "The index works; the toolbar is next" --decision "SQLite, as it needs no server"
  gh wake sunset --as ada --file notes.md
  my-agent --notes | gh wake sunset --as ada --file -`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.Agent, err = optionalName(args); err != nil {
				return err
			}
			return a.sunset(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Notes.Summary, "summary", "", "where the work stands, and the next step, as `text`")
	flags.StringArrayVar(&opts.Notes.Decisions, "decision", nil, "a choice and its reason, as `text`")
	flags.StringArrayVar(&opts.Notes.Questions, "question", nil, "what is still open, as `text`")
	flags.StringArrayVar(&opts.Notes.Avoid, "avoid", nil,
		"what not to pick up, as `text` such as \"#12 waits for the design\"")
	flags.StringVarP(&opts.file, "file", "F", "", "read notes from a `file`, or with - from standard input")
	flags.BoolVar(&opts.Release, "release", false, "give its claims up, so that anyone may go on")
	return a.withFormats(cmd)
}

func (a *app) sunset(ctx context.Context, opts sunsetOptions) error {
	if opts.Notes.Summary == "-" {
		opts.Notes.Summary, opts.file = "", cmp.Or(opts.file, "-")
	}
	text, err := a.writtenNotes(opts)
	if err != nil {
		return err
	}
	notes := opts.Notes
	return a.verb(ctx, verbs.Sunset{
		Summary: notes.Summary, Decisions: notes.Decisions, Questions: notes.Questions, Avoid: notes.Avoid,
		Markdown: text,
		Release:  opts.Release, Agent: string(opts.Agent), ForAnother: opts.Agent != "",
	})
}
