package action

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// inputs are the Action's, checked.
type inputs struct {
	token, projectToken, copilotToken string

	dryRun bool
	tick   wake.Tick
	worker *bridge.Worker // nil where the run only ticks
}

// readInputs masks the tokens before anything is printed.
func (r runner) readInputs() (in inputs, err error) {
	in.token = cmp.Or(r.input("token"), os.Getenv("GH_TOKEN"), os.Getenv("GITHUB_TOKEN"))
	in.projectToken, in.copilotToken = r.input("project-token"), r.input("copilot-token")
	for _, secret := range []string{in.token, in.projectToken, in.copilotToken} {
		if secret != "" {
			r.mask(secret)
			r.mask(git.BasicAuth(secret))
		}
	}
	if in.token == "" {
		return in, fault.Denied.Errorf("the input token is empty; pass ${{ github.token }}")
	}
	if in.dryRun, err = config.ParseSwitch(cmp.Or(r.input("dry-run"), "false")); err != nil {
		return in, fault.Misused.Errorf("the input dry-run: %w", err)
	}
	in.tick.Hosted = true
	if in.tick.Targets, err = model.ParseNames(cmp.Or(r.input("targets"), os.Getenv("WAKE_TARGETS"))); err != nil {
		return in, err
	}
	if in.tick.Self, err = model.ParseNames(os.Getenv("WAKE_AGENT")); err != nil {
		return in, err
	}
	if r.input("agent")+r.input("pulse")+r.input("command") == "" {
		return in, nil
	}
	if in.dryRun {
		return in, fault.Misused.Errorf("a worker's turn cannot be a dry run; remove the input dry-run")
	}
	in.worker, err = r.readWorker()
	return in, err
}

// readWorker takes what to run from the workflow file alone.
func (r runner) readWorker() (*bridge.Worker, error) {
	for _, name := range []string{"agent", "pulse"} {
		if r.input(name) == "" {
			return nil, fault.Misused.Errorf(
				"a worker needs the input %s; pass ${{ inputs.%[1]s }}, and let a tick start the workflow", name)
		}
	}
	agent, agentErr := model.ParseName(r.input("agent"))
	adapters := slices.DeleteFunc(config.Adapters(), config.Adapter.Remote)
	adapter, adapterErr := choose(r, "adapter", config.AdapterExec, adapters)
	profile, profileErr := choose(r, "permissions", config.ProfileWorkspace, config.Profiles())
	command, commandErr := parseArguments("command", r.input("command"))
	err := errors.Join(agentErr, adapterErr, profileErr, commandErr)

	sub := config.Subscription{Agent: agent, Adapter: adapter, Command: command, Permissions: profile}
	for _, line := range lines(r.input("setup")) {
		step, stepErr := parseArguments("setup", line)
		sub.Setup, err = append(sub.Setup, step), errors.Join(err, stepErr)
	}
	if err = errors.Join(err, r.readGrants(&sub)); err != nil {
		return nil, err
	}
	// On a runner, a key in the environment is the only login.
	sub.BillingEnv = catalog.Of(sub).Login.Billing
	machine := "run-" + os.Getenv("GITHUB_RUN_ID") + "-" + strings.ToLower(rand.Text()[:6])
	return &bridge.Worker{Subscription: sub, Pulse: model.PulseID(r.input("pulse")), Machine: machine}, nil
}

// readGrants reads what a confined agent gets beyond its workspace.
func (r runner) readGrants(sub *config.Subscription) (err error) {
	each := func(input string, parse func(string) (string, error)) (values []string) {
		for _, line := range lines(r.input(input)) {
			value, bad := parse(line)
			values = append(values, value)
			if bad != nil {
				err = errors.Join(err, fault.Misused.Errorf("the input %s: %w", input, bad))
			}
		}
		return values
	}
	sub.Read, sub.Write = each("read", filepath.Abs), each("write", filepath.Abs)
	sub.Env, sub.Hosts = each("env", config.ParseGrantedVariable), each("host", config.ParseGrantedHost)
	each("network", func(text string) (_ string, bad error) {
		sub.Network, bad = config.ParseNetwork(text)
		return text, bad
	})
	if !sub.Confined() && sub.Network == config.NetworkListed {
		return fault.Misused.Errorf("network: listed is for permissions: workspace; remove it")
	}
	return err
}

func choose[T ~string](r runner, input string, fallback T, options []T) (T, error) {
	choice := cmp.Or(T(strings.ToLower(r.input(input))), fallback)
	if slices.Contains(options, choice) {
		return choice, nil
	}
	names := list.Map(options, func(option T) string { return string(option) })
	return "", fault.Misused.Errorf("the input %s is %q; use one of %s", input, choice, strings.Join(names, ", "))
}

// parseArguments does not repeat what it refuses, which may hold a secret.
func parseArguments(input, text string) (arguments []string, err error) {
	if json.Unmarshal([]byte(text), &arguments) != nil || len(arguments) == 0 || arguments[0] == "" {
		return nil, fault.Misused.Errorf(
			`the input %s must be a JSON list of arguments, as no shell reads it; write it like '["my-agent", "--quiet"]'`, input)
	}
	return arguments, nil
}

func lines(text string) (filled []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			filled = append(filled, line)
		}
	}
	return filled
}
