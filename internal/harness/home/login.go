package home

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/list"
)

// Status is what a harness shows inside its confinement, without a model call.
type Status struct {
	Version string
	// LoggedOut means that [Home.SignIn] is due.
	LoggedOut bool
	// Obstacle is any other reason for which no turn would reach a model, as "cause; cure".
	Obstacle string
	// Omitted names the secrets in the user's own settings that it needs and does not get.
	Omitted []string
}

// Check starts a known harness inside its confinement.
func (h Home) Check(ctx context.Context) (status Status, err error) {
	settings, err := h.Settings()
	if err != nil {
		return status, err
	}
	policy, err := h.harnessPolicy(settings, false) // a running turn must lose nothing
	if err != nil {
		return status, err
	}
	box, err := confine.Open(ctx, policy)
	if err != nil {
		return status, err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	job, program := harness.Job{Dir: box.Temp(), Launch: box.Command}, h.harness.Program(h.sub)
	if status.Version, err = job.RunShort(ctx, list.With(program, "--version")); err != nil {
		return status, err
	}
	keys, refused := h.passable(h.logins(settings)), h.stored(harness.LoggedOutFile) != nil
	if len(keys) == 0 {
		status.Omitted = settings.Omitted
	}
	switch login := h.harness.Login; {
	case settings.Obstacle != "":
		status.Obstacle = settings.Obstacle
	case refused && len(keys) > 0:
		status.Obstacle = fmt.Sprintf("the key in %s was refused in its last turn; renew it where the bridge runs",
			strings.Join(keys, " or "))
	case len(keys) > 0 || settings.NeedsNoLogin:
	case refused: // a revoked login still looks like one
		status.LoggedOut = true
	case login.Status != nil:
		_, failure := job.RunShort(ctx, slices.Concat(program, login.Status))
		status.LoggedOut = failure != nil
	default:
		status.LoggedOut = !slices.ContainsFunc(login.Files, func(name string) bool {
			return len(h.stored(name)) > len("{}\n")
		})
	}
	return status, nil
}

// SignIn runs the harness's own login inside its confinement, on this process's terminal.
// The login stays in the harness's folder, and gh-wake never uses it.
func (h Home) SignIn(ctx context.Context) (err error) {
	refused := h.stored(harness.LoggedOutFile) != nil
	policy, err := h.HarnessPolicy() // nothing that a turn planted may talk to the person
	if err != nil {
		return err
	}
	defer func() {
		if err != nil && refused {
			harness.MarkLoggedOut(h.Folder())
		}
	}()
	policy.Env = append(policy.Env, h.harness.Login.Env...)
	policy.Listed = false // a login passes through hosts that no turn needs
	box, err := confine.Open(ctx, policy)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	cmd, err := box.Interactive(box.Temp(), slices.Concat(h.harness.Program(h.sub), h.harness.Login.Start))
	if err != nil {
		return err
	}
	return cmd.Run()
}
