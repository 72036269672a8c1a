package service

import (
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/config"
)

// Status is how the service stands.
type Status struct {
	Installed bool     `json:"installed"`
	Running   *bool    `json:"running"` // nil if the manager did not answer
	Manager   string   `json:"manager"`
	File      string   `json:"file"`
	Program   string   `json:"program"`
	Log       string   `json:"log"`
	Problems  []string `json:"problems"`
}

// Runs reports whether the service is known to be running.
func (s Status) Runs() bool { return s.Running != nil && *s.Running }

// Status asks the manager, and looks for the programs that the service needs.
func (s *Service) Status(ctx context.Context, machine config.Machine) Status {
	status := Status{
		Installed: s.Installed(), Running: new(false), Manager: s.name, File: s.file, Log: s.log, Problems: []string{},
	}
	if !status.Installed {
		return status
	}
	problem := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(status.Problems, text) {
			status.Problems = append(status.Problems, text)
		}
	}
	var err error
	if *status.Running, err = s.running(ctx); err != nil {
		status.Running = nil
		problem("%v", err)
	}
	if !exists(status.File) {
		problem("%s is gone; run: gh wake service install", status.File)
	}
	spec, err := readSpec(s.spec)
	if err != nil {
		problem("%v", err)
		return status
	}
	if status.Program = spec.Program; !startable(spec.Program, "") {
		problem("its program %s is gone; run: gh wake service install", spec.Program)
	}
	for _, need := range needs(machine) {
		if !startable(need.program, valueOf(spec.Env, "PATH")) {
			problem("the service cannot find %s, which %s needs; in a shell that can, run: gh wake service install",
				need.program, need.neededBy)
		}
	}
	return status
}
