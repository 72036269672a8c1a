package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/testenv"
	"github.com/rogpeppe/go-internal/testscript"
)

// How long a test waits for a background process before it gives up.
const patience = time.Minute

func TestMain(m *testing.M) {
	confine.Main()
	testscript.Main(testenv.Suite{M: m}, map[string]func(){"gh-wake": mortal(main), "agent": mortal(agentMain)})
}

func mortal(program func()) func() {
	return func() { testenv.EndAfter(10 * time.Minute); program() }
}

// TestScripts runs what a user types, each script in a sandbox of its own. A
// script's world is its world.json, or else testdata/world.json; its wake.yml
// replaces the world's.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"api": apiCommand, "advance": advanceCommand, "exits": exitsCommand, "await": awaitCommand, "requests": requestsCommand, "pulse": pulseCommand,
			"shape": shapeCommand, "keep": keepCommand, "needs": needsCommand, "long": longCommand,
			// remember NAME keeps the last output in a variable.
			"remember": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			},
		},
	})
}

// stage is a running sandbox and its request log.
type stage struct {
	*sandbox.Server
	env []string

	mu  sync.Mutex
	log bytes.Buffer
}

func (s *stage) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func startStage(world sandbox.World, home string) (s *stage, err error) {
	s = &stage{}
	if s.Server, err = sandbox.Start(sandbox.Options{World: world, Log: s}); err != nil {
		return nil, err
	}
	s.env, err = s.Env(home)
	// A bridge ends by a signal, so a data race in it must end it at once to be noticed.
	s.env = append(s.env, "HOME="+home, "GORACE=atexit_sleep_ms=0 halt_on_error=1")
	return s, err
}

func readWorld(path string) (sandbox.World, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return sandbox.World{}, err
	}
	return sandbox.ParseWorld(data)
}

type (
	stageKey struct{}
	skipKey  struct{}
)

func setUpScript(env *testscript.Env) error {
	world, err := readWorld(filepath.Join(env.WorkDir, "world.json"))
	if errors.Is(err, os.ErrNotExist) {
		world, err = readWorld("testdata/world.json")
	}
	if err != nil {
		return err
	}
	if settings, err := os.ReadFile(filepath.Join(env.WorkDir, "wake.yml")); err == nil {
		files := map[string]string{}
		maps.Copy(files, world.Files)
		world.Files, files[".github/wake.yml"] = files, string(settings)
	}
	s, err := startStage(world, filepath.Join(env.WorkDir, "home"))
	if err != nil {
		return err
	}
	env.Defer(func() { _ = s.Close() })
	env.Values[skipKey{}] = env.T().Skip
	// Most commands of a script end before they would need to collect any garbage.
	env.Vars, env.Values[stageKey{}] = slices.Concat(env.Vars, s.env, []string{"GOGC=400"}), s
	return nil
}

func stageOf(ts *testscript.TestScript) *stage { return ts.Value(stageKey{}).(*stage) }

// request calls the sandbox as a login. A path without a leading slash is the repository's.
func request(getenv func(string) string, login, method, path, body string) (string, error) {
	if !strings.HasPrefix(path, "/") {
		path = "/repos/" + getenv("GH_REPO") + "/" + path
	}
	req, err := http.NewRequest(method, getenv("GITHUB_API_URL")+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+login)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer func() { _ = resp.Body.Close() }()
	answer, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, answer)
	}
	return string(answer), err
}

// api LOGIN METHOD PATH [BODY | @FILE]
func apiCommand(ts *testscript.TestScript, _ bool, args []string) {
	body := strings.Join(args[3:], "")
	if file, named := strings.CutPrefix(body, "@"); named {
		body = ts.ReadFile(file)
	}
	answer, err := request(ts.Getenv, args[0], args[1], args[2], body)
	ts.Check(err)
	_, _ = fmt.Fprintln(ts.Stdout(), answer)
}

// needs confinement, or needs PROGRAM, skips the script where that is missing, except in CI.
func needsCommand(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		var err error
		if name == "confinement" {
			err = canConfine(filepath.Join(ts.Getenv("WORK"), "probe"))
		} else {
			_, err = exec.LookPath(name)
		}
		if err != nil && os.Getenv("CI") == "true" {
			ts.Fatalf("%v", err)
		} else if err != nil {
			ts.Value(skipKey{}).(func(...any))(err)
		}
	}
}

// long, on a line of its own, counts a script among the long runs.
func longCommand(ts *testscript.TestScript, _ bool, _ []string) {
	if err := testenv.LongWanted(); err != nil {
		ts.Value(skipKey{}).(func(...any))(err)
	}
}

func canConfine(home string) error {
	box, err := confine.Open(context.Background(), confine.Policy{Home: home})
	if err != nil {
		return err
	}
	return box.Close()
}

// advance DURATION moves GitHub's clock.
func advanceCommand(ts *testscript.TestScript, _ bool, args []string) {
	span, err := time.ParseDuration(args[0])
	ts.Check(err)
	// Each process reads the clock from a header in whole seconds, so the next could find a little less than the span.
	stageOf(ts).Advance(span + 2*time.Second)
}

// exits CODE COMMAND...
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// await REGEXP COMMAND... repeats a command until its output matches.
func awaitCommand(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for pause := 50 * time.Millisecond; pause < patience/5; pause += pause / 4 {
		time.Sleep(pause)
		if ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("no output matched %q", args[0])
}

// requests prints the request log since its last use.
func requestsCommand(ts *testscript.TestScript, _ bool, _ []string) {
	s := stageOf(ts)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = fmt.Fprintln(ts.Stdout(), s.log.String())
	s.log.Reset()
}
