package cli

import (
	"cmp"
	"errors"
	"os"
	"regexp"
	"slices"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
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
Without arguments, it walks through the train in a terminal, with evidence and diffs; press ? there for the keys.
Elsewhere it then only carries an earlier landing on.`,
	Example: `  gh wake land
  gh wake land --all
  gh wake land 12 15
  gh wake land --all t7`,
}

type landOptions struct {
	Pulls []string `arg:"[PULL...]"`
	All   bool     `flag:"all" help:"land all that is aboard the train, but for what changes or skips existing tests"`
	Train string   `flag:"train" help:"with --all, land nothing that has boarded since the train of this {id}, which may also follow --all"`
}

var trainID = regexp.MustCompile(`^[tT]\d+$`)

func (opts landOptions) run(a *app) (err error) {
	request := wake.Land{All: opts.All}
	if request.As, err = a.declared(); err != nil {
		return err
	}
	if i := slices.IndexFunc(opts.Pulls, trainID.MatchString); i >= 0 && opts.Train == "" {
		opts.Train = opts.Pulls[i]
		opts.Pulls = slices.Delete(opts.Pulls, i, i+1)
	}
	if opts.Train != "" {
		if request.Train, err = model.ParseTrainID(opts.Train); err != nil || !opts.All {
			return cmp.Or(err, fault.Misused.Errorf("a train's id pins --all; pass that too"))
		}
	}
	if !opts.All && len(opts.Pulls) == 0 && request.As == "" && !a.format.wanted() && hasTerminal() &&
		os.Getenv("GH_PROMPT_DISABLED") == "" {
		decided, err := a.walk()
		view.Each(a.Screen.Line, decided.Done)
		request.Pulls = decided.Pulls
		if err != nil || !decided.Land {
			return err
		}
	}
	for _, text := range opts.Pulls {
		pull, err := a.HomeItem(verbs.Subject(text))
		if err != nil {
			return err
		}
		request.Pulls = append(request.Pulls, model.Tip{Pull: pull})
	}
	stop := a.Screen.Busy("Landing")
	outcome, err := verbs.Land(a.Ctx, a.Engine, request, func(doing string) {
		stop()
		stop = a.Screen.Busy(doing)
	})
	stop()
	if err != nil && len(outcome.Landed)+len(outcome.Waiting) == 0 {
		return err
	}
	return errors.Join(err, a.Print(outcome, func() error {
		if len(outcome.Landed)+len(outcome.Waiting)+len(request.Pulls) == 0 && !request.All {
			a.Screen.Remark("No landing is under way. To land what is proven, run: gh wake land --all")
			return nil
		}
		a.Screen.Landed(outcome.Landed, outcome.Waiting, outcome.Titles)
		if outcome.Stored {
			a.Screen.Remark(`What you have asked for lands as soon as it can, within 24 hours. ` +
				`To keep one back, comment "do not merge" on it.`)
		}
		return nil
	}))
}
