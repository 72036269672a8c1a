package cli

import (
	"cmp"
	"errors"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var landCommand = command{
	Group: verbs.Steer, Run: landOptions{},
	Use:   "land [PULL...]",
	Short: "Merge the agents' proven pull requests, in order",
	Long: `Checks each against the repository's rules, proves exactly what can merge on the newest base, and merges it
through GitHub. What must wait, such as for a check, lands later by any bridge or tick, within 24 hours.
Without arguments, it walks through the train in a terminal, and elsewhere carries an earlier landing on.`,
	Example: `  gh wake land
  gh wake land --all
  gh wake land 12 15
  gh wake land --all --train t7`,
}

type landOptions struct {
	Pulls []string `arg:"[PULL...]"`
	All   bool     `flag:"all" help:"land all that is aboard the train, but for what changes existing tests"`
	Train string   `flag:"train" help:"with --all, land nothing that has boarded since the train of this {id}"`
}

func (opts landOptions) run(a *app) (err error) {
	word := wake.Land{All: opts.All}
	if word.As, err = a.declared(); err != nil {
		return err
	}
	if opts.Train != "" {
		if word.Train, err = model.ParseTrainID(opts.Train); err != nil || !opts.All {
			return cmp.Or(err, fault.Misused.Errorf("--train pins --all; pass that too"))
		}
	}
	for _, text := range opts.Pulls {
		pull, err := a.HomeItem(verbs.Subject(text))
		if err != nil {
			return err
		}
		word.Pulls = append(word.Pulls, model.Tip{Pull: pull})
	}
	stop := a.Screen.Busy("Landing")
	outcome, err := verbs.Land(a.Ctx, a.Engine, word, func(doing string) {
		stop()
		stop = a.Screen.Busy(doing)
	})
	if stop(); err != nil && len(outcome.Landed)+len(outcome.Waiting) == 0 {
		return err
	}
	return errors.Join(err, a.Print(outcome, func() error {
		for _, pull := range outcome.Landed {
			a.Screen.Line("%s has landed", pull)
		}
		for _, held := range outcome.Waiting {
			a.Screen.Line("%s waits: %s", held.Pull, held.Reason)
		}
		if len(outcome.Landed)+len(outcome.Waiting) == 0 {
			a.Screen.Remark("Nothing is to land. To see the agents' pull requests, run: gh wake train")
		}
		return nil
	}))
}
