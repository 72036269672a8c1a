package cli

import (
	"fmt"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// How often a start is tried, as a passing fault may hit one of its many writes.
const buildTries = 3

type chainStart struct {
	Named  string `arg:"NAME|FILE|ISSUE"`
	DryRun bool   `flag:"dry-run" help:"show what would be made, and make nothing"`
	Again  bool   `flag:"again" help:"run one that has ended once more, with new issues"`
}

func (a *app) chainNamed(text string) (command wake.StartChain, err error) {
	if command.As, err = a.declared(); err != nil {
		return command, err
	}
	if _, isFile := config.ChainName(text); isFile {
		definition := a.readDefinition(text)
		command.Chain, err = &definition.Chain, definition.Err
	} else if command.Issue, err = a.HomeItem(verbs.Subject(text)); err != nil {
		command.Name, err = text, nil
	}
	return command, err
}

func (opts chainStart) run(a *app) error {
	command, err := a.chainNamed(opts.Named)
	command.Again, command.Zone = opts.Again, time.Local
	if err != nil {
		return err
	}
	e := a.Engine
	e.Progress = func(done, all int) { a.Screen.Progress("Making its issues", done, all) }
	run := e.Do
	if opts.DryRun {
		run = e.Preview
	}
	result, err := run(a.Ctx, command)
	for try := 1; err == nil && try < buildTries && len(result.Problems) > 0 &&
		fault.Of(result.Failure()) == fault.Failed; try++ {
		command.Again = false
		result, err = run(a.Ctx, command)
	}
	if err != nil {
		return err
	}
	view.Each(a.Screen.Warn, result.Warnings)
	chains, notes := chainsOf(result).Chains, result.Notes
	show := func() error { return a.Screen.ChainTrees(chains) }
	if !opts.DryRun {
		if stored, err := e.Preview(a.Ctx, wake.Chains{Words: []string{chains[0].Name}}); err == nil {
			chains = chainsOf(stored).Chains
		}
	} else if len(notes) == 0 {
		show = func() error { return a.Screen.ChainPlan(chains[0]) }
		missing := list.Only(chains[0].Places(), func(p model.Place) bool { return p.Node().Item.IsZero() })
		notes = []string{fmt.Sprintf("This would make %d issues, at about one a second", len(missing))}
	}
	for _, note := range notes {
		a.Screen.Remark("%s.", note)
	}
	return result.Failure(a.Print(view.ChainsJSON(chains), show))
}
