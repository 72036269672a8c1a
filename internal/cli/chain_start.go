package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// A passing fault in the middle of many writes is tried again so often.
const buildTries = 3

func (a *app) chainStartCommand() *cobra.Command {
	var dryRun, again bool
	cmd := &cobra.Command{
		Use:   "start NAME|FILE|ISSUE",
		Short: "Make a chain's issues, and open its first wave",
		Long: `NAME is a file of .github/wake/chains on the default branch. An ISSUE brings its sub-issues or, with none,
the structure that gh wake chain suggest shows. Running this again makes nothing twice.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			command, err := a.chainNamed(args[0])
			if command.Again = again; err != nil {
				return err
			}
			return a.startChain(cmd.Context(), command, dryRun)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would be made, and make nothing")
	cmd.Flags().BoolVar(&again, "again", false, "run one that has ended once more, with new issues")
	return a.withFormats(cmd)
}

func (a *app) chainNamed(text string) (command wake.StartChain, err error) {
	if command.As, err = a.declared(); err != nil {
		return command, err
	}
	if _, isFile := config.ChainName(text); isFile {
		definition := a.readDefinition(text)
		command.Chain, err = &definition.Chain, definition.Err
	} else if command.Issue, err = a.item(text); fault.Of(err) == fault.Misused && a.opened != nil {
		command.Name, err = text, nil
	}
	return command, err
}

func (a *app) startChain(ctx context.Context, command wake.StartChain, dryRun bool) error {
	e, err := a.engine()
	if err != nil {
		return err
	}
	e.Progress = func(done, all int) { a.screen.Progress("Making its issues", done, all) }
	run := e.Do
	if dryRun {
		run = e.Preview
	}
	result, err := run(ctx, command)
	for try := 1; err == nil && try < buildTries && len(result.Problems) > 0 &&
		fault.Of(errors.Join(result.Problems...)) == fault.Failed; try++ {
		command.Again = false
		result, err = run(ctx, command)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		a.warn(warning)
	}
	chains, notes := wake.ReportOf[wake.ChainsReport](result.Plan).Chains, result.Notes
	show := func() error { return a.screen.ChainTrees(chains) }
	if dryRun && len(notes) == 0 {
		show = func() error { return a.screen.ChainPlan(chains[0]) }
		notes = []string{fmt.Sprintf("This would make %d issues, at about one a second", missingIssues(chains[0]))}
	} else if stored, err := e.Preview(ctx, wake.Chains{Words: []string{chains[0].Name}}); err == nil && !dryRun {
		chains = wake.ReportOf[wake.ChainsReport](stored.Plan).Chains
	}
	for _, note := range notes {
		a.screen.Remark("%s.", note)
	}
	return errors.Join(a.print(view.ChainsJSON(chains), show), errors.Join(result.Problems...))
}

func missingIssues(chain model.Chain) int {
	items := []model.Ref{chain.Item}
	for _, wave := range chain.Waves {
		items = append(items, wave.Item)
		for _, task := range wave.Tasks {
			items = append(items, task.Item)
		}
	}
	return len(slices.DeleteFunc(items, func(item model.Ref) bool { return !item.IsZero() }))
}
