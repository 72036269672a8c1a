package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/workflow"
)

const (
	ciSecretsLine     = "ci-secrets: allow # workflows may run agents' branches with secrets"
	ciSecretsQuestion = "Let workflows run agents' code with that, before anybody has looked at the code?"
	ciSecretsUnknown  = "Whether a workflow would give agents' branches a secret is not known: %v"
)

// AskCISecrets names the workflows that would run an agent's branch with a secret or a token that
// can write, and offers to allow that in the config of the checkout that the current folder is in.
// It says nothing where there is none, or where the default branch allows it. What cannot be read
// is only remarked on, as a tick checks again. It returns what a person must still do before a turn can build.
func AskCISecrets(ctx context.Context, e *engine.Engine, screen view.Screen, asker Asker) ([]view.Step, error) {
	published, err := e.Source().File(ctx, config.RepoPath)
	if err != nil {
		screen.Remark(ciSecretsUnknown, err)
		return nil, ctx.Err()
	}
	settings, _ := config.ParseRepo(published) // a broken file is every other command's news
	if settings.CISecrets {
		return nil, nil
	}
	exposures := showExposures(ctx, e, screen, settings.Base, bridgeOnly)
	if len(exposures) == 0 {
		return nil, ctx.Err()
	}
	found, err := findCheckout(ctx, e.Names()...)
	agreed := false
	if err == nil {
		agreed, err = asker.Confirm(ctx, ciSecretsQuestion+" This adds ci-secrets: allow to "+config.RepoPath+".")
		if err != nil {
			return nil, err
		}
	}
	if !agreed {
		return []view.Step{exposureStep(exposures)}, nil
	}
	if err := found.allowCISecrets(published); err != nil {
		return nil, fmt.Errorf("%w; %s by hand", err, model.CISecretsCure)
	}
	screen.Remark("Wrote %s", config.RepoPath)
	return []view.Step{found.publishStep("the default branch", []string{config.RepoPath})}, nil
}

func showExposures(
	ctx context.Context, e *engine.Engine, screen view.Screen, base string, mode mode,
) workflow.Exposures {
	workflows, err := e.Workflows(ctx, e.Site.Repo)
	if err != nil {
		screen.Remark(ciSecretsUnknown, err)
		return nil
	}
	if mode == hosted {
		workflows.DefaultToken = model.TokenUnknown // as it is to the tick of a workflow
	}
	exposures := workflow.ExposuresOf(workflows, "", base)
	for _, exposure := range exposures {
		screen.Remark("%s.", exposure)
	}
	return exposures
}

func exposureStep(exposures workflow.Exposures) view.Step {
	return view.Step{
		Note: "While a workflow would give their branches a secret or a token that can write, agents only review " +
			"and reply. To go on, " + exposures.Cure(),
	}
}

// chooseCISecrets takes the flag, then what the default branch says, and then asks.
func (w *Wizard) chooseCISecrets(ctx context.Context, published []byte) (allow bool, err error) {
	settings, _ := config.ParseRepo(published) // a broken file is about to be replaced
	allow = settings.CISecrets
	if w.CISecrets != "" {
		allow, _ = config.ParseCISecrets(w.CISecrets) // Run has checked it
	}
	exposures := showExposures(ctx, w.Engine, w.Screen, "", w.mode)
	if len(exposures) > 0 && !allow && w.CISecrets == "" {
		if allow, err = w.Asker.Confirm(ctx, ciSecretsQuestion); err != nil {
			return false, err
		}
	}
	if len(exposures) > 0 && allow {
		w.Screen.Remark("To allow that, the config needs ci-secrets: allow.")
	} else if len(exposures) > 0 {
		w.steps = append(w.steps, exposureStep(exposures))
	}
	return allow, nil
}

// allowCISecrets adds the key to the checkout's config, and keeps the rest of it as it is.
func (c checkout) allowCISecrets(published []byte) error {
	root, err := os.OpenRoot(c.top)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	old, err := root.ReadFile(config.RepoPath)
	if missing := errors.Is(err, fs.ErrNotExist); missing && published != nil {
		return fmt.Errorf("this checkout lacks the default branch's %s", config.RepoPath)
	} else if err != nil && !missing {
		return err
	}
	text := withCISecrets(string(old))
	if settings, err := config.ParseRepo([]byte(text)); err != nil || !settings.CISecrets {
		return fmt.Errorf("a line cannot be added to %s as it is written", config.RepoPath)
	}
	return file{config.RepoPath, text}.writeTo(root)
}

var ciSecretsKey = regexp.MustCompile(`(?im)^(\x{feff}?)ci[-_]secrets\s*:[^\r\n]*`)

func withCISecrets(text string) string {
	if ciSecretsKey.MatchString(text) {
		return ciSecretsKey.ReplaceAllString(text, "${1}"+ciSecretsLine)
	}
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += end
	}
	return text + ciSecretsLine + end
}
