// Package git runs the real git in a folder of ours. It knows nothing of agents.
package git

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/prose"
)

// Repo runs the real git in one folder of ours, with a token for one server.
type Repo struct {
	Dir    string
	Server string                 // the address that the token may be sent to
	Token  func() (string, error) // nil for none

	MaxObject, MaxOutput int // in bytes; zero for no limit

	env      []string
	settings [][2]string
}

// In returns the same git in another folder.
func (g Repo) In(dir string) Repo {
	g.Dir = dir
	return g
}

// With returns a git that has one more setting, which outranks every config file.
func (g Repo) With(key, value string) Repo { return g.WithAll([][2]string{{key, value}}) }

// WithAll is [Repo.With] for several keys, each with its value.
func (g Repo) WithAll(settings [][2]string) Repo {
	g.settings = slices.Concat(g.settings, settings)
	return g
}

// WithEnv returns a git that has more variables, each as NAME=value.
func (g Repo) WithEnv(env ...string) Repo {
	g.env = slices.Concat(g.env, env)
	return g
}

const maxErrorText = 64 << 10

// ErrOutputCut means that git printed more than [Repo.MaxOutput].
var ErrOutputCut = errors.New("git printed too much")

// Error is a git command that failed.
type Error struct {
	Verb   string
	Output string
}

func (e *Error) Error() string { return "git " + e.Verb + ": " + prose.OneLine(e.Output) }

// Says reports whether git printed one of the phrases.
func (e *Error) Says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(e.Output, phrase) })
}

// Said reports whether an error is of a git command that printed one of the phrases.
func Said(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Says(phrases...)
}

// Denied reports whether the server refused the token.
func (e *Error) Denied() bool {
	return e.Says("Authentication failed", "could not read Username", "error: 403", "error: 401",
		"Repository not found", "' not found", "Permission to", "Write access")
}

// Unreachable reports whether the server gave no usable answer, which may pass.
func (e *Error) Unreachable() bool {
	return e.Says("unable to access", "RPC failed", "hung up", "early EOF", "not our ref")
}

// Variables by which a surrounding git, such as one that runs a hook, would
// turn ours on the user's checkout.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_DEFAULT_HASH",
}

// Environ returns this process's environment without what binds git to a repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})
}

// BasicAuth returns the form in which git sends a token, which logs must mask too.
func BasicAuth(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}

// Run runs git and returns its output.
func (g Repo) Run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	stdout := Buffer{Limit: g.MaxOutput}
	err := g.stream(ctx, bytes.NewReader(stdin), &stdout, args, stdout.String)
	if stdout.Cut {
		return nil, ErrOutputCut
	} else if err != nil {
		return nil, err
	}
	return stdout.kept.Bytes(), nil
}

// Stream runs git on input and output that need not fit in memory.
func (g Repo) Stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	return g.stream(ctx, stdin, stdout, args, func() string { return "" })
}

func (g Repo) stream(ctx context.Context, in io.Reader, out io.Writer, args []string, printed func() string) error {
	env, err := g.environment()
	if err != nil {
		return err
	}
	stderr := Buffer{Limit: maxErrorText, Drain: true}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.Dir, env, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &stderr
	switch err = cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on the PATH; install git 2.31 or later")
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return &Error{args[0], cmp.Or(stderr.String()+printed(), err.Error())}
}

// environment passes settings and the token in variables, since arguments show
// in the process list.
func (g Repo) environment() ([]string, error) {
	env := append(Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=")
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // git itself reports a bad one
	set := func(key, value string) {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value))
		count++
	}
	set("core.hooksPath", os.DevNull)
	set("gc.auto", "0")
	set("maintenance.auto", "false")
	set("push.gpgSign", "false")
	set("safe.bareRepository", "all")
	set("credential.helper", "")
	set("http.lowSpeedLimit", "1")
	set("http.lowSpeedTime", "60")
	if g.Token != nil {
		token, err := g.Token()
		if err != nil {
			return nil, err
		}
		// The key is a list, and an empty value clears what is inherited.
		header := "http." + g.Server + "/.extraheader"
		set(header, "")
		set(header, "Authorization: Basic "+BasicAuth(token))
	}
	if g.MaxObject > 0 {
		// Git then gives up at an object's header. Over the threshold it would unpack it piece by piece.
		env = append(env, "GIT_ALLOC_LIMIT="+strconv.Itoa(g.MaxObject+1))
		set("core.bigFileThreshold", "4095m")
		set("core.deltaBaseCacheLimit", strconv.Itoa(g.MaxObject))
		set("http.postBuffer", "1m") // many people have raised this one, and git allocates all of it
	}
	env = append(env, g.env...)
	for _, setting := range g.settings {
		set(setting[0], setting[1])
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count)), nil
}
