package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) chainValidateCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use: "validate [NAME|FILE]", Short: "Check definitions: those of this checkout, or else of the default branch",
		RunE: func(cmd *cobra.Command, args []string) error {
			definitions, err := a.definitionsFor(cmd.Context(), args)
			if err == nil && len(definitions) == 0 {
				err = fault.Misused.Errorf("there is no such chain in %s; for an example, run: "+
					"gh wake init --chain sprint", config.ChainFolder)
			}
			if err != nil {
				return err
			}
			for _, definition := range definitions {
				if err = errors.Join(err, definition.Err); definition.Err == nil && !a.format.wanted() {
					_, tasks := definition.Chain.Count()
					a.screen.Line("%s is valid. Waves: %d. Tasks: %d.", definition.Name,
						len(definition.Chain.Waves), tasks)
				}
			}
			return errors.Join(err, a.print(view.ChainList(nil, definitions), func() error { return nil }))
		},
	})
}

func (a *app) definitionsFor(ctx context.Context, args []string) (definitions []model.Definition, err error) {
	wanted := strings.Join(args, "")
	if _, isFile := config.ChainName(wanted); isFile {
		return []model.Definition{a.readDefinition(wanted)}, nil
	}
	e, err := a.engine()
	if err != nil {
		return nil, err
	}
	if top, err := setup.CheckoutOf(ctx, e.Site.Repo); err == nil {
		folder := filepath.Join(top, config.ChainFolder)
		if here, err := os.Getwd(); err == nil {
			if relative, err := filepath.Rel(here, folder); err == nil && len(relative) < len(folder) {
				folder = relative
			}
		}
		files, _ := os.ReadDir(folder) // without it, the default branch is asked
		for _, file := range files {
			if name, is := config.ChainName(file.Name()); is && (wanted == "" || strings.EqualFold(name, wanted)) {
				definitions = append(definitions, a.readDefinition(filepath.Join(folder, file.Name())))
			}
		}
	}
	if len(definitions) > 0 {
		return definitions, nil
	}
	result, err := a.preview(ctx, wake.Chains{Words: args, Defined: true})
	return wake.ReportOf[wake.ChainsReport](result.Plan).Definitions, errors.Join(append(result.Problems, err)...)
}

func (a *app) readDefinition(path string) model.Definition {
	name, _ := config.ChainName(path)
	e, err := a.engine()
	if err != nil {
		return model.Definition{Name: name, Err: err}
	}
	data, err := config.ReadFile(path)
	if err != nil {
		return model.Definition{Name: name, Err: fault.Misused.Errorf("%w", err)}
	}
	chain, err := config.ParseChain(path, data, e.Site.Repo)
	return model.Definition{Name: name, Chain: chain, Err: err}
}
