package cli

import (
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
)

type chainValidate struct {
	Words []string `arg:"[NAME|FILE]"`
}

func (opts chainValidate) run(a *app) error {
	definitions, err := a.definitionsFor(opts.Words)
	if err != nil {
		return err
	} else if len(definitions) == 0 {
		return fault.Misused.Errorf("there is no such chain in %s; for an example, run: gh wake init --chain sprint",
			config.ChainFolder)
	}
	for _, definition := range definitions {
		err = errors.Join(err, definition.Err)
		if definition.Err == nil && !a.format.wanted() {
			_, tasks := definition.Chain.Count()
			a.Screen.Line("%s is valid. Waves: %d. Tasks: %d.", definition.Name,
				len(definition.Chain.Waves), tasks)
		}
	}
	return errors.Join(err, a.PrintLines(view.ChainList(nil, definitions)))
}

func (a *app) definitionsFor(args []string) (definitions []model.Definition, err error) {
	wanted := strings.Join(args, "")
	if _, isFile := config.ChainName(wanted); isFile {
		return []model.Definition{a.readDefinition(wanted)}, nil
	}
	if top, err := setup.CheckoutOf(a.Ctx, a.Engine.Names()...); err == nil {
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
	result, err := a.Preview(wake.Chains{Words: args, Defined: true})
	return chainsOf(result).Definitions, result.Failure(err)
}

func (a *app) readDefinition(path string) model.Definition {
	name, _ := config.ChainName(path)
	data, err := config.ReadFile(path)
	if err != nil {
		return model.Definition{Name: name, Err: fault.Misused.Errorf("%w", err)}
	}
	chain, err := config.ParseChain(path, data, a.Engine.Site.Repo)
	return model.Definition{Name: name, Chain: chain, Err: err}
}
