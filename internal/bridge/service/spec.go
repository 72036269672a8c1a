package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
)

// Spec is what a service runs. It holds no secret.
type Spec struct {
	Program string     `json:"program"`
	BuiltAt time.Time  `json:"builtAt"` // an upgrade changes it, and so restarts the service
	Log     string     `json:"log"`
	Env     []Variable `json:"env"`
}

// Variable is an entry of the environment.
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Command returns what the service runs.
func (s Spec) Command() []string { return []string{s.Program, "bridge", "--all", "--log", s.Log} }

// Describe returns the spec that would run this binary as the present shell
// does, and warns of what it would lack.
func (s *Service) Describe(dirs config.Dirs, machine config.Machine) (spec Spec, warnings []string, err error) {
	if len(machine.Subscriptions) == 0 {
		return Spec{}, nil, fault.Misused.Errorf("no agent has joined on this machine, " +
			"so a service would have nothing to run; first run: gh wake join AGENT")
	}
	program, err := LastingProgram()
	info, statErr := os.Stat(program)
	if err = cmp.Or(err, statErr); err != nil {
		return Spec{}, nil, err
	}
	spec = Spec{Program: program, BuiltAt: info.ModTime().UTC(), Log: s.log}
	spec.Env, warnings = carry(os.Environ())
	spec.Env = append(spec.Env, forConfinedTurns(dirs, machine, spec.Env)...)
	confines := slices.ContainsFunc(machine.Subscriptions, config.Subscription.Confined)
	spec.Env = append(spec.Env, Variable{"PATH", searchPath(os.Getenv("PATH"), needs(machine), confines)})
	return spec, append(warnings, keyWarnings(dirs, machine, spec.Env)...), spec.check()
}

func (s Spec) check() error {
	if goRunFolder.MatchString(s.Program) {
		return fault.Misused.Errorf(
			"%s was built by go run and will be deleted; build it with go build or go install, and run that", s.Program)
	}
	for _, v := range append([]Variable{{"gh-wake's own path", s.Program}, {"the log's path", s.Log}}, s.Env...) {
		if strings.ContainsFunc(v.Value, unicode.IsControl) || !utf8.ValidString(v.Value) {
			return fault.Misused.Errorf(
				"%s has a control character or is not UTF-8, which a service's file cannot hold; change it", v.Name)
		}
	}
	return nil
}

func readSpec(path string) (spec Spec, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &spec)
	}
	if err != nil {
		return Spec{}, fmt.Errorf("the service's record cannot be read (%w); run: gh wake service install", err)
	}
	return spec, nil
}
