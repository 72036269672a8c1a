// Package setup is gh wake init: it finds a repository's backlog, and writes
// the config and the workflow into its checkout. Begin with [Wizard.Run].
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const previewLimit = 10

// Options are the answers that were given as flags.
type Options struct {
	Source     string   `flag:"source" help:"the {kind} of backlog: project, milestone or issues"`
	Project    string   `flag:"project" help:"the {board}: auto, a number, a URL or a part of its title"`
	Statuses   []string `flag:"status" split:"commas" help:"the board's {columns} that are ready"`
	Release    string   `flag:"milestone" help:"the {title} of the milestone that is the backlog"`
	Action     string   `flag:"action" help:"where the workflow finds gh-wake, as {OWNER/REPO@REF} (default where it was installed from)"`
	BridgeOnly bool     `flag:"bridge-only" help:"write no workflow"`
	Hosted     bool     `flag:"hosted" help:"add an agent that runs in GitHub Actions, with its worker workflow"`
	Chains     []string `flag:"chain" split:"commas" help:"add an example chain by its {name}: sprint or evolve"`
	CISecrets  string   `flag:"ci-secrets" help:"whether workflows may run agents' branches with secrets: allow or ask"`
	Setup      []string `flag:"setup" help:"a {command} that prepares a clean checkout for --verify; may be repeated"`
	Verify     []string `flag:"verify" help:"a {command} that proves a change, in place of those proposed; may be repeated"`
	NoVerify   bool     `flag:"no-verify" help:"propose and run no command that proves a change"`
	Commit     bool     `flag:"commit" help:"commit only these files, and push them to the default branch"`
	Force      bool     `flag:"force" help:"replace files that exist"`
}

// Wizard sets one repository up.
type Wizard struct {
	Options
	Engine  *engine.Engine
	Screen  view.Screen
	Asker   Asker
	Machine Machine

	// What it has found out and chosen so far.
	home        model.Home
	checkout    checkout
	action      Action
	backlog     backlog
	mode        mode
	proofFailed bool
	steps       []view.Step // that are left to a person
}

// Run asks, writes the files, shows their queue and says what the night will bring.
func (w *Wizard) Run(ctx context.Context) (err error) {
	if err := w.checkFlags(ctx); err != nil {
		return err
	}
	if w.home, err = w.Engine.Source().Home(ctx); err != nil {
		return err
	}
	if w.checkout, err = findCheckout(ctx, w.Engine.Site.Repo, w.home.Repo); err != nil {
		return err
	}
	chains, err := w.chainFiles()
	if err != nil {
		return err
	}
	existing, _ := w.Engine.Source().File(ctx, config.RepoPath) // writing the files reports a failure
	if len(chains) > 0 && existing != nil {
		return w.addChains(ctx, chains)
	}
	if w.backlog, err = w.chooseBacklog(ctx, w.backlog); err != nil {
		return err
	}
	if w.mode, err = w.chooseMode(ctx); err != nil {
		return err
	}
	settings := settingsFile(w.home.Repo, w.backlog, w.action, w.mode)
	if allow, err := w.chooseCISecrets(ctx, existing); err != nil {
		return err
	} else if allow {
		settings.text = withCISecrets(settings.text)
	}
	bots, err := w.chooseReviewBots(ctx, existing)
	if err != nil {
		return err
	}
	settings.text += bots
	proof, err := w.chooseProof(ctx, existing, settings)
	if err != nil {
		return err
	}
	settings.text += proof
	files := append([]file{settings}, chains...)
	if w.mode != bridgeOnly {
		files = append(files, workflowFile{
			Action: w.pinnedAction(ctx), Host: w.Engine.Site.Host, Minute: minuteOf(w.home.Repo),
			ProjectToken: w.backlog.needsProjects(), Hosted: w.mode == hosted,
		}.files()...)
	}
	if err := w.write(ctx, files); err != nil {
		return err
	}
	// From here on it goes by the file's text, so that what is shown is what it will do.
	written, err := config.ParseRepo([]byte(settings.text))
	if err != nil {
		return err
	}
	preview := w.Engine.DryRun(w.home, written).Preview
	queueErr := w.showQueue(ctx, preview)
	steps, err := w.commit(ctx, files)
	if err == nil {
		w.tonight(ctx, preview, append(w.steps, steps...))
	}
	return errors.Join(queueErr, err)
}

