package setup

import (
	"context"
	"path"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

// Machine is what this machine has for the repository.
type Machine struct {
	Agents map[model.Name]explain.Harness
	Served bool // a bridge is running
}

// Steps are what it still lacks to run an agent.
func (m Machine) Steps() (steps []view.Step) {
	if len(m.Agents) == 0 {
		steps = append(steps, view.Step{Note: "Add an agent, under any name", Command: "gh wake join ada"})
	}
	if !m.Served {
		steps = append(steps, view.Step{
			Note:    "Start the bridge and leave it running, or have gh wake service install do that",
			Command: "gh wake bridge",
		})
	}
	return steps
}

// Preview is that of an engine or of a dry run.
type Preview func(context.Context, ...wake.Command) (engine.Result, error)

// Tonight asks what the night will bring. It never fails a set-up that is done: what it cannot tell is a warning.
func (m Machine) Tonight(ctx context.Context, preview Preview, screen view.Screen) *explain.TonightReport {
	done := screen.Busy("Reading what is to be done")
	result, err := preview(ctx, wake.Tonight{Here: m.Agents})
	done()
	if err != nil {
		screen.Warn("what will happen tonight cannot be told: %v", err)
		return nil
	}
	view.Each(screen.Warn, result.Warnings)
	return wake.ReportOf[*explain.TonightReport](result.Plan)
}

var addVerify = view.Step{
	Note: "To have each change proven, name your test command under verify in " + config.RepoPath,
}

// ProofSteps are what stands between a repository without verify and proven changes.
func ProofSteps(ctx context.Context, e *engine.Engine) []view.Step {
	if published, err := e.Source().File(ctx, config.RepoPath); err != nil || published != nil {
		return []view.Step{addVerify}
	}
	if found, err := findCheckout(ctx, e.Names()...); err == nil {
		if text, written := found.read(config.RepoPath); written {
			steps := []view.Step{addVerify, found.publishStep("the default branch", []string{config.RepoPath})}
			if local, err := config.ParseRepo([]byte(text)); err == nil && len(local.Verify) > 0 {
				return steps[1:]
			}
			return steps
		}
	}
	return []view.Step{{Note: "Choose the backlog, and what proves a change", Command: "gh wake init --commit"}}
}

func (c checkout) publishStep(branch string, paths []string) view.Step {
	return view.Step{Note: "The config counts once it is on " + branch, Command: c.publishLine(paths)}
}

// tonight ends init. The config may not be on GitHub yet, so it goes by a dry run.
func (w *Wizard) tonight(ctx context.Context, preview Preview, steps []view.Step) {
	report := w.Machine.Tonight(ctx, preview, w.Screen)
	switch {
	case report == nil:
	case w.mode == hosted:
		report.Costs = append(report.Costs,
			"The tick runs hourly and on issue, comment, pull request and review events: "+w.cost()+".")
	case w.mode == bridgeAndWorkflow:
		report.Costs = append(report.Costs,
			"The workflow runs hourly and on /wake comments: "+w.cost()+". It is optional (--bridge-only).")
	}
	if report != nil && !report.Proves && !w.NoVerify {
		steps = slices.Insert(steps, 0, addVerify) // before the config is pushed
	} else if w.proofFailed {
		steps = append(steps, view.Step{
			Note:    "Nothing is proven until verify passes on " + w.home.DefaultBranch + ". Then try it",
			Command: "gh wake verify",
		})
	}
	w.Screen.Tonight(report, append(steps, w.startSteps()...))
}

// startSteps are what the workflows and the agents need before their first turn.
func (w *Wizard) startSteps() (steps []view.Step) {
	if w.mode != bridgeOnly && w.backlog.needsProjects() {
		steps = append(steps, view.Step{
			Note: "A workflow's own token can never read Projects. --source milestone and --source issues need no " +
				"such token, and a bridge uses your own login. Make a classic token with the scopes project " +
				"and repo, and store it",
			Command: "gh secret set WAKE_PROJECT_TOKEN",
		})
	}
	if w.mode != hosted {
		return append(steps, w.Machine.Steps()...)
	}
	return append(steps,
		view.Step{Note: "The agent cloud is Claude Code. Edit " + workerPath +
			" for another, or to install what your tests need"},
		view.Step{Note: "For its pull requests, switch on " +
			"Settings > Actions > General > Allow GitHub Actions to create and approve pull requests"},
		view.Step{Note: "Store the model's key", Command: "gh secret set ANTHROPIC_API_KEY"},
		view.Step{
			Note:    "Run the first tick. Later ones start by themselves",
			Command: "gh workflow run " + path.Base(config.WorkflowPath),
		})
}
