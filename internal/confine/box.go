package confine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/confine/proxy"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/proc"
)

// Box runs commands under one policy. It is safe for use by several goroutines.
type Box struct {
	machine
	policy    Policy
	mechanism mechanism
	files     view
	temp      string
	spec      helper.Spec // what all of its commands share
	proxy     *proxy.Proxy
	lifeline  *lifeline
	close     func() error
}

// A mechanism is one way to confine, as this machine offers it.
type mechanism interface {
	name() Mechanism
	// describe tells the helper how to enforce the box's policy, or says why that cannot be done.
	describe(*Box) (helper.Spec, error)
	// gaps is what it leaves open.
	gaps(*Box) []Gap
}

var mainWasCalled bool

// Main returns at once, unless this package has started this process as a helper.
// It must be the first call in main, and in the TestMain of a test that opens a box.
func Main() {
	probeMain()
	mainWasCalled = true
}

// Open prepares a box, which the caller must close. The context bounds only the
// opening. If this machine cannot enforce the policy, the error is [Unavailable].
func Open(ctx context.Context, policy Policy) (*Box, error) {
	m, err := thisMachine()
	if err != nil {
		return nil, err
	}
	return open(ctx, m, policy)
}

func open(ctx context.Context, m machine, policy Policy) (_ *Box, err error) {
	b := &Box{machine: m, policy: policy}
	if b.mechanism, err = ready(ctx, m); err != nil {
		return nil, err
	} else if err = policy.check(); err != nil {
		return nil, err
	} else if err = prepareHome(m, policy.Home); err != nil {
		return nil, fmt.Errorf("prepare the private home: %w", err)
	} else if b.temp, err = makeTemp(); err != nil {
		return nil, fmt.Errorf("make a private temp folder: %w", err)
	}
	if err := b.prepare(); err != nil {
		return nil, errors.Join(err, hostile.RemoveAll(b.temp))
	}
	b.close = sync.OnceValue(func() error { return errors.Join(b.lifeline.close(), hostile.RemoveAll(b.temp)) })
	return b, nil
}

// Available returns the [Unavailable] of a machine that cannot confine anything, and else nil.
func Available(ctx context.Context) error {
	m, err := thisMachine()
	if err == nil {
		_, err = ready(ctx, m)
	}
	return err
}

func ready(ctx context.Context, m machine) (mechanism, error) {
	if !mainWasCalled {
		return nil, errors.New("this program cannot be its own helper; call confine.Main first in main or TestMain")
	}
	return choose(ctx, m)
}

func (p Policy) check() error {
	for _, path := range slices.Concat([]string{p.Home}, p.Read, p.Write, p.Hide, p.Path) {
		if !filepath.IsAbs(path) || strings.ContainsRune(path, 0) {
			return fmt.Errorf("%.200q is not an absolute path; write it in full", path)
		}
	}
	return checkVariables(p.Env)
}

func (b *Box) prepare() error {
	files, search, err := plan(b.machine, b.policy, b.temp)
	if err != nil {
		return err
	}
	b.files = files
	if b.spec, err = b.mechanism.describe(b); err != nil {
		return err
	}
	b.spec.Env = environment(b.machine, b.policy, files, b.temp, search)
	b.proxy = proxy.New(proxy.Rules{Granted: b.policy.grants, Listed: b.policy.Listed}, b.variable)
	b.lifeline, err = openLifeline(b.serve)
	return err
}

// Command returns a confined command that has not started. It runs in dir, or with
// "" in [Box.Temp], and has the variables in env on top of the box's.
//
// The caller may set the standard streams and append to Env. No other open file gets
// inside. SIGTERM and the like are passed on, and SIGKILL ends all that is inside. The
// exit status is the command's, or 128 plus the signal that ended it. It is 127 if the
// program is not found, 126 if that cannot be run and 125 if it could not be confined.
func (b *Box) Command(dir string, argv []string, env ...string) (*exec.Cmd, error) {
	return b.command(b.spec, dir, argv, env)
}

// Interactive is like [Box.Command], on this process's standard streams. The command
// sees a terminal of its own, which is joined to the user's.
func (b *Box) Interactive(dir string, argv []string) (*exec.Cmd, error) {
	spec := b.spec
	spec.Terminal = true
	cmd, err := b.command(spec, dir, argv, nil)
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	}
	return cmd, err
}

func (b *Box) command(spec helper.Spec, dir string, argv, env []string) (*exec.Cmd, error) {
	spec.Dir, spec.Env = cmp.Or(dir, b.temp), b.withoutTokens(slices.Concat(spec.Env, env))
	if len(argv) == 0 || argv[0] == "" {
		return nil, errors.New("there is no command to confine; name a program")
	} else if _, err := os.Stat(spec.Dir); err != nil {
		return nil, fmt.Errorf("the folder to run %s in is missing: %w", argv[0], err)
	} else if !filepath.IsAbs(spec.Dir) || !b.files.shows(spec.Dir) {
		return nil, fmt.Errorf("%s cannot run in %s, which is outside the confinement; grant that folder", argv[0], dir)
	} else if err := checkVariables(env); err != nil {
		return nil, err
	}
	self, err := proc.Self()
	if err != nil {
		return nil, err
	}
	spec.Loopback = b.loopback()
	args, frontEnv, err := spec.Front(argv)
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{
		Path: self, Args: append([]string{b.self}, args...), Env: frontEnv,
		ExtraFiles: []*os.File{b.lifeline.inner},
	}, nil
}

// Temp is a private, writable folder with the same short path inside and outside. Close removes it.
func (b *Box) Temp() string { return b.temp }

// Close kills what still runs in the box, and waits for that.
func (b *Box) Close() error { return b.close() }
