package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/testenv"
)

// user runs programs against a sandbox, for tests that a script cannot express.
type user struct {
	t   testing.TB
	dir string
	env []string
}

func newUser(t testing.TB, world sandbox.World) user {
	t.Helper()
	return newUserAt(t, world, t.TempDir())
}

func newUserAt(t testing.TB, world sandbox.World, home string) user {
	t.Helper()
	s, err := startStage(world, home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	u := user{t: t, dir: filepath.Join(home, "clone"), env: s.env}
	if err := s.Clone(u.dir); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"PATH", "SYSTEMROOT", "TMPDIR"} {
		u.env = append(u.env, name+"="+os.Getenv(name))
	}
	return u
}

func defaultWorld(t *testing.T) sandbox.World {
	t.Helper()
	world, err := readWorld("testdata/world.json")
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

func (u user) getenv(name string) (value string) {
	for _, entry := range u.env {
		if rest, ok := strings.CutPrefix(entry, name+"="); ok {
			value = rest
		}
	}
	return value
}

func (u user) try(program string, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.dir, u.env, &out, &errs
	code = exitCode(cmd.Run())
	return out.String(), errs.String(), code
}

func (u user) run(program string, args ...string) string {
	u.t.Helper()
	stdout, stderr, code := u.try(program, args...)
	if code != 0 {
		u.t.Fatalf("%s %q exited with %d:\n%s%s", program, args, code, stdout, stderr)
	}
	return stdout
}

// lines returns what a jq expression makes of a gh-wake command's result.
func (u user) lines(jq string, args ...string) []string {
	u.t.Helper()
	return strings.Fields(u.run("gh-wake", append(args, "--jq", jq)...))
}

func (u user) get(path string, into any) {
	u.t.Helper()
	answer, err := request(u.getenv, u.getenv("GH_TOKEN"), "GET", path, "")
	if err == nil {
		err = json.Unmarshal([]byte(answer), into)
	}
	if err != nil {
		u.t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// needProgram skips the test where a real outside program is missing, except in CI.
func needProgram(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		testenv.Lacking(t, name+" is not installed")
	}
}

func needConfinement(t testing.TB) {
	t.Helper()
	if err := canConfine(t.TempDir()); err != nil {
		testenv.Lacking(t, err)
	}
}
