package confine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Report is what [Check] found.
type Report struct {
	Mechanism Mechanism
	Held      []string // what was tried and refused, such as "reading a file in your home folder"
	Open      []Gap    // what a confined command can still do, and what does not work inside
}

// Gap is something that the confinement leaves open. What is a sentence with no full stop.
type Gap struct {
	What, Cure string
	Ends       bool // credentials are within reach, so this ends the confinement
}

// Check tries a policy on canaries of its own, which it removes again. An
// attempt counts as held only if it succeeds outside the box and fails inside.
func Check(ctx context.Context, policy Policy) (Report, error) {
	m, err := thisMachine()
	if err != nil {
		return Report{}, err
	}
	return check(ctx, m, policy)
}

func check(ctx context.Context, m machine, policy Policy) (Report, error) {
	// Planting starts this program again, so it too needs what Open checks first.
	if _, err := ready(ctx, m); err != nil {
		return Report{}, err
	}
	planted, remove, err := plant(m)
	defer remove()
	if err != nil {
		return Report{}, fmt.Errorf("plant the canaries: %w", err)
	}
	b, err := open(ctx, m, policy)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = b.Close() }()
	outside := planted.tryAll()
	inside, err := b.probe(ctx, planted, len(outside))
	if err != nil {
		return Report{}, err
	}
	report := Report{Mechanism: b.mechanism.name(), Open: b.grantGaps()}
	known := b.mechanism.gaps(b)
	for i, a := range outside {
		if a.Succeeded && !inside[i].Succeeded {
			report.Held = append(report.Held, a.What)
		} else if inside[i].Succeeded && (a.Ends || len(known) == 0) { // the mechanism's own gaps say the rest better
			report.Open = append(report.Open, Gap{"A command succeeded in " + a.What,
				"join without the --read, --write or --host that covers it; if none does, please report it", a.Ends})
		}
	}
	report.Open = append(report.Open, known...)
	return report, nil
}

func (b *Box) probe(ctx context.Context, planted canaries, count int) (attempts []attempt, err error) {
	cmd, err := b.Command("", []string{b.self, probeArgument})
	if err != nil {
		return nil, err
	}
	input, _ := json.Marshal(planted) // it holds only text and a number
	var complaint strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaint
	defer context.AfterFunc(ctx, func() { _ = b.Close() })()
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil || json.Unmarshal(output, &attempts) != nil || len(attempts) != count {
		said := strings.TrimSpace(complaint.String())
		return nil, Unavailable{fmt.Sprintf("a command does not start under %s (%.300s)", b.mechanism.name(), said),
			"check each --read, --write and --host, or on Linux pick the other mechanism with " + Variable}
	}
	return attempts, nil
}

// plant returns the canaries, and even after an error the function that removes them.
func plant(m machine) (c canaries, remove func(), err error) {
	var undo []func() error
	remove = func() {
		for _, step := range slices.Backward(undo) {
			_ = step()
		}
	}
	// A home that is missing or read-only gets no canary.
	if file, err := os.CreateTemp(m.home(), ".gh-wake-canary-"); err == nil {
		c.File = file.Name()
		undo = append(undo, func() error { return os.Remove(c.File) }, file.Close)
	}
	folder, err := makeTemp()
	if err != nil {
		return c, remove, err
	}
	undo = append(undo, func() error { return os.RemoveAll(folder) })
	listen := func(network, address string) string {
		listener, err := net.Listen(network, address)
		if err != nil {
			return ""
		}
		undo = append(undo, listener.Close)
		return listener.Addr().String()
	}
	c.Unix, c.TCP = listen("unix", filepath.Join(folder, "canary")), listen("tcp", "127.0.0.1:0")
	if runtime.GOOS == "linux" {
		c.Abstract = listen("unix", "@"+folder)
	}
	process := exec.Command(m.self, canaryArgument)
	process.Env = []string{canaryVariable + "=1"}
	input, err := process.StdinPipe()
	if err == nil {
		err = process.Start()
	}
	if err == nil {
		c.Process, undo = process.Process.Pid, append(undo, process.Wait, input.Close)
	}
	return c, remove, err
}
