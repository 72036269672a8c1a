package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"text/template"
	"time"

	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// manager is the part of an operating system that runs a user's background programs.
type manager struct {
	name    string
	file    string // where the definition goes
	render  func(Spec) ([]byte, error)
	running question
	// stop returns when the bridge has ended and will not start again.
	stop func(context.Context) error
	// start lists the commands that load the definition and start it.
	start [][]string
	// stopsFirst means that those commands cannot replace a service that is loaded.
	stopsFirst bool
}

// question asks a manager about the service.
type question func(context.Context) (bool, error)

// fromTemplate renders a definition. A template escapes XML with html, and the inside of a unit's quotes with unit.
func fromTemplate(text string) func(Spec) ([]byte, error) {
	definition := template.Must(template.New("").Funcs(template.FuncMap{
		"unit":    strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace,
		"replace": strings.ReplaceAll, "containsAny": strings.ContainsAny, "stopSeconds": stopTimeout.Seconds,
	}).Parse(text))
	return func(spec Spec) ([]byte, error) {
		var out bytes.Buffer
		err := definition.Execute(&out, spec)
		return out.Bytes(), err
	}
}

// runner runs a manager's tool, and returns what it printed.
type runner func(ctx context.Context, argv ...string) (string, error)

func runTool(ctx context.Context, argv ...string) (string, error) {
	output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = exitError{exit.ExitCode(), fmt.Errorf("%s exited with %d: %s",
			strings.Join(argv, " "), exit.ExitCode(), prose.OneLine(string(output)))}
	}
	return string(output), cmp.Or(ctx.Err(), err)
}

// exitError comes from a tool that ran and failed.
type exitError struct {
	code int
	error
}

// awaitEnd waits for a bridge that was asked to stop.
func awaitEnd(ctx context.Context, remains question) error {
	const patience = stopTimeout + 10*time.Second
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		still, err := remains(ctx)
		if err != nil || !still {
			return err
		} else if err := pause.For(ctx, pollInterval); err != nil {
			return err
		}
	}
	return fmt.Errorf("its bridge has not ended after %s; see gh wake service logs", times.Short(patience))
}