// mode is what looks for work and runs the agents. The constants stand in the order of the question.
type mode int

const (
	bridgeAndWorkflow mode = iota
	bridgeOnly
	hosted
)

// checkFlags refuses bad ones before GitHub is asked, and takes the backlog and the Action from them.
func (w *Wizard) checkFlags(ctx context.Context) (err error) {
	if w.backlog, err = w.wantedBacklog(); err != nil {
		return err
	}
	if _, err := config.ParseCISecrets(cmp.Or(w.CISecrets, "ask")); err != nil {
		return fault.Misused.Errorf("--ci-secrets: %w", err)
	}
	switch w.action, err = w.findAction(ctx); {
	case err != nil:
		return err
	case len(w.Verify) == 0 && len(w.Setup) > 0, len(w.Verify) > 0 && w.NoVerify:
		return fault.Misused.Errorf("--setup needs --verify, and --no-verify goes with neither")
	case w.Hosted && w.BridgeOnly:
		return fault.Misused.Errorf("--hosted writes workflows, and --bridge-only writes none; pass one of them")
	case w.Hosted && w.action == Action{}:
		return fault.Misused.Errorf("--hosted writes workflows, " +
			"but it is not known which repository this gh-wake came from; pass --action OWNER/REPO@REF")
	}
	return nil
}

func (w *Wizard) chooseMode(ctx context.Context) (mode, error) {
	switch {
	case w.Hosted:
		return hosted, nil
	case w.BridgeOnly:
		return bridgeOnly, nil
	case w.action == Action{}:
		w.Screen.Remark("No workflow is written, as it is not known which repository this gh-wake came from. " +
			"A bridge needs none; for one, pass --action OWNER/REPO@REF.")
		return bridgeOnly, nil
	}
	needs := ""
	if w.backlog.needsProjects() {
		needs = ", and an extra token for Projects"
	}
	choice, err := w.Asker.Choose(ctx, "What looks for work?", []string{
		fmt.Sprintf("A bridge, and an hourly workflow for when none runs (%s%s)", w.cost(), needs),
		"Only a bridge, while it runs (no workflow, minutes or extra token)",
		fmt.Sprintf("Only workflows, which also run the agent, "+
			"so that no machine stays on (Actions minutes for each turn, a model's API key%s)", needs),
	})
	return mode(choice), err
}

func (w *Wizard) cost() string {
	const cost = "at least 720 Actions minutes a month" // each hourly run is billed as a minute at least
	if w.home.Private {
		return cost
	}
	return cost + ", free in a public repository"
}

func (w *Wizard) showQueue(ctx context.Context, preview Preview) error {
	done := w.Screen.Busy("Reading the queue")
	result, err := preview(ctx, wake.Queue{Limit: previewLimit})
	done()
	if err = cmp.Or(err, result.Failure()); err != nil {
		return fmt.Errorf("the files are written, but their queue could not be read: %w", err)
	}
	return w.Screen.Queue(wake.ReportOf[*explain.QueueReport](result.Plan))
}

// commit puts the files on the default branch, or returns the step by which a person does.
func (w *Wizard) commit(ctx context.Context, files []file) (steps []view.Step, err error) {
	branch := cmp.Or(w.home.DefaultBranch, "the default branch")
	commit := w.Commit
	if !commit {
		if commit, err = w.Asker.Confirm(ctx, "Commit only these files, and push them to "+branch+"?"); err != nil {
			return nil, err
		}
	}
	if !commit {
		return []view.Step{w.checkout.publishStep(branch+", which --commit sees to", pathsOf(files))}, nil
	}
	if err = w.publish(ctx, pathsOf(files)); err == nil {
		w.Screen.Remark("The files are on %s.", branch)
	}
	return nil, err
}
