package cli

import (
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
)

var trainCheckoutCommand = command{
	Run: trainCheckoutOptions{}, NoJSON: true,
	Use:   "checkout",
	Short: "Check out the agents' code, which then runs unconfined if you run it",
	Long: `The train is code that agents wrote and nobody may have read. Whatever you or your editor run in it runs
unconfined, with your credentials. This fetches the train into your checkout and detaches there, without
running your git hooks. It changes no branch, and refuses if you have uncommitted edits or commits on no branch.`,
	Example: `  gh wake train checkout`,
}

type trainCheckoutOptions struct{}

func (trainCheckoutOptions) run(a *app) error {
	result, err := a.Preview(wake.Train{})
	if err != nil {
		return err
	}
	train := wake.ReportOf[*explain.TrainReport](result.Plan)
	switch {
	case len(result.Config.Verify) == 0:
		return fault.Failed.Errorf("there is no train, as the config has no verify; gh wake init proposes the commands")
	case train.ID == "":
		return fault.Failed.Errorf("there is no train, as no pull request is aboard; to see why, run: gh wake train")
	}
	was, err := setup.CheckOutTrain(a.Ctx, train.Head, result.Home.Repo, a.Engine.Site.Repo)
	if err != nil {
		return err
	}
	a.Screen.Line("Your checkout is at the train %s (%.12s). What you run here is agents' code, unconfined.",
		train.ID, train.Head)
	if was != "" {
		a.Screen.Line("You were on %s. To go back, run: git checkout -", was)
	}
	return nil
}
